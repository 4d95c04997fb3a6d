"""The numerical side of inverse kinematics: bringing one point of any mechanism near a target."""

from dataclasses import dataclass
from math import pi

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array
from physics.geometry import Geometry, within_limits

# As shares of the reach.
EXACT = 1e-12  # a miss not worth improving
ROUNDING = 1e-9  # misses closer than this count as equal
WORTHWHILE = 1e-4  # a gain that is worth leaving a pose for

MOST_ITERATIONS = 60
MOST_RESTARTS = 4
STARTS = 32  # of a search over all poses

# As shares of a coordinate's scale.
NUDGE = 1e-3  # for the curvature of the miss
PROBES = (0.1, -0.1, 0.01, -0.01)  # moves that try whether a pose is a true minimum


@dataclass(frozen=True)
class Reaching:
    """The point is `fraction` of the way along a `part`, at the time t."""

    mechanism: Geometry
    part: int
    fraction: float
    t: float

    def misses(self, q: Array, targets: Array) -> Array:
        """In metres, for q of shape (poses, coordinates)."""
        return np.asarray(np.hypot(*(self._point(q) - targets).T))

    def least_squares(self, targets: Array, q: Array) -> Array:
        """Damped least squares. The damping shrinks with the miss, and grows while steps fail."""
        mechanism = self.mechanism
        fraction = self.fraction
        reach = mechanism.reach
        scales = mechanism.scales
        low, high = mechanism.limits
        starts, ends = np.transpose([(each.start, each.end) for each in mechanism.parts])
        own_weights = np.diag([0.01 if each.is_angle else 1.0 for each in mechanism.coordinates])
        q = within_limits(mechanism, q)
        gaps = (targets - self._point(q)) / reach
        damping = np.ones(len(q))
        for _ in range(MOST_ITERATIONS):
            miss = np.linalg.norm(gaps, axis=1)
            points = mechanism.point_jacobians(q, self.t) * scales / reach
            jacobians = (1 - fraction) * points[starts[self.part]] + fraction * points[ends[self.part]]
            downhill = np.einsum("pij,pi->pj", jacobians, gaps)
            own = q @ mechanism.joints.T
            blocked = (own <= low + EXACT) & (downhill < 0) | (own >= high - EXACT) & (downhill > 0)
            free = jacobians.any(axis=1) & ~blocked
            # Moves are weighed by how far they swing the links, which soon straightens a long chain.
            swings = (points[ends] - points[starts]) * free[:, None]
            weights = len(ends) * np.einsum("kpai,kpaj->pij", swings, swings) + own_weights
            directions = np.linalg.solve(weights, (jacobians * free[:, None]).transpose(0, 2, 1))
            damped = jacobians @ directions + (damping * miss + EXACT)[:, None, None] * np.eye(2)
            step = (directions @ np.linalg.solve(damped, gaps[..., None]))[..., 0]
            if (np.abs(step).max(axis=1) <= EXACT + 1e-5 * np.minimum(miss, 1)).all():
                break
            trial = within_limits(mechanism, q + np.clip(step, -1, 1) * scales)
            remaining = (targets - self._point(trial)) / reach
            better = np.linalg.norm(remaining, axis=1) < miss
            q = np.where(better[:, None], trial, q)
            gaps = np.where(better[:, None], remaining, gaps)
            damping *= np.where(better, 0.6, 4.0)
        return q

    def nearest_around(self, target: Array, q: Array) -> Array:
        """Least squares stops wherever the miss is level, even at its greatest. This goes on to a minimum."""
        best = q
        for _ in range(MOST_RESTARTS):
            start = self._way_down(target, q)
            if start is None:
                break
            q = self.least_squares(target[None], start[None])[0]
            if self._is_nearer(q, best, target):
                best = q
        return best

    def nearest_of_all(self, target: Array, q: Array) -> Array:
        """From many starts around q. Of the poses that come equally near, it takes the least move."""
        mechanism = self.mechanism
        is_angle = np.array([each.is_angle for each in mechanism.coordinates])
        spans = np.where(is_angle, pi, max(mechanism.reach, float(np.hypot(*target)))) * self._moving(q)
        starts = q + spans * np.random.default_rng(0).uniform(-1, 1, (STARTS, mechanism.size))
        with np.errstate(all="ignore"):  # a custom system may be undefined at some of them
            found = self.least_squares(target[None], starts)
            unwound = within_limits(mechanism, found - 2 * pi * np.round((found - q) / (2 * pi)) * is_angle)
            poses = np.vstack([q, found, unwound])  # a turn of a rolling wheel does change the pose
            misses = np.nan_to_num(self.misses(poses, target), nan=np.inf)
        nearest = poses[misses <= misses.min() + ROUNDING * mechanism.reach]
        best: Array = nearest[np.linalg.norm((nearest - q) / mechanism.scales, axis=1).argmin()]
        return best if self._is_nearer(best, q, target) else q

    def _way_down(self, target: Array, q: Array) -> Array | None:
        """A nearer pose close by, if there is one along a principal direction of the miss's curvature."""
        mechanism = self.mechanism
        moving = self._moving(q)
        if not moving.any():
            return None
        axes = np.diag(mechanism.scales)[moving]
        with np.errstate(all="ignore"):
            around = np.vstack([q, q + NUDGE * axes])
            jacobians = mechanism.jacobian_of(self.part, self.fraction, around, self.t)
            slopes = np.einsum("pij,pi->pj", jacobians, self._point(around) - target) @ axes.T
            curvature = np.nan_to_num(slopes[1:] - slopes[0], posinf=0, neginf=0)
            directions = np.linalg.eigh(curvature + curvature.T).eigenvectors.T @ axes
            probes = within_limits(mechanism, np.vstack([q + size * directions for size in PROBES]))
            gains = np.nan_to_num(self.misses(q[None], target) - self.misses(probes, target))
        return probes[gains.argmax()] if gains.max() > ROUNDING * mechanism.reach else None

    def _moving(self, q: Array) -> NDArray[np.bool_]:
        """Which coordinates can move the point. One may have no effect at q itself, so look beside it too."""
        poses = q + np.outer([0, *PROBES], self.mechanism.scales)
        jacobians = self.mechanism.jacobian_of(self.part, self.fraction, poses, self.t)
        return np.asarray(np.nan_to_num(jacobians).any(axis=(0, 1)))

    def _is_nearer(self, q: Array, other: Array, target: Array) -> bool:
        miss, other_miss = self.misses(np.array([q, other]), target)
        return bool(miss < other_miss - WORTHWHILE * self.mechanism.reach)

    def _point(self, q: Array) -> Array:
        return self.mechanism.point_on(self.part, self.fraction, q, self.t)
