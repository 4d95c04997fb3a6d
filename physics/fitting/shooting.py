"""Multiple shooting: least squares for shared values, and for the start of every window.

The shared unknowns are the family's values followed by each coordinate's offset. They move along given
`directions`, which are rows. Finite differences along those, and in each start, are members of one ensemble.
"""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import cached_property
from math import pi
from typing import NamedTuple, Self

import numpy as np

from physics.arrays import Array, Indices
from physics.fitting.family import Family
from physics.fitting.samples import Flags, MotionScales, Samples
from physics.fitting.weights import Weights, weights_for
from physics.fitting.windows import Windows

NUDGE = 1e-7
SHARES = np.array([0.0, 1.0, 0.5, 0.2, 0.05])  # of a start's correction, that are tried side by side
FAR = 1e3  # the residual of a member that blew up, in sizes of the motion
LEAST_INFORMATION = 1e-2  # along a direction, so that one which the data leaves open has a finite error


class NormalEquations(NamedTuple):
    """With the starts eliminated. Each array has a row for every window."""

    information: Array  # about the shared unknowns
    score: Array
    start_covariance: Array
    start_step: Array  # if the shared unknowns stay as they are
    start_slopes: Array  # along each direction


@dataclass(frozen=True, eq=False)
class Shooting:
    """Windows of samples, and the present values of all the unknowns."""

    family: Family
    samples: Samples
    motion: MotionScales
    windows: Windows
    index: Indices  # of each window's samples. A short window repeats its last
    used: Flags  # whether each of those counts
    shared: Array
    starts: Array

    @property
    def values(self) -> Array:
        return self.shared[: len(self.family.names)]

    @property
    def offset(self) -> Array:
        return self.shared[len(self.family.names) :]

    @cached_property
    def residuals(self) -> Array:
        """Measured less modelled: shape (windows, samples, n)."""
        return self._residuals_of(self.shared[None], self.starts[:, None])[..., 0]

    @cached_property
    def weights(self) -> Weights:
        return weights_for(self.residuals, self.used, self.motion.size)

    @property
    def states(self) -> Array:
        """The model's q and v at each window's samples."""
        return self.windows.follow(self.family, self.values[None], self.starts[:, None], True)[..., 0]

    def normal_equations(self, directions: Array, weights: Weights) -> NormalEquations:
        size = self.starts.shape[1]
        scales = np.concatenate([self.motion.size, self.motion.size / self.motion.time_scale])
        members = 1 + size + len(directions)
        shared = self.shared + NUDGE * np.vstack([np.zeros((1 + size, len(self.shared))), directions])
        found = self._residuals_of(shared, self.starts[:, None] + NUDGE * np.eye(members, size, -1) * scales)
        residuals = found[..., :1]
        slopes = (residuals - found[..., 1:]) / NUDGE
        slopes[np.abs(slopes) > 1e6 * self.motion.size[:, None]] = 0.0  # it blew up, or wrapped round
        weighted = np.concatenate([slopes, residuals], axis=-1) * weights.roots(residuals[..., 0])[..., None]
        weighted = weighted.reshape(len(weighted), -1, members)
        products = weighted.mT @ weighted
        own = products[:, :size, :size]
        covariance = np.linalg.inv(own * (1 + 1e-12 * np.eye(size)) + 1e-6 * np.eye(size))
        steps = covariance @ products[:, :size, size:]
        reduced = products[:, size:-1, size:] - products[:, size:-1, :size] @ steps
        steps *= scales[:, None]
        covariance *= np.outer(scales, scales)
        return NormalEquations(
            reduced[..., :-1], reduced[..., -1], covariance, steps[..., -1], -steps[..., :-1]
        )

    def with_best_starts(self, candidates: Array, weights: Weights) -> Self:
        """Each window takes the best of its own. Their shape is (windows, candidates, 2 n)."""
        found = self._residuals_of(np.tile(self.shared, (candidates.shape[1], 1)), candidates)
        best = np.argmin([weights.costs(each) for each in np.moveaxis(found, -1, 0)], axis=0)
        window = np.arange(len(best))
        chosen = replace(self, starts=candidates[window, best])
        vars(chosen)["residuals"] = found[window, ..., best]
        return chosen

    def settled(self, rounds: int, weights: Weights | None = None) -> Self:
        """With better starts, and the same shared values."""
        shooting = self
        for _ in range(rounds):
            present = weights or shooting.weights
            step = shooting.normal_equations(np.empty((0, len(self.shared))), present).start_step
            candidates = shooting.starts[:, None] + SHARES[:, None] * step[:, None]
            shooting = shooting.with_best_starts(candidates, present)
        return shooting

    def _residuals_of(self, shared: Array, starts: Array) -> Array:
        count = len(self.family.names)
        q = self.windows.follow(self.family, shared[:, :count], starts)
        far = FAR * self.motion.size[:, None]
        with np.errstate(all="ignore"):
            residuals = self.samples.q[self.index][..., None] - shared[:, count:].T - q
            is_lost = ~(np.abs(residuals) < far)
            # The number of turns within a gap is not known.
            turn = np.array([[2 * pi * each.is_angle] for each in self.family.mechanism.coordinates])
            residuals -= turn * np.round(residuals / (2 * pi))
        return np.where(is_lost, far, residuals)


def total_information(equations: NormalEquations) -> Array:
    return np.asarray(
        equations.information.sum(axis=0) + LEAST_INFORMATION * np.eye(equations.score.shape[1])
    )


def solved(shooting: Shooting, directions: Array, tolerance: float) -> Generator[None, None, Shooting]:
    """Levenberg and Marquardt's method, until the cost falls by less than this share of itself."""
    damping = 1e-4
    for _ in range(25):
        weights = shooting.weights
        cost = weights.costs(shooting.residuals).sum()
        equations = shooting.normal_equations(directions, weights)
        information = total_information(equations)
        for _ in range(8):
            yield
            damped = information + damping * np.diag(information.diagonal())
            step = np.linalg.lstsq(damped, equations.score.sum(axis=0))[0]
            starts = shooting.starts + equations.start_slopes @ step
            candidates = starts[:, None] + SHARES[:, None] * equations.start_step[:, None]
            moved = replace(shooting, shared=shooting.shared + step @ directions)
            moved = moved.with_best_starts(candidates, weights)
            gain = cost - weights.costs(moved.residuals).sum()
            if gain >= -tolerance * cost:
                break
            damping = max(10 * damping, 1e-3)
        else:
            break
        shooting = moved
        damping /= 10
        if gain < tolerance * cost:
            break
    return shooting
