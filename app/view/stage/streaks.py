"""The summed light of the paths that tips have taken, on a raster of pixels that is fixed in metres."""

from math import ceil, exp, hypot, log2, pi, sqrt
from typing import NamedTuple, Self

import numpy as np
from numba import types
from numpy.typing import NDArray

from app.view.light.adding import Band, add_dot, band_type
from app.view.light.light import AMOUNT, COLUMNS, SHADE, X0, X1, Y0, Y1, Dots, Floats, Layer, Marks
from app.view.raster.shapes import Bounds, span
from app.view.stage.camera import FILL, STAGE_UNITS, Camera
from app.view.stage.grid import Grid
from physics.arrays import Array
from physics.compiled.kernel import kernel

# Lengths are in the stage's design units, at a zoom of 1.
STREAK_LIGHT = 1500.0  # weight times area, that a lone tip gives in a second
SPREAD_PER_STREAK = 0.8  # copies give as much as one more tip would, for each such length that they spread
RADIUS = 1.4
MOST_MEAN_WEIGHT = 0.4  # over the area that the paths cover. The light is dimmed so as to stay below it.

MANY = 3000  # the streaks of more members are as thin as can be drawn
DOT_SPACING = 0.7  # radii
MOST_DOTS = 8192  # for one member at one time

RASTERS_PER_OCTAVE = 4  # of zoom
FADING = 6.0  # light falls by a factor of e to this power in the time for which it lingers
MOST_GROWTH = 30.0  # as a power of e


