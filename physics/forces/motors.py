"""A motor at each joint."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from physics.arrays import Array
from physics.calling import WORK, Model, Stage, force
from physics.compiled.kernel import inline
from physics.compiled.lanes import Numbers, Rows
from physics.forces.force import Demand, Force, MechanismLike


@inline
def drive_joints(joints: Numbers, torque: Rows, n: int, at: Stage, power: Rows) -> None:
    """Apply a torque at each joint, given `Mechanism.joints` row by row."""
    for k in range(n):
        for j in range(n):
            if joints[k * n + j] != 0.0:
                generalised = joints[k * n + j] * torque[k]
                at.force[j] += generalised
                power[WORK] += generalised * at.v[j]


@force
def apply_motors(generalised: Numbers, model: Model, at: Stage, power: Rows) -> None:
    for j in range(model.size):
        at.force[j] += generalised[j]
        power[WORK] += generalised[j] * at.v[j]


@dataclass(frozen=True)
class Motors(Force):
    torque: tuple[float, ...]

    kernel = apply_motors

    def settings(self, mechanism: MechanismLike) -> Array:
        return np.asarray(mechanism.joints.T @ np.array(self.torque, float))

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        generalised = self.settings(mechanism)
        rate_bounds = mechanism.rate_bounds
        # The square root of the energy grows at most linearly under a constant force.
        growth = horizon * sqrt(rate_bounds.response(np.outer(generalised, generalised), rows, t) / 2)
        return Demand(gain=growth * (growth + 2 * sqrt(rate_bounds.free_energy(rows, t))))
