"""Joining members that started side by side, while they stay close. The total light never changes.

Their tips make a curve, and their rods make sheets.
"""

from math import ceil, hypot, sqrt

import numpy as np
from numba import types

from app.view.light.light import (
    AMOUNT,
    COLUMNS,
    END_GAP,
    END_SWEEP,
    JOINED,
    SHADE,
    SHEET_COLUMNS,
    SLIDE,
    START_GAP,
    START_SWEEP,
    X0,
    X1,
    Y0,
    Y1,
    Floats,
    Marks,
)
from app.view.raster.shapes import clamp
from physics.compiled.kernel import inline, kernel

# The gap at which neighbours are no longer joined, in design units.
PARTED = 70.0
PARTED_TIMES_ROOT_COUNT = 2500.0  # it is smaller in a large ensemble, whose dots are too faint to spread far
FADE_BEGINS = 0.35  # as a share of that gap
RODS_BESIDE = 2  # gaps on each side that count for a rod. Those on one pivot often meet by chance.

DOT_SPACING = 0.6  # radii: dots as close as this look like an even line

_sets = types.float32[:, :, ::1]
_table = types.float32[:, ::1]


def join_tips(tips: Floats, in_line: int, radius: float, unit: float) -> Marks:
    """Dots between each tip and the next, whose light is taken from those two.

    `tips` has the shape (paths, members, COLUMNS), and the first `in_line` members started in a line.
    """
    parted = min(PARTED, PARTED_TIMES_ROOT_COUNT / sqrt(max(in_line, 1))) * unit
    spacing = DOT_SPACING * max(radius, 1.0)
    pairs = np.empty(len(tips) * in_line, np.int32)
    pair_count, dot_count = _find_close_pairs(tips, in_line, parted, spacing, pairs)
    between = np.zeros((dot_count, COLUMNS), np.float32)
    _fill_between(tips, in_line, parted, spacing, pairs[:pair_count], between)
    return between


def sheets_of_rods(before: Floats, after: Floats, in_line: int, unit: float, every_rod: bool) -> Marks:
    """For rods that move from `before` to `after`, both of the shape (sets, members, COLUMNS).

    Unless `every_rod`, only joined ones become sheets, and `before` loses the light of those that do.
    """
    sheets = np.empty((before.shape[0] * before.shape[1], SHEET_COLUMNS), np.float32)
    return sheets[: _make_sheets(before, after, in_line, PARTED * unit, every_rod, sheets)]


@inline
def _smooth_step(value: float, low: float, high: float) -> float:
    share = clamp((value - low) * (1 / (high - low)), 0.0, 1.0)
    return share * share * (3 - 2 * share)


@inline
def _gap_squared(marks: Marks, k: int) -> float:
    """From member k to the next, at whichever end of their marks it is wider."""
    here, there = np.uint64(k), np.uint64(k + 1)
    start = (marks[there, X0] - marks[here, X0]) ** 2 + (marks[there, Y0] - marks[here, Y0]) ** 2
    end = (marks[there, X1] - marks[here, X1]) ** 2 + (marks[there, Y1] - marks[here, Y1]) ** 2
    return float(max(start, end))


@inline
def _joined(marks: Marks, k: int, in_line: int, parted: float, beside: int) -> float:
    """How far member k is joined to the next. The gaps `beside` theirs count, as two may meet by chance."""
    widest = 0.0
    for near in range(max(k - beside, 0), min(k + beside + 1, in_line - 1)):
        widest = max(widest, _gap_squared(marks, near))
        if not widest < parted**2:
            return 0.0
    return 1 - _smooth_step(sqrt(widest), FADE_BEGINS * parted, parted)


