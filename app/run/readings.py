"""What is measured on the lead at each instant: its energies, and how its motors are doing."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from physics.arrays import Array
from physics.control.controller import Controller
from physics.forces.force import Force
from physics.mechanisms.mechanism import Mechanism


class LeadEnergies(NamedTuple):
    kinetic: float
    potential: float

    @classmethod
    def of(cls, mechanism: Mechanism, rows: Array, t: float) -> Self:
        return cls(*mechanism.energies(rows, t)[:, 0].tolist())


class MotorReadings(NamedTuple):
    """One number for each joint."""

    error: Array  # NaN with no target
    torque: Array  # NaN with no motors


def motor_reader(mechanism: Mechanism, motors: tuple[Force, ...]) -> Callable[[Array, float], MotorReadings]:
    """A quick function of the rows and the time."""
    following = [each for each in motors if isinstance(each, Controller) and each.uses("target")]
    # A controller with a gain of 1 and nothing else gives the error as its torque.
    unit_gains = tuple(Controller("pd", each.target, 1.0, 0.0) for each in following)
    error = _joint_torque(mechanism, unit_gains)
    torque = _joint_torque(mechanism, motors)
    return lambda rows, t: MotorReadings(error(rows, t), torque(rows, t))


def _joint_torque(mechanism: Mechanism, forces: tuple[Force, ...]) -> Callable[[Array, float], Array]:
    """Of the first force on the lead. A control law has at most one."""
    if not forces:
        missing = np.full(mechanism.size, np.nan)
        return lambda rows, t: missing
    generalised = mechanism.exertion(forces[0])
    to_joints: Array = np.linalg.inv(mechanism.joints.T).astype(float)
    return lambda rows, t: to_joints @ generalised(rows[:, :1], t)[:, 0]
