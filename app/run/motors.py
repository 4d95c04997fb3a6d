"""The motors as they stand in a run: when their law took hold, and where its path set out from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from app.scene.control import Control
from app.scene.scene import Scene
from physics.arrays import Array, coordinates, ensemble_of, rates
from physics.forces.controller import FOLLOWING, Controller
from physics.forces.force import Force
from physics.forces.motors import Motors
from physics.kinematics import inverse_kinematics
from physics.mechanisms.mechanism import Mechanism

Point = tuple[float, float]


class TimedState(NamedTuple):
    t: float
    q: tuple[float, ...]
    v: tuple[float, ...]

    @classmethod
    def of(cls, rows: Array, t: float) -> Self:
        return cls(t, tuple(coordinates(rows)[:, 0].tolist()), tuple(rates(rows)[:, 0].tolist()))


@dataclass(frozen=True)
class MotorState:
    departure: TimedState  # of the path
    engaged: TimedState  # when the control last changed: the ideal curve starts here
    wish: Point | None = None  # a dragged target that is out of reach
    twist: tuple[int, int] = (0, 0)  # the joint that the keys are turning, and which way

    @classmethod
    def at_start(cls, scene: Scene) -> Self:
        start = TimedState(0.0, scene.q, scene.v)
        return cls(start, start)

    def after(self, old: Control, new: Control, now: TimedState) -> Self:
        """A circle keeps its phase through other changes; a quintic sets out again for a new end."""
        if old == new:
            return self
        same_path = (old.follows, old.path, old.delay, old.period) == (
            new.follows,
            new.path,
            new.delay,
            new.period,
        )
        same_move = new.path != "quintic" or (old.target, old.duration) == (new.target, new.duration)
        wish = self.wish if (old.target, old.path) == (new.target, new.path) else None
        return replace(
            self, departure=self.departure if same_path and same_move else now, engaged=now, wish=wish
        )

    def motors(self, control: Control, t: float) -> tuple[Force, ...]:
        return control.forces(self.departure.t, self.departure.q) if t >= control.delay else ()

    def keys(self, mechanism: Mechanism) -> tuple[Force, ...]:
        """Strong enough to swing the joint briskly, whatever the mechanism's size."""
        joint, way = self.twist
        if not way:
            return ()
        own = np.linalg.inv(mechanism.joints)[:, joint]
        inertia = own @ mechanism.mass_matrices(ensemble_of(mechanism.hanging))[0] @ own
        quickness = max(abs(mechanism.values["g"]) / mechanism.reach, 2.0) * mechanism.scales[joint]
        return (Motors(tuple((way * inertia * quickness * np.eye(mechanism.size)[joint]).tolist())),)


def motor_readings_of(mechanism: Mechanism, motors: tuple[Force, ...]) -> Callable[[Array, float], Array]:
    """A quick function for the lead's error and motor torque at each joint: shape (2, joints).

    A controller with a gain of 1 and nothing else gives the error as its torque.
    """
    following = [each for each in motors if isinstance(each, Controller) and each.law in FOLLOWING]
    errors = [Controller("pd", each.target, 1.0, 0.0) for each in following]
    meters = [mechanism.exertion(forces[0]) if forces else None for forces in (errors, motors)]
    at_joints = np.linalg.inv(mechanism.joints.T)

    def read(rows: Array, t: float) -> Array:
        readings = np.full((2, mechanism.size), np.nan)
        for reading, meter in zip(readings, meters, strict=True):
            if meter:
                reading[:] = at_joints @ meter(rows[:, :1], t)[:, 0]
        return readings

    return read


def aimed(control: Control, mechanism: Mechanism, point: Point, t: float) -> tuple[Control, Point | None]:
    """With the tip's target, or the circle's centre, at the point; then the point, if it is out of reach."""
    if control.path == "circle":
        return replace(control, centre=point), None
    pose = inverse_kinematics(mechanism, point, control.target, elbow=control.elbow, t=t)
    return replace(control, target=tuple(pose.q.tolist())), None if pose.reached else point


def handle_of(control: Control, mechanism: Mechanism, t: float) -> Point:
    """The point that stands for the target, and is dragged to move it."""
    if control.path == "circle":
        x, y = control.centre
    else:
        ((x, y),) = mechanism.point_on(-1, 1.0, np.array([control.target]), t).tolist()
    return x, y
