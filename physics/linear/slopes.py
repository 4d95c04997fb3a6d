"""The derivatives of an Imbalance at one pose, each with a nudge that is fine enough for it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from physics.arrays import Array
from physics.errors import NotApplicable
from physics.linear.imbalance import NUDGE, WIDE_NUDGE, Imbalance, central_slopes
from physics.mechanisms.moving_parts import STENCIL
from swinglab_language import N_

NUDGES = NUDGE / 8.0 ** np.arange(6)

# As shares of the usual slope.
AGREEMENT = 1e-10  # of the slopes from two nudges, beyond which a finer one gains nothing
ROUGH = 1e-5  # a disagreement that no smooth force leaves
BEND = 0.01  # by which the slopes on the two sides may differ
ROUNDING = 1e-10


class Slopes(NamedTuple):
    """In `Imbalance.scales`, with a row for each force."""

    force: Array
    stiffness: Array
    damping: Array  # with any gyroscopic part
    usual: Array  # the size of each force near here


@np.errstate(all="ignore")
def slopes_at(imbalance: Imbalance, pose: Array, mass: Array) -> Slopes:
    """At rest. Raises NotApplicable where there are none."""
    force = imbalance(pose[None])[0]
    stiffness, usual = _jacobian(lambda moves: imbalance(pose + moves), force)
    # Rates are nudged by a share of the system's own pace, which may be far from one a second.
    pace = float(np.sqrt((usual / np.diag(mass)).max())) or 1.0
    damping, _ = _jacobian(lambda moves: imbalance(pose + 0 * moves, pace * moves), force, usual)
    return Slopes(force, stiffness, damping / pace, usual)


def _jacobian(
    force_after: Callable[[Array], Array], force: Array, least: Array | float = 0.0
) -> tuple[Array, Array]:
    """Of a function of small moves. Also returns the usual size of each of its results."""
    n = len(force)
    nudges = np.concatenate([NUDGES, NUDGES / 2])
    around = force_after(np.multiply.outer(np.outer(nudges, STENCIL), np.eye(n)))
    coarse, fine = np.split(central_slopes(around, nudges[:, None, None]), 2)
    # The smaller change, since there may be a wall on one side.
    changes = [np.abs(force_after(way * WIDE_NUDGE * np.eye(n)) - force) for way in (1, -1)]
    wide = np.nan_to_num(np.fmin(*changes), posinf=0.0).max(axis=0) / WIDE_NUDGE
    steepest = np.nan_to_num(np.abs(coarse[0]), posinf=0.0).max(axis=1)
    usual = np.maximum(np.max([steepest, wide, np.abs(force)], axis=0), least)

    gaps = np.nan_to_num(np.abs(coarse - fine).max(axis=1), nan=np.inf)
    best = np.maximum(gaps, AGREEMENT * usual.max()).argmin(axis=0)
    slopes = coarse[best, :, range(n)].T
    if not np.isfinite([*slopes, force]).all():
        raise NotApplicable(N_("a force is not finite at this pose"))
    size = max(usual.max(), np.abs(slopes).max())
    ahead, behind = around[-1, :2]
    bend = np.abs(ahead + behind - 2 * force).max() / nudges[-1]
    if gaps[best, range(n)].max() > ROUGH * size or bend > BEND * size:
        raise NotApplicable(
            N_("a force has a jump or a corner at this pose, so no linear equation describes it")
        )
    return np.where(np.abs(slopes) > ROUNDING * usual[:, None], slopes, 0.0), usual
