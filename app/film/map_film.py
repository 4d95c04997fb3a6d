"""The map of flip times or of divergence, as a film's camera sees it.

A frame is resampled from tiles, which are kept for as long as they are in sight. So a zoom pays once for each
doubling and not for each frame, and the grain of chaos stays in place on the map.
"""

from collections.abc import Callable
from functools import partial
from math import ceil, floor, isqrt, log2, pi

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from app.film.keyframes import KeyframeCurves
from app.film.map_shading import MapShading
from app.film.map_tiles import TILE_PIXELS, TilePlace, pixel_means, tile_shades, tile_span
from app.instruments.ranks import RANKS
from app.scene.errors import SceneError
from app.scene.scene import Scene
from app.scene.view import View
from app.view.maps import PackedPixels, rank_colours
from physics import InvalidValue, NotApplicable
from physics.chaos.patch import Patch

# The fewest pixels of a tile to one of the film, each way. The most is twice as many.
LEAST_DETAIL = 0.8
LEAST_DRAFT_DETAIL = 0.5
FADE = 0.6  # of a doubling, during which a finer level fades in

TILES_AT_ONCE = 24
FILTER_REACH = 5  # pixels of a tile that resampling reads beyond the frame

RANKED_VIEWS = 9  # along the camera's way
RANKED_STARTS = 5000  # in all of them


class MapFilm:
    """Raises SceneError if the scene has no map. A `draft` is coarser, and is not anti-aliased."""

    def __init__(self, scene: Scene, size: tuple[int, int], draft: bool, warn: Callable[[str], None]) -> None:
        self._size = size
        self._draft = draft
        views = _views_on_the_way(scene)
        side = isqrt(RANKED_STARTS // len(views))
        patches = [_patch_of(each, (side, side)) for each in views]
        try:
            self._shading = MapShading(scene, patches, warn)
        except (NotApplicable, InvalidValue) as refusal:
            raise SceneError("film.map", str(refusal)) from None
        self._colours = rank_colours(scene.view.gradient)
        self._tiles: dict[TilePlace, NDArray[np.uint8]] = {}

    def prepare(self, view: View, reached: Callable[[float], None] = lambda share: None) -> None:
        """Work out the tiles that this view needs, and forget all others."""
        patch = _patch_of(view, self._size)
        needed = [
            TilePlace(level, column, row)
            for level in self._levels(patch)
            for row in _tile_range(patch, level, axis=1)
            for column in _tile_range(patch, level, axis=0)
        ]
        self._tiles = {place: self._tiles[place] for place in needed if place in self._tiles}
        missing = [place for place in needed if place not in self._tiles]
        for done in range(0, len(missing), TILES_AT_ONCE):
            reached(done / len(missing))
            places = missing[done : done + TILES_AT_ONCE]
            shades = tile_shades(places, self._shading, anti_aliased=not self._draft)
            colours = self._colours[np.rint(shades.clip(0, 1) * (RANKS - 1)).astype(np.intp)]
            self._tiles.update(zip(places, pixel_means(colours), strict=True))

    def picture(self, view: View) -> PackedPixels:
        self.prepare(view)
        patch = _patch_of(view, self._size)
        (level, _), *finer = self._levels(patch).items()
        picture = self._resampled(patch, level)
        for level, opacity in finer:
            picture = Image.blend(picture, self._resampled(patch, level), opacity)
        content = picture.convert("RGBA").tobytes("raw", "BGRA")
        return np.frombuffer(content, np.uint32).reshape(self._size[::-1])[::-1]

    def _levels(self, patch: Patch) -> dict[int, float]:
        """One or two, from coarse to fine, each with its opacity."""
        detail = LEAST_DRAFT_DETAIL if self._draft else LEAST_DETAIL
        exact = log2(detail * patch.size[0] / patch.span[0] * tile_span(0) / TILE_PIXELS)
        level = ceil(exact)
        opacity = (exact - level + 1) / FADE
        return {level: 1.0} if opacity >= 1 else {level - 1: 1.0, level: opacity}

    def _resampled(self, patch: Patch, level: int) -> Image.Image:
        columns, rows = (_tile_range(patch, level, axis) for axis in range(2))
        bands = [
            np.hstack([self._tiles[TilePlace(level, column, row)] for column in columns]) for row in rows
        ]
        left, right = ((edge - columns.start) * TILE_PIXELS for edge in _edges(patch, level, axis=0))
        low, high = ((edge - rows.start) * TILE_PIXELS for edge in _edges(patch, level, axis=1))
        mosaic = Image.fromarray(np.vstack(bands))
        return mosaic.resize(patch.size, Image.Resampling.BICUBIC, (left, low, right, high))


def _patch_of(view: View, size: tuple[int, int]) -> Patch:
    """As on the animated map, a whole turn spans the shorter side at a zoom of 1."""
    width, height = size
    pixel = 2 * pi / (view.zoom * min(size))
    q1, q2 = view.centre
    return Patch(size, (q1, q2), (width * pixel, height * pixel))


def _views_on_the_way(scene: Scene) -> list[View]:
    """Spread over all the keyframes, with the deepest, so that any part of a film looks like the whole."""
    curves = KeyframeCurves(scene.film.keyframes)
    moments = [each.at for each in scene.film.keyframes] or [0.0]
    seconds = sorted([*map(curves.seconds, moments), *map(curves.seconds_after, moments)])
    times = list(map(curves.camera_time, seconds))
    aimed = partial(curves.aimed, scene.view)
    spread = np.linspace(times[0], times[-1], RANKED_VIEWS).tolist()
    deepest = max(map(aimed, times), key=lambda view: view.zoom)
    return list(dict.fromkeys([*map(aimed, spread), deepest]))


def _edges(patch: Patch, level: int, axis: int) -> tuple[float, float]:
    """In tiles."""
    low, high = patch.at(0, 0)[axis], patch.at(1, 1)[axis]
    return low / tile_span(level), high / tile_span(level)


def _tile_range(patch: Patch, level: int, axis: int) -> range:
    low, high = _edges(patch, level, axis)
    reach = FILTER_REACH / TILE_PIXELS
    return range(floor(low - reach), ceil(high + reach))
