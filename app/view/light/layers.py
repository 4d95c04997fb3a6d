"""Adding a layer of ready-made sums to a band of the picture."""

from math import ceil, floor

import numpy as np
from numba import float32, types

from app.view.light.adding import Band, Columns, band_type, columns_type, sums_type
from app.view.light.light import Layer
from physics.compiled.float4 import Float4, add4, load4, min4, splat4
from physics.compiled.kernel import inline, kernel

MOST_WEIGHT = 5.0  # that a layer tends to. It is far from white-hot.
LEAST_WEIGHT = 1e-7  # less would change no pixel

_layer = types.NamedTuple([sums_type, types.UniTuple(types.intp, 4), *[types.float64] * 4], Layer)


@kernel(columns_type(band_type, _layer, columns_type))
def add_layer(band: Band, layer: Layer, lit: Columns) -> Columns:
    """Each pixel is interpolated between four of the layer's. Returns the lit columns, widened by it."""
    height, width = layer.sums.shape[0], layer.sums.shape[1]
    weights = layer.sums.reshape(-1)[3:]
    left, top, right, bottom = layer.lit
    first, stop = _pixels_between(max(left - 1, 0), min(right, width - 1), layer.x, layer.step, 0, band.width)
    rows = _pixels_between(
        max(top - 1, 0), min(bottom, height - 1), layer.y, layer.step, band.top, band.bottom
    )
    if first >= stop or rows[0] >= rows[1]:
        return lit
    least = float32(LEAST_WEIGHT / layer.gain)
    gain = float32(layer.gain)
    for y in range(rows[0], rows[1]):
        row = int(layer.y + y * layer.step)
        down = float32(layer.y + y * layer.step - row)
        for x in range(first, stop):
            column = int(layer.x + x * layer.step)
            across = float32(layer.x + x * layer.step - column)
            above = row * width + column
            below = above + width
            upper = _mixed(weights[np.uint64(4 * above)], weights[np.uint64(4 * above + 4)], across)
            lower = _mixed(weights[np.uint64(4 * below)], weights[np.uint64(4 * below + 4)], across)
            weight = _mixed(upper, lower, down)
            if weight < least:
                continue
            top_sums = _mixed(load4(layer.sums, above), load4(layer.sums, above + 1), splat4(across))
            bottom_sums = _mixed(load4(layer.sums, below), load4(layer.sums, below + 1), splat4(across))
            # Rounding over millions of additions must not take a colour past its brightest.
            sums = min4(_mixed(top_sums, bottom_sums, splat4(down)), splat4(float32(255) * weight))
            softened = gain / (float32(1) + gain * weight * float32(1 / MOST_WEIGHT))
            add4(band.sums, band.origin + y * band.sums.shape[1] + x, sums * splat4(softened))
    return min(lit[0], first), max(lit[1], stop)


@inline
def _mixed(start: Float4, end: Float4, share: Float4) -> Float4:
    """Of plain numbers too."""
    return start + share * (end - start)


@inline
def _pixels_between(low: int, high: int, origin: float, step: float, first: int, stop: int) -> Columns:
    """Those from `first` to `stop` whose places in the layer lie from `low` to just short of `high`."""
    return max(first, ceil((low - origin) / step)), min(stop, floor((high - 1e-6 - origin) / step) + 1)
