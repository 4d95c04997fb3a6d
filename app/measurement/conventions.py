"""The ways to measure a linkage's angles, and which of them a free swing agrees with."""

from math import pi
from typing import NamedTuple, Self

import numpy as np

from app.scene.data import ZEROS
from physics.arrays import Array
from physics.fitting.unwrapping import jumped, unwrapped
from physics.mechanisms.mechanism import Mechanism

TURN = 2 * pi
RADIANS = {"rad": 1.0, "deg": pi / 180}
JUDGED_SAMPLES = 5000
SMOOTHING = (5, 11, 31, 101)  # samples. The best depends on the noise and the rate of the samples.


class Convention(NamedTuple):
    unit: str
    zero: str
    relative: bool

    @classmethod
    def of(cls, mechanism: Mechanism) -> Self:
        """Its own."""
        angles = [each for each in mechanism.coordinates if each.is_angle]
        zero = "down" if angles and angles[0].zero else "right"
        return cls("rad", zero, any(each.relative for each in angles[1:]))

    def from_down(self, angles: Array) -> Array:
        """Each link's direction from straight down. Both have the shape (samples, links), in radians."""
        directions = np.cumsum(angles, axis=1) if self.relative else angles
        return directions + ZEROS.index(self.zero) * pi / 2

    def to_angles(self, from_down: Array) -> Array:
        directions = from_down - ZEROS.index(self.zero) * pi / 2
        return np.diff(directions, axis=1, prepend=0.0) if self.relative else directions


def liveliest_part(t: Array, values: Array) -> tuple[Array, Array]:
    """The whole samples, or a part of a long record in which the pendulum is not at rest."""
    known = np.flatnonzero(np.isfinite(values).all(axis=1))
    parts = np.array_split(known, len(known) // JUDGED_SAMPLES + 1)
    # The sine hides the jumps of wrapped degrees, and changes little for radians.
    part = max(parts, key=lambda rows: float(np.std(np.sin(np.radians(values[rows, 0])))))
    return t[part], values[part]


def misfit(t: Array, values: Array, convention: Convention) -> float:
    """How badly values with no gaps, read that way, obey the last link's equation: from 0 to 1.

    Whatever the masses and lengths, a link that swings freely on the end of others obeys

        q'' = -k sin q - sum of c_j (x_j'' cos q + y_j'' sin q) - friction,

    where (x_j, y_j) is the direction of link j, and k and c_j are positive. That is linear in the unknowns.
    """
    if len(t) < 10 * SMOOTHING[0]:
        return 1.0
    angles = values * RADIANS[convention.unit]
    sound = ~np.any([jumped(t, each) for each in angles.T], axis=0)
    t = t[sound]
    q = convention.from_down(unwrapped(t, angles[sound]))
    step = float(np.median(np.diff(t)))
    grid = t[0] + step * np.arange(min(int((t[-1] - t[0]) / step), JUDGED_SAMPLES))
    after = t.searchsorted(grid, "right")
    in_gap = t[after] - t[after - 1] > 2.5 * step
    even = np.array([np.where(in_gap, np.nan, np.interp(grid, t, each)) for each in q.T])
    return min(_misfit(even, width) for width in SMOOTHING)


def _misfit(q: Array, width: int) -> float:
    """`q` has a row for each link, at even times. All terms are smoothed alike, so the equation holds."""
    from scipy.optimize import nnls

    def change(values: Array) -> Array:
        return np.asarray(np.gradient(values, axis=-1))

    if q.shape[1] < 10 * width:
        return 1.0
    last = q[-1]
    rates = change(q)
    # The product rule leaves no second derivative inside a product, where it would magnify the noise.
    carried = change(rates[:-1] * np.cos(q[:-1] - last)) - rates[:-1] * rates[-1] * np.sin(q[:-1] - last)
    slip = rates[-1] - rates[-2] if len(q) > 1 else rates[-1]
    terms = [-change(rates[-1]), np.sin(last), slip, *carried]
    smooth = np.array([np.convolve(each, np.hanning(width), "valid") for each in terms]).T
    smooth = smooth[np.isfinite(smooth).all(axis=1)]
    if len(smooth) < 5 * width or not smooth.any(axis=0).all():
        return 1.0
    smooth /= np.linalg.norm(smooth, axis=0)
    wanted = smooth[:, 0]
    given = smooth[:, 1:]
    sizes = np.abs(smooth).max(axis=1)
    kept = sizes <= np.quantile(sizes, 0.8)
    for _ in range(3):  # without the worst fifth, which holds any slips and knocks
        errors = np.abs(given @ nnls(given[kept], wanted[kept])[0] - wanted)
        kept = errors <= np.quantile(errors, 0.8)
    return float(min(1.0, np.linalg.norm(errors[kept]) / max(float(np.linalg.norm(wanted[kept])), 1e-12)))
