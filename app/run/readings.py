"""What is measured on the lead at each instant: its energies, and how its motors are doing."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from physics.arrays import Array
from physics.control.reference import Reference, reference_of
from physics.forces.force import Force
from physics.integrate.solver import Solver
from physics.integrate.stepper import Stepper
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


class MotorReader:
    """For the motors of a control law, which are at most one of the forces that the stepper applies."""

    def __init__(self, stepper: Stepper, motors: tuple[Force, ...]) -> None:
        mechanism = stepper.mechanism
        self._missing = np.full(mechanism.size, np.nan)
        self._stepper = stepper
        self._force = stepper.applied[0] if motors else None
        self._to_joints = np.linalg.inv(mechanism.joints.T).astype(float) if motors else self._missing

    @cached_property
    def reference(self) -> Reference | None:
        return reference_of(self._force, self._stepper.mechanism)

    def read(self, solver: Solver, t: float) -> MotorReadings:
        if self._force is None:
            return MotorReadings(self._missing, self._missing)
        lead = solver.full_at(t)[:, :1]
        torque = self._to_joints @ self._stepper.exerted(self._force, lead, t)[:, 0]
        reference = self.reference
        if reference is None or reference.of_tip:
            return MotorReadings(self._missing, torque)
        mechanism = self._stepper.mechanism
        q = lead[: mechanism.size].T
        return MotorReadings(mechanism.joints @ (reference.near(np.array([t]), q) - q)[0], torque)
