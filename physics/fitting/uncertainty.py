"""The uncertainty of the shared unknowns, from how far the parts of the record disagree."""

import numpy as np

from physics.arrays import Array
from physics.fitting.shooting import Shooting, total_information

MOST_BLOCKS = 24
LEAST_ERROR = 1e-6  # along a direction. The stepper and the differences are no better


def scatter_of(shooting: Shooting, directions: Array) -> Array:
    """S, such that S S^T is the covariance of the steps along the directions.

    It is a jackknife over blocks of neighbouring windows, which allows for residuals that are correlated
    and for a model that is imperfect. A few blocks can agree by chance, so the noise alone sets a floor.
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
    scatter = from_noise @ turns * np.sqrt(variances.clip(floor))
    variances, axes = np.linalg.eigh(scatter @ scatter.T)
    return np.asarray(axes * np.sqrt(variances.clip(0) + LEAST_ERROR**2))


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
