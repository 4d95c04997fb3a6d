"""What the code beneath the mechanisms may ask about a mechanism's shape. `Mechanism` explains each name."""

from collections.abc import Hashable, Sequence
from typing import Protocol

import numpy as np

from physics.arrays import Array


class CoordinateLike(Protocol):
    @property
    def is_angle(self) -> bool: ...


class PartLike(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Geometry(Hashable, Protocol):
    @property
    def has_bodies(self) -> bool: ...
    @property
    def size(self) -> int: ...
    @property
    def coordinates(self) -> Sequence[CoordinateLike]: ...
    @property
    def parts(self) -> Sequence[PartLike]: ...
    @property
    def reach(self) -> float: ...
    @property
    def scales(self) -> Array: ...
    @property
    def joints(self) -> Array: ...
    @property
    def limits(self) -> Array: ...
    @property
    def hanging(self) -> Array: ...

    def point_on(self, part: int, fraction: float, q: Array, t: float = 0.0) -> Array: ...
    def jacobian_of(self, part: int, fraction: float, q: Array, t: float = 0.0) -> Array: ...
    def point_jacobians(self, q: Array, t: float = 0.0) -> Array: ...
    def tip_poses(self, targets: Array, near: Array) -> Array | None: ...


def within_limits(mechanism: Geometry, poses: Array) -> Array:
    """With each joint clipped to its limits. The last axis has the coordinates."""
    joints = mechanism.joints
    if np.array_equal(joints, np.eye(mechanism.size)):
        return np.asarray(np.clip(poses, *mechanism.limits))
    own = poses @ joints.T
    return np.asarray(poses + (np.clip(own, *mechanism.limits) - own) @ np.linalg.inv(joints).T)


def has_angle_limits(mechanism: Geometry) -> bool:
    return bool(np.isfinite(mechanism.limits[0, [each.is_angle for each in mechanism.coordinates]]).any())
