"""Rates and accelerations from the samples alone, by local polynomials."""

import numpy as np

from physics.arrays import Array, Indices
from physics.fitting.samples import FEWEST_IN_A_RUN, Samples

DEGREE = 4
REACH = 0.7  # to each side, in time scales
MOST_TO_A_SIDE = 50


def smoothed(samples: Samples, at: Indices, time_scale: float) -> Array:
    """q, v and dv/dt at these samples: shape (3, len(at), n). A few slips among many samples do no harm."""
    side = max(round(REACH * time_scale / samples.interval), FEWEST_IN_A_RUN // 2)
    runs = samples.runs
    run = runs.searchsorted(at, "right")
    first, last = runs[run - 1], runs[run] - 1
    low = np.maximum(np.minimum(at - side, last - 2 * side), first)
    high = np.minimum(low + 2 * side, last)
    near = np.linspace(low, high, 2 * min(side, MOST_TO_A_SIDE) + 1).round().astype(np.intp).T
    width = (samples.t[high] - samples.t[low])[:, None]
    powers = ((samples.t[near] - samples.t[at, None]) / width)[..., None] ** np.arange(DEGREE + 1)
    q = samples.q[near]
    weights = np.ones((*near.shape, 1))
    for _ in range(4):
        coefficients = np.linalg.pinv(powers * weights) @ (q * weights)
        misses = np.abs(q - powers @ coefficients)
        usual = np.median(misses, axis=1, keepdims=True) + 1e-9
        weights = 1 / np.hypot(1, (misses / (4 * usual)).max(axis=2, keepdims=True))
    return np.array([coefficients[:, 0], coefficients[:, 1] / width, 2 * coefficients[:, 2] / width**2])
