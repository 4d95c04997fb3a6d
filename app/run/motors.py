"""The state of the motors in a run: when their law began to act, and where its path started."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from app.run.plan_state import PlanState
from app.scene.control import Control
from app.scene.scene import Scene
from app.scene.start import TimedState
from physics.arrays import Array, coordinates, ensemble_of
from physics.control.controller import Controller
from physics.forces.force import Force
from physics.forces.motors import Motors
from physics.geometry import within_limits
from physics.kinematics import dragged
from physics.linear.holding import held_pose_towards
from physics.mechanisms.mechanism import Mechanism
from physics.walls import stopped_at_walls

Point = tuple[float, float]

FAR_ANGLE = 0.7  # rad from the target


class JointTwist(NamedTuple):
    """A torque that the performer holds on one joint with the keys."""

    joint: int
    way: int  # 1 forwards, -1 backwards, 0 for none


NO_TWIST = JointTwist(0, 0)

# A circle keeps its phase through other changes, but these paths start again when one of their keys changes.
PATH_KEYS = {"quintic": ("target", "point", "duration"), "waypoints": ("points", "duration", "elbow")}


class WritingTime(NamedTuple):
    start: float
    stop: float


@dataclass(frozen=True)
class MotorState:
    departure: TimedState  # where the path started
    engaged: TimedState  # when the control last changed: the ideal curve starts here
    unreachable_target: Point | None = None  # a dragged target that is out of reach
    twist: JointTwist = NO_TWIST
    plan_state: PlanState = field(default_factory=PlanState)

    @classmethod
    def at_start(cls, scene: Scene) -> Self:
        """A path may be under way already, since it sets out when the motors come on."""
        control = scene.control
        start = scene.start
        # A quintic that does not say where it came from can only set out from the start.
        under_way = control.delay <= start.t and (control.departure or control.path == "circle")
        departure = TimedState(control.delay, control.departure or start.q, start.v) if under_way else start
        return cls(departure, start, plan_state=PlanState.at_start(scene))

    def after(self, old: Control, new: Control, now: TimedState) -> Self:
        """After a change of the control's settings."""
        if old == new:
            return self
        departure = self.departure if same_path(old, new) else now
        same_target = old.target == new.target and old.path == new.path and not new.uses("point")
        return replace(
            self,
            departure=departure,
            engaged=now,
            unreachable_target=self.unreachable_target if same_target else None,
        )

    def motors(self, control: Control, t: float) -> tuple[Force, ...]:
        forces = control.forces(self.departure.t, self.departure.q) if t >= control.delay else ()
        if plan := self.plan_state.plan:
            return tuple(replace(each, plan=plan) for each in forces if isinstance(each, Controller))
        return forces

    def writing(self, control: Control) -> WritingTime | None:
        """When the tip leaves a trace: from the first waypoint until one move's time after the last."""
        if control.path_in_force != "waypoints":
            return None
        start = max(self.departure.t, control.delay) + control.move_duration
        return WritingTime(start, start + len(control.points) * control.move_duration)

    def twist_forces(self, mechanism: Mechanism) -> tuple[Force, ...]:
        """Strong enough to swing the joint briskly, whatever the mechanism's size."""
        joint, way = self.twist
        if not way:
            return ()
        motion = np.linalg.inv(mechanism.joints)[:, joint]  # v when only this joint turns
        inertia = motion @ mechanism.mass_matrices(ensemble_of(mechanism.hanging))[0] @ motion
        acceleration = max(abs(mechanism.g) / mechanism.reach, 2.0) * mechanism.scales[joint]
        torques = way * inertia * acceleration * np.eye(mechanism.size)[joint]
        return (Motors(tuple(torques.tolist())),)


def same_path(old: Control, new: Control) -> bool:
    keys = ("aims", "path_in_force", "delay", "period", *PATH_KEYS.get(new.path_in_force, ()))
    return all(getattr(old, key) == getattr(new, key) for key in keys)


def is_too_far_for_lqr(scene: Scene, lead: Array) -> bool:
    """Whether its law is LQR, which with a passive joint would only fling the lead about from there."""
    control = scene.control
    if control.law != "lqr" or not control.passive:
        return False
    is_angle = [each.is_angle for each in scene.mechanism.coordinates]
    errors = coordinates(lead)[:, 0] - control.target
    return bool((np.cos(errors[is_angle]) < np.cos(FAR_ANGLE)).any())


class AimedControl(NamedTuple):
    control: Control
    out_of_reach: Point | None  # the point aimed at, if the tip cannot get there


def aimed(control: Control, mechanism: Mechanism, point: Point, t: float) -> AimedControl:
    """With the tip's target, or the circle's centre, at the point."""
    if control.path_in_force == "circle":
        return AimedControl(replace(control, centre=point), None)
    if control.path_in_force == "waypoints":  # each is moved by itself
        return AimedControl(control, None)
    if control.uses("point"):
        return AimedControl(replace(control, point=point), None)
    if control.passive and (held := _held_target(control, mechanism, point, t)):
        return AimedControl(replace(control, target=held), None)
    pose = dragged(mechanism, point, control.target, elbow=control.elbow, t=t)
    return AimedControl(replace(control, target=tuple(pose.q.tolist())), None if pose.reached else point)


def _held_target(control: Control, mechanism: Mechanism, point: Point, t: float) -> tuple[float, ...]:
    """Passive joints leave only some poses that can be held. Empty if there is none near the target."""
    passive = [joint - 1 for joint in control.passive]
    target = np.array(control.target)
    pose = held_pose_towards(mechanism.nominal, point, target, passive, t)
    if pose is None:
        return ()
    if not np.array_equal(within_limits(mechanism, pose), pose):  # which the model does not know
        return control.target
    return tuple(stopped_at_walls(mechanism, target, pose, t).tolist())


def handle_of(control: Control, mechanism: Mechanism, t: float) -> Point:
    """The point that stands for the target, and is dragged to move it."""
    if control.path_in_force == "circle":
        x, y = control.centre
    elif control.uses("point") and control.point:
        x, y = control.point
    else:
        x, y = mechanism.point_on(-1, 1.0, np.array([control.target]), t)[0].tolist()
    return x, y
