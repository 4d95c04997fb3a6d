"""Which angles come round to the same state after a turn."""

from math import tau

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array, ensemble_of
from physics.mechanisms.mechanism import Mechanism

PROBES = 8
SAME = 1e-9


@np.errstate(all="ignore")
def periodic_angles(mechanism: Mechanism, pose: Array) -> NDArray[np.bool_]:
    """One for each coordinate. An angle with a spring or a stop is not periodic, nor is a rolling wheel's."""
    n = mechanism.size
    is_angle = np.array([each.is_angle for each in mechanism.coordinates])
    offsets, rates = np.random.default_rng(0).uniform(-0.5, 0.5, (2, PROBES, n)) * mechanism.scales
    turns = tau * np.vstack([np.zeros(n), np.eye(n), -np.eye(n)]) * is_angle
    # Some probes keep the lengths near the pose, since a steep wall would hide all else.
    poses = pose + offsets * np.where(is_angle, 1.0, np.linspace(0, 1, PROBES)[:, None]) + turns[:, None]
    rows = ensemble_of(poses.reshape(-1, n), np.tile(rates, (len(turns), 1)))
    terms = mechanism.term_rows(rows)
    own_forces = sum(mechanism.generalised(force, rows) for force in mechanism.own_forces)
    quantities = [(terms[2 : 2 + n] + terms[2 + n : 2 + 2 * n] - own_forces) * mechanism.scales[:, None]]
    quantities.append(terms[2 + 2 * n :] * np.outer(mechanism.scales, mechanism.scales).reshape(-1, 1))
    if mechanism.has_bodies:
        quantities.append(mechanism.points(rows))
    has_stop = np.isfinite(mechanism.limits).any(axis=0)
    is_periodic = is_angle & ~mechanism.joints[has_stop].any(axis=0)
    for quantity in quantities:
        values = np.nan_to_num(quantity).reshape(-1, len(turns), PROBES)
        changes = np.abs(values[:, 1:] - values[:, :1]).max(axis=0)
        is_same = changes <= SAME * np.abs(values[:, 0]).max(axis=0)
        is_periodic &= is_same.reshape(2, n, PROBES).all(axis=(0, 2))
    return np.asarray(is_periodic)
