"""A picture of very many dots, which is stronger where more of them fall."""

import numpy as np

from app.view.maps import PackedPixels, packed
from app.view.theme import Colour
from app.view.widgets.plot import Plot
from physics.arrays import Array

SHADES = 256
SATURATION = 6.0  # of summed weights, beyond which a pixel gets no stronger
HEAVIEST = 4.0  # the most that the dots in one pixel weigh together, so that a line keeps its smooth edges


def plot_pixels(plot: Plot) -> tuple[int, int]:
    """The width and height of its area."""
    unit = plot.ui.canvas.unit
    return max(2, round(plot.area.width * unit)), max(2, round(plot.area.height * unit))


def dot_picture(
    plot: Plot, x: Array, y: Array, weight: float, colour: Colour, rows_high: int = 1
) -> PackedPixels:
    """For the plot's area. Each dot is shared between four pixels, and one of weight 1 is plain to see."""
    width, height = plot_pixels(plot)
    across = (x - plot.x.low) * ((width - 1) / (plot.x.high - plot.x.low))
    down = (plot.y.high - y) * ((height - 1) / (plot.y.high - plot.y.low))
    inside = (across >= 0) & (across <= width - 1) & (down >= 0) & (down <= height - 1)
    right, columns = np.modf(across[inside])
    below, rows = np.modf(down[inside])
    stride = width + 1
    pixels = (rows * stride + columns).astype(np.intp)
    nearest = pixels + (right > 0.5) + stride * (below > 0.5)
    weights = np.minimum(weight, HEAVIEST / np.bincount(nearest)[nearest])
    sums = np.zeros((height + 1) * stride)
    for row_offset, row_share in (0, weights * (1 - below)), (stride, weights * below):
        for column_offset, column_share in (0, 1 - right), (1, right):
            np.add.at(sums[row_offset + column_offset :], pixels, row_share * column_share)
    padded = np.pad(sums.reshape(-1, stride)[:, :width], [(rows_high // 2, rows_high), (0, 0)])
    widened = np.sum([padded[k : k + height] for k in range(rows_high)], axis=0)
    levels = np.minimum(widened * (SHADES / SATURATION), SHADES - 1).astype(np.uint8)
    picture: PackedPixels = _shades(plot.ui.theme.background, colour)[levels]
    return picture


def _shades(background: Colour, colour: Colour) -> PackedPixels:
    strength = 1 - np.exp(-np.linspace(0, SATURATION, SHADES))
    return packed(np.rint(np.add(background, strength[:, None] * np.subtract(colour, background))))
