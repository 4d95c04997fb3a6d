"""Inverse kinematics: the pose that puts a point of the mechanism on a target."""

from math import pi
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.checks import real_numbers
from physics.degrees import warn_of_degrees_in_pose
from physics.errors import InvalidValue
from physics.geometry import Geometry, has_angle_limits
from physics.reaching import WORTHWHILE, Reaching
from swinglab_language import tr

# Up bends the elbow clockwise, which puts it above the line to a target on the right. The bend keeps
# its sense on the left, or the arm would jump as the target crossed over.
Elbow: TypeAlias = Literal["up", "down"] | None
ELBOWS = ("up", "down")

# As shares of the reach.
REACHED = 1e-7  # a miss that counts as a hit
FARTHEST = 1e6  # a target farther away is brought in to this distance


class Solution(NamedTuple):
    q: Array
    reached: bool
    miss: float  # metres from the target


def inverse_kinematics(
    mechanism: Geometry, target: ArrayLike, near: ArrayLike | None = None, *,
    elbow: Elbow = None, part: int = -1, fraction: float = 1.0, t: float = 0.0,
) -> Solution:  # fmt: skip
    """The pose that puts the tip on `target` (x, y), or as close to it as the mechanism can come.

    It continues from the pose `near`, by default the hanging one: no angle jumps by a turn. `elbow`
    chooses between the two poses of a two-link mechanism; without it, the nearer is taken. `part` and
    `fraction` name a point other than the tip, that fraction of the way along the part.
    """
    check_tip(mechanism, "target", target)
    point = real_numbers("target", target, [(2,)])
    start = mechanism.hanging if near is None else real_numbers("near", near, [(mechanism.size,)])
    count = len(mechanism.parts)
    if not isinstance(part, int | np.integer) or not -count <= part < count:
        raise InvalidValue("part", part, tr("must be a whole number from 0 to {most}", most=count - 1))
    along = float(real_numbers("fraction", fraction, [()]))
    warn_of_degrees_in_pose("near", start, mechanism)
    part %= count
    aim = _within_range(mechanism, point)
    found = dragged(mechanism, point, start, elbow, part, along, t)
    is_best = _closed_form(mechanism, aim[None], start[None], part, along) is not None
    if found.reached or (is_best and (elbow or not has_angle_limits(mechanism))):
        return found
    reaching = Reaching(mechanism, part, along, t)
    q = reaching.nearest_of_all(aim, found.q)
    miss = float(reaching.misses(q[None], point)[0])
    return Solution(q, miss <= REACHED * mechanism.reach, miss)


def dragged(
    mechanism: Geometry, target: ArrayLike, near: ArrayLike,
    elbow: Elbow = None, part: int = -1, fraction: float = 1.0, t: float = 0.0,
) -> Solution:  # fmt: skip
    """For a drag: it never leaves for a better pose that lies beyond worse ones, so it does not jump."""
    part %= len(mechanism.parts)
    targets = np.array([target], float)
    (q,), (miss,) = poses_for(mechanism, targets, np.array([near], float), elbow, part, fraction, t)
    return Solution(q, bool(miss <= REACHED * mechanism.reach), float(miss))


def poses_for(
    mechanism: Geometry, targets: Array, near: Array, elbow: Elbow, part: int, fraction: float, t: float
) -> tuple[Array, Array]:
    """`inverse_kinematics` for many targets, each with its own `near`: the poses and their misses."""
    check_elbow(elbow)
    reaching = Reaching(mechanism, part, fraction, t)
    misses = reaching.misses
    reach = mechanism.reach
    aims = _within_range(mechanism, targets)
    both = _closed_form(mechanism, aims, near, part, fraction)
    if both is not None:
        angles = [each.is_angle for each in mechanism.coordinates]
        both = both - 2 * pi * np.round((both - near) / (2 * pi)) * angles
        if has_angle_limits(mechanism):
            both = np.array([reaching.least_squares(aims, each) for each in both])
        first, second = both
        if elbow and all(angles):
            first = second = both[ELBOWS.index(elbow)]
        moves = [np.linalg.norm((each - near) / mechanism.scales, axis=1) for each in (first, second)]
        gain = misses(first, aims) - misses(second, aims)
        better = np.where(abs(gain) > REACHED * reach, gain > 0, moves[1] < moves[0])
    else:
        first = second = reaching.least_squares(aims, near)
        remaining = misses(first, aims)
        if ((remaining > REACHED * reach) & (np.linalg.norm(aims, axis=1) < reach)).any():
            # A straight arm has no gradient towards a target along itself, until it is bent a little.
            moving = np.abs(mechanism.jacobian_of(part, fraction, first, t)).any(axis=1)
            bent = first + 0.1 * moving * mechanism.scales
            second = reaching.least_squares(aims, bent)
        better = misses(second, aims) < 0.99 * remaining
    q = np.where(better[:, None], second, first)
    if both is None:
        for k in np.flatnonzero(misses(q, aims) > WORTHWHILE * reach):
            q[k] = reaching.nearest_around(aims[k], q[k])
    return q, misses(q, targets)


def _within_range(mechanism: Geometry, targets: Array) -> Array:
    excess = np.abs(targets).max(axis=-1, keepdims=True) / (FARTHEST * mechanism.reach)
    return np.asarray(targets / np.maximum(1, excess))


def _closed_form(
    mechanism: Geometry, targets: Array, near: Array, part: int, fraction: float
) -> Array | None:
    at_tip = (part, fraction) == (len(mechanism.parts) - 1, 1.0)
    return mechanism.tip_poses(targets, near) if at_tip else None


def check_tip(mechanism: Geometry, key: str, value: object) -> None:
    if not mechanism.has_bodies:
        raise InvalidValue(key, value, tr("is for the tip, and a Lagrangian with no bodies has none"))


def check_elbow(elbow: object) -> None:
    if elbow is not None and not (isinstance(elbow, str) and elbow in ELBOWS):
        raise InvalidValue("elbow", elbow, tr('must be "up" or "down"'))


def bearings(targets: Array, otherwise: Array) -> Array:
    """Each target's direction from the origin. One at the origin has none of its own."""
    return np.where(targets.any(axis=1), np.arctan2(targets[:, 1], targets[:, 0]), otherwise)


def elbow_poses(l1: float, l2: float, targets: Array, shoulder: Array) -> Array:
    """The shoulder's angle from +x and the elbow's bend, up then down: shape (2, targets, 2)."""
    distance = np.clip(np.linalg.norm(targets, axis=1), abs(l1 - l2), l1 + l2)
    # The law of cosines in half angles, which keeps its digits with the arm stretched or folded.
    from_straight = (l1 + l2) ** 2 - distance**2
    from_folded = distance**2 - (l1 - l2) ** 2
    bend = np.outer([-2, 2], np.arctan2(np.sqrt(np.abs(from_straight)), np.sqrt(np.abs(from_folded))))
    offset = np.arctan2(l2 * np.sin(bend), l1 + l2 * np.cos(bend))
    return np.stack([bearings(targets, shoulder + offset) - offset, bend], axis=-1)
