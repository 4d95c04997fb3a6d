"""Fitting a mechanism to a measurement, from a first guess that may be far off."""

from collections.abc import Generator, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array
from physics.errors import NotApplicable, warn
from physics.fitting import verdict
from physics.fitting.arguments import checked_known, checked_measurement, checked_span
from physics.fitting.combinations import combinations_of
from physics.fitting.descent import Function, slopes_of
from physics.fitting.doubts import is_swapped, misfit_warning, rate_warnings, size_warnings
from physics.fitting.family import Family
from physics.fitting.findings import Findings, fit_of
from physics.fitting.lengthening import lengthened, without_outliers
from physics.fitting.measurement import Measurement
from physics.fitting.parameters import CONTRADICTION, Deduction, Match, Matcher
from physics.fitting.result import Estimate, Fit, FitProgress
from physics.fitting.search import searched
from physics.fitting.shooting import solved
from physics.fitting.uncertainty import uncertainty_of
from physics.generators import result_of
from physics.mechanisms.mechanism import Mechanism, check_mechanism
from swinglab_language import N_, tr

T = TypeVar("T")

VAGUEST = 0.2  # the error of the accelerations, as a share of their size, beyond which errors mean little
GRAVITY_TOLERANCE = 0.03


def fit(
    mechanism: Mechanism, t: ArrayLike, q: ArrayLike, v: ArrayLike | None = None,
    torque: ArrayLike | None = None, known: Iterable[str] = (), *, offsets: bool = True, tilt: bool = False,
    leave_out: tuple[float, float] | None = None, seed: int = 0,
) -> Fit:  # fmt: skip
    """What a measured motion says about the mechanism's parameters, whose own values are a first guess.

    `q` has a row for each time, with NaN in gaps. `torque` is that of each joint's motor. `known` names
    the parameters whose values you have measured. With `offsets` the zero of each angle is fitted too, and
    with only `tilt` the direction of gravity is. The times `leave_out` = (start, end) are not fitted.
    Each reason not to trust the result is given as a PhysicsWarning.
    """
    check_mechanism(mechanism)
    measurement = checked_measurement(mechanism, t, q, v, torque, tilt, offsets)
    result = result_of(fitting(mechanism, measurement, known, leave_out, seed))
    for warning in result.warnings:
        warn(tr(warning))
    return result


def fitting(
    mechanism: Mechanism, measurement: Measurement, known: Iterable[str] = (),
    leave_out: tuple[float, float] | None = None, seed: int = 0,
) -> Generator[FitProgress, None, Fit]:  # fmt: skip
    """As `fit`, in short pieces. To stop it, ask for no more."""
    known, leave_out = checked_known(mechanism, known), checked_span(leave_out)
    family = Family(mechanism)
    random = np.random.default_rng(seed)
    search = yield from _reported(
        searched(family, measurement, leave_out, random), 0.0, 0.5, N_("Finding a first fit")
    )
    signature = search.signature
    attempt = search.attempt
    if search.fits:
        longer = lengthened(search.problem, signature, attempt)
        attempt = yield from _reported(longer, 0.5, 0.75, N_("Fitting longer parts"))
    shooting = without_outliers(attempt)
    directions = signature.directions(shooting.shared)
    if not directions[:, : len(family.names)].any():
        raise NotApplicable(verdict.NOT_FOLLOWED)
    polished = solved(shooting, directions, 0.01 / shooting.used.sum() if search.fits else 1e-2)
    shooting = yield from _reported(polished, 0.75, 0.85, N_("Estimating the errors"))
    uncertainty = uncertainty_of(shooting, directions, measurement.systematic)
    scatter = directions.T @ uncertainty.scatter
    count = len(family.names)
    combinations = combinations_of(signature, shooting.values, random)
    values = combinations.values(shooting.values[None])[0]
    errors = _errors(combinations.values, shooting.values, scatter[:count])
    estimates = dict(zip(combinations.units, map(Estimate, values.tolist(), errors.tolist()), strict=True))

    matcher = Matcher(signature, shooting.shared, scatter, [search.guess])
    valid = yield from _reported(matcher.valid(), 0.85, 0.9, N_("Finding the parameters"))
    findings = Findings(
        search, attempt, shooting, scatter, uncertainty.variation, combinations, estimates, known
    )
    warnings = findings.warnings
    notes = findings.notes
    if not search.fits:
        warnings.append(misfit_warning(search))
    elif matcher.vagueness > VAGUEST:
        warnings.append(verdict.VAGUE)
    elif valid.cost > CONTRADICTION and findings.is_spoilt_by(valid.shared):
        warnings.append(verdict.IMPOSSIBLE)
    is_top_light = "D/A" in estimates and estimates["D/A"].value > 1
    if mechanism.size == 2 and (warnings or is_top_light):
        swapped = is_swapped(search, measurement, leave_out, random)
        if (yield from _reported(swapped, 0.9, 0.95, N_("Checking the columns"))):
            first, second = (each.name for each in mechanism.coordinates)
            warnings.insert(0, N_(verdict.SWAPPED, first=first, second=second))
        elif is_top_light and not warnings:
            notes.append(verdict.MAYBE_SWAPPED)
    if search.fits:
        warnings += size_warnings(search, estimates)
    deduction = Deduction(valid.shared, (*known, "g"))
    if not warnings:
        deduced = _deduced(matcher, valid, findings, random)
        deduction = yield from _reported(deduced, 0.95, 1.0, N_("Finding the parameters"))
    if search.fits:
        warnings += rate_warnings(search, measurement)
    return fit_of(findings, measurement, deduction, matcher.scatter_at(deduction.shared, deduction.held))


def _deduced(
    matcher: Matcher, valid: Match, findings: Findings, random: np.random.Generator
) -> Generator[None, None, Deduction]:
    """With the known values, unless they contradict the data."""
    family = findings.search.problem.family
    known = tuple(name for name in findings.known if name in family.names)
    names = ", ".join(known)
    deduction = yield from matcher.deduced(known, valid, random)
    if deduction is None:
        findings.warnings.append(N_(verdict.CONTRADICTED, names=names))
    elif known and (found := deduction.parameters.get("g")):
        g = family.mechanism.g
        if abs(found.value - g) > GRAVITY_TOLERANCE * g + 4 * found.error:
            findings.warnings.append(N_(verdict.OTHER_GRAVITY, names=names, found=found.value, g=g))
            deduction = None
    if deduction is None:
        findings.known = ()
        return (yield from _deduced(matcher, valid, findings, random))
    if known:
        note = verdict.ADJUSTED if deduction.is_adjusted else verdict.EXACTLY_KNOWN
        findings.notes.append(N_(note, names=names))
    if deduction.parameters and "g" in deduction.held and "g" not in known:
        findings.notes.append(N_(verdict.ASSUMED_GRAVITY, g=family.mechanism.g))
    return deduction


def _errors(function: Function, values: Array, scatter: Array) -> Array:
    # The columns are tiny, and would be lost in rounding with the usual nudge.
    return np.asarray(np.linalg.norm(slopes_of(function, values, 1e3 * scatter.T), axis=1) / 1e3)


def _reported(
    work: Generator[None, None, T], start: float, end: float, words: str
) -> Generator[FitProgress, None, T]:
    """The number of pieces is not known, so the share nears its end ever more slowly."""
    pieces = 0
    while True:
        yield FitProgress(start + (end - start) * pieces / (pieces + 20), words)
        try:
            with np.errstate(all="ignore"):
                next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
        pieces += 1