class StreakRaster(NamedTuple):
    """One serves for all the cameras of about the same zoom and centre."""

    x: int  # of the origin, in its pixels
    y: int
    width: int
    height: int
    scale: float  # its pixels per metre
    unit: float  # the picture's pixels per design unit
    units_per_metre: float  # at a zoom of 1

    @classmethod
    def covering(cls, camera: Camera, size: tuple[int, int], reach: float) -> Self:
        units_per_metre = FILL * STAGE_UNITS / (2 * reach)
        unzoomed = units_per_metre * camera.unit
        level = ceil(RASTERS_PER_OCTAVE * log2(camera.scale / unzoomed) - 1e-6)
        scale = unzoomed * 2 ** (level / RASTERS_PER_OCTAVE)
        slack = max(min(size) // 4, 1)
        x, y = (slack * ceil(each * scale / camera.scale / slack) for each in (camera.x, camera.y))
        width, height = (ceil(side * 2 ** (1 / RASTERS_PER_OCTAVE)) + slack + 2 for side in size)
        return cls(x, y, width, height, scale, camera.unit, units_per_metre)


class Streaks:
    """Old light is not dimmed at every step. New light is made stronger instead, and the whole is scaled."""

    def __init__(self, raster: StreakRaster, palette: Floats, persistence: float, t: float) -> None:
        self.raster = raster
        self._palette = palette
        self._rate = FADING / persistence
        self._margin = ceil(2 * RADIUS * raster.unit) + 6
        self._sums = np.zeros((raster.height, raster.width + 2 * self._margin, 4), np.float32)
        self._lit: Bounds = (raster.width, raster.height, 0, 0)
        self._moments = np.zeros(5)  # the sums of the light times 1, x, y, x² and y²
        self._reference_time = t  # at which the sums have their true strength
        self._time = t

    def add(
        self, before: Array, after: Array, shades: NDArray[np.uint8], start: float, stop: float,
        grid: Grid | None = None,
    ) -> None:  # fmt: skip
        """Tips go straight from `before` to `after`: metres, of shape (tips, 2, members).

        A grid has a cell for each of those members.
        """
        raster = self.raster
        self._time = stop
        if self._rate * (stop - self._reference_time) > MOST_GROWTH:
            self._rescale()
        count = after.shape[2]
        shrink = grid.shrink if grid else 1.0
        units_per_metre = shrink * raster.units_per_metre
        means = after.sum(axis=2) * (units_per_metre / count)
        squares = np.einsum("ijk,ijk->ij", after, after) * (units_per_metre**2 / count)
        spread = sqrt(max(0.0, (squares - means**2).sum(axis=1).max()))
        sharing = 1 if grid else count  # the members on one pivot
        light = STREAK_LIGHT * shrink * min(sharing, 1 + spread / SPREAD_PER_STREAK) * (stop - start)
        light *= exp(self._rate * ((start + stop) / 2 - self._reference_time))
        self._moments += light * np.array([len(after), *means.sum(axis=0), *squares.sum(axis=0)])

        if grid:
            before, after = grid.pivots + shrink * before, grid.pivots + shrink * after
        band = Band(self._sums, self._margin, raster.width, 0, raster.height)
        radius = 1.0 if count > MANY else max(1.0, RADIUS * sqrt(shrink) * raster.unit)
        transform = float(raster.x), float(raster.y), raster.scale
        amount = light * raster.unit**2 / sharing
        mark = np.empty((1, COLUMNS), np.float32)
        for tip in zip(before, after, strict=True):
            self._lit = _add_streaks(
                band, *tip, shades, self._palette, transform, radius, amount, self._lit, mark
            )

    def layer(self, camera: Camera, brightness: float) -> Layer:
        raster = self.raster
        step = raster.scale / camera.scale
        # A streak that the zoom stretches stays as bright.
        zoom = camera.scale / (raster.unit * raster.units_per_metre)
        fading = exp(-self._rate * (self._time - self._reference_time))
        gain = brightness * fading * zoom * step**2 / hypot(1, fading * self._mean_weight / MOST_MEAN_WEIGHT)
        x = self._margin + raster.x + (0.5 - camera.x) * step - 0.5
        y = raster.y + (0.5 - camera.y) * step - 0.5
        left, top, right, bottom = self._lit
        return Layer(self._sums, (left + self._margin, top, right + self._margin, bottom), x, y, step, gain)

    @property
    def _mean_weight(self) -> float:
        """Over an ellipse that is as widely spread as the light."""
        total = self._moments[0]
        if not total:
            return 0.0
        means, squares = (self._moments[1:] / total).reshape(2, 2)
        deviations = np.sqrt(np.maximum(squares - means**2, 0)) + RADIUS
        return float(total / (4 * pi * deviations.prod()))

    def _rescale(self) -> None:
        fading = exp(-self._rate * (self._time - self._reference_time))
        left, top, right, bottom = self._lit
        self._sums[top:bottom, left + self._margin : right + self._margin] *= fading
        self._moments *= fading
        self._reference_time = self._time


_real = types.float64
_bounds = types.UniTuple(types.intp, 4)


@kernel(
    _bounds(
        band_type, _real[:, ::1], _real[:, ::1], types.uint8[::1], types.float32[:, ::1],
        types.UniTuple(_real, 3), _real, _real, _bounds, types.float32[:, ::1],
    )
)  # fmt: skip
def _add_streaks(
    band: Band, before: Array, after: Array, shades: NDArray[np.uint8], palette: Floats,
    transform: tuple[float, float, float], radius: float, amount: float, lit: Bounds, mark: Marks,
) -> Bounds:  # fmt: skip
    """Returns the lit bounds, widened by them. `mark` is room for one."""
    x, y, scale = transform
    left, top, right, bottom = lit
    for k in range(len(shades)):
        x0, y0 = x + before[0, k] * scale, y - before[1, k] * scale
        x1, y1 = x + after[0, k] * scale, y - after[1, k] * scale
        rows = span(min(y0, y1) - radius - 1, max(y0, y1) + radius + 1, 0, band.bottom)
        columns = span(min(x0, x1) - radius - 1, max(x0, x1) + radius + 1, 0, band.width)
        if rows[0] == rows[1] or columns[0] == columns[1]:
            continue
        dots = int(min(MOST_DOTS, 1 + hypot(x1 - x0, y1 - y0) / (DOT_SPACING * radius)))
        # The first mark of a list has a dot at its start, so this puts each dot in the middle of its step.
        half_x, half_y = (x1 - x0) / (2 * dots), (y1 - y0) / (2 * dots)
        mark[0, X0], mark[0, Y0] = x0 + half_x, y0 + half_y
        mark[0, X1], mark[0, Y1] = x1 + half_x, y1 + half_y
        mark[0, SHADE] = shades[k]
        mark[0, AMOUNT] = amount
        left, right = add_dot(band, Dots(mark, radius, dots), 0, palette, (left, right))
        top, bottom = min(top, rows[0]), max(bottom, rows[1])
    return left, top, right, bottom


KERNELS = (_add_streaks,)
