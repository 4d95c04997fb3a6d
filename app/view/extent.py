"""How much of a variable a section or a bifurcation diagram shows."""

from math import pi

import numpy as np

from physics.arrays import Array
from physics.mechanisms.mechanism import Mechanism

MARGIN = 0.04  # of the span of the values
# The least margins, as shares of the variable's size, so that a motion that has settled stays a point.
AROUND_SECTION = 0.05
AROUND_DIAGRAM = 0.001


def extent(mechanism: Mechanism, variable: int, values: Array, least_margin: float) -> tuple[float, float]:
    """The ends of an axis for one of q1 .. qn, v1 .. vn. An angle that nearly fills a turn gets all of it."""
    low = float(np.nanmin(values))
    high = float(np.nanmax(values))
    is_rate, k = divmod(variable, mechanism.size)
    if mechanism.coordinates[k].is_angle and not is_rate and high - low > 1.5 * pi:
        return -pi, pi
    size = max(-low, high, float(mechanism.scales[k]))
    margin = max(MARGIN * (high - low), least_margin * size)
    return low - margin, high + margin
