"""Viscous friction on each joint's own rate."""

from dataclasses import dataclass

import numpy as np

from physics.arrays import Array
from physics.calling import HEAT, Model, Stage, force
from physics.compiled.lanes import Numbers, Rows, splat
from physics.forces.force import Demand, Force, MechanismLike


@force
def apply_friction(damping: Numbers, model: Model, at: Stage, power: Rows) -> None:
    n = model.size
    for i in range(n):
        drag = splat(0.0)
        for j in range(n):
            drag += damping[i * n + j] * at.v[j]
        at.force[i] -= drag
        power[HEAT] += drag * at.v[i]


@dataclass(frozen=True)
class Friction(Force):
    coefficients: tuple[float, ...]

    kernel = apply_friction

    def settings(self, mechanism: MechanismLike) -> Array:
        return mechanism.joints.T @ np.diag(self.coefficients) @ mechanism.joints

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        return Demand(decay=mechanism.rate_bounds.response(self.settings(mechanism), rows, t))


def joint_friction(*coefficients: float) -> tuple[Force, ...]:
    """The force for these coefficients, one for each joint, or no force if all are 0."""
    return (Friction(coefficients),) if any(coefficients) else ()
