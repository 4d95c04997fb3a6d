"""Light: members add their colour to a float buffer, which is then developed into pixels.

The buffer holds red, green, blue and weight for each pixel. Kernels fill only the rows from `top` to
`bottom`, so threads share the work by bands and the picture is the same for any number of them.
"""

from math import sqrt
from typing import TypeAlias

import numpy as np
from numba import float32, types
from numpy.typing import NDArray

from app.view.raster.shapes import Pixels, clamp, pixels_type, span
from physics.arrays import Array
from physics.compiled.float4 import add_float4, prefetch_float4
from physics.compiled.kernel import inline, kernel
from physics.compiled.lanes import BLOCK, WIDTH
from physics.compiled.memory import as_numbers, scratch

Light: TypeAlias = NDArray[np.float32]  # (height, width, 4)
Colours: TypeAlias = NDArray[np.float32]  # (shades, 4)
Band = tuple[int, int]  # top, bottom
Transform = tuple[float, float, float]  # the origin in pixels, then pixels per metre
Shades = tuple[float, float]  # the first member's row of the palette, and the step to the next
Rgb = tuple[float, float, float]

_real = types.float64
_index = types.intp
_light = types.float32[:, :, ::1]
_palette = types.float32[:, ::1]
_points = _real[:, ::1]
_transform = types.UniTuple(_real, 3)
_shades = types.UniTuple(_real, 2)
_colour = types.UniTuple(types.float32, 3)

SMALL_DOT = 1.25  # pixels: up to this radius, a dot is shared between just four pixels
WHITE_HOT = 22.0  # the weight at which a colour is half-way to the theme's hottest


@inline
def _add_small_dot(
    light: Light, x: float, y: float, palette: Colours, shade: int, energy: float, band: Band
) -> None:
    """A dot under two pixels across, shared between its four nearest, which conserves it exactly."""
    width = light.shape[1]
    column, row = int(x + 2) - 2, int(y + 2) - 2
    right, lower = x - column, y - row
    if 0 <= column < width - 1:
        for line, amount in ((row, energy * (1 - lower)), (row + 1, energy * lower)):
            if band[0] <= line < band[1]:
                add_float4(light, line * width + column, palette, shade, amount * (1 - right))
                add_float4(light, line * width + column + 1, palette, shade, amount * right)


@inline
def _add_large_dot(
    light: Light, x: float, y: float, radius: float, palette: Colours, shade: int, energy: float, band: Band
) -> None:
    width = light.shape[1]
    peak = energy * 3 / (np.pi * radius * radius)
    first_row, stop_row = span(y - radius + 1, y + radius, band[0], band[1])
    first_column, stop_column = span(x - radius + 1, x + radius, 0, width)
    for row in range(first_row, stop_row):
        for column in range(first_column, stop_column):
            inside = max(0.0, 1 - ((column - x) ** 2 + (row - y) ** 2) * (1 / radius**2))
            add_float4(light, row * width + column, palette, shade, peak * inside * inside)


@kernel(types.void(_light, _points, _transform, _palette, _shades, _real, _real, _index, _index))
def add_dots(
    light: Light, points: Array, transform: Transform, palette: Colours, shades: Shades,
    radius: float, energy: float, top: int, bottom: int,
) -> None:  # fmt: skip
    """A soft dot at each point, holding `energy` in all."""
    width = light.shape[1]
    count = points.shape[1]
    reach = max(radius, SMALL_DOT)
    rows = 2 * BLOCK // WIDTH
    xs, ys = as_numbers(scratch(rows)), as_numbers(scratch(rows))
    members = as_numbers(scratch(rows))
    for first in range(0, count, 2 * BLOCK):
        # Scattered points defeat both branch prediction and the cache. So those in the band are picked
        # out with no branch, and their pixels are all prefetched before any is needed.
        found = 0
        for k in range(first, min(count, first + 2 * BLOCK)):
            x = transform[0] + points[0, np.uint64(k)] * transform[2] - 0.5
            y = transform[1] - points[1, np.uint64(k)] * transform[2] - 0.5
            xs[found], ys[found] = x, y
            members[found] = k
            found += (y > top - reach) & (y < bottom + reach) & (x > -reach) & (x < width + reach)
        for k in range(found):
            prefetch_float4(light, int(ys[k]) * width + int(xs[k]))
            prefetch_float4(light, int(ys[k]) * width + int(xs[k]) + width)
        for k in range(found):
            shade = int(shades[0] + members[k] * shades[1])
            if radius <= SMALL_DOT:
                _add_small_dot(light, xs[k], ys[k], palette, shade, energy, (top, bottom))
            else:
                _add_large_dot(light, xs[k], ys[k], radius, palette, shade, energy, (top, bottom))


@inline
def _crossing(start: float, slope: float, low: float, high: float, first: int, stop: int) -> tuple[int, int]:
    """The steps from `first` to `stop` at which start + slope * step lies between low and high."""
    if abs(slope) < 1e-9:
        return (first, stop) if low < start < high else (first, first)
    enter, leave = (low - start) / slope, (high - start) / slope
    return span(min(enter, leave), max(enter, leave), first, stop)


