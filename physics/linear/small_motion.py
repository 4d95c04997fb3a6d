"""The equations of motion linearised about an equilibrium: M x'' + (G + D) x' + K x = 0."""

from typing import NamedTuple

import numpy as np

from physics.arrays import Array, ensemble_of
from physics.errors import NotApplicable
from physics.linear.imbalance import FLAT, NUDGE, Imbalance
from swinglab_language import N_

AGREEMENT = 1e-8  # of the stiffnesses from two nudges, as a share of the usual stiffness
BEND = 0.01  # by which the slopes on the two sides may differ, as the same share
BALANCE = 1e-8  # the force that may be left at an equilibrium, as the same share
FINER_NUDGES = 5
NO_MASS = 1e-9


class SmallMotion(NamedTuple):
    """x is in `Imbalance.scales`, and has only the `free` coordinates. The others rest against a stop."""

    free: list[int]
    mass: Array
    gyroscopic: Array  # skew-symmetric, so it does no work
    damping: Array  # symmetric
    stiffness: Array
    least_stiffness: float  # a direction with less has none


def small_motion(imbalance: Imbalance, q: Array) -> SmallMotion:
    """Raises NotApplicable where there is no such equation."""
    mechanism = imbalance.mechanism
    t = imbalance.t
    rows = ensemble_of(q)
    massless = mechanism.singular_joint(rows, t, NO_MASS) if mechanism.may_be_singular else None
    if massless is not None:
        name = mechanism.coordinates[massless].name
        raise NotApplicable(
            N_(
                "{name} moves no mass at the equilibrium; choose other coordinates, such as x and y",
                name=name,
            )
        )
    low, high = mechanism.limits
    own = mechanism.joints @ q
    is_free = (low <= own) & (own <= high)
    if not is_free.any():
        raise NotApplicable(N_("every joint rests against a stop, so nothing can swing"))
    if mechanism.joints[np.ix_(~is_free, is_free)].any():
        raise NotApplicable(
            N_("the elbow rests against a stop, so the links swing as one; use a chain instead")
        )
    free = np.flatnonzero(is_free).tolist()
    block = np.ix_(free, free)
    pose = (q / imbalance.scales)[None]
    mass = mechanism.mass_matrices(rows, t)[0] * np.outer(imbalance.scales, imbalance.scales)
    with np.errstate(all="ignore"):
        stiffness, usual = _smooth_stiffness(imbalance, pose, free)
        slopes = imbalance.rate_slopes(pose)[0][block]
    # The search also stops in a well too narrow for it, which it takes for a corner.
    if np.abs(imbalance(pose)[0, free]).max(initial=0) > BALANCE * usual:
        raise NotApplicable(
            N_("the equilibrium lies in a well too narrow to be found from here; start nearer to it")
        )
    if not np.isfinite(slopes).all():
        raise NotApplicable(N_("a force is not finite for small rates at the equilibrium"))
    gyroscopic = (slopes - slopes.T) / 2
    damping = slopes - gyroscopic
    # What is this small beside the other terms is only rounding.
    noise = FLAT * max(np.sqrt(usual * mass.max()), np.abs(slopes).max())
    gyroscopic, damping = (np.where(np.abs(each) > noise, each, 0.0) for each in (gyroscopic, damping))
    return SmallMotion(free, mass[block], gyroscopic, damping, stiffness, FLAT * usual)


def _smooth_stiffness(imbalance: Imbalance, pose: Array, free: list[int]) -> tuple[Array, float]:
    """With a nudge that is fine enough for this well. Also returns the usual stiffness."""
    block = np.ix_(free, free)
    for nudge in NUDGE / 8.0 ** np.arange(FINER_NUDGES):
        stiffness, finer = (imbalance.stiffness(pose, each)[0] for each in (nudge, nudge / 2))
        usual = float(imbalance.usual_stiffness(pose, stiffness[None])[0])
        moves = nudge * np.eye(pose.size)
        bend = (imbalance(pose + moves) + imbalance(pose - moves) - 2 * imbalance(pose)) / nudge
        agrees = np.abs(stiffness - finer)[block].max() <= AGREEMENT * usual
        if agrees and np.abs(bend[block]).max() <= BEND * usual:
            return stiffness[block], usual
    raise NotApplicable(
        N_("the force has a jump or a corner at the equilibrium, so small swings are not sine waves")
    )
