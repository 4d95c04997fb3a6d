"""Finding the instants at which guards change sign, however close together they are.

Time is cut into fixed cells. A cell is passed over if interval arithmetic shows that no guard changes sign
in it, and is halved otherwise. Every search has the same cells, so an instant always gets the same bits.
"""

from collections.abc import Sequence
from math import floor, inf, isfinite, isnan, nan

import numpy as np
from numba import types

from physics.arrays import Array
from physics.compiled.kernel import inline, kernel
from physics.errors import Runaway
from physics.formulas.graph import needed
from physics.formulas.guards import Guard
from physics.formulas.intervals import OPERATION_NAMES, bound
from physics.formulas.program import Program
from physics.switches import Switch, usual_margin
from swinglab_language import tr

# The largest cells, in seconds. Their edges keep clear of round times, where guards are often 0.
CELL = 0.7071067811865476
FIRST_EDGE = -0.2718281828459045

# Shares of a largest cell. Below the first, a guard is judged by its ends alone. The second is rounding.
SMALL = 2.0**-40
SMALLEST = 2.0**-52

# A guard that stays within this share of its bounds' width is 0 throughout, as is t - abs(t) for t > 0.
FLAT = 1e-9

CLOSED_GAP = 1e-13
LONGEST_MARGIN = 1e-4  # seconds
MOST_HALVINGS = 200_000  # within one of the largest cells

# The columns of the table of guards, and the tables of bounds: over a cell, and at each of its ends.
VALUE, SLOPE, GAP, MARGIN = range(4)
OVER, AT_START, AT_END = range(3)

_real = types.float64
_table = types.intp[:, ::1]


@inline
def _may_switch(guards: Array, g: int, bounds: Array, seconds: float, is_small: bool) -> bool:
    value, slope = guards[g, VALUE], guards[g, SLOPE]
    low, high = bounds[OVER, value, 0], bounds[OVER, value, 1]
    if low > 0 or high < 0 or bounds[OVER, guards[g, GAP], 0] > CLOSED_GAP:
        return False
    first, last = bounds[AT_START, value, 0], bounds[AT_END, value, 0]
    if not (isfinite(first) or isfinite(last)):
        return False
    if isfinite(high - low) and max(abs(first), abs(last)) <= FLAT * (high - low):
        return False
    if (first > 0) != (last > 0) or (first < 0) != (last < 0):
        return True
    steepest = max(-bounds[OVER, slope, 0], bounds[OVER, slope, 1])
    return not (is_small or abs(first) > seconds * steepest)


@kernel(types.UniTuple(_real, 2)(_table, _table, _real[:, :, ::1], _real, _real), brief=True)
def first_switch(
    instructions: Array, guards: Array, bounds: Array, start: float, end: float
) -> tuple[float, float]:
    """Its time and its guard's margin. The time is inf if there is none, and NaN if it cannot be told."""
    position = float(floor((start - FIRST_EDGE) / CELL - 1e-6))  # in largest cells
    width = 1.0
    halvings = 0
    while halvings < MOST_HALVINGS:
        left = FIRST_EDGE + position * CELL
        right = FIRST_EDGE + (position + width) * CELL
        if left >= end:
            return inf, 0.0
        found = -1
        if right > start:
            for table in range(3):
                bound(instructions, bounds[table], right if table == AT_END else left,
                      left if table == AT_START else right)  # fmt: skip
            for g in range(len(guards)):
                if found < 0 and _may_switch(guards, g, bounds, right - left, width <= SMALL):
                    found = g
        if found < 0:
            position += width
            while width < 1 and position % (2 * width) == 0:
                width *= 2
            if width == 1:
                halvings = 0
        elif width > SMALLEST * max(1.0, abs(position)):
            width /= 2
            halvings += 1
        else:
            return (right if right <= end else inf), bounds[AT_END, guards[found, MARGIN], 1]
    return nan, 0.0


class GuardTable:
    """Guards as the kernel reads them. It holds no parameter's value."""

    def __init__(self, guards: Sequence[Guard]) -> None:
        values = needed([each for guard in guards for each in guard], into_constants=False)
        constants = [each for each in values if not each.varies_with]
        derived = [each for each in values if each.varies_with and each.operands]
        row = {each: 0 for each in values if each.kind == "t"}
        row |= {each: k for k, each in enumerate(constants + derived, 1)}
        instructions = [
            [OPERATION_NAMES.index(each.kind), row[each.operands[0]], row[each.operands[-1]], row[each]]
            for each in derived
        ]
        self.instructions = np.array(instructions, np.intp).reshape(-1, 4)
        self.guards = np.array([[row[each] for each in guard] for guard in guards], np.intp)
        self.constants = Program(constants)


class FormulaSwitches:
    """The `Switches` of a table of guards, with these values of the parameters."""

    def __init__(self, table: GuardTable, values: Array) -> None:
        self._table = table
        rows = np.concatenate([[0.0], table.constants(values), np.zeros(len(table.instructions))])
        self._bounds = np.tile(rows[:, None], (3, 1, 2))

    def first(self, start: float, end: float) -> Switch | None:
        t, margin = first_switch(
            self._table.instructions, self._table.guards, self._bounds.copy(), start, end
        )
        if isnan(t):
            raise Runaway(
                tr(
                    "after t = {t:.6g} s it cannot be told where a formula of t switches: write "
                    "what is inside its step, mod, sign, abs, min or max more simply",
                    t=start,
                )
            )
        if t > end:
            return None
        return Switch(t, max(usual_margin(t), margin if margin < LONGEST_MARGIN else 0.0))
