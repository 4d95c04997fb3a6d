"""From metres to pixels."""

from dataclasses import dataclass
from math import pi
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from app.run.outline import framed_reach
from app.scene.view import View
from app.view.rect import Rect
from physics.arrays import Array
from physics.mechanisms.mechanism import Mechanism

# The stage's shorter side, in the design units that rods, bobs and light are sized in.
STAGE_UNITS = 680
FILL = 0.93  # of that side, taken by the mechanism's full sweep
MOST_MAGNIFIED = 4.0  # beyond this zoom, bobs and rods grow no thicker


@dataclass(frozen=True)
class Camera:
    x: float  # of the origin, in pixels
    y: float
    scale: float  # pixels per metre
    unit: float  # pixels per design unit of the stage
    zoom: float
    size: float  # the mechanism's own parts grow by this as it is magnified
    area: Rect  # of pixels, which no panel covers
    text_size: float  # labels grow by this, to match the text around the stage

    @classmethod
    def framing(cls, mechanism: Mechanism, view: View, area: Rect, text_unit: float | None = None) -> Self:
        """The mechanism, centred in an area of pixels. A map's lengths are its starting angles.

        `text_unit` is the pixels per design unit of the text around it, if labels are to follow that.
        """
        side = max(1.0, min(area.width, area.height))
        if view.draw == "map":
            scale = view.zoom * side / (2 * pi)
        else:
            scale = view.zoom * FILL * side / (2 * framed_reach(mechanism))
        x, y = area.centre
        return cls(
            x=x - view.centre[0] * scale,
            y=y + view.centre[1] * scale,
            scale=scale,
            unit=side / STAGE_UNITS,
            zoom=view.zoom,
            size=min(view.zoom, MOST_MAGNIFIED) ** 0.7,
            area=area,
            text_size=text_unit * STAGE_UNITS / side if text_unit else 1.0,
        )

    def pixels(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        return self.x + np.multiply(x, self.scale), self.y - np.multiply(y, self.scale)

    def units(self, x: ArrayLike, y: ArrayLike) -> Array:
        """In the stage's design units, x and y along the last axis."""
        return np.stack(self.pixels(x, y), axis=-1) / self.unit

    def metres(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.x) / self.scale, (self.y - y) / self.scale
