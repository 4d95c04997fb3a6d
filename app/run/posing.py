"""The pose that a paused drag gives."""

from math import radians
from typing import NamedTuple

import numpy as np

from physics.arrays import Array
from physics.custom.system import Custom
from physics.forces.hand import Hand
from physics.geometry import within_limits
from physics.kinematics import dragged
from physics.mechanisms.mechanism import Mechanism
from physics.reaching import Reaching
from physics.walls import stopped_at_walls

SNAP_ANGLE = radians(5)


class Posed(NamedTuple):
    q: Array
    met_wall: bool


def posed(mechanism: Mechanism, hand: Hand, near: Array, snap: bool, t: float) -> Posed:
    """From the pose `near`, with the held point as close to the hand's target as walls and stops allow."""
    wanted = dragged(mechanism, hand.target, near, part=hand.part, fraction=hand.fraction, t=t).q
    if snap:
        is_angle = [each.is_angle for each in mechanism.coordinates]
        wanted = np.where(is_angle, np.round(wanted / SNAP_ANGLE) * SNAP_ANGLE, wanted)
        wanted = within_limits(mechanism, wanted)
    q = stopped_at_walls(mechanism, near, wanted, t)
    if np.array_equal(q, wanted):
        return Posed(wanted, met_wall=False)
    # Each coordinate then goes on by itself where that helps, so that the point slides along the wall.
    reaching = Reaching(mechanism, hand.part, hand.fraction, t)
    for alone in np.eye(mechanism.size, dtype=bool):
        slid = stopped_at_walls(mechanism, q, np.where(alone, wanted, q), t)
        before, after = reaching.misses(np.array([q, slid]), np.array(hand.target))
        if after < before:
            q = slid
    return Posed(q, met_wall=True)


def posed_rates(mechanism: Mechanism, target: tuple[float, float]) -> Array:
    """A pose is at rest, unless the stage shows a rate upwards."""
    v = np.zeros(mechanism.size)
    for axis in mechanism.path_axes if isinstance(mechanism, Custom) else ():
        if axis.variable.is_rate:
            v[axis.variable.coordinate] = axis.middle + target[1] / axis.y
    return v
