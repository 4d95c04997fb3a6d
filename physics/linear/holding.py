"""Poses that motors can hold: those in which no passive joint needs a torque."""

from collections.abc import Callable, Sequence

import numpy as np

from physics.arrays import Array
from physics.linear.imbalance import FLAT, NUDGE, Imbalance, central_slopes
from physics.mechanisms.mechanism import Mechanism
from physics.mechanisms.moving_parts import STENCIL

# In `Imbalance.scales`.
LONGEST_STEP = 0.3
SETTLED = 1e-11
NEAR_ENOUGH = 1e-4  # for a pose that follows the pointer
MOST_STEPS = 40

Residual = Callable[[Array], Array]  # with a row for each pose


@np.errstate(all="ignore")
def root_near(residual: Residual, start: Array) -> Array | None:
    """By Newton's method, with the shortest steps that will do. None if it finds none."""
    pose = start
    for _ in range(MOST_STEPS):
        value, slopes = _with_slopes(residual, pose)
        if not np.isfinite([*value, *slopes.ravel()]).all():
            return None
        step = -np.linalg.pinv(slopes, rtol=FLAT) @ value
        pose = pose + _shortened(step, LONGEST_STEP)
        if np.abs(step).max() < SETTLED * max(1.0, np.abs(pose).max()):
            is_root = np.abs(value).max(initial=0) <= FLAT * np.abs(slopes).max(initial=0)
            return np.where(np.abs(pose) < SETTLED, 0.0, pose) if is_root else None
    return None


def balanced_pose(mechanism: Mechanism, q: Array, passive: Sequence[int], t: float = 0.0) -> Array | None:
    """q with only its passive joints moved, until they need no torque. They count from 0."""
    scales = mechanism.scales
    torques = _passive_torques(mechanism, passive, t)
    motions = np.linalg.inv(mechanism.joints).T[list(passive)]
    moves = root_near(lambda each: torques(q / scales + each @ motions), np.zeros(len(passive)))
    if moves is None:
        return None
    pose = q / scales + moves @ motions
    return np.where(np.abs(pose) < SETTLED, 0.0, pose) * scales


def held_pose_towards(
    mechanism: Mechanism, point: Sequence[float], q: Array, passive: Sequence[int], t: float = 0.0
) -> Array | None:
    """From q, through poses that can be held, until the tip comes no nearer to the point."""
    scales = mechanism.scales
    torques = _passive_torques(mechanism, passive, t)

    def miss(poses: Array) -> Array:
        return np.asarray(mechanism.point_on(-1, 1.0, poses * scales, t) - point)

    pose = root_near(torques, q / scales)
    if pose is None:
        return None
    longest = LONGEST_STEP
    for _ in range(MOST_STEPS):
        _, constraints = _with_slopes(torques, pose)
        free = np.eye(len(q)) - np.linalg.pinv(constraints, rtol=FLAT) @ constraints
        gap, slopes = _with_slopes(miss, pose)
        # Damped, since the tip may have no way to move.
        reach = slopes @ free
        stiffness = reach @ reach.T + (NEAR_ENOUGH * np.abs(slopes).max(initial=SETTLED)) ** 2 * np.eye(2)
        step = _shortened(-reach.T @ np.linalg.solve(stiffness, gap), longest)
        if not np.abs(step).max() > NEAR_ENOUGH:
            break
        trial = root_near(torques, pose + step)
        if trial is not None and np.linalg.norm(miss(trial[None])) < np.linalg.norm(gap):
            pose = trial
        else:
            longest = np.abs(step).max() / 4
    return pose * scales


def _passive_torques(mechanism: Mechanism, passive: Sequence[int], t: float) -> Residual:
    imbalance = Imbalance(mechanism, t, mechanism.scales)
    to_passive = np.linalg.inv(mechanism.joints)[:, list(passive)]
    return lambda poses: imbalance(poses) @ to_passive


def _with_slopes(residual: Residual, pose: Array) -> tuple[Array, Array]:
    n = len(pose)
    around = pose + np.multiply.outer(NUDGE * STENCIL, np.eye(n)).reshape(-1, n)
    values = residual(np.vstack([pose, around]))
    return values[0], central_slopes(values[1:].reshape(1, len(STENCIL), n, -1), NUDGE)[0]


def _shortened(step: Array, longest: float) -> Array:
    return np.asarray(step * (longest / max(np.abs(step).max(), longest)))
