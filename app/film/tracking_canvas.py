"""A canvas that knows where its shapes were drawn, so that motion blur need not search the whole picture."""

from math import ceil, floor

import numpy as np
from numpy.typing import ArrayLike

from app.view.canvas import Canvas, Point
from app.view.raster.shapes import Bounds
from app.view.theme import Colour
from physics.arrays import Array

EDGE = 2  # pixels by which anti-aliasing may reach past a shape


class TrackingCanvas(Canvas):
    """It follows the shapes that solid bodies are made of: capsules, polylines and polygons."""

    def __init__(self, size: tuple[int, int], unit: float = 1.0) -> None:
        super().__init__(size, unit)
        self._corners: list[Array] = []  # in pixels, and shared with the same picture in other units

    def take_bounds(self) -> Bounds:
        """Of the shapes drawn since the last call."""
        if not self._corners:
            return 0, 0, 0, 0
        corners = np.concatenate(self._corners)
        self._corners.clear()
        # NaN, which leaves a gap in a line, is passed over.
        left, top = np.fmin.reduce(corners, initial=np.inf).clip(0, self.size).tolist()
        right, bottom = np.fmax.reduce(corners, initial=-np.inf).clip(0, self.size).tolist()
        return floor(left), floor(top), ceil(right), ceil(bottom)

    def capsule(
        self, a: Point, b: Point, radii: tuple[float, float], colour: Colour,
        opacity: float = 1.0, stroke: float = 0.0, soft: float = 0.0,
    ) -> None:  # fmt: skip
        self._note(np.array([a, b]), max(radii) + soft / 2)
        super().capsule(a, b, radii, colour, opacity, stroke, soft)

    def polyline(
        self, x: ArrayLike, y: ArrayLike, width: ArrayLike, colour: ArrayLike, opacity: ArrayLike = 1.0
    ) -> None:
        self._note(np.column_stack([x, y]), float(np.max(width)) / 2)
        super().polyline(x, y, width, colour, opacity)

    def polygon(self, corners: ArrayLike, colour: Colour, opacity: float = 1.0) -> None:
        self._note(corners, 0.0)
        super().polygon(corners, colour, opacity)

    def _note(self, points: ArrayLike, reach: float) -> None:
        pixels = np.multiply(points, self.unit)
        margin = reach * self.unit + EDGE
        self._corners += [pixels - margin, pixels + margin]
