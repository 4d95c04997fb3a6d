"""Motion blur for solid bodies: the mean, in linear light, of several drawings over one backdrop.

Alpha is averaged as the colours are, so that a blurred edge keeps its colour over any background.
"""

from collections.abc import Callable, Sequence
from math import ceil

import numpy as np
from numba import types
from numpy.typing import NDArray

from app.film.tracking_canvas import TrackingCanvas
from app.view.canvas import Canvas
from app.view.raster.shapes import Bounds, Pixels, pixels_type
from physics.compiled.kernel import kernel

BLOCK = 32  # pixels of a row that are marked together as having been drawn on

Changes = NDArray[np.int32]  # for each pixel and channel, the summed change of its square
Touched = NDArray[np.bool_]  # for each block of each row

_changes_type = types.int32[:, :, ::1]
_touched_type = types.boolean[:, ::1]


class MotionBlur:
    """For drawings on this canvas, in any units."""

    def __init__(self, canvas: TrackingCanvas) -> None:
        width, height = canvas.size
        self._canvas = canvas
        self._backdrop = np.zeros((height, width), np.uint32)
        self._changes = np.zeros((height, width, 4), np.int32)
        self._touched = np.zeros((height, ceil(width / BLOCK)), bool)

    def draw(self, canvas: Canvas, drawings: Sequence[Callable[[], None]]) -> None:
        self._canvas.take_bounds()  # of the layers underneath
        if len(drawings) == 1:
            drawings[0]()
            return
        pixels = canvas.packed_pixels
        np.copyto(self._backdrop, pixels)
        for draw in drawings:
            draw()
            _collect_changes(pixels, self._backdrop, self._changes, self._touched, self._canvas.take_bounds())
        _apply_mean(pixels, self._changes, self._touched, len(drawings))


@kernel(types.void(pixels_type, pixels_type, _changes_type, _touched_type, types.UniTuple(types.intp, 4)))
def _collect_changes(
    pixels: Pixels, backdrop: Pixels, changes: Changes, touched: Touched, bounds: Bounds
) -> None:
    """Move the light that a drawing added or took away into `changes`, and restore the backdrop."""
    left, top, right, bottom = bounds
    for y in range(top, bottom):
        for start in range(left - left % BLOCK, right, BLOCK):
            row = pixels[y, start : start + BLOCK]
            backdrop_row = backdrop[y, start : start + BLOCK]
            differs = np.uint32(0)
            for x in range(len(row)):
                differs |= row[x] ^ backdrop_row[x]
            if not differs:
                continue
            touched[y, start // BLOCK] = True
            for x in range(len(row)):
                for channel in range(4):
                    drawn = (np.int32(row[x]) >> 8 * channel) & 255
                    under = (np.int32(backdrop_row[x]) >> 8 * channel) & 255
                    changes[y, start + x, channel] += drawn * drawn - under * under
                row[x] = backdrop_row[x]


@kernel(types.void(pixels_type, _changes_type, _touched_type, types.intp))
def _apply_mean(pixels: Pixels, changes: Changes, touched: Touched, count: int) -> None:
    """Add the mean of the changes to the pixels, and clear them for the next frame."""
    for y in range(len(pixels)):
        for block in range(touched.shape[1]):
            if not touched[y, block]:
                continue
            touched[y, block] = False
            for x in range(block * BLOCK, min(block * BLOCK + BLOCK, pixels.shape[1])):
                packed = 0
                for channel in range(4):
                    under = (np.int32(pixels[y, x]) >> 8 * channel) & 255
                    mean = int(np.sqrt(under * under + changes[y, x, channel] / count) + 0.5)
                    packed |= mean << 8 * channel
                    changes[y, x, channel] = 0
                pixels[y, x] = packed
