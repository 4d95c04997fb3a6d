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
from physics.compiled.float4 import Float4, add4, add_outer4, count4, first4, load4, max4, min4, pick4, splat4
from physics.compiled.kernel import inline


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
    zero, one, half = splat4(0), splat4(1), splat4(0.5)
    first_sweep, sweep_growth = splat4(mark[START_SWEEP]), splat4(mark[END_SWEEP] - mark[START_SWEEP])
    first_gap, gap_growth = splat4(mark[START_GAP]), splat4(mark[END_GAP] - mark[START_GAP])
    joined = splat4(mark[JOINED])
    # A slanting wedge reaches further along b on one side of its line than on the other.
    skew = splat4(clamp((mark[END_SWEEP] - mark[START_SWEEP]) / a_run, -0.2, 0.2) * slope / 4)
    # Distances along the sheet, in slides.
    along_a, along_b = splat4(a_run / (length * slide)), splat4(b_run / (length * slide))
    end = splat4(length / slide)
    for a in range(first, stop, 4):  # four steps at once
        gone = count4(a + 0.5 - a0)
        share = _share4(gone * splat4(1 / a_run))
        swept = first_sweep + share * sweep_growth
        sweep = max4(splat4(thinnest), _abs4(swept) * splat4(stretch))
        fill = max4(splat4(0.01), joined * _filled(_abs4(first_gap + share * gap_growth), stretch))
        width = sweep + fill
        low = splat4(walk.edge + a * slope) + count4(0) * splat4(slope) + swept * skew - width * half
        b_first, b_stop = span(_least(low), -_least(zero - low - width), b_range[0], b_range[1])
        half_per_fill, per_sweep = half / fill, one / sweep
        edge = splat4(b_first) - low
        along = gone * along_a + splat4(b_first + 0.5 - b0) * along_b + half
        below = _light_below(edge, sweep, fill, half_per_fill)
        pixel = band.origin + a * a_stride + b_first * b_stride
        for _ in range(b_first, b_stop):
            edge = edge + one
            above = _light_below(edge, sweep, fill, half_per_fill)
            shares = max4(above - below, zero) * per_sweep * (_share4(along) - _share4(along - end))
            if steep:
                for row in range(4):
                    add4(band.sums, pixel + row * a_stride, pick4(shares, row) * colour)
            else:
                add_outer4(band.sums, pixel, shares, colour)
            below = above
            along = along + along_b
            pixel += b_stride
    if not steep:
        return min(lit[0], first), max(lit[1], stop + 3)
    ends = walk.edge + first * slope, walk.edge + (stop + 3) * slope
    left, right = span(min(ends) - reach, max(ends) + reach, 0, band.width)
    return min(lit[0], left), max(lit[1], right)


@inline
def _filled(gap: Float4, stretch: float) -> Float4:
    """How much of the gap is filled, along b. A pixel at least, which keeps the brightest edges smooth."""
    closed = _share4((splat4(OPEN_GAP) - gap) * splat4(1 / (OPEN_GAP - FILLED_GAP)))
    return max4(splat4(1), gap * splat4(stretch) * closed * closed * (splat4(3) - closed - closed))


@inline
def _light_below(edge: Float4, sweep: Float4, fill: Float4, half_per_fill: Float4) -> Float4:
    """The integral up to `edge` of a box from 0 to `sweep`, blurred by a box of width `fill`."""
    within = min4(max4(edge, splat4(0)), sweep + fill)
    risen = min4(within, fill)
    fallen = max4(within - sweep, splat4(0))
    return (risen * risen - fallen * fallen) * half_per_fill + (within - risen)


@inline
def _share4(value: Float4) -> Float4:
    return min4(max4(value, splat4(0)), splat4(1))


@inline
def _abs4(value: Float4) -> Float4:
    return max4(value, splat4(0) - value)


@inline
def _least(value: Float4) -> float:
    return np.float64(first4(min4(min4(value, pick4(value, 1)), min4(pick4(value, 2), pick4(value, 3)))))
