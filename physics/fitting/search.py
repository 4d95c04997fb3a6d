"""The search for the motion that fits a measurement best, before anything is said of the parameters."""

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from physics.arrays import Array
from physics.errors import NotApplicable
from physics.fitting import verdict
from physics.fitting.family import Family
from physics.fitting.first_guess import first_guesses
from physics.fitting.lengthening import TOLERABLE, Attempt, FitProblem, first_attempt, first_length
from physics.fitting.measurement import Measurement
from physics.fitting.samples import chosen_samples, complete_samples
from physics.fitting.shooting import solved
from physics.fitting.signature import Signature
from physics.fitting.torques import recorded_torques, torques_of
from physics.fitting.windows import cut

FEWEST_WINDOWS = 4  # of the first length
MOST_GUESSES = 3


@dataclass(frozen=True, eq=False)
class Search:
    problem: FitProblem
    signature: Signature
    guess: Array  # the valid values that it began with
    attempt: Attempt
    is_part: bool  # whether the record was too long to use whole
    held: bool = False  # whether each torque is held until the next sample

    @property
    def fits(self) -> bool:
        return self.attempt.is_within(TOLERABLE)


def searched(
    family: Family,
    measurement: Measurement,
    leave_out: tuple[float, float] | None,
    random: np.random.Generator,
) -> Generator[None, None, Search]:
    samples = complete_samples(measurement)
    if leave_out:
        samples = samples[np.flatnonzero((samples.t < leave_out[0]) | (samples.t > leave_out[1]))]
    is_angle = np.array([each.is_angle for each in family.mechanism.coordinates])
    samples, motion, is_part = chosen_samples(samples, is_angle, torques_of(measurement) is not None)
    used = measurement.between(samples.t[0], samples.t[-1])
    problem = FitProblem(family, samples, motion, recorded_torques(used, held=False))
    if len(cut(samples, first_length(problem))[0]) < FEWEST_WINDOWS:
        raise NotApplicable(verdict.TOO_SHORT)
    if not family.names:
        raise NotApplicable(verdict.NOTHING_TO_FIT)
    yield
    signature = Signature(family, measurement, samples, motion, random)
    guesses = yield from first_guesses(problem, signature, random)
    searches = []
    for guess in guesses[:MOST_GUESSES]:
        if not signature.directions(guess)[:, : len(family.names)].any():
            continue
        attempt = yield from first_attempt(problem, signature, guess)
        search = Search(problem, signature, guess, attempt, is_part)
        if problem.torques:
            search = yield from _with_better_torques(search, used)
        if search.fits:
            return search
        searches.append(search)
    if not searches:
        raise NotApplicable(verdict.NOTHING_TO_FIT)
    return min(searches, key=lambda each: each.attempt.shooting.weights.sigma.prod())


def _with_better_torques(search: Search, measurement: Measurement) -> Generator[None, None, Search]:
    """A file does not say whether its torques were held between the samples, so both are tried."""
    torques = recorded_torques(measurement, held=True)
    smooth = search.attempt.shooting
    shooting = replace(smooth, windows=replace(smooth.windows, torques=torques)).settled(1)
    shooting = yield from solved(shooting, search.signature.directions(shooting.shared), 1e-3)
    if smooth.weights.costs(shooting.residuals).sum() >= smooth.weights.costs(smooth.residuals).sum():
        return search
    attempt = replace(search.attempt, shooting=shooting)
    return replace(search, problem=search.problem._replace(torques=torques), attempt=attempt, held=True)
