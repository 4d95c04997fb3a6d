"""Palettes that colour members by index.

Each is a path through the Oklab colour space, cut into equal perceptual steps. All but `spectrum` rise
steadily in lightness, so their order survives colour blindness.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from app.view.theme import Colour

Palette = NDArray[np.float32]  # SHADES rows of red, green and blue from 0 to 255, and a weight of 1

SHADES = 256
GOLDEN = (5**0.5 - 1) / 2  # its multiples, modulo 1, put neighbours far apart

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


@cache
def palette_named(name: str, ink: bool = False) -> Palette:
    """As `ink` it is darker."""
    path = np.array(PATHS[name], float)
    positions = np.linspace(0, len(path) - 1, 1024)
    lightness, chroma, hue = (np.interp(positions, range(len(path)), column) for column in path.T)
    if ink:
        lightness = 0.8 * lightness - 0.03
        chroma = 0.9 * chroma
    lab = np.column_stack([lightness, chroma * np.cos(np.radians(hue)), chroma * np.sin(np.radians(hue))])
    distance = np.append(0, np.linalg.norm(np.diff(lab, axis=0), axis=1).cumsum())
    equal_steps = distance.searchsorted(np.linspace(0, distance[-1], SHADES)).clip(max=len(lab) - 1)
    cones = (lab[equal_steps] @ np.transpose(OKLAB_TO_CONES)) ** 3
    linear = (cones @ np.transpose(CONES_TO_RGB)).clip(0, 1)
    rgb = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.column_stack([255 * rgb, np.ones(SHADES)]).astype(np.float32)


def shade(palette: Palette, share: float) -> Colour:
    red, green, blue = palette[round(share * (SHADES - 1)), :3].round().astype(int).tolist()
    return red, green, blue


def distant_shades(indices: NDArray[np.integer]) -> NDArray[np.integer]:
    """A shade for each index, unlike those of its neighbours."""
    return np.array(indices * GOLDEN % 1 * SHADES, int)
