"""Least squares over a few bounded values, for functions that take a whole table of them at once."""

from collections.abc import Callable, Generator

import numpy as np

from physics.arrays import Array
from physics.fitting.samples import Flags

NUDGE = 1e-5
DAMPINGS = 10.0 ** np.arange(-16, 3, 2)  # tried side by side
LEAST_KEPT = 0.2  # of a value that must stay above 0, in one step

Function = Callable[[Array], Array]  # from a row for each set of values, to a row of results for each


def slopes_of(function: Function, x: Array, directions: Array) -> Array:
    """A column for each direction, which is a row."""
    found = function(x + NUDGE * np.vstack([directions, -directions]))
    with np.errstate(all="ignore"):
        slopes = (found[: len(directions)] - found[len(directions) :]).T / (2 * NUDGE)
    return np.nan_to_num(slopes, posinf=0, neginf=0)


def costs_of(function: Function, table: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(np.nan_to_num((function(table) ** 2).sum(axis=1), nan=np.inf, posinf=np.inf))


def descended(
    function: Function, x: Array, sizes: Callable[[Array], Array], is_positive: Flags, is_signed: Flags,
    tolerance: float, enough: float = 0.0,
) -> Generator[None, None, tuple[Array, float]]:  # fmt: skip
    """The values and their cost. Each step is the shortest that will do, so what is left open moves least.

    `sizes` gives a large change of each value, or 0 to hold it. The search ends when the cost falls by
    less than the share `tolerance`, or is below `enough`.
    """
    from scipy.optimize import nnls

    cost = float(costs_of(function, x[None])[0])
    for _ in range(60):
        yield
        size = sizes(x)
        free = size > 0
        if not (enough < cost < np.inf and free.any()):
            break
        directions = np.diag(size)[free]
        basis, slopes = np.linalg.qr(slopes_of(function, x, directions))
        wanted = -basis.T @ function(x[None])[0]
        floor = np.where(is_positive, LEAST_KEPT * x, 0.0)
        lowest = np.where(is_signed, -10.0, (floor - x) / np.where(free, size, 1.0))[free].clip(-10)
        largest = np.linalg.norm(slopes) + 1e-100
        steps = []
        for damping in DAMPINGS:
            matrix = np.vstack([slopes / largest, damping**0.5 * np.eye(len(lowest))])
            target = np.concatenate([wanted / largest, np.zeros(len(lowest))])
            steps.append(lowest + nnls(matrix, target - matrix @ lowest, maxiter=1000)[0])
        table = x + np.vstack([steps, 0.3 * np.array(steps)]) @ directions
        table = np.where(is_signed | ~free, table, np.maximum(table, floor))
        costs = costs_of(function, table)
        gain = cost - costs.min()
        if gain > 0:
            x, cost = table[costs.argmin()], float(costs.min())
        if gain <= tolerance * cost:
            break
    return x, cost
