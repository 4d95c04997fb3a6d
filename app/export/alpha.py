"""From a canvas's premultiplied colours to the straight ones that PNG and video hold."""

import numpy as np
from numba import types
from numpy.typing import NDArray

from app.view.raster.shapes import pixels_type
from physics.compiled.kernel import kernel


def packed(pixels: NDArray[np.uint8]) -> NDArray[np.uint32]:
    return np.ascontiguousarray(pixels).view(np.uint32)[..., 0]


def straight_alpha(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    straight = pixels.copy()
    divide_by_alpha(packed(straight))
    return straight


@kernel(types.void(pixels_type))
def divide_by_alpha(pixels: NDArray[np.uint32]) -> None:
    for row in pixels:
        for x, pixel in enumerate(row):
            alpha = np.int64(pixel >> 24)
            if 0 < alpha < 255:
                straight = alpha << 24
                for shift in (0, 8, 16):
                    level = min(np.int64(pixel >> shift & 255), alpha)
                    straight |= (255 * level + alpha // 2) // alpha << shift
                row[x] = straight
