"""The circle that a tracked point follows, even if some of its samples are far off. Points are complex."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array, even_sample

Points: TypeAlias = NDArray[np.complex128]

GUESSES = 400
JUDGING_POINTS = 600
FITTED_POINTS = 20_000
OUTLYING = 4.0  # standard deviations
ARC_BREAK = 0.5  # of the track's size; a wider space between its points ends an arc
MAD_TO_DEVIATION = 1.4826


class TrackCircle(NamedTuple):
    centre: complex
    radius: float
    spread: float  # of the points about it
    error: float  # the standard error of the centre and the radius together
    shifts: Points  # of the centre: independent, and each of one standard error


def spread_of(values: Array) -> float:
    """The standard deviation, estimated so that gaps and slips do not count."""
    values = values[np.isfinite(values)]
    if not len(values):
        return np.inf
    return MAD_TO_DEVIATION * float(np.median(np.abs(values - np.median(values))))


def middle_of(points: Points) -> complex:
    return complex(np.nanmedian(points.real), np.nanmedian(points.imag))


def circle_through(track: Points, moving: Points) -> TrackCircle | None:
    """`moving` are some of its points, spread along the motion. None if they do not curve."""
    from scipy.optimize import least_squares

    track = track[np.isfinite(track)]
    track = track[even_sample(len(track), FITTED_POINTS)]
    middle = middle_of(moving)
    size = np.quantile(np.abs(moving - middle), 0.7)
    if size == 0:
        return None
    points = (track - middle) / size
    circle = _best_guess((moving - middle) / size)
    if circle is None:
        return None

    for _ in range(3):
        misses = np.abs(_misses(circle, points))
        kept = points[misses <= max(OUTLYING * MAD_TO_DEVIATION * np.median(misses), 1e-3)]
        kept = _main_arc(kept, complex(*circle[:2]), ARC_BREAK / abs(circle[2]))
        if len(kept) <= len(circle):
            return None
        circle = least_squares(_misses, circle, _slopes, method="lm", max_nfev=50, args=(kept,)).x
    spread = float(_misses(circle, kept).std())
    _, slopes, ways = np.linalg.svd(_slopes(circle, kept), full_matrices=False)
    centre = middle + size * complex(*circle[:2])
    repeats = len(kept) / len(np.unique(kept))  # a whole pixel has the same error every time
    scatter = size * spread * repeats**0.5 * ways.T / slopes.clip(1e-12)
    error = float(np.linalg.norm(scatter[:, -1]))
    axes, lengths, _ = np.linalg.svd(scatter[:2])
    return TrackCircle(centre, size * circle[2], size * spread, error, lengths * (axes[0] + 1j * axes[1]))


def _main_arc(points: Points, centre: complex, widest: float) -> Points:
    """One slip that happens to lie near the circle, far from a short arc, would decide its radius."""
    outwards = points - centre
    angles = np.angle(outwards / np.exp(1j * np.angle(outwards.mean())))
    order = angles.argsort()
    arcs = np.split(points[order], np.flatnonzero(np.diff(angles[order]) > widest) + 1)
    return max(arcs, key=len)


def _misses(circle: Array, points: Points) -> Array:
    return np.abs(points - complex(*circle[:2])) - float(circle[2])


def _slopes(circle: Array, points: Points) -> Array:
    outwards = np.angle(points - complex(*circle[:2]))
    return -np.column_stack([np.cos(outwards), np.sin(outwards), np.ones(len(points))])


def _best_guess(points: Points) -> Array | None:
    """Of many circles through three of the points: x and y of the centre, and the radius."""
    a, b, c = np.random.default_rng(0).choice(points, (3, GUESSES))
    b = b - a
    c = c - a
    with np.errstate(all="ignore"):
        radii = (np.abs(b) ** 2 * c - np.abs(c) ** 2 * b) / (2j * (b.conj() * c).imag)
    usable = np.abs(radii) < 1e6
    if not usable.any():
        return None
    centres = (a + radii)[usable]
    radii = np.abs(radii[usable])
    judges = points[even_sample(len(points), JUDGING_POINTS)]
    misses = np.abs(np.abs(judges - centres[:, None]) - radii[:, None])
    # The logarithm needs no guess of the noise, and makes a far slip cost little more than a near one.
    best = np.log(misses + 1e-3).sum(axis=1).argmin()
    return np.array([centres[best].real, centres[best].imag, radii[best]])
