"""An ensemble as light, whose brightness depends on neither the member count nor the resolution."""

from math import ceil, inf, sqrt

import numpy as np
from numpy.typing import NDArray

from app.view.canvas import Canvas, packed_colour
from app.view.palette import SHADES, Palette
from app.view.raster.light import add_dots, add_lines, blur_across, develop, stretch_across
from app.view.stage.camera import Camera
from app.view.theme import Theme
from physics.arrays import Array
from physics.compiled.threads import THREADS, share
from physics.mechanisms.mechanism import Mechanism

KERNELS = (add_dots, add_lines, blur_across, stretch_across, develop)

# What the whole ensemble gives off, in the stage's design units, and shares between its members.
TIP_LIGHT = 36_000.0  # weight times area
ROD_LIGHT = 66.0  # weight times width

GLOW = 0.03  # the share of the tips' light that also spreads as a glow
GLOW_CELL = 6.0  # the side of the glow's coarse pixels, in design units
GLOW_DEVIATION = 2.2  # in those cells
MOST_GLOW_MEMBERS = 20_000

BAND_BYTES = 1_500_000
MEMBERS_PER_PASS = 2**17  # their points stay in the processor's cache between placing and drawing


class Exposure:
    """Gathers one frame's light. Adding several instants before developing blurs their motion."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._width, self._height = size
        # An odd row length keeps a column's pixels from all competing for one set of the cache.
        self._light = np.zeros((self._height, (self._width + 4) | 1, 4), np.float32)
        self._left, self._right = inf, -inf  # the columns that may hold light
        self._glow = np.zeros((0, 0, 4), np.float32)
        self._cell = 1  # pixels in the side of one of the glow's

    def add_tips(
        self, mechanism: Mechanism, rows: Array, t: float, camera: Camera,
        palette: Palette, brightness: float = 1.0, bloom: float = 1.0,
    ) -> None:  # fmt: skip
        """Of the last body, and of each other that has no link to show where it is."""
        *others, last = mechanism.parts
        unlinked = [part for part in others if part.start == part.end]
        for part in (*unlinked, last):
            self._add_dots(mechanism.points(rows, t, only=part.end)[0], camera, palette, brightness, bloom)

    def add_rods(
        self, mechanism: Mechanism, rows: Array, t: float, camera: Camera,
        palette: Palette, brightness: float = 1.0,
    ) -> None:  # fmt: skip
        count = rows.shape[1]
        transform = camera.x, camera.y, camera.scale
        thickness = _rod_thickness(count) * camera.unit
        density = brightness * ROD_LIGHT * camera.unit / max(count, 24)
        shade_step = (SHADES - 1) / max(1, count - 1)
        # Narrow bands even out the threads' shares, and keep the pixels being written in cache.
        bands = max(4 * THREADS, self._light.nbytes // BAND_BYTES)

        def add_pass(first: int) -> None:
            points = mechanism.points(rows[:, first : first + MEMBERS_PER_PASS], t)
            shades = first * shade_step, shade_step
            self._include_columns(points[:, 0], camera)

            def add_band(top: int, bottom: int) -> None:
                for part in mechanism.parts:
                    ends = points[part.start], points[part.end]
                    add_lines(self._light, *ends, transform, palette, shades, thickness, density, top, bottom)

            share(add_band, self._height, bands)

        for first in range(0, count, MEMBERS_PER_PASS):
            add_pass(first)

    def develop(self, canvas: Canvas, camera: Camera, theme: Theme) -> None:
        """Replace the canvas's picture with the light gathered so far, and start afresh."""
        self._fit_glow(camera)
        weights = _gaussian(GLOW_DEVIATION * GLOW_CELL * camera.unit / self._cell)
        margin = (len(weights) // 2 + 3) * self._cell
        left, right = (
            np.clip([self._left - margin, self._right + margin], 0, self._width).astype(int).tolist()
        )
        glow = np.zeros((len(self._glow), max(0, right - left), 4), np.float32)
        stretch_across(_blurred(self._glow, weights), glow, self._cell, left)

        pixels = canvas.packed_pixels
        pixels[:, :left] = packed_colour(theme.background)
        pixels[:, max(left, right) :] = packed_colour(theme.background)
        background = tuple(map(np.float32, theme.background))
        hot = tuple(map(np.float32, theme.hot))

        def develop_band(top: int, bottom: int) -> None:
            develop(pixels, self._light, glow, self._cell, left, background, hot, top, bottom)

        share(develop_band, self._height, 2 * THREADS)
        self._light[:, self._width :] = 0  # the kernel has cleared the rest
        self._glow[:] = 0
        self._left, self._right = inf, -inf

    def _add_dots(
        self, points: Array, camera: Camera, palette: Palette, brightness: float, bloom: float
    ) -> None:
        count = points.shape[1]
        transform = camera.x, camera.y, camera.scale
        radius = min(max(66 / sqrt(count), 1.2), 7.0) * camera.unit
        energy = brightness * TIP_LIGHT * camera.unit**2 / max(count, 90)
        shade_step = (SHADES - 1) / max(1, count - 1)
        self._include_columns(points[0], camera)
        # Each thread looks at every point, so there is only one band for each.
        bands = THREADS if count > 5000 else 1
        edges = self._band_edges(points, camera, bands)

        def add_bands(first: int, stop: int) -> None:
            top, bottom = edges[first], edges[stop]
            add_dots(self._light, points, transform, palette, (0.0, shade_step), radius, energy, top, bottom)

        share(add_bands, bands, bands)
        if bloom:
            self._fit_glow(camera)
            cell = self._cell
            every = ceil(count / MOST_GLOW_MEMBERS)
            sample = np.ascontiguousarray(points[:, ::every])
            coarse = camera.x / cell, camera.y / cell, camera.scale / cell
            shades = 0.0, shade_step * every
            glow_energy = bloom * GLOW * energy * every / cell**2
            add_dots(self._glow, sample, coarse, palette, shades, 1.0, glow_energy, 0, len(self._glow))

    def _band_edges(self, points: Array, camera: Camera, bands: int) -> list[int]:
        """The rows that cut the picture into bands that each hold an equal share of the points."""
        every = points.shape[1] // 256 + 1
        heights = np.sort(camera.pixels(0, points[1, ::every])[1])
        inner = heights[np.arange(1, bands) * len(heights) // bands].clip(0, self._height).astype(int)
        return [0, *inner.tolist(), self._height]

    def _include_columns(self, x: Array, camera: Camera) -> None:
        left, right = camera.pixels([x.min(), x.max()], 0)[0].tolist()
        self._left = min(self._left, left)
        self._right = max(self._right, right)

    def _fit_glow(self, camera: Camera) -> None:
        self._cell = max(2, round(GLOW_CELL * camera.unit))
        shape = self._height // self._cell + 2, self._width // self._cell + 2, 4
        if self._glow.shape != shape:
            self._glow = np.zeros(shape, np.float32)


def _rod_thickness(count: int) -> float:
    """In design units. The rods of a large ensemble are as thin as a line can be drawn."""
    if count < 300:
        return 1.8
    return 1.0 if count < 3000 else 0.0


def _gaussian(deviation: float) -> NDArray[np.float32]:
    offsets = np.arange(-round(4 * deviation), round(4 * deviation) + 1)
    weights = np.exp(-0.5 * (offsets / deviation) ** 2)
    return np.array(weights / weights.sum(), np.float32)


def _blurred(light: NDArray[np.float32], weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each pass blurs the rows and transposes the result, so two passes blur both ways."""
    for _ in range(2):
        transposed = np.zeros((light.shape[1], light.shape[0], 4), np.float32)
        blur_across(light, transposed, weights)
        light = transposed
    return light
