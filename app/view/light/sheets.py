"""Adding one sheet to a band of the picture. Any coordinates are safe."""

from math import hypot, sqrt

import numpy as np

from app.view.light.adding import Band, Columns, Walk, steps_between
from app.view.light.light import (
    AMOUNT,
    END_GAP,
    END_SWEEP,
    FILLED_GAP,
    JOINED,
    OPEN_GAP,
    SHADE,
    SLIDE,
    START_GAP,
    START_SWEEP,
    X0,
    X1,
    Y0,
    Y1,
    Floats,
    Lines,
)
from app.view.raster.shapes import clamp, span
from physics.compiled.float4 import Float4, add4, add_outer4, count4, load4, max4, min4, pick4, splat4
from physics.compiled.kernel import inline


@inline
def smooth_step(value: float, low: float, high: float) -> float:
    share = clamp((value - low) * (1 / (high - low)), 0.0, 1.0)
    return share * share * (3 - 2 * share)


@inline
def add_sheet(band: Band, sheets: Lines, k: int, palette: Floats, lit: Columns) -> Columns:
    """It takes steps along its longer axis, a, as a line does. Returns the lit columns, widened by it."""
    mark = sheets.marks[k]
    steep = abs(mark[Y1] - mark[Y0]) > abs(mark[X1] - mark[X0])
    if steep:
        a0, b0 = np.float64(mark[Y0]), np.float64(mark[X0])
        a_run, b_run = mark[Y1] - a0, mark[X1] - b0
        a_range, b_range = (band.top, band.bottom), (0, band.width)
        a_stride, b_stride = band.sums.shape[1], 1
    else:
        a0, b0 = np.float64(mark[X0]), np.float64(mark[Y0])
        a_run, b_run = mark[X1] - a0, mark[Y1] - b0
        a_range, b_range = (0, band.width), (band.top, band.bottom)
        a_stride, b_stride = 1, band.sums.shape[1]
    length = hypot(a_run, b_run)
    if not 1e-3 < length < 1e6:
        return lit
    slope = b_run / a_run
    stretch = sqrt(1 + slope * slope)  # from a width across the sheet to one along b
    thinnest = 1.0 if sheets.thickness <= 1 else sheets.thickness * stretch
    slide = max(1.0, mark[SLIDE])
    widest = max(thinnest, max(abs(mark[START_SWEEP]), abs(mark[END_SWEEP])) * stretch)
    reach = (widest + mark[JOINED] * OPEN_GAP * stretch) * 0.55 + 2
    overhang = slide / 2 + reach / 2
    walk = Walk(0.0, 0.0, b0 + (0.5 - a0) * slope, slope, 0.0, a_stride, b_stride)
    first, stop = span(min(a0, a0 + a_run) - overhang, max(a0, a0 + a_run) + overhang, a_range[0], a_range[1])
    first, stop = steps_between(walk, b_range[0] - reach, b_range[1] + reach, first, stop)
    if first >= stop:
        return lit

    colour = load4(palette, int(mark[SHADE])) * splat4(mark[AMOUNT] * stretch)
    # Distances along the sheet, in slides.
    along_a, along_b, end = a_run / (length * slide), b_run / (length * slide), length / slide
    per_step = 1 / a_run
    sweep_growth = mark[END_SWEEP] - mark[START_SWEEP]
    # A slanting wedge reaches further along b on one side of its line than on the other.
    skew = clamp(sweep_growth * per_step, -0.2, 0.2) * slope / 4
    for a in range(first, stop):
        share = clamp((a + 0.5 - a0) * per_step, 0.0, 1.0)
        swept = mark[START_SWEEP] + share * sweep_growth
        sweep = max(thinnest, abs(swept) * stretch)
        gap = abs(mark[START_GAP] + share * (mark[END_GAP] - mark[START_GAP]))
        open_share = smooth_step(gap, FILLED_GAP, OPEN_GAP)
        fill = max(0.01, mark[JOINED] * max(1.0, gap * stretch * (1 - open_share)))
        low = walk.edge + a * slope + swept * skew - (sweep + fill) / 2
        b_first, b_stop = span(low, low + sweep + fill, b_range[0], b_range[1])
        step_colour = colour * splat4(np.float32(1) / np.float32(sweep))
        for b in range(b_first, b_stop, 4):
            along = splat4((a + 0.5 - a0) * along_a + (b + 0.5 - b0) * along_b) + count4(0) * splat4(along_b)
            shares = _across(count4(b - low), sweep, fill) * _between_ends(along, end)
            pixel = band.origin + a * a_stride + b * b_stride
            if steep:
                add_outer4(band.sums, pixel, shares, step_colour)
            else:
                for row in range(4):
                    add4(band.sums, pixel + row * b_stride, pick4(shares, row) * step_colour)
    if steep:
        ends = walk.edge + first * slope, walk.edge + stop * slope
        first, stop = span(min(ends) - reach, max(ends) + reach + 4, 0, band.width)
    return min(lit[0], first), max(lit[1], stop)


@inline
def _across(edges: Float4, sweep: float, fill: float) -> Float4:
    """For the pixels that begin at these edges: a box of width `sweep`, blurred by one of width `fill`."""
    half_per_fill = splat4(np.float32(0.5) / np.float32(fill))
    rising = _soft_step(edges, splat4(fill), half_per_fill)
    falling = _soft_step(edges - splat4(sweep), splat4(fill), half_per_fill)
    return max4(rising - falling, splat4(0))


@inline
def _soft_step(edges: Float4, fill: Float4, half_per_fill: Float4) -> Float4:
    """The mean over each pixel of a ramp that rises from 0 to 1 in the distance `fill`."""
    zero, one = splat4(0), splat4(1)
    enters = min4(max4(edges, zero), fill)
    leaves = min4(max4(edges + one, zero), fill)
    return (leaves - enters) * (leaves + enters) * half_per_fill + min4(max4(edges + one - fill, zero), one)


@inline
def _between_ends(along: Float4, end: float) -> Float4:
    zero, one = splat4(0), splat4(1)
    begun = along + splat4(0.5)
    return min4(max4(begun, zero), one) - min4(max4(begun - splat4(end), zero), one)
