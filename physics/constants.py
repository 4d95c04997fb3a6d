"""A mechanism's constants as kernels take them, where some can differ from member to member."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numba import types

from physics.arrays import Array, Indices, PerMember
from physics.compiled.kernel import inline
from physics.compiled.lanes import Rows, splat
from physics.compiled.memory import load_row, skip

CONSTANTS_TYPES = (types.float64[::1], types.intp[::1], types.float64[:, ::1])


class Constants(NamedTuple):
    """With any `slots`, the kernel lays them out as Rows, for the `varied` form of each Routine."""

    numbers: Array
    slots: Indices = np.empty(0, np.intp)  # of the numbers that differ
    table: Array = np.empty((0, 0))  # a row for each slot, and a column for each member

    @classmethod
    def of(cls, entries: Sequence[PerMember]) -> Self:
        slots = [k for k, each in enumerate(entries) if isinstance(each, np.ndarray)]
        numbers = np.array([0.0 if isinstance(each, np.ndarray) else each for each in entries], float)
        if not slots:
            return cls(numbers)
        return cls(numbers, np.array(slots, np.intp), np.array([entries[k] for k in slots], float))

    @property
    def differ(self) -> bool:
        return len(self.slots) > 0


@inline
def fill_shared(target: Rows, numbers: Array) -> None:
    for k in range(len(numbers)):
        target[k] = splat(numbers[k])


@inline
def load_differing(target: Rows, slots: Array, table: Array, first: int) -> None:
    """For the members from `first` on."""
    for row in range(len(slots)):
        load_row(skip(target, slots[row]), table, row, first)
