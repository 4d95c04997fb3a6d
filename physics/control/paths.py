"""What a controller follows: a pose, a move from pose to pose, or a circle or lines traced by the tip.

Each becomes a spline of quintics in the coordinates, so one kernel evaluates them all.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import floor, pi
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.checks import real_numbers, store_numbers
from physics.compiled.kernel import inline
from physics.compiled.lanes import Numbers
from physics.compiled.memory import skip
from physics.control.lines import knots_through
from physics.errors import InvalidValue
from physics.geometry import Geometry
from physics.kinematics import REACHED, Elbow, check_elbow, check_tip, poses_for
from swinglab_language import tr

# Poses round a circle: those found one from another, and those that the spline passes through.
WALKED = 32
KNOTS = 256

MOST_WAYPOINTS = 100

# From the value, slope and curvature at 0 and at 1 to a quintic's coefficients, lowest power first.
HERMITE = np.array([
    [1, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0], [0, 0, 0.5, 0, 0, 0],
    [-10, -6, -1.5, 10, -4, 0.5], [15, 8, 1.5, -15, 7, -1], [-6, -3, -0.5, 6, -3, 0.5],
])  # fmt: skip

# Where each number of a packed spline stands.
BEGIN, WIDTH, PIECES, REPEATS, LAP = range(5)


class Spline(NamedTuple):
    """Pieces of equal `width` from the time `begin`. Outside them it rests, unless it repeats."""

    begin: float
    width: float
    coefficients: Array  # shape (pieces, coordinates, 6)
    lap: Array | None = None  # if it repeats, what each coordinate gains in a round

    def packed(self) -> Array:
        pieces, size, _ = self.coefficients.shape
        lap = np.zeros(size) if self.lap is None else self.lap
        header = [self.begin, self.width, pieces, self.lap is not None]
        return np.concatenate([header, lap, self.coefficients.ravel()])

    def at(self, times: Array, orders: int = 3) -> Array:
        """q, v and dv/dt, or only the first so many: shape (orders, times, coordinates)."""
        pieces = len(self.coefficients)
        along = (times - self.begin) / self.width
        if self.lap is None:
            along = along.clip(0, pieces)
        else:
            laps, along = np.divmod(along, pieces)
        piece = np.minimum(along.astype(int), pieces - 1)
        own = self.coefficients[piece].transpose(2, 0, 1)
        u = (along - piece)[:, None]
        derivatives = (np.polynomial.polynomial.polyder(own, k, 1 / self.width) for k in range(orders))
        found = np.array([np.polynomial.polynomial.polyval(u, each, tensor=False) for each in derivatives])
        if self.lap is not None:
            found[0] += laps[:, None] * self.lap
        return found


@inline
def spline_at(spline: Numbers, size: int, j: int, t: float) -> tuple[float, float, float]:
    """`Spline.at` for kernels, for coordinate j."""
    pieces = spline[PIECES]
    width = spline[WIDTH]
    along = (t - spline[BEGIN]) / width
    laps = floor(along / pieces) if spline[REPEATS] else 0
    along = min(max(along - laps * pieces, 0.0), pieces)
    piece = min(int(along), int(pieces) - 1)
    own = skip(spline, LAP + size + 6 * (piece * size + j))
    u = along - piece
    q = v = a = 0.0
    for power in range(5, -1, -1):
        q, v, a = q * u + own[power], v * u + q, a * u + 2 * v
    return q + laps * spline[LAP + j], v / width, a / (width * width)


@dataclass(frozen=True)
class Quintic:
    """From rest at the pose `start` to rest at `end`, in `duration` seconds from the time `begin`."""

    start: ArrayLike
    end: ArrayLike
    duration: float = 1.0
    begin: float = 0.0

    def __post_init__(self) -> None:
        store_numbers(self, [(None,)], "start", "end")
        store_numbers(self, [()], "duration", "begin")
        if self.duration < 1e-9:
            raise InvalidValue("duration", self.duration, tr("must be at least 1e-9 s"))


@dataclass(frozen=True)
class Circle:
    """The tip goes round in `period` seconds: anticlockwise, or clockwise if that is negative.

    At the time `begin` it is at the right. `elbow` and `near` choose its pose as in `inverse_kinematics`.
    """

    centre: ArrayLike
    radius: float
    period: float = 2.0
    begin: float = 0.0
    elbow: Elbow = None
    near: ArrayLike | None = None

    def __post_init__(self) -> None:
        store_numbers(self, [(2,)], "centre")
        store_numbers(self, [()], "radius", "period", "begin")
        if self.near is not None:
            store_numbers(self, [(None,)], "near")
        check_elbow(self.elbow)
        if self.radius < 0:
            raise InvalidValue("radius", self.radius, tr("cannot be negative"))
        if abs(self.period) < 1e-9:
            raise InvalidValue("period", self.period, tr("must be at least 1e-9 s, in either direction"))

    def points(self, count: int) -> Array:
        """Evenly round it, both ends included: shape (count + 1, 2)."""
        angles = np.linspace(0, 2 * pi * np.sign(self.period), count + 1)
        directions: Array = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        return np.array(self.centre, np.float64) + self.radius * directions


@dataclass(frozen=True)
class Waypoints:
    """The tip moves along straight lines through `points`, each an (x, y), and is at rest at each of them.

    It reaches the k-th point at the time `begin` + k `duration`. It comes to the first from the pose `start`,
    as in a `Quintic`; with no `start`, it waits there. `elbow` chooses its pose as in `inverse_kinematics`.
    """

    points: ArrayLike
    duration: float = 1.0
    begin: float = 0.0
    elbow: Elbow = None
    start: ArrayLike | None = None

    def __post_init__(self) -> None:
        points = real_numbers("points", self.points, [(None, 2)])
        if len(points) > MOST_WAYPOINTS:
            reason = tr("has {count:,} points; the most is {most}", count=len(points), most=MOST_WAYPOINTS)
            raise InvalidValue("points", "...", reason)
        object.__setattr__(self, "points", tuple(map(tuple, points.tolist())))
        store_numbers(self, [()], "duration", "begin")
        if self.start is not None:
            store_numbers(self, [(None,)], "start")
        check_elbow(self.elbow)
        if self.duration < 1e-9:
            raise InvalidValue("duration", self.duration, tr("must be at least 1e-9 s"))


Target: TypeAlias = ArrayLike | Quintic | Circle | Waypoints


def corner_times(target: Target | None) -> list[float]:
    """When a move begins or ends."""
    if not isinstance(target, Quintic | Waypoints):
        return []
    moves = 1 if isinstance(target, Quintic) else np.shape(target.points)[0]
    return [target.begin + k * target.duration for k in range(moves + 1)]


def moves_between(corners: Array, duration: float, begin: float) -> Spline:
    """From rest at each row to rest at the next."""
    coefficients = corners[:-1, :, None] * np.eye(6)[0] + np.diff(corners, axis=0)[..., None] * HERMITE[:, 3]
    return Spline(begin, duration, coefficients)


def circle_in_plane(circle: Circle) -> Spline:
    """Its x and y, in place of the coordinates."""
    return _periodic_spline(circle, circle.points(KNOTS)[:-1], np.zeros(2))


def spline_of(target: Target, mechanism: Geometry) -> Spline:
    pose = [(mechanism.size,)]
    if isinstance(target, Circle):
        return _circle_spline(target, mechanism)
    if isinstance(target, Quintic):
        start, end = real_numbers("start", target.start, pose), real_numbers("end", target.end, pose)
        return moves_between(np.array([start, end]), target.duration, target.begin)
    if isinstance(target, Waypoints):
        return _waypoints_spline(target, mechanism)
    return Spline(0.0, 1.0, np.outer(real_numbers("target", target, pose), np.eye(6)[0])[None])


@lru_cache(maxsize=16)
def _waypoints_spline(path: Waypoints, mechanism: Geometry) -> Spline:
    check_tip(mechanism, "path", "waypoints")
    start = None if path.start is None else real_numbers("start", path.start, [(mechanism.size,)])
    knots = knots_through(mechanism, np.array(path.points), start, path.elbow)
    coefficients = np.concatenate([knots[:, :-1], knots[:, 1:]], axis=-1) @ HERMITE.T
    return Spline(path.begin, path.duration / coefficients.shape[1], np.concatenate(coefficients))


@lru_cache(maxsize=16)
def _circle_spline(circle: Circle, mechanism: Geometry) -> Spline:
    check_tip(mechanism, "centre", circle.centre)
    q, lap = _poses_round(circle, mechanism)
    if np.abs(np.diff(q, axis=0, append=[q[0] + lap]) / mechanism.scales).max() > 0.5:
        raise InvalidValue(
            "radius", circle.radius, tr("the circle passes where the joints would have to jump")
        )
    return _periodic_spline(circle, q, lap)


def _periodic_spline(circle: Circle, q: Array, lap: Array) -> Spline:
    """Through the values at the knots of one round."""
    # Without its winding the motion is periodic, so its Fourier series gives the derivatives.
    spectrum = np.fft.rfft(q - _winding(lap), axis=0)
    derivative = 2j * pi * np.fft.rfftfreq(KNOTS)[:, None]
    slope, curvature = (np.fft.irfft(spectrum * derivative**order, axis=0) for order in (1, 2))
    here = np.stack([q, slope + lap / KNOTS, curvature], axis=-1)
    there = np.roll(here, -1, axis=0)
    there[-1, :, 0] += lap
    coefficients = np.concatenate([here, there], axis=-1) @ HERMITE.T
    return Spline(circle.begin, abs(circle.period) / KNOTS, coefficients, lap)


def _poses_round(circle: Circle, mechanism: Geometry) -> tuple[Array, Array]:
    """The pose at each knot, and what each coordinate gains in a lap."""

    def solved(points: Array, near: Array) -> Array:
        q, misses = poses_for(mechanism, points, near, circle.elbow, len(mechanism.parts) - 1, 1.0, 0.0)
        if misses.max() > REACHED * mechanism.reach:
            reason = tr(
                "the circle about {centre} passes {miss:.3g} m out of the tip's reach",
                centre=circle.centre,
                miss=misses.max(),
            )
            raise InvalidValue("radius", circle.radius, reason)
        return q

    if circle.near is None:
        walk = [mechanism.hanging]
    else:
        walk = [real_numbers("near", circle.near, [(mechanism.size,)])]
    for point in circle.points(WALKED):
        walk.append(solved(point[None], walk[-1][None])[0])
    drift = walk[-1] - walk[1]
    lap = 2 * pi * np.round(drift / (2 * pi)) * [each.is_angle for each in mechanism.coordinates]
    # A chain with joints to spare ends the round in another pose. Close the loop, and solve from there.
    loop = walk[1:-1] - np.outer(np.arange(WALKED) / WALKED, drift)
    guesses = np.fft.irfft(np.fft.rfft(loop, axis=0), KNOTS, axis=0) * KNOTS / WALKED + _winding(lap)
    return solved(circle.points(KNOTS)[:-1], guesses), lap


def _winding(lap: Array) -> Array:
    """A lap's gain, shared evenly between the knots."""
    return np.outer(np.arange(KNOTS) / KNOTS, lap)
