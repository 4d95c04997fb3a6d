"""Palettes: the named ones, and the user's own gradients.

A named one is a path through the Oklab colour space, cut into equal perceptual steps. All but `spectrum` rise
steadily in lightness, so their order survives colour blindness.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.scene.view import View
from app.view.light.light import GOLD, LIME
from app.view.theme import BLACK, WHITE, Colour, contrast, from_hex, theme_of
from physics.arrays import Array

Palette = NDArray[np.float32]  # SHADES rows of red, green and blue from 0 to 255, and a weight of 1

SHADES = 256
GOLDEN = (5**0.5 - 1) / 2  # its multiples, modulo 1, put neighbours far apart
LEAST_CONTRAST = 2.0
INK_STRENGTH = 0.4  # a yellow ink has the hue of a light that is this dim

# Lightness, chroma and hue in degrees.
PATHS = {
    "aurora": [(0.56, 0.21, 258), (0.60, 0.24, 305), (0.67, 0.24, 355), (0.78, 0.17, 415), (0.93, 0.16, 460)],
    "ember": [(0.50, 0.19, 10), (0.65, 0.22, 35), (0.80, 0.17, 70), (0.96, 0.09, 100)],
    "ice": [(0.52, 0.21, 285), (0.64, 0.17, 250), (0.80, 0.14, 200), (0.95, 0.13, 150)],
    "spectrum": [(0.66, 0.2, 310), (0.64, 0.19, 255), (0.80, 0.16, 180), (0.88, 0.18, 105), (0.67, 0.22, 25)],
}

# Björn Ottosson's published Oklab matrices.
OKLAB_TO_CONES = [
    [1, 0.3963377774, 0.2158037573],
    [1, -0.1055613458, -0.0638541728],
    [1, -0.0894841775, -1.291485548],
]
CONES_TO_RGB = [
    [4.0767416621, -3.3077115913, 0.2309699292],
    [-1.2684380046, 2.6097574011, -0.3413193965],
    [-0.0041960863, -0.7034186147, 1.707614701],
]


@lru_cache(maxsize=16)
def palette_named(name: str, ink: bool = False) -> Palette:
    """From a `View.gradient`. As `ink` a named one is darker, but the user's own colours stay as they are."""
    if name in PATHS:
        rgb = _from_oklab(_along_path(name, ink))
        if ink:
            rgb = gilded(rgb, INK_STRENGTH)
    else:
        stops = _to_oklab(np.array([from_hex(each) for each in name.split()], float))
        rgb = _from_oklab(_interpolated(stops, SHADES))
    return np.column_stack([rgb, np.ones(SHADES)]).astype(np.float32)


def palette_on_stage(view: View) -> Palette:
    """A named one is made lighter or darker, as far as a background of the user's own needs."""
    theme = theme_of(view)
    if view.colours or view.transparent or not view.background:
        return palette_named(view.gradient, theme.ink)
    return _standing_out(view.palette, theme.ink, theme.background)


@lru_cache(maxsize=4)
def _standing_out(name: str, ink: bool, background: Colour) -> Palette:
    palette = palette_named(name, ink)
    extreme = np.array([*(BLACK if ink else WHITE), 1], np.float32)
    for step in range(10):
        moved = np.asarray(palette + (extreme - palette) * step / 10, np.float32)
        if all(contrast(shade(moved, k / 8), background) >= LEAST_CONTRAST for k in range(9)):
            break
    return moved


def gilded(colours: ArrayLike, strength: ArrayLike) -> Array:
    """For dimming to that strength. As in the tone map, a yellow then becomes gold and not olive."""
    red, green, blue = np.moveaxis(np.asarray(colours, float), -1, 0)
    above_gold = green - blue - GOLD * (red - blue)
    below_lime = (LIME * (red - blue) - (green - blue)) * (1 - GOLD) / (LIME - 1)
    yellow = np.minimum(above_gold, below_lime).clip(min=0)
    return np.stack(np.broadcast_arrays(red, green - yellow * np.subtract(1, strength), blue), axis=-1)


def shade(palette: Palette, share: float) -> Colour:
    return as_colour(palette[round(share * (SHADES - 1)), :3])


def as_colour(channels: NDArray[np.floating]) -> Colour:
    red, green, blue = channels.round().astype(int).tolist()
    return red, green, blue


def distant_shades(indices: NDArray[np.integer]) -> NDArray[np.integer]:
    """A shade for each index, unlike those of its neighbours."""
    return np.array(indices * GOLDEN % 1 * SHADES, int)


def _along_path(name: str, ink: bool) -> Array:
    lightness, chroma, hue = _interpolated(np.array(PATHS[name], float), 1024).T
    if ink:
        lightness = 0.8 * lightness - 0.03
        chroma = 0.9 * chroma
    lab = np.column_stack([lightness, chroma * np.cos(np.radians(hue)), chroma * np.sin(np.radians(hue))])
    distance = np.append(0, np.linalg.norm(np.diff(lab, axis=0), axis=1).cumsum())
    equal_steps = distance.searchsorted(np.linspace(0, distance[-1], SHADES)).clip(max=len(lab) - 1)
    return lab.take(equal_steps, axis=0)


def _interpolated(stops: Array, count: int) -> Array:
    positions = np.linspace(0, len(stops) - 1, count)
    return np.column_stack([np.interp(positions, range(len(stops)), column) for column in stops.T])


def _from_oklab(lab: Array) -> Array:
    cones = (lab @ np.transpose(OKLAB_TO_CONES)) ** 3
    linear = (cones @ np.transpose(CONES_TO_RGB)).clip(0, 1)
    rgb: Array = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return 255 * rgb


def _to_oklab(colours: Array) -> Array:
    rgb = colours / 255
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    cones = np.linalg.solve(CONES_TO_RGB, linear.T)
    return np.asarray(np.linalg.solve(OKLAB_TO_CONES, np.cbrt(cones)).T, np.float64)
