"""A motor at each joint."""

from dataclasses import dataclass
from math import sqrt
from typing import TYPE_CHECKING

import numpy as np

from physics.arrays import Array
from physics.compiled.calling import WORK, Model, Stage, force
from physics.compiled.lanes import Numbers, Rows
from physics.forces.force import Demand, Force

if TYPE_CHECKING:
    from physics.mechanisms.mechanism import Mechanism


@force
def push(generalised: Numbers, model: Model, at: Stage, power: Rows) -> None:
    for j in range(model.size):
        at.force[j] += generalised[j]
        power[WORK] += generalised[j] * at.v[j]


@dataclass(frozen=True)
class Motors(Force):
    torque: tuple[float, ...]

    kernel = push

    def settings(self, mechanism: "Mechanism") -> Array:
        return mechanism.joints.T @ np.array(self.torque, float)

    def demand(self, mechanism: "Mechanism", rows: Array, t: float, horizon: float) -> Demand:
        generalised, agility = self.settings(mechanism), mechanism.agility
        # The square root of the energy grows at most linearly under a constant force.
        growth = horizon * sqrt(agility.response(np.outer(generalised, generalised)) / 2)
        return Demand(gain=growth * (growth + 2 * sqrt(agility.free_energy(rows, t))))
