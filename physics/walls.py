"""Steep walls of the potential, at which a pose must stop.

A wall is where the force is many times the usual one. The usual force is the mechanism's weight, plus that
of a linear spring as stiff as the potential is at home. So neither gravity nor a spring is ever a wall.
"""

from math import ceil

import numpy as np

from physics.arrays import Array, ensemble_of
from physics.mechanisms.mechanism import Mechanism

STEEP = 50  # times the usual force
EARTH_GRAVITY = 9.81

# Lengths are in `Mechanism.scales`, and forces in joules for each of those.
SPACING = 1e-4  # of the poses that are tried along a move; a thinner wall may be missed
NUDGE = 1e-4
MOST_POSES = 16_384  # in one move. A longer move spaces its later poses more widely


def stopped_at_walls(mechanism: Mechanism, start: Array, end: Array, t: float) -> Array:
    """The last pose before any wall on the straight way from `start` to `end`. With none, `end` itself."""
    scales = mechanism.scales
    length = float(np.linalg.norm((end - start) / scales))
    if mechanism.rate_bounds.follows_energy or not length > 0:  # links that only turn feel only gravity
        return end
    distances = _distances(length)
    poses = start + np.outer(distances / length, end - start)
    home = mechanism.hanging
    energies, forces = _potential(mechanism, poses, t)
    home_energies, home_forces = _potential(mechanism, np.vstack([home, home + NUDGE * np.diag(scales)]), t)
    with np.errstate(all="ignore"):
        stiffness = np.nan_to_num(np.linalg.norm(home_forces[1:] - home_forces[0])) / NUDGE
        stretch = np.linalg.norm((poses[1:] - home) / scales, axis=1)
        usual = _weight(mechanism) + np.linalg.norm(home_forces[0]) + stiffness * stretch
        # A bottomless well is a wall too. The way back to home's level is always open.
        climbs = np.diff(np.abs(energies - home_energies[0]))
        steepness = np.maximum(np.linalg.norm(forces[1:], axis=1), climbs / np.diff(distances))
        blocked = ((climbs > 0) & (steepness > STEEP * usual)) | ~np.isfinite(energies[1:])
    return poses[blocked.argmax()] if blocked.any() else end


def energy_in_wall(mechanism: Mechanism, q: Array, t: float) -> float | None:
    """The potential above that at home, if the pose q lies inside a wall."""
    home = mechanism.hanging
    if np.array_equal(stopped_at_walls(mechanism, q + NUDGE * (home - q), q, t), q):
        return None
    energies, _ = _potential(mechanism, np.vstack([home, q]), t)
    return float(energies[1] - energies[0])


def _distances(length: float) -> Array:
    """From 0 to the length."""
    count = min(ceil(length / SPACING), MOST_POSES)
    shares = np.linspace(0, 1, 1 + count)
    even = min(length, count * SPACING)
    return even * shares + (length - even) * shares**4


def _potential(mechanism: Mechanism, poses: Array, t: float) -> tuple[Array, Array]:
    """Its value and its gradient at each pose."""
    n = mechanism.size
    terms = mechanism.term_rows(ensemble_of(poses), t, range(2 + 2 * n))
    return terms[1], terms[2 + n :].T * mechanism.scales


def _weight(mechanism: Mechanism) -> float:
    """At least that on Earth, since a hand is no weaker where there is no gravity."""
    mass = sum(part.mass for part in mechanism.parts)
    return mass * max(mechanism.g, EARTH_GRAVITY) * mechanism.reach
