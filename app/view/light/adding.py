"""Adding one dot or one line to a band of the picture. Any coordinates are safe."""

from math import ceil, floor, sqrt
from typing import NamedTuple

import numpy as np
from numba import float32, types

from app.view.light.light import (
    AMOUNT,
    PHASE_STEP,
    PHASES,
    SHADE,
    SMALL_DOT,
    X0,
    X1,
    Y0,
    Y1,
    Dots,
    Floats,
    Lines,
)
from app.view.raster.shapes import span
from physics.compiled.float4 import Float4, add4, add_outer4, count4, load4, max4, min4, pick4, splat4
from physics.compiled.kernel import inline

Columns = tuple[int, int]  # the first that may hold light, and the one after the last

POINT = 31  # the bits after the point, in a place that is held as an integer
FRACTION = 2**POINT - 1


class Band(NamedTuple):
    """The sums for some rows of the picture. A margin round them takes what spills over, and is ignored."""

    sums: Floats  # (rows, columns, 4)
    origin: int  # the index that the picture's top left pixel would have in the flat list of sums
    width: int
    top: int
    bottom: int


sums_type = types.float32[:, :, ::1]
band_type = types.NamedTuple([sums_type, *[types.intp] * 4], Band)
columns_type = types.UniTuple(types.intp, 2)


def margin_for(dots: Dots, lines: Lines) -> tuple[int, int]:
    """The rows and the columns that a band needs on each side. Pixels are written four at a time."""
    rows = ceil(lines.thickness * sqrt(2)) + 5 if lines.thickness > 1 else 3
    return rows, max(rows, ceil(2 * dots.radius) + 6)


@inline
def add_dot(band: Band, dots: Dots, k: int, palette: Floats, lit: Columns) -> Columns:
    """Returns the lit columns, widened by it."""
    marks = dots.marks
    row = np.uint64(k)
    small = dots.radius <= SMALL_DOT
    radius = float32(1.0 if small else dots.radius)
    side = int(np.ceil(2 * radius))
    peak = 1.0 if small else 3 / (np.pi * radius * radius)
    colour = load4(palette, int(marks[row, SHADE])) * splat4(
        marks[row, AMOUNT] * float32(peak / dots.samples)
    )
    phase = float32(k * PHASE_STEP & (PHASES - 1)) * float32(1 / PHASES)
    left, right = lit
    for sample in range(dots.samples):
        along = (float32(sample) + phase) * float32(1 / dots.samples)
        x = marks[row, X0] + along * (marks[row, X1] - marks[row, X0]) - float32(0.5)
        y = marks[row, Y0] + along * (marks[row, Y1] - marks[row, Y0]) - float32(0.5)
        if band.top - radius < y < band.bottom + radius and -radius < x < band.width + radius:
            column = int(np.floor(x - radius)) + 1
            if small:
                _add_speck(band, x, y, colour)
            else:
                _add_disc(band, x, y, radius, side, column, colour)
            left = min(left, column)
            right = max(right, column + side)
    return left, right


@inline
def _add_speck(band: Band, x: float, y: float, colour: Float4) -> None:
    """A small dot is shared between its four nearest pixels, which conserves it exactly."""
    column = int(np.floor(x))
    row = int(np.floor(y))
    rightwards = splat4(x - np.floor(x))
    lower = colour * splat4(y - np.floor(y))
    _add_pair(band, row, column, rightwards, colour - lower)
    _add_pair(band, row + 1, column, rightwards, lower)


@inline
def _add_pair(band: Band, row: int, column: int, rightwards: Float4, colour: Float4) -> None:
    if band.top <= row < band.bottom:
        pixel = band.origin + row * band.sums.shape[1] + column
        add4(band.sums, pixel, colour - colour * rightwards)
        add4(band.sums, pixel + 1, colour * rightwards)


@inline
def _add_disc(band: Band, x: float, y: float, radius: float, side: int, left: int, colour: Float4) -> None:
    stride = band.sums.shape[1]
    top = int(np.floor(y - radius)) + 1
    for column in range(left, left + side, 4):
        across = count4(float32(column) - x) * splat4(float32(1) / radius)
        for row in range(max(top, band.top), min(top + side, band.bottom)):
            down = (float32(row) - y) * (float32(1) / radius)
            inside = max4(splat4(1) - across * across - splat4(down * down), splat4(0))
            add_outer4(band.sums, band.origin + row * stride + column, inside * inside, colour)


class Walk(NamedTuple):
    """A line as steps along its longer axis, a. Each step spreads its light along the other axis, b."""

    begin: float
    end: float
    edge: float  # at step a, the line covers `across` from b = edge + a * slope
    slope: float
    across: float
    a_stride: int
    b_stride: int


