"""An ensemble as light, whose brightness depends on neither the member count nor the resolution."""

from math import inf, sqrt

import numpy as np
from numpy.typing import NDArray

from app.view.canvas import Canvas, packed_colour
from app.view.palette import SHADES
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
GLOW_CELL, GLOW_CELLS = 6.0, 2.2  # the side of the glow's coarse pixels, and its deviation in them
GLOW_MEMBERS = 20_000

UNLIT = inf, -inf
BAND_BYTES = 1_500_000
MEMBERS_A_PASS = 2**17  # their points stay in the processor's cache between placing and drawing


class Exposure:
    """Gathers one frame's light. Adding several instants before developing blurs their motion."""

    def __init__(self, size: tuple[int, int]) -> None:
        width, height = self.size = size
        # An odd row length keeps a column's pixels from all competing for one set of the cache.
        self._light = np.zeros((height, (width + 4) | 1, 4), np.float32)
        self._lit = UNLIT  # the columns that may hold light
        self._glow = np.zeros((0, 0, 4), np.float32)
        self._cell = 1

    def add_tips(
        self, mechanism: Mechanism, rows: Array, t: float, camera: Camera,
        palette: NDArray[np.float32], brightness: float = 1.0, bloom: float = 1.0,
    ) -> None:  # fmt: skip
        """Of the last body, and of each other that has no link to show where it is."""
        *others, last = mechanism.parts
        for tip in (*(part.end for part in others if part.start == part.end), last.end):
            self._add_dots(mechanism.points(rows, t, only=tip)[0], camera, palette, brightness, bloom)

    def _add_dots(
        self, points: Array, camera: Camera, palette: NDArray[np.float32], brightness: float, bloom: float
    ) -> None:
        count = points.shape[1]
        radius = min(max(66 / sqrt(count), 1.2), 7.0) * camera.unit
        energy = brightness * TIP_LIGHT * camera.unit**2 / max(count, 90)
        step, transform = (SHADES - 1) / max(1, count - 1), (camera.x, camera.y, camera.scale)
        self._note(points[0], camera)
        dots = self._light, points, transform, palette, (0.0, step), radius, energy
        # Each thread looks at every point, so there is one band for each, holding an equal share of them.
        bands, heights = (
            THREADS if count > 5000 else 1,
            np.sort(camera.pixels(0, points[1, :: count // 256 + 1])[1]),
        )
        inner = heights[np.arange(1, bands) * len(heights) // bands].clip(0, self.size[1]).astype(int)
        edges = [0, *inner.tolist(), self.size[1]]
        share(lambda first, stop: add_dots(*dots, edges[first], edges[stop]), bands, bands)
        if bloom:
            glow, every = self._glow_for(camera), -(-count // GLOW_MEMBERS)
            cell, sample = self._cell, np.ascontiguousarray(points[:, ::every])
            coarse = camera.x / cell, camera.y / cell, camera.scale / cell
            faint = bloom * GLOW * energy * every / cell**2
            add_dots(glow, sample, coarse, palette, (0.0, step * every), 1.0, faint, 0, len(glow))

    def add_rods(
        self, mechanism: Mechanism, rows: Array, t: float, camera: Camera,
        palette: NDArray[np.float32], brightness: float = 1.0,
    ) -> None:  # fmt: skip
        count, transform = rows.shape[1], (camera.x, camera.y, camera.scale)
        thickness = (1.8 if count < 300 else 1.0 if count < 3000 else 0.0) * camera.unit
        density = brightness * ROD_LIGHT * camera.unit / max(count, 24)
        step = (SHADES - 1) / max(1, count - 1)
        for first in range(0, count, MEMBERS_A_PASS):
            points = mechanism.points(rows[:, first : first + MEMBERS_A_PASS], t)
            self._note(points[:, 0], camera)

            def band(top: int, bottom: int, points: Array = points, shade: float = first * step) -> None:
                for part in mechanism.parts:
                    ends = points[part.start], points[part.end]
                    add_lines(
                        self._light, *ends, transform, palette, (shade, step), thickness, density, top, bottom
                    )

            # Narrow bands even out the threads' shares, and keep the pixels being written in cache.
            share(band, self.size[1], max(4 * THREADS, self._light.nbytes // BAND_BYTES))

    def develop(self, canvas: Canvas, camera: Camera, theme: Theme) -> None:
        """Replace the canvas's picture with the light gathered so far, and start afresh."""
        glow = self._glow_for(camera)
        deviation = GLOW_CELLS * GLOW_CELL * camera.unit / self._cell
        reach = np.arange(-round(4 * deviation), round(4 * deviation) + 1)
        taps = np.exp(-0.5 * (reach / deviation) ** 2)
        for _ in range(2):
            blurred = np.zeros((glow.shape[1], glow.shape[0], 4), np.float32)
            blur_across(glow, blurred, (taps / taps.sum()).astype(np.float32))
            glow = blurred
        margin = (len(taps) // 2 + 3) * self._cell
        left, right = (
            np.clip([self._lit[0] - margin, self._lit[1] + margin], 0, self.size[0]).astype(int).tolist()
        )
        wide = np.zeros((len(glow), max(0, right - left), 4), np.float32)
        stretch_across(glow, wide, self._cell, left)
        colours = tuple(map(np.float32, theme.background)), tuple(map(np.float32, theme.hot))
        picture = canvas.packed_pixels, self._light, wide, self._cell, left, *colours
        for side in (canvas.packed_pixels[:, :left], canvas.packed_pixels[:, max(left, right) :]):
            side[:] = packed_colour(theme.background)
        share(lambda *band: develop(*picture, *band), self.size[1], 2 * THREADS)
        self._light[:, self.size[0] :], self._glow[:], self._lit = 0, 0, UNLIT

    def _note(self, x: Array, camera: Camera) -> None:
        left, right = camera.pixels([x.min(), x.max()], 0)[0].tolist()
        self._lit = min(self._lit[0], left), max(self._lit[1], right)

    def _glow_for(self, camera: Camera) -> NDArray[np.float32]:
        self._cell = cell = max(2, round(GLOW_CELL * camera.unit))
        shape = self.size[1] // cell + 2, self.size[0] // cell + 2, 4
        if self._glow.shape != shape:
            self._glow = np.zeros(shape, np.float32)
        return self._glow
