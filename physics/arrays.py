"""The ensemble's layout: float64 rows, a column for each member.

q1 .. qn    coordinates
v1 .. vn    their rates
variant     only if members differ in a parameter: the number of the member's set of values
work        put in by the hand, motors and edits
heat        taken out by friction
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]

Indices: TypeAlias = NDArray[np.intp]
PerMember: TypeAlias = Any  # a float that all members share, or an Array with an item for each

VARIANT_ROW = -3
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
    size = len(rows) // 2 - 1
    return rows[size : 2 * size]


def state_of(rows: Array) -> Array:
    """The coordinates, then their rates."""
    return rows[: 2 * (len(rows) // 2 - 1)]


def has_variants(rows: Array) -> bool:
    return len(rows) % 2 == 1


def variants(rows: Array) -> Indices | None:
    return rows[VARIANT_ROW].astype(np.intp) if has_variants(rows) else None


def with_variants(rows: Array, numbers: ArrayLike) -> Array:
    """A copy with these variants. A single column is repeated for each."""
    state, numbers, totals = state_of(rows), np.atleast_2d(numbers), rows[WORK_ROW:]
    varied = np.empty((len(state) + 3, *np.broadcast_shapes(state.shape[1:], numbers.shape[1:])))
    varied[:VARIANT_ROW] = state
    varied[VARIANT_ROW] = numbers
    varied[WORK_ROW:] = totals
    return varied


def without_variants(rows: Array) -> Array:
    """The same states, all with the lead's parameters."""
    return np.delete(rows, VARIANT_ROW, axis=0) if has_variants(rows) else rows


def may_be_nonzero(value: PerMember) -> bool:
    """True of any value that differs, so that the answer is the same for every choice of members."""
    return isinstance(value, np.ndarray) or bool(value)


def even_sample(count: int, most: int) -> NDArray[np.intp]:
    """Up to `most` indices spread evenly over range(count), both ends included."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
