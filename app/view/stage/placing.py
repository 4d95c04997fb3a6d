"""Placing marks of light between the members' points at several instants."""

from collections.abc import Sequence
from math import ceil, floor, hypot
from typing import NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from app.view.light.light import AMOUNT, PHASE_STEP, PHASES, SHADE, X0, X1, Y0, Y1, Marks
from app.view.raster.shapes import clamp
from app.view.stage.camera import Camera
from physics.arrays import Array
from physics.compiled.kernel import inline, kernel
from physics.compiled.threads import share
from physics.mechanisms.mechanism import Mechanism

MEMBERS_PER_PASS = 2**14  # their points stay in the processor's cache until their marks are made
MEMBERS_PER_PASS_OF_ONE_POINT = 2**17  # a pass over part of the rows has to copy them
FAR = 2.0**16  # pixels from the picture's corner: beyond any picture

Pair = tuple[float, float]


class MarkSet(NamedTuple):
    """A mark for each member. Times count the instants: 0.5 is half-way from the first to the second."""

    marks: Marks  # zero at first
    points: tuple[int, int]  # those of the mechanism at which a mark starts and ends
    times: Pair  # when they are there
    most_delay: float  # each member is later by its own share of this, so that together they blur evenly
    amounts: Pair  # of even and of odd members

    def needs(self, instant: int) -> bool:
        return floor(self.times[0]) <= instant <= ceil(self.times[1] + self.most_delay)


def add_instant(
    sets: Sequence[MarkSet], rows: Array, shades: NDArray[np.uint8],
    mechanism: Mechanism, t: float, camera: Camera, instant: int, pivots: Array | None = None,
) -> None:  # fmt: skip
    """Add this instant's part to each mark's place. `pivots` moves each member by so many metres."""
    sets = [each for each in sets if each.needs(instant)]
    if not sets:
        return
    used = {point for each in sets for point in each.points}
    only = min(used) if len(used) == 1 else None
    transform = float(camera.x), float(camera.y), float(camera.scale)

    def add_pass(first: int, stop: int) -> None:
        points = mechanism.points(rows[:, first:stop], t, only)
        if pivots is not None:
            points += pivots[:, first:stop]
        for each in sets:
            starts, ends = (points[point - (only or 0)] for point in each.points)
            times = float(each.times[0] - instant), float(each.times[1] - instant)
            add_points(
                each.marks, first, starts, ends, shades, transform, times, each.most_delay, each.amounts
            )

    count = rows.shape[1]
    per_pass = MEMBERS_PER_PASS if only is None else MEMBERS_PER_PASS_OF_ONE_POINT
    share(add_pass, count, ceil(count / per_pass))


@inline
def _near_part(x0: float, y0: float, x1: float, y1: float) -> tuple[float, float, float, float]:
    """Of a line that a deep zoom has made so long that float32 ends would misplace its middle."""
    across, down = x1 - x0, y1 - y0
    length = hypot(across, down)
    nearest = -(x0 * across + y0 * down) / length**2
    first = clamp(nearest - FAR / length, 0.0, 1.0)
    last = clamp(nearest + FAR / length, 0.0, 1.0)
    return x0 + first * across, y0 + first * down, x0 + last * across, y0 + last * down


_real = types.float64
_points = _real[:, ::1]
_pair = types.UniTuple(_real, 2)


@kernel(
    types.void(
        types.float32[:, ::1], types.intp, _points, _points, types.uint8[::1],
        types.UniTuple(_real, 3), _pair, _real, _pair,
    )
)  # fmt: skip
def add_points(
    marks: Marks, first: int, starts: Array, ends: Array, shades: NDArray[np.uint8],
    transform: tuple[float, float, float], times: Pair, most_delay: float, amounts: Pair,
) -> None:  # fmt: skip
    """For the members from `first`. `times` count from this instant, whose part fades over one each way."""
    x, y, scale = transform
    for k in range(starts.shape[1]):
        member = np.uint64(first + k)
        delay = ((first + k) * PHASE_STEP & (PHASES - 1)) * (most_delay / PHASES)
        at_start = max(0.0, 1 - abs(times[0] + delay))
        at_end = max(0.0, 1 - abs(times[1] + delay))
        x0, y0 = x + starts[0, k] * scale, y - starts[1, k] * scale
        x1, y1 = x + ends[0, k] * scale, y - ends[1, k] * scale
        if abs(x1 - x0) + abs(y1 - y0) > FAR and not most_delay:
            x0, y0, x1, y1 = _near_part(x0, y0, x1, y1)
        marks[member, X0] += at_start * x0
        marks[member, Y0] += at_start * y0
        marks[member, X1] += at_end * x1
        marks[member, Y1] += at_end * y1
        marks[member, SHADE] = shades[member]
        marks[member, AMOUNT] = amounts[1] if (first + k) & 1 else amounts[0]
