"""How much each residual counts, so that a slip costs a sample and a knock costs a window."""

from typing import NamedTuple

import numpy as np

from physics.arrays import Array
from physics.fitting.samples import MAD_TO_SIGMA, Flags

CAUCHY = 3.0  # a residual of so many standard deviations has half the weight
SLIP = 6.0  # standard deviations
KNOCK = 5.0  # times the misfit of the windows around
USUAL_RANGE = 1.5  # of the windows' misfits, within which all count alike

# Shares of the motion's size.
LEAST_NOISE = 1e-6
LEAST_FAULT = 0.01  # a precise encoder shows smaller errors of the model, which are no faults
GROSS = 0.05  # a miss that no small flaw of the model explains


class Weights(NamedTuple):
    used: Flags  # (windows, samples)
    sigma: Array  # each coordinate's usual residual
    spread: Array  # how many times larger each window's residuals are, and at least 1

    def squares(self, residuals: Array) -> Array:
        """In standard deviations."""
        return (residuals / (self.sigma * self.spread[:, None, None])) ** 2

    def costs(self, residuals: Array) -> Array:
        """Of each window. For small residuals it is chi squared."""
        losses = CAUCHY**2 * np.log1p(self.squares(residuals).mean(axis=2) / CAUCHY**2)
        return np.asarray(len(self.sigma) * (losses * self.used).sum(axis=1))

    def roots(self, residuals: Array) -> Array:
        """The factors that make least squares descend that cost."""
        shares = self.used / (1 + self.squares(residuals).mean(axis=2) / CAUCHY**2)
        return np.asarray(np.sqrt(shares)[..., None] / (self.sigma * self.spread[:, None, None]))


def weights_for(residuals: Array, used: Flags, size: Array) -> Weights:
    count = used.sum(axis=1).mean()
    # Each start takes up two of a coordinate's residuals.
    sigma = MAD_TO_SIGMA * np.median(np.abs(residuals[used]), axis=0) * np.sqrt(count / max(count - 2, 1))
    sigma = np.maximum(sigma, LEAST_NOISE * size)
    misses = np.sort(np.where(used, np.sqrt(((residuals / sigma) ** 2).mean(axis=2)), np.inf), axis=1)
    middle = misses[np.arange(len(used)), used.sum(axis=1) // 2]
    return Weights(used, sigma, np.clip(middle / USUAL_RANGE, 1.0, 1e12))


def outliers(residuals: Array, weights: Weights, size: Array) -> tuple[Flags, Flags]:
    """Whether each sample is a slip, and whether each window holds a knock."""
    from scipy.ndimage import binary_propagation

    used = weights.used
    is_large = used & (np.abs(residuals) > LEAST_FAULT * size).any(axis=2)
    is_far = is_large & (weights.squares(residuals).max(axis=2) > SLIP**2)
    counts = used.sum(axis=1)
    around = np.lib.stride_tricks.sliding_window_view(np.pad(weights.spread, 3, "reflect"), 7)
    knocks = (weights.spread > KNOCK * np.median(around, axis=1)) & is_large.any(axis=1)
    # A hand spoils many windows in a row, so those are judged against the whole record.
    is_poor = (weights.spread > KNOCK) & is_large.any(axis=1)
    is_gross = (used & (np.abs(residuals) > GROSS * size).any(axis=2)).sum(axis=1) > counts / 2
    knocks |= binary_propagation(is_poor & is_gross, mask=is_poor)
    knocks |= is_far.sum(axis=1) > 0.4 * counts
    # After a slip the motion returns to the model. After a knock it does not.
    for ends in (np.arange(4) + np.zeros_like(counts)[:, None], counts[:, None] - 1 - np.arange(4)):
        knocks |= np.take_along_axis(is_far, ends.clip(0, used.shape[1] - 1), axis=1).all(axis=1)
    return is_far & ~knocks[:, None], knocks