@kernel(types.UniTuple(types.intp, 2)(_sets, types.intp, types.float64, types.float64, types.int32[::1]))
def _find_close_pairs(
    tips: Floats, in_line: int, parted: float, spacing: float, pairs: Floats
) -> tuple[int, int]:
    """Lists the first of each pair that needs dots between. Returns how many pairs and dots there are."""
    pair_count = dot_count = 0
    for path in range(len(tips)):
        marks = tips[path]
        k = 0
        while k < in_line - 1:
            if k + 2 < in_line and not _gap_squared(marks, k + 1) < parted**2:
                k += 3  # a wide gap parts the pairs on both sides of it too
                continue
            if _gap_squared(marks, k) > spacing**2 and _joined(marks, k, in_line, parted, 1):
                pairs[pair_count] = path * in_line + k
                pair_count += 1
                dot_count += ceil(sqrt(_gap_squared(marks, k)) / spacing)
            k += 1
    return pair_count, dot_count


@kernel(types.void(_sets, types.intp, types.float64, types.float64, types.int32[::1], _table))
def _fill_between(
    tips: Floats, in_line: int, parted: float, spacing: float, pairs: Floats, between: Marks
) -> None:
    """The dots lie on the Catmull-Rom spline through the tips."""
    row = 0
    for pair in pairs:
        marks = tips[pair // in_line]
        k = pair % in_line
        gap = sqrt(_gap_squared(marks, k))
        count = min(ceil(gap / spacing), len(between) - row)
        amount = (
            marks[k + 1, AMOUNT] * _joined(marks, k, in_line, parted, 1) * _smooth_step(gap / spacing, 1, 1.5)
        )
        for member in k, k + 1:
            marks[member, AMOUNT] = max(0.0, marks[member, AMOUNT] - amount / 2)
        for dot in range(count):
            share = (dot + 0.5) / count
            for column in X0, Y0, X1, Y1:
                start, end = marks[k, column], marks[k + 1, column]
                rise = end - start
                first_bend = (start - marks[k - 1, column] - rise) / 2 if k else 0.0
                last_bend = (rise - marks[k + 2, column] + end) / 2 if k + 2 < in_line else 0.0
                bend = first_bend + share * (last_bend - first_bend)
                between[row, column] = start + share * (rise + (1 - share) * bend)
            between[row, SHADE] = marks[k if share < 0.5 else k + 1, SHADE]
            between[row, AMOUNT] = amount / count
            row += 1


@kernel(types.intp(_sets, _sets, types.intp, types.float64, types.boolean, _table))
def _make_sheets(
    before: Floats, after: Floats, in_line: int, parted: float, every_rod: bool, sheets: Marks
) -> int:
    count = 0
    for each in range(len(before)):
        first, last = before[each], after[each]
        for k in range(len(first)):
            joined = (
                _joined(last, min(k, in_line - 2), in_line, parted, RODS_BESIDE) if k < in_line > 1 else 0.0
            )
            if not (joined or every_rod):
                continue
            sheet = sheets[count]
            count += 1
            for column in X0, Y0, X1, Y1:
                sheet[column] = (first[k, column] + last[k, column]) / 2
            sheet[SHADE] = last[k, SHADE]
            sheet[AMOUNT] = last[k, AMOUNT]
            first[k, AMOUNT] = 0
            sheet[JOINED] = joined
            length = hypot(sheet[X1] - sheet[X0], sheet[Y1] - sheet[Y0]) + 1e-9
            cos, sin = (sheet[X1] - sheet[X0]) / length, (sheet[Y1] - sheet[Y0]) / length
            sheet[SLIDE] = abs((last[k, X1] - first[k, X1]) * cos + (last[k, Y1] - first[k, Y1]) * sin)
            low, high = (max(k - 1, 0), min(k + 1, in_line - 1)) if joined else (k, k)
            for x, y, sweep, gap in (X0, Y0, START_SWEEP, START_GAP), (X1, Y1, END_SWEEP, END_GAP):
                sheet[sweep] = (last[k, y] - first[k, y]) * cos - (last[k, x] - first[k, x]) * sin
                right = first[high, x] - first[low, x] + last[high, x] - last[low, x]
                down = first[high, y] - first[low, y] + last[high, y] - last[low, y]
                sheet[gap] = (down * cos - right * sin) / (2 * max(high - low, 1))
    return count


KERNELS = (_find_close_pairs, _fill_between, _make_sheets)
