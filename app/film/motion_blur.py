"""Motion blur for solid bodies: the mean, in linear light, of several drawings over one backdrop."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numba import types

from app.view.canvas import Canvas
from app.view.raster.shapes import Pixels, pixels_type
from physics.compiled.kernel import kernel
from physics.compiled.threads import share

RUN = 32  # pixels that are marked together as having been drawn on

_gains, _marks = types.int32[:, :, ::1], types.boolean[:, ::1]


class MotionBlur:
    def __init__(self, size: tuple[int, int]) -> None:
        width, height = size
        self._backdrop = np.zeros((height, width), np.uint32)
        self._gains = np.zeros((height, width, 3), np.int32)
        self._touched = np.zeros((height, -(-width // RUN)), bool)

    def draw(self, canvas: Canvas, drawings: Sequence[Callable[[], None]]) -> None:
        if len(drawings) == 1:
            drawings[0]()
            return
        np.copyto(self._backdrop, canvas.packed_pixels)
        for drawing in drawings:
            drawing()
            share(
                lambda *band: _lift(canvas.packed_pixels, self._backdrop, self._gains, self._touched, *band),
                canvas.size[1],
            )
        _lay(canvas.packed_pixels, self._gains, self._touched, len(drawings))


@kernel(types.void(pixels_type, pixels_type, _gains, _marks, types.intp, types.intp))
def _lift(pixels: Pixels, backdrop: Pixels, gains: Any, touched: Any, top: int, bottom: int) -> None:
    """Move the light that a drawing added or took away into `gains`, leaving the backdrop bare again."""
    width = pixels.shape[1]
    for y in range(top, bottom):
        row, bare, differs = pixels[y], backdrop[y], np.uint32(0)
        for x in range(width):
            differs |= row[x] ^ bare[x]
        if not differs:
            continue
        for x in range(width):
            if row[x] != bare[x]:
                for channel in range(3):
                    drawn, under = (
                        (np.int32(row[x]) >> 8 * channel) & 255,
                        (np.int32(bare[x]) >> 8 * channel) & 255,
                    )
                    gains[y, x, channel] += drawn * drawn - under * under
                row[x], touched[y, x // RUN] = bare[x], True


@kernel(types.void(pixels_type, _gains, _marks, types.intp))
def _lay(pixels: Pixels, gains: Any, touched: Any, count: int) -> None:
    """Add the mean of the gains to the pixels, and clear them for the next frame."""
    for y in range(len(pixels)):
        for run in range(touched.shape[1]):
            if touched[y, run]:
                touched[y, run] = False
                for x in range(run * RUN, min(run * RUN + RUN, pixels.shape[1])):
                    word = 0xFF000000
                    for channel in range(3):
                        under = (np.int32(pixels[y, x]) >> 8 * channel) & 255
                        word |= (
                            int(np.sqrt(under * under + gains[y, x, channel] / count) + 0.5) << 8 * channel
                        )
                        gains[y, x, channel] = 0
                    pixels[y, x] = word
