"""Ranking a map's values, so that a picture of it can use a whole palette at any zoom."""

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array

RANKS = 2048
QUANTILES = 33  # few enough that a smooth slope stays smooth

Ranks = NDArray[np.intp]


def quantiles_of(values: Array) -> Array:
    """The values at even ranks. Take them from the whole map or a sample, and use them for every part."""
    shares = np.linspace(0, 1, QUANTILES)
    finite = values[np.isfinite(values)]
    return np.quantile(finite, shares) if finite.size else shares


def ranks_of(values: Array, quantiles: Array, least_is_highest: bool) -> Ranks:
    """From 1 to RANKS - 1, and 0 where there is no value."""
    ranks = np.linspace(1, RANKS - 1, len(quantiles))
    if least_is_highest:
        ranks = ranks[::-1]
    return np.where(np.isfinite(values), np.interp(values, quantiles, ranks), 0).astype(np.intp)


def telling_digits(values: Array) -> int:
    """How many to show of each. A deep zoom's values agree in their first digits."""
    return 3 + int(np.log10(max(1.0, np.abs(values).max() / (np.ptp(values) or np.inf))))
