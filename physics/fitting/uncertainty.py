"""The uncertainty of the shared unknowns, from how far the parts of the record disagree."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from physics.arrays import Array
from physics.fitting.shooting import Shooting, total_information

MOST_BLOCKS = 24
LEAST_ERROR = 1e-6  # along a direction. The stepper and the differences are no better
NUDGE = 0.01  # of a systematic error


class Uncertainty(NamedTuple):
    scatter: Array  # S, such that S S^T is the covariance of the steps along the directions
    variation: Array  # likewise for the best steps of one window, beyond its noise. Its unit is a column of S


def uncertainty_of(shooting: Shooting, directions: Array, systematic: Array | None) -> Uncertainty:
    """A jackknife over blocks of neighbouring windows, with the measurement's systematic errors added.

    It allows for residuals that are correlated, and for a model that is imperfect.
    A few blocks can agree by chance, so the noise alone sets a floor.
    """
    equations = shooting.normal_equations(directions, shooting.weights)
    information = total_information(equations)
    strengths, axes = np.linalg.eigh(information)
    from_noise = axes / np.sqrt(strengths.clip(1e-2))
    blocks = np.array_split(np.arange(len(equations.score)), min(MOST_BLOCKS, len(equations.score)))
    shifts = np.zeros((len(blocks), len(directions)))  # in standard deviations of the noise alone
    for k, block in enumerate(blocks):
        others = from_noise.T @ (information - equations.information[block].sum(axis=0)) @ from_noise
        shifts[k] = np.linalg.lstsq(others, from_noise.T @ equations.score[block].sum(axis=0), rcond=1e-6)[0]
    shifts -= shifts.mean(axis=0)
    variances, turns = np.linalg.eigh(shifts.T @ shifts * (1 - 1 / len(blocks)))
    floor = min(len(directions) / len(blocks), 1.0) ** 0.5
    errors = from_noise @ turns * np.sqrt(variances.clip(floor))
    # Noise alone gives variances up to this, by the law of Marchenko and Pastur.
    by_chance = (1 + (len(directions) / len(blocks)) ** 0.5) ** 2
    variation = from_noise @ turns * np.sqrt(len(equations.score) * (variances - by_chance).clip(0))
    for change in () if systematic is None else np.moveaxis(systematic, -1, 0):
        samples = replace(shooting.samples, q=shooting.samples.q + NUDGE * change[shooting.samples.index])
        changed = replace(shooting, samples=samples).normal_equations(directions, shooting.weights)
        score = (changed.score - equations.score).sum(axis=0) / NUDGE
        errors = np.column_stack([errors, from_noise @ from_noise.T @ score])
    variances, axes = np.linalg.eigh(errors @ errors.T)
    sizes = np.sqrt(variances.clip(0) + LEAST_ERROR**2)
    return Uncertainty(axes * sizes, (axes / sizes).T @ variation)


def correlation_factor(shooting: Shooting) -> float:
    """How many times larger the error of a mean of residuals is, than if they were independent."""
    weights = shooting.weights
    residuals = shooting.residuals * weights.roots(shooting.residuals)
    total = (residuals**2).sum() + 1e-100
    length = 1.0
    for lag in range(1, residuals.shape[1]):
        correlation = (residuals[:, lag:] * residuals[:, :-lag]).sum() / total
        if correlation <= 0:
            break
        length += 2 * correlation
    return float(length**0.5)
