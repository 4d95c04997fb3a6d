"""From sums of light to pixels: the glow and the tone map."""

import numpy as np
from numba import float32, types
from numpy.typing import NDArray

from app.view.light.adding import Band, Columns
from app.view.light.light import WHITE_HOT, Floats, Tones
from app.view.raster.shapes import clamp
from physics.compiled.float4 import add4, load4, splat4
from physics.compiled.kernel import inline, kernel

sums_type = types.float32[:, :, ::1]


@inline
def _lit_cells(row: Floats) -> Columns:
    first, stop = 0, len(row)
    while stop > 0 and row[stop - 1, 3] == 0:
        stop -= 1
    while first < stop and row[first, 3] == 0:
        first += 1
    return first, stop


@kernel(types.void(sums_type, sums_type, types.float32[::1]))
def blur_across(source: Floats, target: Floats, taps: Floats) -> None:
    """Blur each row of the source into a column of the target; twice over, that blurs both ways."""
    height, width = source.shape[0], source.shape[1]
    reach = len(taps) // 2
    for y in range(height):
        first, stop = _lit_cells(source[y])
        for x in range(max(0, first - reach), min(width, stop + reach)):
            total = splat4(0)
            for near in range(max(first, x - reach), min(stop, x + reach + 1)):
                total = total + load4(source, y * width + near) * splat4(taps[np.uint64(near - x + reach)])
            add4(target, x * height + y, total)


@inline
def add_glow(band: Band, y: int, grid: Floats, cell: int, lit: Columns) -> Columns:
    """Stretch the grid smoothly over one row of the band. Returns the lit columns, widened by it."""
    place = clamp((y + 0.5) / cell - 0.5, 0.0, len(grid) - 1.001)
    above = int(place)
    lower = splat4(place - above)
    upper = splat4(1) - lower
    first_above, stop_above = _lit_cells(grid[above])
    first_below, stop_below = _lit_cells(grid[above + 1])
    if not (stop_above or stop_below):
        return lit
    cells = grid.shape[1]
    first = min(first_above if stop_above else cells, first_below if stop_below else cells)
    stop = min(max(stop_above, stop_below), cells - 1)
    start = band.origin + y * band.sums.shape[1]
    previous = above * cells + max(first - 1, 0)
    before = load4(grid, previous) * upper + load4(grid, previous + cells) * lower
    for column in range(first, stop + 1):
        after = (
            load4(grid, above * cells + column) * upper + load4(grid, (above + 1) * cells + column) * lower
        )
        rise = (after - before) * splat4(1 / cell)
        left = (column - 1) * cell + cell // 2  # the first pixel after the previous cell's centre
        value = before + rise * splat4(0.5 if cell % 2 == 0 else 0.0)
        for x in range(max(left, 0), min(left + cell, band.width)):
            add4(band.sums, start + x, value)
            value = value + rise
        before = after
    return min(lit[0], (first - 1) * cell), max(lit[1], (stop + 1) * cell)


@inline
def tone_map(pixels: NDArray[np.uint32], sums: Floats, tones: Tones) -> None:
    """`sums` is flat, with four numbers for each pixel."""
    one = float32(1)
    half = float32(0.5)
    hot = tones.hot[0], tones.hot[1], tones.hot[2]
    background = tones.background[0], tones.background[1], tones.background[2]
    for x in range(len(pixels)):
        weight = sums[4 * x + 3] + float32(1e-12)
        # The square root stands for the screen's gamma. Hue is kept until the light is very strong.
        strength = np.sqrt(weight / (weight + one))
        per_weight = strength / (weight + float32(WHITE_HOT))
        heat = per_weight * weight
        own = per_weight * float32(WHITE_HOT) / weight
        rest = one - strength
        red = np.int32(own * sums[4 * x] + heat * hot[0] + rest * background[0] + half)
        green = np.int32(own * sums[4 * x + 1] + heat * hot[1] + rest * background[1] + half)
        blue = np.int32(own * sums[4 * x + 2] + heat * hot[2] + rest * background[2] + half)
        pixels[x] = 0xFF000000 | red << 16 | green << 8 | blue
