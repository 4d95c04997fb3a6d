"""The length over which a mechanism's forces stay linear. A molecule's is far from its picture's reach."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from physics.arrays import Array
from physics.linear.imbalance import FLAT, NUDGE, Imbalance

MOVES = 2.0 ** np.arange(-80, 60)  # in the present scales
DOUBLINGS = 8  # of a move, over which the slope must stay the same
SAME_SLOPE = 0.3  # as a share of it
FAR = 1e4  # in scales. Further out, rounding spoils a nudge


@np.errstate(all="ignore")
def scales_of_forces(imbalance: Imbalance, near: Array) -> Array | None:
    """A radian for each angle, and one length for the rest. None if the forces near here set no length."""
    is_angle = np.array([each.is_angle for each in imbalance.mechanism.coordinates])
    ranges = [_linear_range(imbalance, near, k) for k in np.flatnonzero(~is_angle).tolist()]
    length = min(ranges, default=np.inf)
    return np.where(is_angle, 1.0, length) if length < np.inf else None


@np.errstate(all="ignore")
def scales_at(imbalance: Imbalance, q: Array) -> Array:
    """Scales that suit differences at this very pose."""
    scales = scales_of_forces(imbalance, q)
    if scales is None or _is_needlessly_fine(imbalance, q, scales):
        scales = imbalance.scales
    return np.maximum(scales, np.abs(q) / FAR)


def _is_needlessly_fine(imbalance: Imbalance, q: Array, scales: Array) -> bool:
    """The faint tail of a distant wall bends within a short length, but changes no slope."""
    shares = scales / imbalance.scales
    if shares.min() >= 1:
        return False
    pose = (q / imbalance.scales)[None]
    coarse, fine = (imbalance.stiffness(pose, nudge)[0] for nudge in (NUDGE, NUDGE * shares.min()))
    return bool(np.abs(np.diag(coarse - fine))[shares < 1].max() <= FLAT * np.abs(coarse).max())


def _linear_range(imbalance: Imbalance, near: Array, k: int) -> float:
    """The move of coordinate k at which its force's slope, once clear of rounding, has changed."""
    start = near / imbalance.scales
    moves = np.outer(MOVES, [1, -1])
    forces = imbalance(start + moves[..., None] * np.eye(len(start))[k])[..., k]
    slopes = (forces - imbalance(start)[k]) / moves
    windows = sliding_window_view(slopes, DOUBLINGS, axis=0)
    is_linear = np.ptp(windows, axis=(1, 2)) < SAME_SLOPE * np.abs(windows).min(axis=(1, 2))
    ends = np.flatnonzero(is_linear[:-1] & ~is_linear[1:])
    return float(MOVES[ends[0] + DOUBLINGS] * imbalance.scales[k]) if len(ends) else np.inf
