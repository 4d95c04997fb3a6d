"""Feedback control of the joints' motors, evaluated from the measured state at every stage.

With e the reference less the state, measured at the joints, and `model` the model's mass factor:

    torque             tau = torque
    gravity            tau = torque + model g
    pd                 tau = torque + kp e + kd de/dt
    pd-gravity         tau = torque + kp e + kd de/dt + model g
    computed-torque    tau = torque + model (M (a_d + kp e + kd de/dt) + h + g)
"""

from dataclasses import dataclass
from math import inf, sqrt

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array, ensemble_of
from physics.calling import Model, Stage, call_equation, force
from physics.checks import real_numbers, store_numbers
from physics.compiled.kernel import inline
from physics.compiled.lanes import Lanes, Numbers, Rows, maximum, minimum, splat
from physics.compiled.memory import scratch, skip
from physics.degrees import warn_of_degrees_in_pose
from physics.errors import InvalidValue
from physics.forces.force import Demand, Force, MechanismLike
from physics.forces.motors import drive_joints
from physics.forces.paths import Circle, Quintic, Spline, Target, spline_at, spline_of
from physics.switches import ListedSwitches, Switch, Switches

LAWS = ("none", "torque", "gravity", "pd", "pd-gravity", "computed-torque")
FOLLOWING = LAWS[3:]  # the laws that have a target

# Where each setting stands. The torques are followed by the limits, four matrices and the spline.
MODEL_MASS, COMPUTED, TORQUE = range(3)


@inline
def _row_times(matrix: Numbers, k: int, vector: Rows, n: int) -> Lanes:
    total = splat(0.0)
    for j in range(n):
        if matrix[k * n + j] != 0.0:
            total += matrix[k * n + j] * vector[j]
    return total


@force
def apply_control(s: Numbers, model: Model, at: Stage, power: Rows) -> None:
    n = model.size
    limit = skip(s, TORQUE + n)
    stiffness = skip(s, TORQUE + 2 * n)
    damping = skip(stiffness, n * n)
    joints = skip(stiffness, 2 * n * n)
    to_joints = skip(stiffness, 3 * n * n)
    spline = skip(stiffness, 4 * n * n)

    error = scratch(n)
    rate_error = scratch(n)
    wanted = scratch(n)  # dv/dt
    torque = scratch(n)
    terms = scratch(2 + (2 + n) * n)
    h = skip(terms, 2)
    g = skip(terms, 2 + n)
    m = skip(terms, 2 + 2 * n)

    for j in range(n):
        q, v, a = spline_at(spline, n, j, at.t)
        error[j], rate_error[j] = q - at.q[j], v - at.v[j]
        wanted[j] = splat(a)
    for k in range(n):
        feedback = _row_times(stiffness, k, error, n) + _row_times(damping, k, rate_error, n)
        wanted[k] += feedback
        torque[k] = splat(s[TORQUE + k]) if s[COMPUTED] else s[TORQUE + k] + feedback
    if s[MODEL_MASS]:
        call_equation(model.terms, model.constants, at, terms)
        if s[COMPUTED]:
            for k in range(n):
                total = g[k] + h[k]
                for j in range(n):
                    total += m[k * n + j] * wanted[j]
                g[k] = total
        for k in range(n):
            torque[k] += s[MODEL_MASS] * _row_times(to_joints, k, g, n)
    for k in range(n):
        torque[k] = maximum(minimum(torque[k], limit[k]), -limit[k])
    drive_joints(joints, torque, n, at, power)


