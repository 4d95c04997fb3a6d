"""From sums of light to pixels: the glow and the tone map."""

import numpy as np
from numba import float32, types
from numpy.typing import NDArray

from app.view.light.adding import Band, Columns, band_type, columns_type, sums_type
from app.view.light.light import GOLD, LIME, WHITE_HOT, Floats, Tones
from app.view.raster.shapes import Pixels, clamp, pixels_type
from physics.compiled.float4 import add4, load4, splat4
from physics.compiled.kernel import inline, kernel

_index = types.intp
_tones = types.NamedUniTuple(types.float32[::1], 2, Tones)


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
def _stretch(cells: Floats, cell: int, row: Floats) -> Columns:
    """Spread a row of the glow's grid smoothly over a row of pixels. Returns the lit columns."""
    _fill(row.reshape(-1), 0)
    first, stop = _lit_cells(cells)
    if not stop:
        return len(row), 0
    before = load4(cells, max(first - 1, 0))
    for column in range(first, min(stop + 1, len(cells))):
        after = load4(cells, column)
        rise = (after - before) * splat4(1 / cell)
        left = (column - 1) * cell + cell // 2  # the first pixel after the previous cell's centre
        value = before + rise * splat4(0.5 if cell % 2 == 0 else 0.0)
        for x in range(max(left, 0), min(left + cell, len(row))):
            add4(row, x, value)
            value = value + rise
        before = after
    return (first - 1) * cell, (stop + 1) * cell


@kernel(types.void(pixels_type, band_type, columns_type, sums_type, _index, sums_type, _tones, _index))
def develop(
    pixels: Pixels, band: Band, lit: Columns, glow: Floats, cell: int, stretched: Floats,
    tones: Tones, background: int,
) -> None:  # fmt: skip
    """Add the glow, write the band's pixels, and clear their sums. `stretched` is room for two rows."""
    sums = band.sums.reshape(-1)
    latest = -1  # the last of the glow's rows that has been stretched
    for y in range(band.top, band.bottom):
        place = clamp((y + 0.5) / cell - 0.5, 0.0, len(glow) - 1.001)
        for needed in range(max(latest + 1, int(place)), int(place) + 2):
            glowing = _stretch(glow[needed], cell, stretched[needed % 2])
            lit = min(lit[0], glowing[0]), max(lit[1], glowing[1])
            latest = needed
        left = max(lit[0], 0)
        right = max(left, min(lit[1], band.width))
        start = band.origin + y * band.sums.shape[1]
        row = sums[4 * (start + left) : 4 * (start + right)]
        above = stretched[(latest - 1) % 2].reshape(-1)[4 * left :]
        below = stretched[latest % 2].reshape(-1)[4 * left :]
        lower = float32(place - int(place))
        for k in range(len(row)):
            row[k] += above[k] + lower * (below[k] - above[k])
        _fill(pixels[y, :left], background)
        _tone_map(pixels[y, left:right], row, tones)
        _fill(pixels[y, right:], background)
        _fill(row, 0)


@inline
def _fill(array: NDArray[np.generic], value: int) -> None:
    for k in range(len(array)):
        array[k] = value


@inline
def _yellowness(red: float, green: float) -> float:
    """The green that a yellow has beyond gold, which would look olive when dim. Both are less the blue."""
    below_lime = (float32(LIME) * red - green) * float32((1 - GOLD) / (LIME - 1))
    excess: float = max(float32(0), min(green - float32(GOLD) * red, below_lime))
    return excess


@inline
def _tone_map(pixels: Pixels, sums: Floats, tones: Tones) -> None:
    """`sums` is flat, with four numbers for each pixel."""
    one = float32(1)
    half = float32(0.5)
    hot = tones.hot[0], tones.hot[1], tones.hot[2]
    background = tones.background[0], tones.background[1], tones.background[2]
    clearness = float32(255) - tones.background[3]
    for x in range(len(pixels)):
        weight = sums[4 * x + 3] + float32(1e-12)
        # The square root stands for the screen's gamma. Only very strong light loses its colour.
        # strength = sqrt(weight / (weight + 1)), and weight / (weight + WHITE_HOT) of it is the hot colour.
        common = one / (np.sqrt(weight * (weight + one)) * (weight + float32(WHITE_HOT)))
        own = common * float32(WHITE_HOT)
        heat = common * weight * weight
        strength = own * weight + heat
        rest = one - strength
        red_sum, green_sum, blue_sum = sums[4 * x], sums[4 * x + 1], sums[4 * x + 2]
        green_sum -= rest * _yellowness(red_sum - blue_sum, green_sum - blue_sum)
        red = np.int32(own * red_sum + heat * hot[0] + rest * background[0] + half)
        green = np.int32(own * green_sum + heat * hot[1] + rest * background[1] + half)
        blue = np.int32(own * blue_sum + heat * hot[2] + rest * background[2] + half)
        alpha = np.int32(float32(255.5) - rest * clearness)
        pixels[x] = alpha << 24 | red << 16 | green << 8 | blue