@inline
def add_line(band: Band, lines: Lines, k: int, palette: Floats, lit: Columns) -> Columns:
    """Returns the lit columns, widened by it."""
    marks = lines.marks
    row = np.uint64(k)
    x0, y0 = np.float64(marks[row, X0]), np.float64(marks[row, Y0])
    x1, y1 = np.float64(marks[row, X1]), np.float64(marks[row, Y1])
    if not 1e-6 < abs(x1 - x0) + abs(y1 - y0) < 1e15:
        return lit
    steep = abs(y1 - y0) > abs(x1 - x0)
    if steep:
        a0, b0 = y0, x0
        a1, b1 = y1, x1
        a_range, b_range = (band.top, band.bottom), (0, band.width)
        a_stride, b_stride = band.sums.shape[1], 1
    else:
        a0, b0 = x0, y0
        a1, b1 = x1, y1
        a_range, b_range = (0, band.width), (band.top, band.bottom)
        a_stride, b_stride = 1, band.sums.shape[1]
    slope = (b1 - b0) / (a1 - a0)
    length_per_step = sqrt(1 + slope * slope)
    thin = lines.thickness <= 1
    across = 1.0 if thin else lines.thickness * length_per_step
    edge = b0 + (0.5 - a0) * slope - across / 2
    walk = Walk(min(a0, a1), max(a0, a1), edge, slope, across, a_stride, b_stride)
    first, stop = span(walk.begin, walk.end, a_range[0], a_range[1])
    first, stop = steps_between(walk, b_range[0] - across, b_range[1], first, stop)
    if first >= stop:
        return lit

    colour = load4(palette, int(marks[row, SHADE])) * splat4(marks[row, AMOUNT] * length_per_step / across)
    if thin:
        _add_steps(band, walk, first, stop, colour, True, 0)
    else:
        for offset in range(0, ceil(across) + 1, 4):
            _add_steps(band, walk, first, stop, colour, False, offset)
    if steep:
        ends = edge + first * slope, edge + (stop - 1) * slope
        return min(lit[0], floor(min(ends)) - 1), max(lit[1], int(max(ends) + across) + 2)
    return min(lit[0], first), max(lit[1], stop)


@inline
def steps_between(walk: Walk, low: float, high: float, first: int, stop: int) -> tuple[int, int]:
    """The steps from `first` to `stop` at which the line's edge lies between low and high."""
    if abs(walk.slope) < 1e-9:
        return (first, stop) if low < walk.edge + first * walk.slope < high else (first, first)
    steps_per_pixel = 1 / walk.slope
    enter = (low - walk.edge) * steps_per_pixel
    leave = (high - walk.edge) * steps_per_pixel
    return span(min(enter, leave) + 1, max(enter, leave), first, stop)


@inline
def _covered(walk: Walk, a: int) -> Float4:
    """The share of a step that lies between the line's ends."""
    return splat4(min(a + 1.0, walk.end) - max(float(a), walk.begin))


@inline
def _add_steps(
    band: Band, walk: Walk, first: int, stop: int, colour: Float4, thin: bool, offset: int
) -> None:
    """Each step lights two pixels of a thin line, or the four that are `offset` from a thick one's edge."""
    place = int((walk.edge + first * walk.slope) * 2.0**POINT)
    rise = int(walk.slope * 2.0**POINT)
    pixel = band.origin + first * walk.a_stride + ((place >> POINT) + offset) * walk.b_stride
    place &= FRACTION
    step_colour = colour * _covered(walk, first)
    for _ in range(stop - first - 1):
        _add_step(band.sums, walk, pixel, place, step_colour, thin, offset)
        step_colour = colour
        place += rise
        pixel += walk.a_stride + (place >> POINT) * walk.b_stride
        place &= FRACTION
    _add_step(band.sums, walk, pixel, place, colour * _covered(walk, stop - 1), thin, offset)


@inline
def _add_step(
    sums: Floats, walk: Walk, pixel: int, place: int, colour: Float4, thin: bool, offset: int
) -> None:
    low = splat4(np.int32(place)) * splat4(2.0**-POINT)
    if thin:
        add4(sums, pixel, colour - colour * low)
        add4(sums, pixel + walk.b_stride, colour * low)
        return
    covered = min4(count4(offset + 1), low + splat4(walk.across)) - max4(count4(offset), low)
    shares = max4(covered, splat4(0))
    if walk.b_stride == 1:
        add_outer4(sums, pixel, shares, colour)
    else:
        for k in range(4):
            add4(sums, pixel + k * walk.b_stride, pick4(shares, k) * colour)
