"""The part of the plane of starts (q1, q2) that a map covers."""

from dataclasses import dataclass
from math import pi, ulp

import numpy as np

from physics.arrays import Array, ensemble_of

Pair = tuple[float, float]


@dataclass(frozen=True)
class Patch:
    """Pixel [j, i] of a map starts at (q1[i], q2[j]), its own centre. Both axes rise."""

    size: tuple[int, int]  # width and height, in pixels
    centre: Pair = (0.0, 0.0)
    span: Pair = (2 * pi, 2 * pi)

    @property
    def q1(self) -> Array:
        return self._axis(0)

    @property
    def q2(self) -> Array:
        return self._axis(1)

    @property
    def narrowest(self) -> Pair:
        """The spans at which neighbouring pixels lie two floats apart, for angles of a radian or more."""
        first, second = (
            2 * pixels * ulp(max(1.0, abs(centre) + span / 2))
            for pixels, centre, span in zip(self.size, self.centre, self.span, strict=True)
        )
        return first, second

    def at(self, across: float, up: float) -> Pair:
        """The start at these fractions of the width and height."""
        return self.centre[0] + (across - 0.5) * self.span[0], self.centre[1] + (up - 0.5) * self.span[1]

    def zoomed(self, factor: float, across: float = 0.5, up: float = 0.5) -> "Patch":
        """Magnified about a point that stays put. The span stops at a whole turn, and at `narrowest`."""
        span = np.array(self.span)
        factor = min(max(factor, span.max() / (2 * pi)), (span / self.narrowest).min())
        centre = self.centre + (np.array([across, up]) - 0.5) * span * (1 - 1 / factor)
        return Patch(self.size, tuple(centre.tolist()), tuple((span / factor).tolist()))

    def _axis(self, k: int) -> Array:
        pixels = self.size[k]
        return self.centre[k] + (np.arange(pixels) - (pixels - 1) / 2) * (self.span[k] / pixels)


def grid_rows(q1: Array, q2: Array) -> Array:
    """A member at rest for each pixel, row after row. Step them for a map of present angles."""
    return ensemble_of(np.stack(np.meshgrid(q1, q2), axis=-1).reshape(-1, 2))
