"""Travel stops: a stiff, critically damped buffer at each end of a joint's travel.

What a buffer stores is part of the mechanism's potential energy, and what it loses is heat. Its push
is a force rather than part of g, so that no controller cancels it.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from physics.arrays import Array, PerMember
from physics.calling import HEAT, Model, Stage, force
from physics.compiled.kernel import inline
from physics.compiled.lanes import Lanes, Numbers, Rows, maximum, splat, where_below
from physics.compiled.memory import shared, skip
from physics.forces.force import Demand, Force, MechanismLike

# Where each setting stands: the fields of Stops, in order.
COORDINATE, LOW, HIGH, MASS, FREQUENCY, ONSET, ABSOLUTE, SETTINGS = range(8)

# A stop's frequency is at least this, and high enough that the weight presses it in by SAG of a length.
LEAST_FREQUENCY = 200.0
SAG = 3e-4

# Steps, times the frequency: that of a few members, and that to which accuracy gives way for many.
FINE_STEP = 0.004
COARSE_STEP = 0.02

# The damper acts once a buffer has engaged this far, so that even a slider at rest on it is damped.
DAMPER_ONSET = 0.3


@inline
def _own(s: Numbers, values: Rows) -> Lanes:
    """The joint's own position or rate, from those of the coordinates."""
    j = int(shared(s[COORDINATE]))
    return values[j] - values[j - 1] if shared(s[ABSOLUTE]) else values[j]


@inline
def _compression(s: Numbers, at: Stage) -> tuple[Lanes, Lanes]:
    """How far a buffer is pressed in, and how fully it has engaged, from 0 to 1."""
    q = _own(s, at.q)
    depth = maximum(maximum(s[LOW] - q, q - s[HIGH]), 0.0)
    return depth, depth / (depth + s[ONSET])


@inline
def stored_in_stops(listed: Numbers, at: Stage) -> Lanes:
    """`listed` is the number of joints with stops, then the settings of each."""
    stored = splat(0.0)
    for k in range(int(shared(listed[0]))):
        s = skip(listed, 1 + k * SETTINGS)
        depth, engaged = _compression(s, at)
        stored += 0.5 * s[MASS] * (s[FREQUENCY] * s[FREQUENCY]) * depth * depth * engaged
    return stored


@force
def apply_stops(s: Numbers, model: Model, at: Stage, power: Rows) -> None:
    j = int(shared(s[COORDINATE]))
    depth, engaged = _compression(s, at)
    inward = where_below(_own(s, at.q), s[LOW], -1.0, 1.0)
    speed = inward * _own(s, at.v)
    spring = 0.5 * s[MASS] * (s[FREQUENCY] * s[FREQUENCY]) * depth * engaged * (3.0 - engaged)
    damping_share = engaged * engaged / (engaged * engaged + DAMPER_ONSET**2)
    damper = maximum(2.0 * s[MASS] * s[FREQUENCY] * damping_share * speed, -spring)  # it never pulls
    at.force[j] -= inward * (spring + damper)
    if shared(s[ABSOLUTE]):
        at.force[j - 1] += inward * (spring + damper)
    power[HEAT] += damper * speed


def stop_frequency(gravity: PerMember, length: PerMember) -> PerMember:
    return np.maximum(LEAST_FREQUENCY, np.sqrt(gravity / (SAG * length)))


@dataclass(frozen=True)
class Stops(Force):
    """For a joint that always moves the same mass, as the telescopic arm's slider does."""

    coordinate: int
    low: PerMember
    high: PerMember
    mass: PerMember  # or inertia, that the joint moves
    frequency: PerMember  # of that mass on a buffer
    onset: PerMember  # the depth over which a buffer engages: the force has no jump that could spoil a step
    absolute: bool = False  # whether the joint's own angle is its coordinate less the one before

    kernel = apply_stops

    def settings(self, mechanism: MechanismLike) -> Array:
        return np.array(self.member_settings(mechanism), float)

    def member_settings(self, mechanism: MechanismLike) -> list[PerMember]:
        return list(vars(self).values())

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        frequency = float(np.max(self.frequency))
        return Demand(frequency=frequency, decay=2 * frequency)


@dataclass(frozen=True)
class JointStops(Stops):
    """For any joint. `mass` is about the most that it moves, so in other poses a buffer is faster."""

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        joint = mechanism.joints[self.coordinate]
        frequency = float(np.max(self.frequency))
        excess = mechanism.rate_bounds.response(np.max(self.mass) * np.outer(joint, joint), rows, t)
        return Demand(
            frequency=frequency * sqrt(excess),
            decay=2 * frequency * excess,
            shortest=COARSE_STEP / frequency,
            longest=FINE_STEP / frequency,
        )
