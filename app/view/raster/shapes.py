"""Solid shapes, covered by their distance from each pixel's centre. They tolerate any coordinates."""

from math import sqrt
from typing import TypeAlias

import numpy as np
from numba import types
from numpy.typing import NDArray

from physics.arrays import Array
from physics.compiled.kernel import inline, kernel

Pixels: TypeAlias = NDArray[np.uint32]  # rows of 0xAARRGGBB, premultiplied
Bounds = tuple[int, int, int, int]  # left, top, right, bottom
Area = tuple[float, float, float, float]  # x, y, width, height
Paint = tuple[float, float, float, float, float]  # red, green, blue and alpha to 255, then opacity to 1
Knot = tuple[float, float, float]  # x, y, radius

pixels_type = types.uint32[:, ::1]
_real = types.float64
_bounds = types.UniTuple(types.intp, 4)
_area = types.UniTuple(_real, 4)
_paint = types.UniTuple(_real, 5)
_knot = types.UniTuple(_real, 3)


@inline
def clamp(value: float, low: float, high: float) -> float:
    """NaN gives `low`."""
    return min(value, high) if value > low else low


@inline
def span(low: float, high: float, first: int, stop: int) -> tuple[int, int]:
    """The pixels from `first` to `stop` that the interval touches."""
    return int(clamp(low, float(first), float(stop))), int(clamp(high + 1, float(first), float(stop)))


@inline
def _blend(pixels: Pixels, x: int, y: int, paint: Paint, cover: float) -> None:
    at = np.uint64(y), np.uint64(x)  # unsigned, or Numba checks each for counting from the end
    old = np.int64(pixels[at])
    share = cover * paint[4]
    alpha, red, green, blue = old >> 24, (old >> 16) & 255, (old >> 8) & 255, old & 255
    pixels[at] = (
        int(alpha + (paint[3] - alpha) * share + 0.5) << 24
        | int(red + (paint[0] - red) * share + 0.5) << 16
        | int(green + (paint[1] - green) * share + 0.5) << 8
        | int(blue + (paint[2] - blue) * share + 0.5)
    )


@inline
def _fill(pixels: Pixels, y: int, left: int, right: int, packed_pixel: np.uint32) -> None:
    row = pixels[y, left:right]
    for x in range(len(row)):
        row[x] = packed_pixel


@inline
def _inside(outside: float, slant: float) -> float:
    """The share of a pixel inside a straight edge, given the sine of that edge's angle to the nearer axis."""
    square = sqrt(1 - slant * slant)
    corner = (square + slant) / 2 - abs(outside)
    if corner <= 0:
        beyond = 0.0
    elif corner < slant:
        beyond = corner**2 / (2 * square * slant)
    else:
        beyond = 0.5 - abs(outside) / square
    if outside < 0:
        share = 1 - beyond
    elif outside >= 0:
        share = beyond
    else:  # NaN
        share = 0.0
    return share


@inline
def _cover(outside: float, stroke: float, slant: float) -> float:
    """From the distance outside an edge: of the fill, or of a stroke just inside that edge."""
    return _inside(outside, slant) - (_inside(outside + stroke, slant) if stroke > 0 else 0.0)


@inline
def _row_span(a: Knot, b: Knot, reach: float, y: int, clip: Bounds) -> tuple[int, int]:
    """The pixels of row y that can lie within `reach` of the segment."""
    near, far = 0.0, 1.0
    rise = b[1] - a[1]
    if abs(rise) > 1e-6:
        near = clamp((y + 0.5 - reach - a[1]) / rise, 0.0, 1.0)
        far = clamp((y + 0.5 + reach - a[1]) / rise, 0.0, 1.0)
    x0, x1 = a[0] + near * (b[0] - a[0]), a[0] + far * (b[0] - a[0])
    return span(min(x0, x1) - reach, max(x0, x1) + reach, clip[0], clip[2])


