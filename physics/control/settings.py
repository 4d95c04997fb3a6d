"""What a controller is told, and which of it each law uses."""

from dataclasses import dataclass
from math import inf
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.checks import real_numbers, store_numbers
from physics.control.paths import Circle, Quintic, Target, Waypoints
from physics.control.plan import Plan
from physics.errors import InvalidValue, warn
from physics.forces.memory import Sampling
from swinglab_language import tr

MOST_RATE = 10_000.0  # samples in a second
LEAST_RATE = 1e-3
MOST_LATE_SAMPLES = 1000  # whose torques are on their way, since each member keeps them all
MOST_SEED = 2**32 - 1

_MOTORS = ("torque", "limit", "passive", "rate", "latency", "noise", "seed")
_PD = (*_MOTORS, "target", "path", "kp", "kd")

# The settings that each law uses. One with "path" can follow a target that moves.
SETTINGS_USED = {
    "none": (),
    "torque": _MOTORS,
    "gravity": (*_MOTORS, "model_mass"),
    "pd": _PD,
    "pid": (*_PD, "ki"),
    "pd-gravity": (*_PD, "model_mass"),
    "computed-torque": (*_PD, "model_mass"),
    "lqr": (*_MOTORS, "target", "state_weights", "torque_weights", "model_mass"),
    "impedance": (*(key for key in _MOTORS if key != "torque"), "point", "path", "kp", "kd", "model_mass"),
    "swing-up": (*_MOTORS, "target", "duration"),
}

LAWS = tuple(SETTINGS_USED)
FOLLOWING = tuple(law for law in LAWS if "target" in SETTINGS_USED[law])


