"""Predictions of a measured motion, each from a start that has seen only earlier samples."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from physics.arrays import Array, even_sample
from physics.chaos.dynamics import wrapped
from physics.errors import NotApplicable
from physics.fitting.result import Fit
from physics.fitting.states import draw, followed, state_at
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import N_

STARTS = 6
LONGEST = 60.0  # seconds
MEMBERS = 64
LEAST_SAMPLES = 15
MOST_SAMPLES = 1500
SLIP_FILTER = 5  # samples; an error counts only if most of these have it


class PredictionTrial(NamedTuple):
    """An error is the largest of any coordinate. It is in radians, or in reaches for a length."""

    start: float
    times: Array  # of the samples, since the start
    errors: Array  # of the best fit, against the measurement
    fan: Array  # of each drawn member with noise added, against the best fit: shape (times, members)

    def at(self, times: Array, values: Array) -> Array:
        """Its errors or its fan at other times, with NaN after its end."""
        return np.apply_along_axis(lambda each: np.interp(times, self.times, each, right=np.nan), 0, values)


def trials_between(fit: Fit, first: float, last: float, threshold: float) -> list[PredictionTrial]:
    """The starts lie early enough to leave each a long test."""
    latest = last - min((last - first) / 2, LONGEST)
    earliest = first + min(fit.window, (latest - first) / 2)
    trials = []
    for seed, start in enumerate(np.linspace(earliest, latest, STARTS).tolist()):
        with suppress(NotApplicable):
            trials.append(_trial(fit, start, min(last, start + LONGEST), threshold, seed))
    return trials


def _trial(fit: Fit, start: float, end: float, threshold: float, seed: int) -> PredictionTrial:
    from scipy.ndimage import median_filter

    tested = fit.measurement.between(np.nextafter(start, end), end)
    rows = np.flatnonzero(np.isfinite(tested.q).all(axis=1))
    rows = rows[even_sample(len(rows), MOST_SAMPLES)]
    mechanism = fit.mechanism
    if len(rows) < LEAST_SAMPLES or (np.ptp(tested.q[rows], axis=0) < 2 * threshold * mechanism.scales).all():
        raise NotApplicable(N_("There is too little motion to predict."))

    members = draw(fit, state_at(fit, start), MEMBERS, seed)
    paths = followed(fit, start, members, tested.t[rows]).swapaxes(0, 1)
    noise = np.random.default_rng(seed).normal(0, fit.noise, paths.shape)
    others = (paths + noise)[:, 1:]
    measured = (tested.q[rows] - fit.offset)[:, None]
    errors = _distance(mechanism, np.concatenate([measured, others], axis=1) - paths[:, :1])
    errors = median_filter(errors, (SLIP_FILTER, 1), mode="mirror")
    return PredictionTrial(start, tested.t[rows] - start, errors[:, 0], errors[:, 1:])


def _distance(mechanism: Mechanism, differences: Array) -> Array:
    """Whole turns do not count, since a gap can hide one."""
    is_angle = [each.is_angle for each in mechanism.coordinates]
    sizes = np.abs(np.where(is_angle, wrapped(differences), differences)) / mechanism.scales
    return np.asarray(np.nan_to_num(sizes, nan=np.pi).max(axis=-1))


def first_past(times: Array, errors: Array, threshold: float) -> Array:
    """When each column of errors first passes the threshold, or infinity."""
    past = errors > threshold
    return np.where(past.any(axis=0), times[past.argmax(axis=0)], np.inf)
