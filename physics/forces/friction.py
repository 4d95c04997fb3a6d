"""Viscous friction on each joint's own rate."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from physics.arrays import Array
from physics.compiled.calling import HEAT, Model, Stage, force
from physics.compiled.lanes import Numbers, Rows, splat
from physics.forces.force import Demand, Force

if TYPE_CHECKING:
    from physics.mechanisms.mechanism import Mechanism


@force
def rub(damping: Numbers, model: Model, at: Stage, power: Rows) -> None:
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

    kernel = rub

    def settings(self, mechanism: "Mechanism") -> Array:
        return mechanism.joints.T @ np.diag(self.coefficients) @ mechanism.joints

    def demand(self, mechanism: "Mechanism", rows: Array, t: float, horizon: float) -> Demand:
        return Demand(decay=mechanism.rate_bounds.response(self.settings(mechanism), rows, t))


def joint_friction(mechanism: "Mechanism") -> tuple[Force, ...]:
    """The friction that the parameters b1, b2 ... ask for, if any."""
    coefficients = tuple(mechanism.values[f"b{k + 1}"] for k in range(mechanism.size))
    return (Friction(coefficients),) if any(coefficients) else ()
