"""What every control law provides, and the parts that their kernels share."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from physics.arrays import Array
from physics.calling import Model, Routine, Stage
from physics.compiled.kernel import inline
from physics.compiled.lanes import Lanes, Numbers, Rows, maximum, minimum, splat
from physics.compiled.memory import skip
from physics.control.paths import Spline, corner_times, spline_of
from physics.control.settings import ControlSettings
from physics.forces.force import Demand, MechanismLike
from physics.forces.motors import drive_joints
from physics.switches import ListedSwitches, Switch, Switches


@inline
def row_times(matrix: Numbers, k: int, vector: Rows, n: int) -> Lanes:
    """Row k of a matrix with n columns, times the vector."""
    total = splat(0.0)
    for j in range(n):
        if matrix[k * n + j] != 0.0:
            total += matrix[k * n + j] * vector[j]
    return total


@inline
def law_settings(settings: Numbers, n: int) -> Numbers:
    """A law's `own_settings`, which follow the motors' limits, `Mechanism.joints` and the nominal model."""
    counted = skip(settings, n + n * n)
    return skip(counted, 1 + int(counted[0]))


@inline
def nominal_model(settings: Numbers, plant: Model) -> Model:
    """`Mechanism.nominal`, which is all that a law may know of the plant."""
    n = plant.size
    terms, place = plant.shared_terms, plant.shared_place
    return Model(n, skip(settings, n + n * n + 1), terms, place, terms, place)


@inline
def drive_within_limits(settings: Numbers, torque: Rows, n: int, at: Stage, power: Rows) -> None:
    """The last step of every law's kernel. It leaves the clipped torques in `torque`."""
    for k in range(n):
        torque[k] = maximum(minimum(torque[k], settings[k]), -settings[k])
    drive_joints(skip(settings, n), torque, n, at, power)


class Law(ABC):
    """A controller's settings, applied to one mechanism. `Force` explains the methods."""

    kernel: ClassVar[Routine]
    integrates: ClassVar[bool] = False  # whether its kernel keeps an integral for each joint

    def __init__(self, given: ControlSettings, mechanism: MechanismLike) -> None:
        self.given = given
        self.mechanism = mechanism

    def settings(self) -> Array:
        limits = self.given.limits(self.mechanism.size)
        joints = self.mechanism.joints.ravel()
        constants = self.mechanism.nominal.constants
        return np.concatenate([limits, joints, [len(constants)], constants, self.own_settings()])

    @abstractmethod
    def own_settings(self) -> Array: ...

    @abstractmethod
    def demand(self, rows: Array, t: float) -> Demand: ...

    def switches(self) -> Switches | None:
        corners = corner_times(self.given.target) if self.given.uses("path") else []
        return ListedSwitches([Switch(t) for t in corners]) if corners else None

    def cautions(self) -> list[str]:
        return []

    def spline(self) -> Spline:
        """The reference, in the coordinates."""
        target = self.given.target
        return spline_of(self.mechanism.hanging if target is None else target, self.mechanism)

    def wraps(self) -> Array:
        """1 for each angle in which it ignores whole turns."""
        return np.zeros(self.mechanism.size)

    def per_joint(self, key: str) -> Array:
        return self.given.per_joint(key, self.mechanism.size)
