"""The ensemble's layout: float64 rows, a column for each member.

q1 .. qn    coordinates
v1 .. vn    their rates
work        put in by the hand, motors and edits
heat        taken out by friction
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]

WORK_ROW = -2
HEAT_ROW = -1


def ensemble_of(q: ArrayLike, v: ArrayLike = 0.0) -> Array:
    """Rows for one state, or for states of shape (members, coordinates), with no work or heat yet."""
    q, v = np.broadcast_arrays(np.atleast_2d(q), v)
    members, size = q.shape
    rows = np.zeros((2 * size + 2, members))
    rows[:size] = q.T
    rows[size : 2 * size] = v.T
    return rows


def coordinates(rows: Array) -> Array:
    return rows[: len(rows) // 2 - 1]


def rates(rows: Array) -> Array:
    return rows[len(rows) // 2 - 1 : WORK_ROW]


def even_sample(count: int, most: int) -> NDArray[np.intp]:
    """Up to `most` indices spread evenly over range(count), both ends included."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
