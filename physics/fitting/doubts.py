"""Checks for the mistakes that a good match of the motion does not rule out."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from physics.arrays import even_sample
from physics.errors import NotApplicable
from physics.fitting import verdict
from physics.fitting.lengthening import MOST_SET_ASIDE
from physics.fitting.measurement import Measurement
from physics.fitting.result import Estimate
from physics.fitting.search import Search, searched
from physics.fitting.smoothing import smoothed
from physics.mechanisms.linkage import Linkage
from swinglab_language import N_

USUAL_LENGTHS = (0.003, 30.0)  # metres, of a simple pendulum with the same pace
CLEARLY_BETTER = 25.0  # a fall in chi squared


def misfit_warning(search: Search) -> str:
    attempt = search.attempt
    if attempt.set_aside >= MOST_SET_ASIDE:
        return N_(verdict.MANY_SET_ASIDE, share=100 * attempt.set_aside)
    return N_(verdict.POOR, length=attempt.length, share=min(100 * attempt.misfit, 99))


def size_warnings(search: Search, combinations: dict[str, Estimate]) -> list[str]:
    """A wrong unit of time fits perfectly, with a pendulum of another size."""
    mechanism = search.problem.family.mechanism
    if not (isinstance(mechanism, Linkage) and "G1/A" in combinations and combinations["G1/A"].value > 0):
        return []
    length = mechanism.g / combinations["G1/A"].value
    is_usual = USUAL_LENGTHS[0] < length < USUAL_LENGTHS[1]
    is_expected = mechanism.reach / 20 < length < 5 * mechanism.reach
    return [] if is_usual or is_expected else [N_(verdict.ODD_SIZE, g=mechanism.g, length=length)]


def rate_warnings(search: Search, measurement: Measurement) -> list[str]:
    """Rates are usually worked out from the positions, so they add nothing but a check."""
    if measurement.v is None:
        return []
    _, samples, motion, _ = search.problem
    at = even_sample(len(samples.t), 300)
    rates = smoothed(samples, at, motion.time_scale)[1] / motion.size
    recorded = measurement.v[samples.index[at]] / motion.size
    given = np.isfinite(recorded)
    if not given.any():
        return []
    misses = np.median(np.abs(recorded - rates)[given])
    return [verdict.RATES_DISAGREE] if misses > 0.5 * np.median(np.abs(rates[given])) else []


def is_swapped(
    search: Search,
    measurement: Measurement,
    leave_out: tuple[float, float] | None,
    random: np.random.Generator,
) -> Generator[None, None, bool]:
    """Whether two coordinates fit clearly better in the other order."""
    exchanged = replace(measurement, q=measurement.q[:, ::-1])
    try:
        other = yield from searched(search.problem.family, exchanged, leave_out, random)
    except NotApplicable:
        return False
    if not (other.fits and search.fits):
        return other.fits
    own = search.attempt.shooting
    theirs = other.attempt.shooting
    if own.used.shape != theirs.used.shape:
        return False
    cost = own.weights.costs(own.residuals).sum()
    return bool(
        cost - own.weights.costs(theirs.residuals[..., ::-1]).sum() > max(CLEARLY_BETTER, 0.02 * cost)
    )
