"""Fitting with short windows first, and with longer ones for as long as the model follows them."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np

from physics.arrays import Array, Indices
from physics.fitting.family import Family
from physics.fitting.samples import Flags, MotionScales, Samples, robust_size
from physics.fitting.shooting import Shooting, solved
from physics.fitting.signature import Signature
from physics.fitting.smoothing import smoothed
from physics.fitting.torques import RecordedTorques
from physics.fitting.weights import outliers
from physics.fitting.windows import Windows, cut

# Lengths of windows, in time scales.
SHORTEST = 2.0
LONGEST = 20.0
FEWEST_SAMPLES = 7
FEWEST_WINDOWS = 8  # that lengthening may leave

# Shares of the motion's size by which the model may miss, beyond the noise.
CLOSE = 0.003
TOLERABLE = 0.01
HOPELESS = 0.25  # even with the noise
MOST_SET_ASIDE = 0.3  # of the samples

TURN_PER_STEP = 0.25
MOST_HALVINGS = 2


class FitProblem(NamedTuple):
    family: Family
    samples: Samples
    motion: MotionScales
    torques: RecordedTorques | None


@dataclass(frozen=True, eq=False)
class Attempt:
    """A fit with windows of one length, and how well the model follows them."""

    shooting: Shooting
    length: float

    @cached_property
    def outliers(self) -> tuple[Flags, Flags]:
        return outliers(self.shooting.residuals, self.shooting.weights, self.shooting.motion.size)

    @cached_property
    def kept(self) -> Flags:
        slips, knocks = self.outliers
        kept = self.shooting.used & ~slips & ~knocks[:, None]
        return np.asarray(kept if kept.any() else self.shooting.used)

    @property
    def set_aside(self) -> float:
        return float(1 - self.kept.sum() / self.shooting.used.sum())

    @cached_property
    def rms(self) -> Array:
        return np.asarray(np.sqrt((self.shooting.residuals[self.kept] ** 2).mean(axis=0)))

    @cached_property
    def noise(self) -> Array:
        """Noise changes from each sample to the next, and a model's error does not."""
        unbroken = self.kept[:, 2:] & self.kept[:, 1:-1] & self.kept[:, :-2]
        if not unbroken.any():
            return self.shooting.motion.noise
        bends = np.diff(self.shooting.residuals, 2, axis=1)[unbroken]
        return np.minimum(robust_size(bends) / 6**0.5, self.shooting.motion.noise)

    @property
    def misfit(self) -> float:
        """As a share of the motion's size."""
        return float((self.rms / self.shooting.motion.size).max())

    def is_within(self, share: float) -> bool:
        is_close = self.rms <= np.hypot(1.7 * self.noise, share * self.shooting.motion.size)
        return bool(is_close.all()) and self.misfit < HOPELESS and self.set_aside < MOST_SET_ASIDE


def shooting_on(problem: FitProblem, firsts: Indices, lasts: Indices, step: float, shared: Array) -> Shooting:
    """With starts from the samples alone."""
    family, samples, motion, torques = problem
    index = firsts[:, None] + np.arange((lasts - firsts).max() + 1)
    used = index <= lasts[:, None]
    index = np.minimum(index, lasts[:, None])
    q, v, _ = smoothed(samples, firsts, motion.time_scale)
    starts = np.hstack([q - shared[len(family.names) :], v])
    return Shooting(
        family, samples, motion, Windows(samples.t[index], step, torques), index, used, shared, starts
    )


def first_length(problem: FitProblem) -> float:
    return max(SHORTEST * problem.motion.time_scale, FEWEST_SAMPLES * problem.samples.interval)


def first_attempt(problem: FitProblem, signature: Signature, shared: Array) -> Generator[None, None, Attempt]:
    """It ends with the second length. The first is so short that a wrong model could follow it too."""
    length = first_length(problem)
    shooting = shooting_on(problem, *cut(problem.samples, length), _first_step(problem), shared).settled(2)
    shooting = yield from solved(shooting, signature.directions(shared), 1e-3)
    return (yield from _doubled(problem, signature, Attempt(shooting, length)))