@kernel(types.void(_light, _points, _points, _transform, _palette, _shades, _real, _real, _index, _index))
def add_lines(
    light: Light, starts: Array, ends: Array, transform: Transform, palette: Colours, shades: Shades,
    thickness: float, density: float, top: int, bottom: int,
) -> None:  # fmt: skip
    """A line for each member, holding `density` for each pixel of its length at any angle."""
    width = light.shape[1]
    for k in range(starts.shape[1]):
        x0, y0 = transform[0] + starts[0, k] * transform[2], transform[1] - starts[1, k] * transform[2]
        x1, y1 = transform[0] + ends[0, k] * transform[2], transform[1] - ends[1, k] * transform[2]
        if (min(y0, y1) > bottom + thickness + 1) | (max(y0, y1) < top - thickness - 1):
            continue
        if not 1e-6 < abs(x1 - x0) + abs(y1 - y0) < 1e15:
            continue
        # Walk along the longer axis, a, and spread the light along the other, b.
        if abs(x1 - x0) >= abs(y1 - y0):
            a0, b0 = x0, y0
            a1, b1 = x1, y1
            a_range, b_range = (0, width), (top, bottom)
            a_stride, b_stride = 1, width
        else:
            a0, b0 = y0, x0
            a1, b1 = y1, x1
            a_range, b_range = (top, bottom), (0, width)
            a_stride, b_stride = width, 1
        slope = (b1 - b0) / (a1 - a0)
        length_per_step = sqrt(1 + slope * slope)
        begin, end = min(a0, a1), max(a0, a1)
        across = thickness * length_per_step if thickness > 1 else 1.0
        amount = density * length_per_step / across
        shade = int(shades[0] + k * shades[1])
        edge = b0 + (0.5 - a0) * slope - across / 2
        first, stop = span(begin, end, a_range[0], a_range[1])
        first, stop = _crossing(edge, slope, b_range[0] - across, b_range[1], first, stop)
        for a in range(first, stop):
            low = edge + a * slope
            share = amount * (min(a + 1.0, end) - max(float(a), begin))
            nearest = int(np.floor(low))
            if across == 1 and b_range[0] <= nearest < b_range[1] - 1:
                pixel = a * a_stride + nearest * b_stride
                farther = share * (low - nearest)
                add_float4(light, pixel, palette, shade, share - farther)
                add_float4(light, pixel + b_stride, palette, shade, farther)
                continue
            for b in range(max(nearest, b_range[0]), min(nearest + int(np.ceil(across)) + 1, b_range[1])):
                overlap = max(0.0, min(b + 1.0, low + across) - max(float(b), low))
                add_float4(light, a * a_stride + b * b_stride, palette, shade, share * overlap)


@kernel(types.void(_light, _light, types.float32[::1]))
def blur_across(source: Light, target: Light, taps: NDArray[np.float32]) -> None:
    """Blur each row of the source into a column of the target; twice over, that blurs both ways."""
    height, width = source.shape[0], source.shape[1]
    reach = len(taps) // 2
    colours = source.reshape(-1, 4)
    for y in range(height):
        for x in range(width):
            if source[y, x, 3] > 0:
                for near in range(max(0, x - reach), min(width, x + reach + 1)):
                    add_float4(target, near * height + y, colours, y * width + x, taps[near - x + reach])


@kernel(types.void(_light, _light, _index, _index))
def stretch_across(source: Light, target: Light, cell: int, left: int) -> None:
    """Add the source to a target that starts at pixel `left`, each column spread smoothly over `cell`."""
    colours = source.reshape(-1, 4)
    narrow, wide = source.shape[1], target.shape[1]
    for y in range(len(target)):
        for x in range(wide):
            place = clamp((left + x + 0.5) * (1 / cell) - 0.5, 0.0, narrow - 1.001)
            column = int(place)
            add_float4(target, y * wide + x, colours, y * narrow + column, column + 1 - place)
            add_float4(target, y * wide + x, colours, y * narrow + column + 1, place - column)


@kernel(types.void(pixels_type, _light, _light, _index, _index, _colour, _colour, _index, _index))
def develop(
    pixels: Pixels, light: Light, glow: Light, cell: int, left: int, background: Rgb, hot: Rgb,
    top: int, bottom: int,
) -> None:  # fmt: skip
    """Tone-map the light and its glow over the background, and clear the light for the next frame.

    `glow` has a row for every `cell` rows of pixels. Its columns, from `left`, are all that is developed.
    """
    one = float32(1)
    half = float32(0.5)
    right = left + glow.shape[1]
    for y in range(top, bottom):
        place = clamp((y + 0.5) / cell - 0.5, 0.0, len(glow) - 1.001)
        lower = float32(place - int(place))
        above, below = glow[int(place)].reshape(-1), glow[int(place) + 1].reshape(-1)
        row = light[y].reshape(-1)[4 * left : 4 * right]
        out = pixels[y, left:right]
        for k in range(len(row)):
            row[k] += above[k] + lower * (below[k] - above[k])
        for x in range(len(out)):
            weight = row[4 * x + 3] + float32(1e-12)
            # The square root stands for the screen's gamma. Hue is kept until the light is very strong.
            strength = np.sqrt(weight / (weight + one))
            whiteness = weight / (weight + float32(WHITE_HOT))
            own = strength * (one - whiteness) / weight
            heat = strength * whiteness
            rest = one - strength
            red = np.int32(own * row[4 * x] + heat * hot[0] + rest * background[0] + half)
            green = np.int32(own * row[4 * x + 1] + heat * hot[1] + rest * background[1] + half)
            blue = np.int32(own * row[4 * x + 2] + heat * hot[2] + rest * background[2] + half)
            out[x] = 0xFF000000 | red << 16 | green << 8 | blue
        for k in range(len(row)):
            row[k] = 0
