"""What the motors do: the settings of the [control] table, and the forces that they make."""

from collections.abc import Sequence
from dataclasses import dataclass

from physics.control.controller import Controller
from physics.control.paths import Circle, Quintic, Target, Waypoints
from physics.control.settings import FOLLOWING, SETTINGS_USED
from physics.forces.force import Force
from physics.forces.motors import Motors
from physics.kinematics import Elbow
from physics.mechanisms.mechanism import Mechanism

PATHS = ("step", "quintic", "circle", "waypoints")
MOVE_DURATION = 1.5  # seconds, unless a duration is given

PerJoint = float | tuple[float, ...]  # one number for all the joints, or one for each


@dataclass(frozen=True)
class Control:
    """Every setting is kept while a law or path that does not use it is in force."""

    law: str = "none"
    delay: float = 0.0  # the motors are off until this time
    torque: tuple[float, ...] = ()  # one for each joint
    target: tuple[float, ...] = ()  # the start, unless it is given
    kp: PerJoint = 100.0
    kd: PerJoint = 20.0
    limit: PerJoint | None = None
    model_mass: float = 1.0
    elbow: Elbow = None
    path: str = "step"
    departure: tuple[float, ...] = ()  # the pose from which the path set out, at the time `delay`
    duration: float | None = None  # of a swing-up, which otherwise chooses its own, or of a move
    centre: tuple[float, ...] = (1.0, 0.0)  # of a circle, as are the radius and the period
    radius: float = 0.4
    period: float = 3.0
    passive: tuple[int, ...] = ()  # the joints with no motor, counted from 1
    state_weights: PerJoint = 1.0  # of q, then of v
    torque_weights: PerJoint = 1.0  # of the driven joints
    point: tuple[float, ...] = ()  # that impedance pulls the tip to; the target's tip, unless it is given
    points: tuple[tuple[float, ...], ...] = ()  # the waypoints
    ki: PerJoint = 10.0
    rate: float | None = None  # samples in a second; None is continuous
    latency: float = 0.0
    noise: float | tuple[float, ...] = 0.0  # for all of q and v, or for each
    seed: int = 0  # of the noise

    def uses(self, key: str) -> bool:
        return key in SETTINGS_USED[self.law]

    @property
    def follows(self) -> bool:
        return self.law in FOLLOWING

    @property
    def aims(self) -> bool:
        """Whether there is a target, for the joints or for the tip."""
        return self.follows or self.uses("point")

    @property
    def path_in_force(self) -> str:
        return self.path if self.uses("path") else "step"

    @property
    def move_duration(self) -> float:
        return self.duration or MOVE_DURATION

    @property
    def needs_plan(self) -> bool:
        return self.law == "swing-up"

    @property
    def balances(self) -> bool:
        """Whether its target is an equilibrium, at which the mechanism is to stay up."""
        return self.law in ("lqr", "swing-up")

    @property
    def moves_target(self) -> bool:
        return self.uses("path") and self.path != "step"

    def forces(self, since: float, pose: Sequence[float]) -> tuple[Force, ...]:
        """What the law applies, for a path that sets out from this pose at this time."""
        if self.law == "none":
            return ()
        is_sampled = self.rate or self.latency or self.noise
        if self.law == "torque" and self.limit is None and not self.passive and not is_sampled:
            return (Motors(self.torque),)
        target: Target = self.target
        if self.moves_target and self.path == "quintic":
            target = Quintic(pose, self.target, self.move_duration, since)
        elif self.moves_target and self.path == "circle":
            target = Circle(self.centre, self.radius, self.period, since, self.elbow, pose)
        elif self.moves_target and self.path == "waypoints":
            target = Waypoints(self.points, self.move_duration, since, self.elbow, pose)
        controller = Controller(
            self.law,
            target,
            kp=self.kp,
            kd=self.kd,
            torque=self.torque if self.uses("torque") else 0.0,  # the scene has its own warning
            limit=self.limit,
            model_mass=self.model_mass,
            passive=self.passive,
            state_weights=self.state_weights,
            torque_weights=self.torque_weights,
            point=self.point or None,
            ki=self.ki,
            rate=self.rate,
            latency=self.latency,
            noise=self.noise,
            seed=self.seed,
            duration=self.duration,
        )
        return (controller,)


def torque_units(mechanism: Mechanism) -> list[str]:
    return ["N·m" if each.is_angle else "N" for each in mechanism.coordinates]
