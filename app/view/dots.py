"""A picture of very many dots, which is stronger where more of them fall."""

import numpy as np
from numpy.typing import NDArray

from app.view.maps import PackedPixels, packed
from app.view.theme import Colour
from app.view.widgets.plot import Plot
from physics.arrays import Array

Singles = NDArray[np.float32]  # half the work of doubles, on the window's thread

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
    """For the plot's area. A dot of weight 1 is plain to see."""
    width, height = plot_pixels(plot)
    across = ((x - plot.x.low) * ((width - 1) / (plot.x.high - plot.x.low))).astype(np.float32)
    down = ((plot.y.high - y) * ((height - 1) / (plot.y.high - plot.y.low))).astype(np.float32)
    inside = (across >= 0) & (across <= width - 1) & (down >= 0) & (down <= height - 1)
    sums = _summed(
        across[inside], down[inside] + (rows_high - 1) / 2, weight, (height + rows_high, width + 1)
    )
    widened = np.zeros((height, width), np.float32)
    for k in range(rows_high):
        widened += sums[k : k + height, :width]
    widened *= SHADES / SATURATION
    return _shades(plot.ui.theme.background, colour).take(widened.astype(np.intp), mode="clip")


def _summed(across: Singles, down: Singles, weight: float, shape: tuple[int, int]) -> Singles:
    """Each dot is shared between the four pixels around it."""
    stride = shape[1]
    right = across - np.floor(across)
    below = down - np.floor(down)
    pixels = down.astype(np.intp) * stride + across.astype(np.intp)
    nearest = pixels + (right > 0.5) + stride * (below > 0.5)
    weights = np.minimum(weight, HEAVIEST / np.bincount(nearest)[nearest]).astype(np.float32)
    sums = np.zeros(shape, np.float32)
    for row_offset, row_share in (0, weights * (1 - below)), (stride, weights * below):
        for column_offset, column_share in (0, 1 - right), (1, right):
            np.add.at(sums.ravel()[row_offset + column_offset :], pixels, row_share * column_share)
    return sums


def _shades(background: Colour, colour: Colour) -> PackedPixels:
    strength = 1 - np.exp(-np.linspace(0, SATURATION, SHADES))
    return packed(np.rint(np.add(background, strength[:, None] * np.subtract(colour, background))))
