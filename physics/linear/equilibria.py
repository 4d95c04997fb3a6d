"""Poses in which a mechanism can stay at rest, found by Newton's method from many seeds at once."""

from collections.abc import Iterator
from math import pi, tau

import numpy as np

from physics.arrays import Array
from physics.linear.imbalance import FLAT, Imbalance
from physics.mechanisms.mechanism import Mechanism

# Lengths are in `Imbalance.scales`.
SCATTERED_SEEDS = 12
FIRST_STEP = 0.25
LONGEST_TURN = 0.5  # of an angle in one step, so that it stays in its own valley
SETTLED = 1e-11
SAME = 1e-6
PROBE = 0.01
MOST_STEPS = 120
SAMPLES = 64  # along a step


def equilibria(imbalance: Imbalance, near: Array, lowest: bool = True) -> Iterator[Array]:
    """The nearest first. There may be none.

    With `lowest`, each is a bottom from which no small move is pushed further. Otherwise any counts.
    """
    given: list[Array] = []
    for pose in _by_distance(imbalance, near / imbalance.scales, lowest):
        if all(np.abs(pose - other).max() > SAME for other in given):
            given.append(pose)
            yield np.where(np.abs(pose) < SETTLED, 0.0, pose) * imbalance.scales


def _by_distance(imbalance: Imbalance, start: Array, lowest: bool) -> Iterator[Array]:
    """Of two that are equally far, the one nearer to home comes first."""
    mechanism = imbalance.mechanism
    yield from _settled(imbalance, start[None], lowest, most_steps=1)  # which may save the search
    home = mechanism.hanging / imbalance.scales
    found = _settled(imbalance, _seeds(start, home), lowest)
    # An angle usually comes round to the same pose, but a spring on it would not.
    turns = np.round((start - found) / tau) * _is_angle(mechanism)
    found = np.vstack([found, _settled(imbalance, (found + tau * turns)[turns.any(axis=1)], lowest)])
    distances = [np.linalg.norm(found - pose, axis=1) for pose in (home, start)]
    yield from found[np.lexsort(np.round(np.divide(distances, SAME)))]


def _seeds(start: Array, home: Array) -> Array:
    """The start, home, and poses at all distances from the start."""
    directions = np.random.default_rng(0).uniform(-1, 1, (SCATTERED_SEEDS // 2, len(start)))
    offsets = directions * np.geomspace(0.1, pi, len(directions))[:, None]
    return np.vstack([start, home, start + offsets, start - offsets])


def _is_angle(mechanism: Mechanism) -> Array:
    return np.array([each.is_angle for each in mechanism.coordinates], float)


@np.errstate(all="ignore")
def _settled(imbalance: Imbalance, seeds: Array, lowest: bool, most_steps: int = MOST_STEPS) -> Array:
    """Where the seeds come to rest. Those that never do are left out."""
    is_angle = _is_angle(imbalance.mechanism)
    poses = seeds
    limits = np.full(len(poses), FIRST_STEP)
    found = [seeds[:0]]
    for _ in range(most_steps):
        if not len(poses):
            break
        forces = imbalance(poses)
        stiffness = imbalance.stiffness(poses)
        finite = np.isfinite(forces).all(axis=1) & np.isfinite(stiffness).all(axis=(1, 2))
        poses, limits, forces, stiffness = (each[finite] for each in (poses, limits, forces, stiffness))
        least = np.maximum(FLAT * imbalance.usual_stiffness(poses, stiffness), 1e-300)
        steps = _newton_steps(forces, stiffness, least, lowest)
        lengths = np.abs(steps).max(axis=1)
        balanced = lengths < SETTLED
        # At a corner of the potential the steps never shrink, but their limit does.
        done = balanced | (limits < SETTLED)
        ends = poses + np.where(balanced[:, None], steps, 0)
        if lowest:
            found.append(ends[done][_are_bottoms(imbalance, ends[done], stiffness[done], least[done])])
        else:
            found.append(ends[balanced])
        turns = np.abs(steps * is_angle).max(axis=1)
        steps *= np.minimum(1, np.minimum(limits / lengths, LONGEST_TURN / turns))[:, None]
        shares = (_downhill_shares if lowest else _improving_shares)(imbalance, poses, steps)
        lengths = np.abs(steps).max(axis=1)
        limits = np.where(shares == 1, np.maximum(limits, 2 * lengths), lengths * np.maximum(shares, 1 / 8))
        poses = (poses + shares[:, None] * steps)[~done]
        limits = limits[~done]
    return np.vstack(found)


def _downhill_shares(imbalance: Imbalance, poses: Array, steps: Array) -> Array:
    """How much of each step is downhill, so that none jumps a ridge into another valley."""
    along = np.arange(1, SAMPLES + 1) / SAMPLES
    slopes = (imbalance(poses[:, None] + along[:, None] * steps[:, None]) * steps[:, None]).sum(axis=2)
    falls = slopes < 0
    falls[:, -1] = slopes[:, -1] < -slopes[:, -2]  # a good step ends at the bottom, or just past it
    return np.asarray(np.logical_and.accumulate(falls, axis=1).mean(axis=1))


def _improving_shares(imbalance: Imbalance, poses: Array, steps: Array) -> Array:
    """1 where a step leaves less force, and otherwise 0."""
    before, after = (np.linalg.norm(imbalance(each), axis=1) for each in (poses, poses + steps))
    return np.asarray(after < before, float)


def _newton_steps(forces: Array, stiffness: Array, least: Array, downhill: bool) -> Array:
    """Along a flat direction there is no step, unless a force drives it."""
    symmetric = (stiffness + stiffness.mT) / 2
    values, axes = np.linalg.eigh(symmetric)
    loads = (forces[:, None] @ axes)[:, 0]
    flat = np.abs(values) < least[:, None]
    loads[flat & (np.abs(loads) < least[:, None])] = 0
    values = np.where(flat, least[:, None], np.abs(values) if downhill else values)
    skew = axes.mT @ (stiffness - symmetric) @ axes * ~(flat[:, None] | flat[..., None])
    moves = np.linalg.solve(values[..., None] * np.eye(forces.shape[1]) + skew, -loads[..., None])
    return np.asarray((axes @ moves)[..., 0])


def _are_bottoms(imbalance: Imbalance, poses: Array, stiffness: Array, least: Array) -> np.ndarray:
    """A flat direction is tried a little way out, since x^3 and -x^4 are flat at 0 too."""
    if not len(poses):
        return np.zeros(0, bool)
    values, axes = np.linalg.eigh((stiffness + stiffness.mT) / 2)
    floor = least[:, None]
    pushes = [
        (imbalance(poses[:, None] + way * axes.mT) * way * axes.mT).sum(axis=2) for way in (PROBE, -PROBE)
    ]
    holds = np.minimum(*pushes) >= -floor * PROBE**2
    return np.asarray(((values >= floor) | ((values > -floor) & holds)).all(axis=1))
