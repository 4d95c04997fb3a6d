"""The direction of gravity, from the motion of tracked links. It is an estimate, which the fit refines."""

from math import pi
from typing import NamedTuple

import numpy as np

from physics.arrays import Array, even_sample
from physics.chaos.dynamics import wrapped

SMALL_SWING = 1.2  # radians from the mean direction
STEP = 0.2  # radians of a brisk motion, between the samples that give an acceleration
AVERAGED_STEPS = 3
MOST_EQUATIONS = 20_000
LEAST_EQUATIONS = 12
CLEAR = 0.15  # radians; with a greater standard error, the direction is in doubt


class Down(NamedTuple):
    heading: float  # from +x towards +y
    is_clear: bool


def direction_of_gravity(t: Array, headings: Array, lengths: Array) -> Down:
    """`headings` are the links' unwrapped directions, with a row for each time and NaN in gaps."""
    whole = np.isfinite(headings).all(axis=1)
    t = t[whole]
    headings = headings[whole]
    mean = _mean_heading(t, headings[:, 0])
    if np.quantile(np.abs(wrapped(headings - mean)).max(axis=1), 0.98) < SMALL_SWING:
        return Down(mean, is_clear=True)
    return _from_accelerations(t, headings, lengths) or Down(mean, is_clear=False)


def _mean_heading(t: Array, headings: Array) -> float:
    """Tapered, so that the unfinished swings at both ends do not count."""
    weights = np.gradient(t) * np.sin(pi * (t - t[0]) / (t[-1] - t[0])) ** 2
    return float(np.angle(weights @ np.exp(1j * headings)))


def _from_accelerations(t: Array, headings: Array, lengths: Array) -> Down | None:
    """The last link is a plain pendulum of some length L, on a joint with the acceleration a.

    With e along the link, L d²q/dt² = e × g - e × a. That is linear in 1/L and in both parts of g/L.
    """
    from scipy.ndimage import uniform_filter1d
    from scipy.optimize import least_squares

    stride = _stride(headings)
    now = np.arange(stride, len(t) - stride)
    before = now - stride
    after = now + stride

    def second_derivative(values: Array) -> Array:
        late = (values[after] - values[now]) / (t[after] - t[now])[:, None]
        early = (values[now] - values[before]) / (t[now] - t[before])[:, None]
        return np.asarray(2 * (late - early) / (t[after] - t[before])[:, None])

    last = headings[now, -1]
    joint = second_derivative(np.exp(1j * headings[:, :-1])) @ (lengths[:-1] / lengths[-1])
    swung = second_derivative(headings[:, -1:])[:, 0]
    terms = np.column_stack([-np.sin(last), np.cos(last), -(np.exp(-1j * last) * joint).imag, swung])

    # Differences are poor across a gap, and where the motion is fast for the frame rate.
    spans = t[after] - t[before]
    turned = np.abs(headings[after] - headings[before]).max(axis=1)
    weights = (spans < 1.6 * np.median(spans)) / (1 + turned**4)
    # A sum of true equations is true, and has less noise.
    terms = uniform_filter1d(terms * weights[:, None], AVERAGED_STEPS * stride, axis=0)[::stride]
    terms = terms[even_sample(len(terms), MOST_EQUATIONS)]
    if len(terms) < LEAST_EQUATIONS:
        return None

    causes = terms[:, :-1]
    effect = terms[:, -1]
    first = np.linalg.lstsq(causes, effect)[0]
    scale = np.abs(causes @ first - effect).mean() or 1.0
    found = least_squares(lambda x: causes @ x - effect, first, loss="cauchy", f_scale=scale)
    gravity = complex(*found.x[:2])
    variances = np.diag(np.linalg.pinv(causes.T @ causes))[:2] * np.abs(found.fun).mean() ** 2
    error = np.sqrt(AVERAGED_STEPS * variances.sum())
    return Down(float(np.angle(gravity)), is_clear=bool(error < CLEAR * abs(gravity)))


def _stride(headings: Array) -> int:
    """How many samples a brisk motion takes for a STEP."""
    stride = 1
    while 8 * LEAST_EQUATIONS * stride < len(headings):
        turned = np.abs(headings[2 * stride :] - headings[: -2 * stride]).max(axis=1)
        if np.quantile(turned, 0.9) > 2 * STEP:
            break
        stride *= 2
    return stride