@dataclass(frozen=True)
class ControlSettings:
    """The fields of a `Controller`, checked as far as they can be without a mechanism."""

    law: str
    target: Target | None = None
    kp: ArrayLike = 100.0
    kd: ArrayLike = 20.0
    torque: ArrayLike = 0.0
    limit: ArrayLike | None = None
    model_mass: float = 1.0
    passive: ArrayLike = ()
    state_weights: ArrayLike = 1.0
    torque_weights: ArrayLike = 1.0
    point: ArrayLike | None = None
    ki: ArrayLike = 10.0
    rate: float | None = None
    latency: float = 0.0
    noise: ArrayLike = 0.0
    seed: int = 0
    duration: float | None = None
    plan: Plan | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.law, str) or self.law not in LAWS:
            raise InvalidValue("law", self.law, tr("must be one of {choices}", choices=", ".join(LAWS)))
        if self.target is None and self.law in FOLLOWING:
            raise InvalidValue(
                "target", None, tr("the law {law} needs a pose or a path to follow", law=self.law)
            )
        if self.point is not None:
            store_numbers(self, [(2,)], "point")
        elif self.target is None and self.uses("point"):
            raise InvalidValue(
                "point", None, tr("the law {law} needs a point or a path for the tip", law=self.law)
            )
        if not isinstance(self.target, Quintic | Circle | Waypoints | None):
            store_numbers(self, [(None,)], "target")
        sizes = ("kp", "ki", "kd", "noise", *(() if self.limit is None else ("limit",)))
        store_numbers(self, [(), (None,)], "torque", *sizes)
        store_numbers(self, [()], "model_mass", "latency")
        for key in (*sizes, "model_mass", "latency"):
            if np.min(getattr(self, key)) < 0:
                raise InvalidValue(key, getattr(self, key), tr("cannot be negative"))
        store_numbers(self, [(), (None,)], "state_weights", "torque_weights")
        if np.min(self.state_weights) < 0:
            raise InvalidValue("state_weights", self.state_weights, tr("cannot be negative"))
        if np.min(self.torque_weights) <= 0:
            raise InvalidValue("torque_weights", self.torque_weights, tr("must be above 0"))
        if self.duration is not None:
            store_numbers(self, [()], "duration")
            if self.duration <= 0:
                raise InvalidValue("duration", self.duration, tr("must be above 0"))
        if not isinstance(self.plan, Plan | None):
            raise InvalidValue("plan", self.plan, tr("must be the plan of a Controller that `planned` gave"))
        object.__setattr__(self, "passive", _joint_numbers(self.passive))
        self._check_sampling()
        if self.uses("point") and np.any(self.torque):
            warn(tr("torque: the law {law} adds no constant torque, so this value is ignored", law=self.law))

    def _check_sampling(self) -> None:
        seed = float(real_numbers("seed", self.seed, [()]))
        if not (seed.is_integer() and 0 <= seed <= MOST_SEED):
            raise InvalidValue(
                "seed", self.seed, tr("must be a whole number from 0 to {most:,}", most=MOST_SEED)
            )
        if self.rate is None:
            for key in ("latency", "noise"):
                if np.any(getattr(self, key)):
                    reason = tr("needs a sampled controller: give the control a rate, or set this to 0")
                    raise InvalidValue(key, getattr(self, key), reason)
            return
        rate = checked_rate(self.rate)
        object.__setattr__(self, "rate", rate)
        if self.latency > MOST_LATE_SAMPLES / rate:
            longest = MOST_LATE_SAMPLES / rate
            reason = tr(
                "must be at most {most:,} samples, which is {longest:g} s at {rate:g} Hz",
                most=MOST_LATE_SAMPLES,
                longest=longest,
                rate=rate,
            )
            raise InvalidValue("latency", self.latency, reason)

    @property
    def sampling(self) -> Sampling | None:
        if self.rate is None or not self.uses("rate"):
            return None
        return Sampling(self.rate, self.latency, cast(float | tuple[float, ...], self.noise), int(self.seed))

    def check_noise(self, size: int) -> None:
        if isinstance(self.noise, tuple) and len(self.noise) != 2 * size:
            reason = tr(
                "must be one number, or {count} of them: one for each q, then one for each v", count=2 * size
            )
            raise InvalidValue("noise", list(self.noise), reason)

    def uses(self, key: str) -> bool:
        return key in SETTINGS_USED[self.law]

    def per_joint(self, key: str, size: int) -> Array:
        """A setting that is one number, or one for each joint. None stands for infinity."""
        value = getattr(self, key)
        if isinstance(value, tuple) and len(value) != size:
            reason = tr("must be one number, or one for each of the {count} joints", count=size)
            raise InvalidValue(key, list(value), reason)
        return np.full(size, inf if value is None else value)

    def driven(self, size: int) -> list[int]:
        """The joints that have a motor, counted from 0."""
        passive = np.atleast_1d(self.passive).tolist()
        if max(passive, default=0) > size:
            raise InvalidValue(
                "passive", passive, tr("the joints are numbered from 1 to {count}", count=size)
            )
        return [joint for joint in range(size) if joint + 1 not in passive]

    def weights(self, size: int) -> tuple[Array, Array]:
        """The diagonals of LQR's Q and R."""
        motors = len(self.driven(size))
        if np.shape(self.state_weights) not in [(), (2 * size,)]:
            reason = tr(
                "must be one number, or {count}: one for each coordinate, then one for each rate",
                count=2 * size,
            )
            raise InvalidValue("state_weights", self.state_weights, reason)
        if np.shape(self.torque_weights) not in [(), (motors,)]:
            reason = tr(
                "must be one number, or one for each driven joint, of which there are {count}", count=motors
            )
            raise InvalidValue("torque_weights", self.torque_weights, reason)
        return np.full(2 * size, self.state_weights), np.full(motors, self.torque_weights)

    def limits(self, size: int) -> Array:
        """The most that each motor gives. That is 0 at a passive joint."""
        driven = self.driven(size)
        limits = np.zeros(size)
        limits[driven] = self.per_joint("limit", size)[driven]
        return limits


def checked_rate(given: float) -> float:
    rate = float(real_numbers("rate", given, [()]))
    if not LEAST_RATE <= rate <= MOST_RATE:
        reason = tr("must be from {least:g} to {most:,g} Hz", least=LEAST_RATE, most=MOST_RATE)
        raise InvalidValue("rate", given, reason)
    return rate


def _joint_numbers(given: ArrayLike) -> tuple[int, ...]:
    if isinstance(given, list | tuple) and not given:
        return ()
    numbers = np.atleast_1d(real_numbers("passive", given, [(), (None,)]))
    if (numbers < 1).any() or (numbers % 1).any():
        raise InvalidValue("passive", given, tr("must be the numbers of joints, which count from 1"))
    return tuple(sorted({int(number) for number in numbers}))
