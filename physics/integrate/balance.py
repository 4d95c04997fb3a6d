"""The energy balance: energy - work + heat, which the true motion keeps constant."""

import numpy as np

from physics.arrays import HEAT_ROW, WORK_ROW, Array
from physics.mechanisms.mechanism import Mechanism

# Errors are never judged against less than this share of the potential, which rounding alone could spoil,
# or than the energy of a motion at this many radians, or reaches, per second.
POTENTIAL_SHARE = 1e-6
SLOW = 0.1


def balances(mechanism: Mechanism, rows: Array, t: float) -> Array:
    """Of each member, in joules."""
    kinetic, potential = mechanism.energies(rows, t)
    total: Array = kinetic + potential - rows[WORK_ROW] + rows[HEAT_ROW]
    return total


def energies_in_play(mechanism: Mechanism, rows: Array, t: float) -> Array:
    """What each member's error is judged against. The total would not do, since it can be zero."""
    rate_bounds = mechanism.rate_bounds
    kinetic, potential = mechanism.energies(rows, t)
    free = kinetic + np.maximum(potential - rate_bounds.floors(rows), 0)
    least = POTENTIAL_SHARE * np.abs(potential) + SLOW**2 / rate_bounds.mobility
    return np.asarray(free + np.abs(rows[WORK_ROW]) + np.abs(rows[HEAT_ROW]) + least)
