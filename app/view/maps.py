"""Colours for maps over the plane of starts.

A value is coloured by its rank in the map. Colours have the values' shape, with red, green and blue last.
"""

from functools import cache
from math import pi

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray

from app.instruments.angle_map import STEPS_PER_TURN, AngleCells
from app.instruments.map import RankedMap
from app.instruments.ranks import RANKS, ranks_of
from app.view.palette import SHADES, gilded, palette_named
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.theme import theme_named
from physics.arrays import Array
from physics.chaos.patch import Patch

Pixels = NDArray[np.uint8]
PackedPixels = NDArray[np.uint32]  # a picture as the canvas holds it, top row first

# Faint contours give the smooth lobes their relief.
CONTOURS = 9
CONTOUR_DEPTH = 0.13
FADING_SHARE = 0.3  # of the ranks, that fades into the dark


def flip_colours(times: Array, quantiles: Array, palette: str = "aurora") -> Pixels:
    """The soonest flips are brightest. Later ones fade into the dark of those that never come."""
    return rank_colours(palette)[ranks_of(times, quantiles, least_is_highest=True)]


def divergence_colours(rates: Array, quantiles: Array, palette: str = "aurora") -> Pixels:
    """The fastest divergence is brightest."""
    return rank_colours(palette)[ranks_of(rates, quantiles, least_is_highest=False)]


def with_boundary(pixels: Pixels, distances: Array) -> Pixels:
    """With a thin line where the distances, in pixels, come to 0."""
    near = distances < 1
    cover = 0.8 * (1 - distances[near, None])
    lined = pixels.copy()
    lined[near] = (1 - cover) * pixels[near] + cover * np.array(theme_named("dark").muted)
    return lined


def map_picture(ranked: RankedMap, palette: str) -> PackedPixels:
    colours = rank_colours(palette)
    picture = packed(colours)[ranked.ranks]
    if ranked.boundary is not None:
        near = ranked.boundary < 1
        picture[near] = packed(with_boundary(colours[ranked.ranks[near]], ranked.boundary[near]))
    return picture[::-1]


def angle_colours(cells: AngleCells) -> Pixels:
    """For a map of present angles: dark at (0, 0), and with no seam however often a link turns."""
    return _cell_colours()[cells]


def angle_picture(cells: AngleCells, size: tuple[int, int]) -> PackedPixels:
    """Enlarged smoothly if there are fewer cells than pixels."""
    picture = _packed_cell_colours().take(cells)
    height, width = cells.shape
    if size == (width, height):
        return picture
    enlarged = np.empty(size[::-1], np.uint32)
    source = pygame.image.frombuffer(picture.data, (width, height), "BGRA")
    pygame.transform.smoothscale(source, size, pygame.image.frombuffer(enlarged.data, size, "BGRA"))
    return enlarged


def packed(colours: ArrayLike) -> PackedPixels:
    red, green, blue = np.moveaxis(np.asarray(colours).astype(np.uint32), -1, 0)
    pixels: PackedPixels = red << 16 | green << 8 | blue | np.uint32(0xFF000000)
    return pixels


def patch_seen(camera: Camera, area: Rect) -> Patch:
    """The starts that fill an area of whole pixels."""
    width = max(1, round(area.width))
    height = max(1, round(area.height))
    return Patch((width, height), camera.metres(*area.centre), (width / camera.scale, height / camera.scale))


def reframed(picture: PackedPixels, old: Patch, new: Patch) -> PackedPixels:
    """What a picture of one patch shows of another, until that has a picture of its own."""
    if old == new:
        return picture

    def old_pixels(angles: Array, axis: int) -> NDArray[np.intp]:
        places = ((angles - old.centre[axis]) / old.span[axis] + 0.5) * old.size[axis]
        return np.floor(places).clip(-1, old.size[axis]).astype(np.intp)

    bordered = np.pad(picture, 1, constant_values=packed(theme_named("dark").card))
    rows = old.size[1] - old_pixels(new.q2[::-1], axis=1)
    columns = old_pixels(new.q1, axis=0) + 1
    return bordered.take(rows, axis=0).take(columns, axis=1)


@cache
def rank_colours(palette: str) -> Pixels:
    rank = np.linspace(0, 1, RANKS)
    dark = np.array(theme_named("dark").background)
    along = np.clip(rank * 1.12 - 0.12, 0, 1) * (SHADES - 1)
    channels = palette_named(palette).T[:3]
    colours = np.column_stack([np.interp(along, range(SHADES), channel) for channel in channels])
    contours = 1 - CONTOUR_DEPTH * np.sin(pi * CONTOURS * rank) ** 2
    light = np.interp(rank, [0, FADING_SHARE], [0.2, 1]) * contours
    light[0] = 0
    return np.asarray(np.rint(dark + (gilded(colours, light) - dark) * light[:, None]), np.uint8)


@cache
def _cell_colours() -> Pixels:
    """Each link adds a light that grows as it rises, of one hue on the left and another on the right."""
    half = np.linspace(0, pi, STEPS_PER_TURN, endpoint=False)[:, None]
    risen = np.sin(half)
    side = 0.5 + 0.5 * np.sin(2 * half)
    first = risen * (side * [1.0, 0.62, 0.1] + (1 - side) * [0.95, 0.1, 0.35])
    second = risen * (side * [0.0, 0.75, 0.8] + (1 - side) * [0.2, 0.2, 1.0])
    dark = np.array(theme_named("dark").background) / 255
    colours = np.rint(255 * (1 - (1 - dark) * (1 - first) * (1 - second[:, None])))
    return np.asarray(colours, np.uint8).reshape(-1, 3)


@cache
def _packed_cell_colours() -> PackedPixels:
    return packed(_cell_colours())