@inline
def _outside(a: Knot, b: Knot, x: int, y: int) -> tuple[float, float]:
    """The distance outside a tapered capsule, and how far along it the nearest point is."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    px, py = x + 0.5 - a[0], y + 0.5 - a[1]
    along = clamp((px * dx + py * dy) * (1 / (dx * dx + dy * dy + 1e-12)), 0.0, 1.0)
    return sqrt((px - along * dx) ** 2 + (py - along * dy) ** 2) - a[2] - along * (b[2] - a[2]), along


@kernel(types.void(pixels_type, _bounds, _knot, _knot, _paint, _real, _real), brief=True)
def capsule(pixels: Pixels, clip: Bounds, a: Knot, b: Knot, paint: Paint, stroke: float, soft: float) -> None:
    reach = max(a[2], b[2]) + max(soft / 2, 0.75)
    dx, dy = abs(b[0] - a[0]), abs(b[1] - a[1])
    slant = min(dx, dy) / sqrt(dx * dx + dy * dy + 1e-12)
    top, bottom = span(min(a[1], b[1]) - reach, max(a[1], b[1]) + reach, clip[1], clip[3])
    for y in range(top, bottom):
        left, right = _row_span(a, b, reach, y, clip)
        for x in range(left, right):
            outside = _outside(a, b, x, y)[0]
            cover = clamp(0.5 - outside / soft, 0.0, 1.0) ** 3 if soft > 1 else _cover(outside, stroke, slant)
            if cover > 0:
                _blend(pixels, x, y, paint, cover)


@kernel(types.void(pixels_type, _bounds, _area, _real, _paint, _real), brief=True)
def box(pixels: Pixels, clip: Bounds, rect: Area, radius: float, paint: Paint, stroke: float) -> None:
    """Its edges lie on whole pixels."""
    left, right = span(rect[0], rect[0] + rect[2] - 1, clip[0], clip[2])
    top, bottom = span(rect[1], rect[1] + rect[3] - 1, clip[1], clip[3])
    edge = max(radius, stroke) + 2
    inner_left, inner_right = span(rect[0] + edge, rect[0] + rect[2] - edge, left, right)
    inner_right = max(inner_left, inner_right)
    solid = np.uint32(int(paint[3]) << 24 | int(paint[0]) << 16 | int(paint[1]) << 8 | int(paint[2]))
    for y in range(top, bottom):
        down = abs(y + 0.5 - rect[1] - rect[3] / 2) - rect[3] / 2 + radius
        if down < 0 and paint[4] >= 1 and stroke == 0:
            _fill(pixels, y, left, right, solid)
            continue
        for first, stop in ((left, inner_left), (inner_right, right)):
            for x in range(first, stop):
                across = abs(x + 0.5 - rect[0] - rect[2] / 2) - rect[2] / 2 + radius
                outside = sqrt(max(across, 0) ** 2 + max(down, 0) ** 2) + min(max(across, down), 0) - radius
                _blend(pixels, x, y, paint, _cover(outside, stroke, 0.0))
        cover = _cover(down - radius, stroke, 0.0)
        if cover * paint[4] >= 1:
            _fill(pixels, y, inner_left, inner_right, solid)
        elif cover > 0:
            for x in range(inner_left, inner_right):
                _blend(pixels, x, y, paint, cover)


@kernel(types.void(pixels_type, types.uint8[:, ::1], _bounds, _real[:, ::1], _real[:, ::1]), brief=True)
def polyline(pixels: Pixels, mask: NDArray[np.uint8], clip: Bounds, knots: Array, paints: Array) -> None:
    """A line through the knots, lifted at NaN, with one paint or one for each knot.

    Coverage is gathered in `mask` first, so joints are not painted twice. The mask is left clear.
    """
    for painting in (False, True):
        for k in range(len(knots) - 1, 0, -1):
            a = knots[k - 1, 0], knots[k - 1, 1], knots[k - 1, 2]
            b = knots[k, 0], knots[k, 1], knots[k, 2]
            if not abs(a[0]) + abs(a[1]) + abs(b[0]) + abs(b[1]) < 1e15:
                continue
            older, newer = paints[min(k - 1, len(paints) - 1)], paints[min(k, len(paints) - 1)]
            paint = newer[0], newer[1], newer[2], newer[3], 1.0
            radius = max(a[2], b[2])
            reach = radius + 0.5
            top, bottom = span(min(a[1], b[1]) - radius, max(a[1], b[1]) + radius, clip[1], clip[3])
            left, right = span(min(a[0], b[0]) - radius, max(a[0], b[0]) + radius, clip[0], clip[2])
            wide = right - left > 2 * reach + 4
            for y in range(top, bottom):
                if wide:
                    left, right = _row_span(a, b, reach, y, clip)
                for x in range(left, right):
                    at = np.uint64(y), np.uint64(x)
                    if not painting:
                        outside, along = _outside(a, b, x, y)
                        cover = clamp(0.5 - outside, 0.0, min(1.0, 2 * radius))
                        opacity = older[4] + along * (newer[4] - older[4])
                        mask[at] = max(mask[at], np.uint8(255 * cover * opacity + 0.5))
                    elif mask[at]:
                        _blend(pixels, x, y, paint, mask[at] * (1 / 255))
                        mask[at] = 0


@kernel(types.void(pixels_type, _bounds, _real[:, ::1], _paint), brief=True)
def hairline(pixels: Pixels, clip: Bounds, knots: Array, paint: Paint) -> None:
    """Like `polyline` for a line about a pixel wide, at a small part of its cost."""
    for k in range(1, len(knots)):
        dx, dy = knots[k, 0] - knots[k - 1, 0], knots[k, 1] - knots[k - 1, 1]
        if not 0 < abs(dx) + abs(dy) < 1e15:
            continue
        # Walk along the longer axis, a, and share each step between two pixels along the other, b.
        a = int(abs(dy) > abs(dx))
        b = 1 - a
        slope = dx / dy if a else dy / dx
        begin, end = min(knots[k - 1, a], knots[k, a]), max(knots[k - 1, a], knots[k, a])
        weight = 2 * knots[k, 2] * sqrt(1 + slope * slope)
        first, stop = span(begin, end, clip[a], clip[a + 2])
        for step in range(first, stop):
            across = knots[k, b] + (step + 0.5 - knots[k, a]) * slope - 0.5
            if clip[b] <= across < clip[b + 2] - 1:
                near = int(across)
                share = weight * (min(step + 1.0, end) - max(float(step), begin))
                for line, cover in ((near, share * (near + 1 - across)), (near + 1, share * (across - near))):
                    _blend(pixels, line if a else step, step if a else line, paint, min(cover, 1.0))


@kernel(types.void(pixels_type, _bounds, _real[:, ::1], _paint), brief=True)
def polygon(pixels: Pixels, clip: Bounds, corners: Array, paint: Paint) -> None:
    """A convex polygon, its corners clockwise on screen."""
    low_x = low_y = np.inf
    high_x = high_y = -np.inf
    for k in range(len(corners)):
        low_x, high_x = min(low_x, corners[k, 0]), max(high_x, corners[k, 0])
        low_y, high_y = min(low_y, corners[k, 1]), max(high_y, corners[k, 1])
    left, right = span(low_x - 1, high_x + 1, clip[0], clip[2])
    top, bottom = span(low_y - 1, high_y + 1, clip[1], clip[3])
    for y in range(top, bottom):
        for x in range(left, right):
            outside = -np.inf
            for k in range(len(corners)):
                dx, dy = corners[k, 0] - corners[k - 1, 0], corners[k, 1] - corners[k - 1, 1]
                cross = (x + 0.5 - corners[k, 0]) * dy - (y + 0.5 - corners[k, 1]) * dx
                outside = max(outside, cross / sqrt(dx * dx + dy * dy + 1e-12))
            _blend(pixels, x, y, paint, _cover(outside, 0.0, 0.0))