@dataclass(frozen=True)
class Controller(Force):
    """A control law for the motors: none, torque, gravity, pd, pd-gravity or computed-torque.

    `target` is a pose in the mechanism's coordinates, a Quintic or a Circle. The gains `kp` and `kd`, the
    constant `torque` and the motors' `limit` are each one number, or one for each joint. The controller's
    model is `model_mass` times as heavy as the mechanism, and knows nothing of friction or stops.
    """

    law: str
    target: Target | None = None
    kp: ArrayLike = 100.0
    kd: ArrayLike = 20.0
    torque: ArrayLike = 0.0
    limit: ArrayLike | None = None
    model_mass: float = 1.0

    kernel = apply_control

    def __post_init__(self) -> None:
        if not isinstance(self.law, str) or self.law not in LAWS:
            raise InvalidValue("law", self.law, f"must be one of {', '.join(LAWS)}")
        if self.target is None and self.law in FOLLOWING:
            raise InvalidValue("target", None, f"the law {self.law} needs a pose or a path to follow")
        if not isinstance(self.target, Quintic | Circle | None):
            store_numbers(self, [(None,)], "target")
        sizes = ("kp", "kd") if self.limit is None else ("kp", "kd", "limit")
        store_numbers(self, [(), (None,)], "torque", *sizes)
        store_numbers(self, [()], "model_mass")
        for key in (*sizes, "model_mass"):
            if np.min(getattr(self, key)) < 0:
                raise InvalidValue(key, getattr(self, key), "cannot be negative")

    def reference(self, mechanism: MechanismLike, times: ArrayLike) -> Array:
        """The target's q, v and dv/dt at the times: shape (3, times, coordinates)."""
        self.warn_of_degrees(mechanism)
        return self._spline(mechanism).at(real_numbers("times", times, [(None,)]))

    def ideal_error(
        self, mechanism: MechanismLike, q: ArrayLike, v: ArrayLike, times: ArrayLike, start: float = 0.0
    ) -> Array:
        """The reference less q, as computed torque with a true model and no limit would leave it.

        From the state (q, v) at the time `start`, each joint's error follows e'' + kd e' + kp e = 0.
        Shape (times, coordinates).
        """
        state = [real_numbers(key, each, [(mechanism.size,)]) for key, each in (("q", q), ("v", v))]
        warn_of_degrees_in_pose("q", state[0], mechanism)
        error, rate = (self.reference(mechanism, [start])[:2, 0] - state) @ mechanism.joints.T
        t = np.maximum(real_numbers("times", times, [(None,)]) - start, 0)[:, None]
        decay = self._each("kd", mechanism) / 2
        # Half the gap between the roots: imaginary if it oscillates, and just off 0 at critical damping.
        split = np.sqrt(decay**2 - self._each("kp", mechanism) + 0j) + 1e-100
        slow = np.exp((split - decay) * t)
        fast = np.expm1(-2 * split * t)
        curve = slow * (error * (1 + fast / 2) - (rate + decay * error) * fast / (2 * split))
        return np.asarray(curve.real @ np.linalg.inv(mechanism.joints).T)

    def torques(self, mechanism: MechanismLike, q: ArrayLike, v: ArrayLike, t: float = 0.0) -> Array:
        """What each joint's motor gives at one state, or at states of shape (members, coordinates)."""
        self.warn_of_degrees(mechanism)
        warn_of_degrees_in_pose("q", q, mechanism)
        generalised = mechanism.generalised(self, ensemble_of(q, v), t)
        return np.linalg.solve(mechanism.joints.T, generalised).T.reshape(np.shape(q)).astype(float)

    def warn_of_degrees(self, mechanism: MechanismLike) -> None:
        """Only with a mechanism is it known which entries of the target are angles."""
        match self.target:
            case Quintic(start, end):
                warn_of_degrees_in_pose("start", start, mechanism)
                warn_of_degrees_in_pose("end", end, mechanism)
            case Circle(near=near) if near is not None:
                warn_of_degrees_in_pose("near", near, mechanism)
            case tuple(pose):
                warn_of_degrees_in_pose("target", pose, mechanism)

    def settings(self, mechanism: MechanismLike) -> Array:
        joints = mechanism.joints
        computed = self.law == "computed-torque"
        modelled = computed or self.law.endswith("gravity")
        inverse = np.linalg.inv(joints)
        # The gains act on the joints' errors. Computed torque needs the result as a dv/dt.
        gains = [inverse @ gain if computed else gain for gain in self._gains(mechanism)]
        torque = self._each("torque", mechanism)
        if self.law == "none":
            torque *= 0.0
        matrices = np.ravel([*gains, joints, inverse.T])
        rows = [torque, self._each("limit", mechanism), matrices, self._spline(mechanism).packed()]
        return np.concatenate([[self.model_mass if modelled else 0.0, computed], *rows])

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        if self.law == "computed-torque":
            kp, kd = (self.model_mass * self._each(key, mechanism).max() for key in ("kp", "kd"))
        else:
            couplings = [mechanism.joints.T @ gain for gain in self._gains(mechanism)]
            kp, kd = (mechanism.rate_bounds.response(each, rows, t) for each in couplings)
        return Demand(frequency=sqrt(kp), decay=kd, needs_trial_steps=self.law != "none")

    def switches(self, mechanism: MechanismLike) -> Switches | None:
        path = self.target
        if not isinstance(path, Quintic) or self.law not in FOLLOWING:
            return None
        return ListedSwitches([Switch(path.begin), Switch(path.begin + path.duration)])

    def _gains(self, mechanism: MechanismLike) -> list[Array]:
        """From the errors in q and in v to each joint's feedback."""
        joints = mechanism.joints if self.law in FOLLOWING else 0.0 * mechanism.joints
        return [self._each(key, mechanism)[:, None] * joints for key in ("kp", "kd")]

    def _spline(self, mechanism: MechanismLike) -> Spline:
        return spline_of(mechanism.hanging if self.target is None else self.target, mechanism)

    def _each(self, key: str, mechanism: MechanismLike) -> Array:
        value = getattr(self, key)
        if isinstance(value, tuple) and len(value) != mechanism.size:
            reason = f"must be one number, or one for each of the {mechanism.size} joints"
            raise InvalidValue(key, list(value), reason)
        return np.full(mechanism.size, inf if value is None else value)
