"""What is measured on the lead at each instant: its energies, and how its motors are doing."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from physics.arrays import Array
from physics.control.controller import Controller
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
        self._error = None
        if isinstance(self._force, Controller) and self._force.uses("target"):
            # A controller with a gain of 1 and nothing else gives the error as its torque.
            self._error = mechanism.exertion(Controller("pd", self._force.target, 1.0, 0.0))
            self._law = self._force.law_for(mechanism)

    @cached_property
    def reference(self) -> Reference | None:
        return reference_of(self._force, self._stepper.mechanism)

    def read(self, solver: Solver, t: float) -> MotorReadings:
        if self._force is None:
            return MotorReadings(self._missing, self._missing)
        lead = solver.full_at(t)[:, :1]
        torque = self._to_joints @ self._stepper.exerted(self._force, lead, t)[:, 0]
        if self._error is None:
            return MotorReadings(self._missing, torque)
        at_joints = self._to_joints @ self._error(self._stepper.rows_of(lead), t)[:, 0]
        error = self._law.without_turns(self._to_joints.T @ at_joints)
        return MotorReadings(self._stepper.mechanism.joints @ error, torque)
