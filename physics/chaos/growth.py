"""Telling exponential growth of an error from growth like a power of t.

In regular motion an error grows like t, as neighbouring orbits drift out of phase. Its logarithm then gains
ln 2 over the last half of a run, however long that is. In chaos it gains in proportion to the length.
"""

from math import log

import numpy as np

from physics.arrays import Array

STEEPEST_POWER = 2  # of t, that regular motion is expected to give


class Growth:
    """Of the logarithm of an error, which is 0 at t = 0. Only its peaks count, as it also swings."""

    def __init__(self, t: Array, logs: Array) -> None:
        self._t = np.append(0.0, t)
        self._peaks = np.maximum.accumulate(np.append(0.0, logs))

    @property
    def total(self) -> float:
        return float(self._peaks[-1])

    @property
    def in_last_half(self) -> float:
        return self._since(1 / 2)

    @property
    def like_a_power(self) -> bool:
        return self._since(1 / 4) < STEEPEST_POWER * log(4)

    def _since(self, share: float) -> float:
        return self.total - float(np.interp(share * self._t[-1], self._t, self._peaks))
