"""Colours for maps over the plane of starts.

A value is coloured by its rank among a sample of the map, so the whole palette is in use at any zoom.
Results have the shape of the values, with red, green and blue last; their row 0 is the picture's bottom.
"""

from functools import cache
from math import pi

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.view.palette import SHADES, palette_named
from app.view.theme import theme_named
from physics.arrays import Array
from physics.chaos.patch import Patch

Pixels = NDArray[np.uint8]
PackedPixels = NDArray[np.uint32]  # a picture as the canvas holds it, top row first

LEVELS = 2048
KNOTS = 33  # few enough that a smooth slope stays smooth
RIPPLES, RIPPLE_DEPTH = 9, 0.13  # faint contours, which give the smooth lobes their relief
DUSK = 0.3  # the share of the ranks that fades into the dark


def colour_scale(values: Array) -> Array:
    """The values at even ranks. Take it from the whole map or an even sample, and use it for every part."""
    finite = values[np.isfinite(values)]
    return np.quantile(finite, np.linspace(0, 1, KNOTS)) if finite.size else np.linspace(0, 1, KNOTS)


def flip_colours(times: Array, scale: Array, palette: str = "aurora") -> Pixels:
    """The soonest flips are brightest. Later ones fade into the dark of those that never come."""
    return _shades(palette)[_levels(times, scale, brightest_first=True)]


def divergence_colours(rates: Array, scale: Array, palette: str = "aurora") -> Pixels:
    """The fastest parting is brightest."""
    return _shades(palette)[_levels(rates, scale, brightest_first=False)]


def angle_colours(q1: Array, q2: Array) -> Pixels:
    """For a map of present angles: dark at (0, 0), and with no seam however often a link turns."""
    steps = 256
    across, up = (np.rint(q * (steps / (2 * pi))).astype(np.intp) % steps for q in (q1, q2))
    return _torus(steps)[up, across]


def with_boundary(pixels: Pixels, surplus: Array) -> Pixels:
    """With a hairline where `surplus` is 0. That reaches one pixel further than `pixels` on every side."""
    with np.errstate(all="ignore"):
        slope = np.hypot(surplus[2:, 1:-1] - surplus[:-2, 1:-1], surplus[1:-1, 2:] - surplus[1:-1, :-2]) / 2
        distance = np.abs(surplus[1:-1, 1:-1]) / slope
    near, lined = distance < 1, pixels.copy()
    cover = 0.8 * (1 - distance[near, None])
    lined[near] = (1 - cover) * pixels[near] + cover * np.array(theme_named("dark").muted)
    return lined


def packed(colours: ArrayLike) -> PackedPixels:
    red, green, blue = np.moveaxis(np.asarray(colours).astype(np.uint32), -1, 0)
    return red << 16 | green << 8 | blue | np.uint32(0xFF000000)


def reframed(packed_pixels: PackedPixels, old: Patch, new: Patch) -> PackedPixels:
    """What a picture of one patch shows of another, to stand in until that has its own."""
    if old == new:
        return packed_pixels
    columns, rows = (
        np.floor(((axis - old.centre[k]) / old.span[k] + 0.5) * old.size[k]).clip(-1, old.size[k]).astype(int)
        for k, axis in enumerate((new.q1, new.q2[::-1]))
    )
    bordered = np.pad(packed_pixels, 1, constant_values=packed(theme_named("dark").card))
    return bordered.take(old.size[1] - rows, axis=0).take(columns + 1, axis=1)


def _levels(values: Array, scale: Array, brightest_first: bool) -> NDArray[np.intp]:
    """From 1 up, and 0 where there is no value."""
    levels = np.linspace(1, LEVELS - 1, len(scale))[:: -1 if brightest_first else 1]
    return np.where(np.isfinite(values), np.interp(values, scale, levels), 0).astype(np.intp)


@cache
def _shades(palette: str) -> Pixels:
    rank, dark = np.linspace(0, 1, LEVELS), np.array(theme_named("dark").background)
    along = np.clip(rank * 1.12 - 0.12, 0, 1) * (SHADES - 1)
    colours = np.column_stack([np.interp(along, range(SHADES), c) for c in palette_named(palette).T[:3]])
    light = np.interp(rank, [0, DUSK], [0.2, 1]) * (1 - RIPPLE_DEPTH * np.sin(pi * RIPPLES * rank) ** 2)
    light[0] = 0
    return np.rint(dark + (colours - dark) * light[:, None]).astype(np.uint8)


@cache
def _torus(steps: int) -> Pixels:
    """Each link adds a light that grows as it rises, of one hue on the left and another on the right."""
    half = np.linspace(0, pi, steps, endpoint=False)[:, None]
    risen, side = np.sin(half), 0.5 + 0.5 * np.sin(2 * half)
    first = risen * (side * [1.0, 0.62, 0.1] + (1 - side) * [0.95, 0.1, 0.35])
    second = risen * (side * [0.0, 0.75, 0.8] + (1 - side) * [0.2, 0.2, 1.0])
    dark = np.array(theme_named("dark").background) / 255
    return np.rint(255 * (1 - (1 - dark) * (1 - first) * (1 - second[:, None]))).astype(np.uint8)
