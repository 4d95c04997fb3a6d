"""The noise that a sampled kernel adds to the lead's readings, worked out in Python."""

from math import cos, log, sin, sqrt, tau
from typing import Any, cast

import numpy as np

from physics.arrays import Array
from physics.integrate import noise

# The kernels' own helpers, uncompiled.
_mixed = cast(Any, noise.mixed).py_func
_uniform = cast(Any, noise._uniform).py_func


def lead_noise(seed: int, sample: int, size: int) -> Array:
    """A standard normal number for each q, and then for each v."""
    numbers = np.empty((2, size))
    with np.errstate(over="ignore"):
        key = _mixed(_mixed(np.uint64(0), seed), sample)
        for j in range(size):
            own = _mixed(_mixed(key, j), 0)
            radius = sqrt(-2.0 * log(_uniform(own)))
            angle = tau * _uniform(_mixed(own, 0))
            numbers[:, j] = radius * cos(angle), radius * sin(angle)
    return numbers.ravel()
