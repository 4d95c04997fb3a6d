"""Square pictures of a map, on a fixed lattice of starts at each of many levels of detail.

Each level has twice the detail of the one before. A tile begins as a coarse grid of starts, which is halved
a few times. A new start is followed only where the map is rough, and is interpolated elsewhere.

    level 0: a tile spans one turn        tile (column, row) of level k begins at (column, row) * 2 pi / 2^k
"""

from collections.abc import Callable, Sequence
from math import pi
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array, ensemble_of

TILE_PIXELS = 64
FIRST_SPACING = 4  # in pixels, of the grid whose starts are all followed
HALVINGS = 3  # the last leaves a start at each pixel's corners, sides and middle

# In shades, which run from 0 to 1.
MOST_BEND = 0.02  # the second difference up to which the map counts as smooth
LEAST_EDGE = 0.12  # the step across a pixel from which it is anti-aliased

Flags = NDArray[np.bool_]
Shading = Callable[[Array], Array]  # follows the starts in some rows, and gives the shade of each


class TilePlace(NamedTuple):
    level: int
    column: int
    row: int


def tile_span(level: int) -> float:
    return 2 * pi / 2.0**level


def tile_shades(places: Sequence[TilePlace], shading: Shading, anti_aliased: bool) -> Array:
    """For each tile, a grid with two steps to a pixel, from edge to edge. Its row 0 has the lowest q2."""
    side = TILE_PIXELS // FIRST_SPACING + 1
    shades = np.empty((len(places), side, side))
    _follow(places, shading, shades, np.ones(shades.shape, bool))
    for _ in range(HALVINGS - 1):
        shades = _refined(places, shading, shades, _bent_cells(shades))
    return _refined(places, shading, shades, _edge_cells(shades)) if anti_aliased else _halved(shades)


def pixel_means(colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """From the colours of `tile_shades`, the mean over each pixel, by the trapezium rule."""
    sums = colours.astype(np.uint16)
    sums = sums[:, :-1:2] + 2 * sums[:, 1::2] + sums[:, 2::2]
    sums = sums[:, :, :-1:2] + 2 * sums[:, :, 1::2] + sums[:, :, 2::2]
    return ((sums + 8) // 16).astype(np.uint8)


def _refined(places: Sequence[TilePlace], shading: Shading, shades: Array, rough: Flags) -> Array:
    """With half the spacing. The new starts in and around the `rough` cells are followed."""
    finer = _halved(shades)
    around = np.pad(rough.repeat(2, axis=1).repeat(2, axis=2), ((0, 0), (1, 1), (1, 1)))
    wanted = _any_corner(around)
    wanted[:, ::2, ::2] = False
    _follow(places, shading, finer, wanted)
    return finer


def _follow(places: Sequence[TilePlace], shading: Shading, shades: Array, wanted: Flags) -> None:
    tile, j, i = np.nonzero(wanted)
    steps = shades.shape[1] - 1
    spans = np.array([tile_span(place.level) for place in places])
    corners = np.array([(place.column, place.row) for place in places])
    starts = (corners[tile] + np.column_stack([i, j]) / steps) * spans[tile, None]
    if len(starts):
        shades[wanted] = shading(ensemble_of(starts))


def _halved(shades: Array) -> Array:
    tiles, side, _ = shades.shape
    finer = np.empty((tiles, 2 * side - 1, 2 * side - 1))
    finer[:, ::2, ::2] = shades
    finer[:, ::2, 1::2] = (shades[:, :, :-1] + shades[:, :, 1:]) / 2
    finer[:, 1::2] = (finer[:, :-1:2] + finer[:, 2::2]) / 2
    return finer


def _bent_cells(shades: Array) -> Flags:
    bent = np.zeros(shades.shape, bool)
    bent[:, 1:-1] |= np.abs(np.diff(shades, 2, axis=1)) > MOST_BEND
    bent[:, :, 1:-1] |= np.abs(np.diff(shades, 2, axis=2)) > MOST_BEND
    return _any_corner(bent)


def _edge_cells(shades: Array) -> Flags:
    cells: Flags = np.ptp(_corners(shades), axis=0) > LEAST_EDGE
    return cells


def _any_corner(flags: Flags) -> Flags:
    return np.asarray(_corners(flags).any(axis=0))


def _corners(grids: Array | Flags) -> NDArray[np.generic]:
    """The four corners of every cell, along a new first axis."""
    return np.stack([grids[:, :-1, :-1], grids[:, :-1, 1:], grids[:, 1:, :-1], grids[:, 1:, 1:]])
