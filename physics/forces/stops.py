"""Travel stops: a stiff, critically damped buffer at each end of a slider's run.

What a buffer stores is part of the mechanism's potential energy, and what it loses is heat. Its push
is a force rather than part of g, so that no controller cancels it.
"""

from dataclasses import dataclass

import numpy as np

from physics.arrays import Array, PerMember
from physics.calling import HEAT, Model, Stage, force
from physics.compiled.kernel import inline
from physics.compiled.lanes import Lanes, Numbers, Rows, maximum, where_below
from physics.compiled.memory import shared
from physics.forces.force import Demand, Force, MechanismLike

# Where each setting stands: the fields of Stops, in order.
COORDINATE, LOW, HIGH, MASS, FREQUENCY, ONSET = range(6)

# The damper acts once a buffer has engaged this far, so that even a slider at rest on it is damped.
DAMPER_ONSET = 0.3


@inline
def _compression(s: Numbers, at: Stage) -> tuple[Lanes, Lanes]:
    """How far a buffer is pressed in, and how fully it has engaged, from 0 to 1."""
    q = at.q[int(shared(s[COORDINATE]))]
    depth = maximum(maximum(s[LOW] - q, q - s[HIGH]), 0.0)
    return depth, depth / (depth + s[ONSET])


@inline
def stored_in_stops(s: Numbers, at: Stage) -> Lanes:
    depth, engaged = _compression(s, at)
    return 0.5 * s[MASS] * (s[FREQUENCY] * s[FREQUENCY]) * depth * depth * engaged


@force
def apply_stops(s: Numbers, model: Model, at: Stage, power: Rows) -> None:
    j = int(shared(s[COORDINATE]))
    depth, engaged = _compression(s, at)
    inward = where_below(at.q[j], s[LOW], -1.0, 1.0)
    speed = inward * at.v[j]
    spring = 0.5 * s[MASS] * (s[FREQUENCY] * s[FREQUENCY]) * depth * engaged * (3.0 - engaged)
    damping_share = engaged * engaged / (engaged * engaged + DAMPER_ONSET**2)
    damper = maximum(2.0 * s[MASS] * s[FREQUENCY] * damping_share * speed, -spring)  # it never pulls
    at.force[j] -= inward * (spring + damper)
    power[HEAT] += damper * speed


@dataclass(frozen=True)
class Stops(Force):
    coordinate: int
    low: PerMember
    high: PerMember
    mass: PerMember  # of the slider
    frequency: PerMember  # of that mass on a buffer
    onset: PerMember  # the depth over which a buffer engages: the force has no jump that could spoil a step

    kernel = apply_stops

    def settings(self, mechanism: MechanismLike) -> Array:
        return np.array(self.member_settings(mechanism), float)

    def member_settings(self, mechanism: MechanismLike) -> list[PerMember]:
        return list(vars(self).values())

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        frequency = float(np.max(self.frequency))
        return Demand(frequency=frequency, decay=2 * frequency)