def lengthened(problem: FitProblem, signature: Signature, attempt: Attempt) -> Generator[None, None, Attempt]:
    while attempt.length < LONGEST * problem.motion.time_scale:
        if len(cut(problem.samples, 2 * attempt.length)[0]) < FEWEST_WINDOWS:
            break
        longer = yield from _doubled(problem, signature, attempt)
        if not longer.is_within(CLOSE) or longer.set_aside > attempt.set_aside + 0.1:
            break
        attempt = longer
    return attempt


def without_outliers(attempt: Attempt) -> Shooting:
    shooting = attempt.shooting
    whole = attempt.kept.any(axis=1)
    windows = replace(shooting.windows, times=shooting.windows.times[whole])
    index = shooting.index[whole]
    starts = shooting.starts[whole]
    return replace(shooting, windows=windows, index=index, used=attempt.kept[whole], starts=starts)


def _doubled(problem: FitProblem, signature: Signature, attempt: Attempt) -> Generator[None, None, Attempt]:
    shorter = attempt.shooting
    length = 2 * attempt.length
    firsts, lasts = cut(problem.samples, length)
    shooting = shooting_on(problem, firsts, lasts, shorter.windows.step, shorter.shared)
    # A slip can spoil the short window that holds a start. Then the window before that one leads there.
    holding = shorter.index[:, 0].searchsorted(firsts, "right") - 1
    candidates = [_continued(shorter, source, problem.samples.t[firsts]) for source in (holding, holding - 1)]
    starts = np.stack([*candidates, shooting.starts], axis=1)
    weights = shooting.weights._replace(sigma=shorter.weights.sigma, spread=np.ones(len(firsts)))
    shooting = shooting.with_best_starts(starts, weights).settled(3)
    yield
    shooting = yield from solved(_accurate(shooting, problem), signature.directions(shooting.shared), 1e-3)
    return Attempt(shooting, length)


def _continued(shooting: Shooting, source: Indices, t: Array) -> Array:
    """The state at each time, on the path from that window's start."""
    source = source.clip(0)
    began = shooting.windows.times[source, 0]
    longest = 3 * np.ptp(shooting.windows.times, axis=1).max()
    windows = replace(shooting.windows, times=np.column_stack([began, t.clip(began, began + longest)]))
    states = windows.follow(shooting.family, shooting.values[None], shooting.starts[source, None], True)
    return np.nan_to_num(states[:, 1, :, 0], posinf=0, neginf=0)


def _first_step(problem: FitProblem) -> float:
    """A whole number of steps lies between two samples, or a whole number of samples in a step."""
    family, samples, motion, torques = problem
    is_angle = [each.is_angle for each in family.mechanism.coordinates]
    speeds = np.abs(np.diff(samples.q[:, is_angle], axis=0)) / np.diff(samples.t)[:, None]
    lag = np.sqrt(2) * motion.noise[is_angle] / samples.interval
    fastest = (np.percentile(speeds, 97, axis=0) - 2 * lag).max(initial=0) if any(is_angle) else 0.0
    step = TURN_PER_STEP / np.clip(fastest, 1.5 / motion.time_scale, 5 / motion.time_scale)
    if torques:  # a torque is constant during a step
        step /= 4
    ratio = samples.interval / step
    return samples.interval / min(ceil(ratio), 32) if ratio > 1 else samples.interval * int(1 / ratio)


def _accurate(shooting: Shooting, problem: FitProblem) -> Shooting:
    """With a step whose error is small beside the residuals."""
    while shooting.windows.step > 1.5 * _first_step(problem) / 2**MOST_HALVINGS:
        finer = replace(shooting, windows=replace(shooting.windows, step=shooting.windows.step / 2))
        changes = np.abs(finer.residuals - shooting.residuals)[shooting.used] / shooting.weights.sigma
        if np.percentile(changes, 90) < 0.1:
            break
        shooting = finer.settled(1)
    return shooting
