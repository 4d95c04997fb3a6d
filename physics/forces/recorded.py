"""Motors that repeat recorded torques."""

from dataclasses import dataclass

import numpy as np

from physics.arrays import Array
from physics.calling import WORK, Model, Stage, force
from physics.compiled.lanes import Numbers, Rows
from physics.forces.force import Demand, Force, MechanismLike
from physics.forces.motors import Motors


@force
def apply_recorded(table: Numbers, model: Model, at: Stage, power: Rows) -> None:
    """The table has the number of samples, their times, and then the generalised forces of each."""
    count = int(table[0])
    if not table[1] <= at.t <= table[count]:
        return
    before = 0
    after = count - 1
    while after - before > 1:
        middle = (before + after) // 2
        if table[1 + middle] <= at.t:
            before = middle
        else:
            after = middle
    share = (at.t - table[1 + before]) / (table[1 + after] - table[1 + before])
    for j in range(model.size):
        first = 1 + count + before * model.size + j
        generalised = table[first] + share * (table[first + model.size] - table[first])
        at.force[j] += generalised
        power[WORK] += generalised * at.v[j]


@dataclass(frozen=True, eq=False)
class TorqueTable(Force):
    """They change linearly between samples, and are 0 before the first and after the last."""

    t: Array
    torque: Array  # shape (samples, joints)

    kernel = apply_recorded

    def settings(self, mechanism: MechanismLike) -> Array:
        return np.concatenate([[len(self.t)], self.t, (self.torque @ mechanism.joints).ravel()])

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        first, last = self.t.searchsorted([t, t + horizon])
        largest = np.abs(self.torque[max(0, first - 1) : last + 1]).max(axis=0)
        return Motors(tuple(largest)).demand(mechanism, rows, t, horizon)
