"""A picture as video encoders take it: planes of Y, U, V and any alpha, in BT.709 with the limited range.

FFmpeg's general converter takes several times as long as these kernels.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numba import types
from numpy.typing import NDArray

from app.export.alpha import packed, straight_alpha
from app.export.pictures import Pixels
from app.view.raster.shapes import pixels_type
from physics.compiled.kernel import inline, kernel

Plane = NDArray[np.uint8]
Planes = NDArray[np.uint8] | NDArray[np.uint16]  # one after another

# The weights of red, green and blue, and the level of black or of grey, all times 2**16.
LUMA = (11966, 40254, 4064, 16 << 16)
BLUE_DIFFERENCE = (-6596, -22188, 28784, 128 << 16)
RED_DIFFERENCE = (28784, -26145, -2639, 128 << 16)

_plane_type = types.uint8[:, ::1]


def yuv420p(pixels: Pixels) -> NDArray[np.uint8]:
    """U and V have half the width and half the height, which must be even."""
    height, width = pixels.shape[:2]
    planes = np.empty((height * 3 // 2, width), np.uint8)
    u, v = planes[height:].reshape(2, height // 2, width // 2)
    convert(packed(pixels), planes[:height], u, v)
    return planes


def yuva420p(pixels: Pixels) -> NDArray[np.uint8]:
    """The pixels that share a U and a V count by their alpha, so that clear ones leave no grey fringe."""
    height, width = pixels.shape[:2]
    luma = yuv420p(straight_alpha(pixels))[:height]
    chroma = np.empty((2, height // 2, width // 2), np.uint8)
    weighted_chroma(packed(pixels), *chroma)
    return np.concatenate([luma, chroma, pixels[..., 3]], axis=None)


def yuv444p10(pixels: Pixels, alpha: bool) -> NDArray[np.uint16]:
    planes = np.empty((4, *pixels.shape[:2]), np.uint16)
    convert_to_ten_bits(packed(straight_alpha(pixels) if alpha else pixels), planes)
    return planes if alpha else planes[:3]


# By FFmpeg's names.
CONVERTERS: dict[str, Callable[[Pixels], Planes]] = {
    "yuv420p": yuv420p,
    "yuva420p": yuva420p,
    "yuv444p10le": partial(yuv444p10, alpha=False),
    "yuva444p10le": partial(yuv444p10, alpha=True),
}


@inline
def _weighted(weights: tuple[int, int, int, int], red: int, green: int, blue: int) -> int:
    return weights[0] * red + weights[1] * green + weights[2] * blue


@inline
def _level(weights: tuple[int, int, int, int], red: int, green: int, blue: int, count: int) -> np.uint8:
    """From the sums of the channels over `count` pixels."""
    total = _weighted(weights, red, green, blue) + count * (weights[3] + 2**15)
    return np.uint8(np.uint32(total) // np.uint32(count << 16))


@kernel(types.void(pixels_type, _plane_type, _plane_type, _plane_type))
def convert(pixels: NDArray[np.uint32], luma: Plane, u: Plane, v: Plane) -> None:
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


@kernel(types.void(pixels_type, _plane_type, _plane_type))
def weighted_chroma(premultiplied: NDArray[np.uint32], u: Plane, v: Plane) -> None:
    for y in range(len(u)):
        for x in range(u.shape[1]):
            red = green = blue = alpha = 0
            for corner in range(4):
                pixel = premultiplied[2 * y + corner // 2, 2 * x + corner % 2]
                alpha += pixel >> 24
                red += pixel >> 16 & 255
                green += pixel >> 8 & 255
                blue += pixel & 255
            scale = 4 * 255 / max(1, alpha)
            red = int(min(red, alpha) * scale + 0.5)
            green = int(min(green, alpha) * scale + 0.5)
            blue = int(min(blue, alpha) * scale + 0.5)
            u[y, x] = _level(BLUE_DIFFERENCE, red, green, blue, 4)
            v[y, x] = _level(RED_DIFFERENCE, red, green, blue, 4)


@inline
def _ten_bit_level(weights: tuple[int, int, int, int], pixel: int) -> int:
    total = _weighted(weights, pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255)
    return (total + weights[3] + 2**13) >> 14


@kernel(types.void(pixels_type, types.uint16[:, :, ::1]))
def convert_to_ten_bits(pixels: NDArray[np.uint32], planes: NDArray[np.uint16]) -> None:
    for y in range(len(pixels)):
        for x in range(pixels.shape[1]):
            pixel = pixels[y, x]
            alpha = pixel >> 24
            planes[0, y, x] = _ten_bit_level(LUMA, pixel)
            planes[1, y, x] = _ten_bit_level(BLUE_DIFFERENCE, pixel)
            planes[2, y, x] = _ten_bit_level(RED_DIFFERENCE, pixel)
            planes[3, y, x] = alpha << 2 | alpha >> 6  # which has the full range
