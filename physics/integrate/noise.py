"""Noise for kernels. Each number is a function of a seed and some counters, so it needs no state."""

from math import tau

import numpy as np

from physics.compiled.functions import log
from physics.compiled.kernel import inline
from physics.compiled.lanes import WIDTH, Lanes, Numbers, Rows, sqrt
from physics.compiled.memory import as_numbers
from physics.compiled.trig import sincos

# The constants of the generator SplitMix64.
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
FIRST = np.uint64(0xBF58476D1CE4E5B9)
SECOND = np.uint64(0x94D049BB133111EB)


@inline
def mixed(key: np.uint64, counter: int) -> np.uint64:
    """A new key, all of whose bits depend on all of both."""
    x = key + np.uint64(counter + 1) * GOLDEN
    x = (x ^ (x >> np.uint64(30))) * FIRST
    x = (x ^ (x >> np.uint64(27))) * SECOND
    return x ^ (x >> np.uint64(31))


@inline
def _uniform(bits: np.uint64) -> float:
    """Above 0, and up to 1."""
    return (int(np.int64(bits >> np.uint64(11))) + 1) * 2.0**-53


@inline
def normal_pair(key: np.uint64, members: Numbers, spare: Rows) -> tuple[Lanes, Lanes]:
    """Two independent standard normal numbers for each member, by Box and Muller. It uses two spare rows."""
    uniforms = as_numbers(spare)
    for lane in range(WIDTH):
        own = mixed(key, int(members[lane]))
        uniforms[lane], uniforms[WIDTH + lane] = _uniform(own), _uniform(mixed(own, 0))
    radius = sqrt(-2.0 * log(spare[0]))
    sin, cos = sincos(tau * spare[1])
    return radius * cos, radius * sin
