"""A picture as video encoders take it: yuv420p, in BT.709 with the limited range.

FFmpeg's general converter takes several times as long as this kernel.
"""

import numpy as np
from numba import types
from numpy.typing import NDArray

from app.export.pictures import Pixels
from app.view.raster.shapes import pixels_type
from physics.compiled.kernel import inline, kernel

Planes = NDArray[np.uint8]  # the rows of Y, and under them U and V, each of half the width and height

# The weights of red, green and blue, and the level of black or of grey, all times 2**16.
LUMA = (11966, 40254, 4064, 16 << 16)
BLUE_DIFFERENCE = (-6596, -22188, 28784, 128 << 16)
RED_DIFFERENCE = (28784, -26145, -2639, 128 << 16)

_plane_type = types.uint8[:, ::1]


def yuv420p(pixels: Pixels) -> Planes:
    """The width and the height must be even."""
    height, width = pixels.shape[:2]
    planes = np.empty((height * 3 // 2, width), np.uint8)
    u, v = planes[height:].reshape(2, height // 2, width // 2)
    convert(np.ascontiguousarray(pixels).view(np.uint32)[..., 0], planes[:height], u, v)
    return planes


@inline
def _level(weights: tuple[int, int, int, int], red: int, green: int, blue: int, count: int) -> np.uint8:
    """From the sums of the channels over `count` pixels."""
    total = weights[0] * red + weights[1] * green + weights[2] * blue + count * (weights[3] + 2**15)
    return np.uint8(np.uint32(total) // np.uint32(count << 16))


@kernel(types.void(pixels_type, _plane_type, _plane_type, _plane_type))
def convert(pixels: NDArray[np.uint32], luma: Planes, u: Planes, v: Planes) -> None:
    for y in range(len(luma)):
        row = pixels[y]
        luma_row = luma[y]
        for x in range(len(row)):
            pixel = row[x]
            luma_row[x] = _level(LUMA, pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255, 1)
    for y in range(len(u)):
        upper = pixels[2 * y]
        lower = pixels[2 * y + 1]
        u_row = u[y]
        v_row = v[y]
        for x in range(len(u_row)):
            left = np.uint64(2 * x)  # unsigned, or Numba checks each index for counting from the end
            right = np.uint64(2 * x + 1)
            red = green = blue = 0
            for pixel in (upper[left], upper[right], lower[left], lower[right]):
                red += pixel >> 16 & 255
                green += pixel >> 8 & 255
                blue += pixel & 255
            u_row[x] = _level(BLUE_DIFFERENCE, red, green, blue, 4)
            v_row[x] = _level(RED_DIFFERENCE, red, green, blue, 4)
