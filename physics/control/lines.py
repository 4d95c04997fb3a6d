"""The motion of the joints that takes the tip along straight lines, from rest to rest."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from physics.arrays import Array
from physics.errors import InvalidValue
from physics.geometry import Geometry, within_limits
from physics.kinematics import REACHED, Elbow, poses_for
from physics.switches import PROBE_TIMES
from swinglab_language import N_, tr

PIECES = (32, 128, 512)  # for each line. The fewest that are straight enough serve.
STRAIGHT = 1e-7  # of the reach: the most that the tip may stray in the middle of a piece

# A pose is singular if the tip moves this much less easily one way than another.
SINGULAR = 0.01
LONGEST_STRIDE = 0.2  # of all the coordinates together, as shares of their scales
MOST_STRIDES = 2000
CORRECTIONS = 5
NUDGE = 2e-5  # of a line, for the derivatives along it
MOST_CACHED = 4096  # lines: enough for the longest paths of all compared runs

# Called before any work on a line. If it raises, the lines done so far stay cached for the next attempt.
before_line = ContextVar[Callable[[], None]]("before_line", default=lambda: None)


def knots_through(mechanism: Geometry, points: Array, start: Array | None, elbow: Elbow) -> Array:
    """The coordinates, and their slopes and curvatures per piece: (points, pieces + 1, coordinates, 3).

    The first move is from the pose `start`, and is straight in the coordinates. The others are the lines.
    """
    near = mechanism.hanging if start is None else start
    first = _first_pose(mechanism, points[0], near, elbow)
    lines = []
    pose = first
    for number, (begin, end) in enumerate(pairwise(map(tuple, points)), start=1):
        # Rounding lets the lines beyond a dragged point be found in the cache.
        lines.append(TipLine(mechanism, number, begin, end, tuple(pose.round(10))))
        pose = _walk(lines[-1]).q[-1]
    origin = first if start is None else start
    for pieces in PIECES:
        crooked = next((line for line in lines if _straight_knots(line, pieces) is None), None)
        if not crooked:
            approach = np.einsum("j,kd->kjd", first - origin, _eased(pieces)) + np.outer(origin, [1, 0, 0])
            return np.array([approach, *(_straight_knots(line, pieces) for line in lines)])
    assert crooked
    raise crooked.refusal()


@lru_cache(maxsize=MOST_CACHED)
def _walk(line: "TipLine") -> "LineWalk":
    before_line.get()()
    return line.walk()


@lru_cache(maxsize=MOST_CACHED)
def _straight_knots(line: "TipLine", pieces: int) -> Array | None:
    """None if that many pieces are too few."""
    before_line.get()()
    knots = line.knots(_walk(line), _eased(pieces))
    return knots if line.is_straight(knots) else None


def _first_pose(mechanism: Geometry, point: Array, near: Array, elbow: Elbow) -> Array:
    (q,), (miss,) = poses_for(mechanism, point[None], near[None], elbow, len(mechanism.parts) - 1, 1.0, 0.0)
    tips = np.array([mechanism.point_on(-1, 1.0, q[None], t) for t in PROBE_TIMES])
    if np.ptp(tips, axis=0).max() > REACHED * mechanism.reach:
        raise InvalidValue(
            "path", "waypoints", tr("the lines cannot be planned, since time alone moves the tip")
        )
    if miss > REACHED * mechanism.reach:
        raise InvalidValue(
            "points", point.tolist(), tr("point 1 is {miss:.3g} m out of the tip's reach", miss=miss)
        )
    return np.asarray(q)


def _eased(pieces: int) -> Array:
    """The share of a move that is done at each knot, with its slope and curvature: shape (pieces + 1, 3)."""
    u = np.linspace(0, 1, pieces + 1)
    share = u**3 * (10 - 15 * u + 6 * u**2)
    slope = 30 * (u * (1 - u)) ** 2
    curvature = 60 * u * (1 - u) * (1 - 2 * u)
    return np.stack([share, slope / pieces, curvature / pieces**2], axis=1)


@dataclass(frozen=True)
class LineWalk:
    """Some poses along a line, each found from the one before, with their slopes."""

    shares: Array
    q: Array
    slopes: Array

    def guesses(self, shares: Array) -> Array:
        """Cubics between the poses. They are smooth, so joints that are to spare move smoothly too."""
        k = (self.shares.searchsorted(shares) - 1).clip(0, len(self.shares) - 2)
        width = np.diff(self.shares)[k, None]
        u = (shares - self.shares[k])[:, None] / width
        bulge = width * u * (1 - u) * ((1 - u) * self.slopes[k] - u * self.slopes[k + 1])
        return np.asarray(self.q[k] + u * u * (3 - 2 * u) * (self.q[k + 1] - self.q[k]) + bulge)


@dataclass(frozen=True)
class TipLine:
    """A place on it is the share of the way from `begin` to `end`."""

    mechanism: Geometry
    number: int  # counted from 1
    begin: tuple[float, ...]
    end: tuple[float, ...]
    pose: tuple[float, ...]  # at `begin`

    def walk(self) -> LineWalk:
        """The joints always take the least motion that keeps the tip on the line."""
        scales = self.mechanism.scales
        shares = [0.0]
        poses = [np.array(self.pose)]
        slopes = []
        for _ in range(MOST_STRIDES):
            q = poses[-1][None]
            inverse, ease = self._inverse_jacobians(q)
            if not ease[0] >= SINGULAR:
                break
            slopes.append(inverse[0] @ self._span)
            if shares[-1] == 1:
                return LineWalk(np.array(shares), np.array(poses), np.array(slopes))
            # Strides shrink near a singular pose, so none can step over it.
            strides = np.abs(slopes[-1] / scales).sum() / min(LONGEST_STRIDE, ease[0])
            left = 1 - shares[-1]
            stride = left / max(1, np.ceil(left * strides))
            shares.append(1.0 if stride == left else shares[-1] + stride)
            ahead = q + stride * self._mean_slope(q, slopes[-1], stride)
            poses.append(self._corrected(ahead, np.array(shares[-1:]))[0])
        raise self.refusal()

    def knots(self, walk: LineWalk, eased: Array) -> Array:
        """As `knots_through` gives them, for this line."""
        share, slope, curvature = eased.T[..., None]
        around = np.concatenate([share - NUDGE, share, share + NUDGE])[:, 0]
        behind, q, ahead = np.split(self._corrected(walk.guesses(around), around), 3)
        first = (ahead - behind) / (2 * NUDGE)
        second = (ahead - 2 * q + behind) / NUDGE**2
        if np.abs(within_limits(self.mechanism, q) - q).max() > REACHED:
            raise self._error(
                N_("line {line}, from point {line} to point {next}, takes a joint past its limit")
            )
        return np.stack([q, first * slope, second * slope**2 + first * curvature], axis=-1)

    def is_straight(self, knots: Array) -> bool:
        """A quintic strays most in the middle of its piece."""
        middles = knots[:-1] @ [1 / 2, 5 / 32, 1 / 64] + knots[1:] @ [1 / 2, -5 / 32, 1 / 64]
        gaps = self._gaps(middles, _eased(2 * len(middles))[1::2, 0])
        return bool(np.abs(gaps).max() <= STRAIGHT * self.mechanism.reach)

    def refusal(self) -> InvalidValue:
        """For a line that the tip cannot follow."""
        mechanism = self.mechanism
        points = self._points(np.linspace(0, 1, 17))
        poses = np.tile(self.pose, (len(points), 1))
        _, misses = poses_for(mechanism, points, poses, None, len(mechanism.parts) - 1, 1.0, 0.0)
        if misses.max() > REACHED * mechanism.reach:
            return self._error(N_("line {line}, from point {line} to point {next}, leaves the tip's reach"))
        return self._error(
            N_(
                "line {line}, from point {line} to point {next}, passes a singular "
                "pose, where the tip cannot move in every direction"
            )
        )

    def _error(self, reason: str) -> InvalidValue:
        ends = np.round([self.begin, self.end], 6).tolist()
        return InvalidValue("points", ends, tr(reason, line=self.number, next=self.number + 1))

    @property
    def _span(self) -> Array:
        return np.subtract(self.end, self.begin)

    def _mean_slope(self, q: Array, slope: Array, stride: float) -> Array:
        """By Runge and Kutta's rule. Newton's method mends any error, but not in joints that are to spare."""
        if self.mechanism.size <= 2:
            return slope
        slopes = [slope]
        for share in (0.5, 0.5, 1.0):
            slopes.append(self._inverse_jacobians(q + share * stride * slopes[-1])[0][0] @ self._span)
        return np.asarray(np.average(slopes, axis=0, weights=[1, 2, 2, 1]))

    def _points(self, shares: Array) -> Array:
        return np.asarray(self.begin + np.outer(shares, self._span))

    def _gaps(self, q: Array, shares: Array) -> Array:
        return self._points(shares) - self.mechanism.point_on(-1, 1.0, q)

    def _corrected(self, q: Array, shares: Array) -> Array:
        """Newton's method, with a fixed count of steps so that the result is smooth."""
        inverse, _ = self._inverse_jacobians(q)
        for _ in range(CORRECTIONS):
            q = q + np.einsum("pji,pi->pj", inverse, self._gaps(q, shares))
        return q

    def _inverse_jacobians(self, q: Array) -> tuple[Array, Array]:
        """The pseudo-inverses, and each Jacobian's smaller singular value over its larger."""
        scales = self.mechanism.scales
        jacobians = np.nan_to_num(self.mechanism.jacobian_of(-1, 1.0, q)) * scales
        squares, axes = np.linalg.eigh(jacobians @ jacobians.swapaxes(1, 2))
        squares = np.maximum(squares, self.mechanism.reach**2 * np.array([1e-18, 1e-12]))
        inverse = scales[:, None] * jacobians.swapaxes(1, 2) @ (axes / squares[:, None]) @ axes.swapaxes(1, 2)
        return inverse, np.sqrt(squares[:, 0] / squares[:, 1])
