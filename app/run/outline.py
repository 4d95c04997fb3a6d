"""What a custom system's own description leaves open: how far its blocks extend, and which way it hangs."""

from functools import lru_cache
from math import pi, sqrt

import numpy as np

from physics.arrays import Array
from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism

BAR = sqrt(3)  # half the length of a uniform bar, over its radius of gyration
TRIAL_POSES = 256
RIGHT_ANGLES = np.array([0, pi, pi / 2, -pi / 2])


def block_ends(mechanism: Mechanism, points: Array) -> Array:
    """Of each body that has an angle, from points of shape (poses, points, 2). The shape is (ends, 2)."""
    ends = [np.empty((0, 2))]
    if isinstance(mechanism, Custom):
        for k, ahead in mechanism.parsed.heading_points.items():
            centres = points[:, mechanism.parts[k].end]
            along = points[:, ahead] - centres
            half = BAR * mechanism.gyrations[k] * along / np.linalg.norm(along, axis=1, keepdims=True)
            ends += [centres + half, centres - half]
    return np.vstack(ends)


def framed_reach(mechanism: Mechanism) -> float:
    """The distance from the origin that the picture frames, for every member."""
    has_blocks = isinstance(mechanism, Custom) and mechanism.parsed.heading_points
    return _greatest_with_blocks(mechanism) if has_blocks else mechanism.greatest_reach


@lru_cache(maxsize=16)
def hanging_pose(mechanism: Mechanism) -> Array:
    """A custom system's home is often its start. So each angle is turned to its lowest right angle."""
    pose = mechanism.hanging
    if not isinstance(mechanism, Custom):
        return pose
    angles = np.flatnonzero([each.is_angle for each in mechanism.coordinates])
    pose[angles] = 0
    for k in angles:
        poses = np.repeat(pose[:, None], len(RIGHT_ANGLES), axis=1)
        poses[k] = RIGHT_ANGLES
        potential = mechanism.system_equations.potential(_numbers(mechanism), poses)[0]
        potential = np.where(np.isfinite(potential), potential, np.finfo(float).max)
        is_lowest = np.isclose(potential, potential.min(), rtol=1e-9, atol=0)
        pose[k] = RIGHT_ANGLES[is_lowest.argmax()]
    return pose


@lru_cache(maxsize=16)
def _greatest_with_blocks(mechanism: Mechanism) -> float:
    return max(map(_reach_with_blocks, (mechanism, *mechanism.extremes)))


def _reach_with_blocks(mechanism: Mechanism) -> float:
    """A reach that the user has given is kept."""
    if not isinstance(mechanism, Custom) or "reach" in mechanism.arguments:
        return mechanism.reach
    is_angle = np.array([each.is_angle for each in mechanism.coordinates])
    turned = np.random.default_rng(0).choice(RIGHT_ANGLES, (mechanism.size, TRIAL_POSES))
    poses = np.where(is_angle[:, None], turned, mechanism.hanging[:, None])
    points = mechanism.system_equations.points(_numbers(mechanism), poses).T.reshape(TRIAL_POSES, -1, 2)
    centres = np.linalg.norm(points[:, [part.end for part in mechanism.parts]], axis=-1)
    usual = points[(centres <= 2 * mechanism.reach).all(axis=1)]  # not beside a pole of a formula
    return float(
        np.fmax.reduce(np.linalg.norm(block_ends(mechanism, usual), axis=1), initial=mechanism.reach)
    )


def _numbers(system: Custom) -> Array:
    return np.array(list(system.values.values()))
