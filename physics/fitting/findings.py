"""Gathering what a fit has found into its record."""

from dataclasses import dataclass, field, replace

import numpy as np

from physics.arrays import Array
from physics.fitting import verdict
from physics.fitting.combinations import Combinations
from physics.fitting.lengthening import Attempt
from physics.fitting.measurement import Measurement
from physics.fitting.parameters import Deduction
from physics.fitting.result import Estimate, Fit, Stepping, Window
from physics.fitting.search import Search
from physics.fitting.shooting import Shooting
from physics.fitting.states import start_states
from physics.fitting.uncertainty import correlation_factor
from physics.mechanisms.linkage import Linkage
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import N_

SPOILT = 1.5  # times the residuals
USUAL_OFFSET = 10.0  # degrees
SMALL_SWING = 0.35  # radians RMS, below which the motion is almost linear


@dataclass(eq=False)
class Findings:
    search: Search
    attempt: Attempt  # the longest
    shooting: Shooting  # the same without its outliers. Its values need not be valid
    scatter: Array  # of those values, and of the offsets
    variation: Array
    combinations: Combinations
    estimates: dict[str, Estimate]  # of the combinations
    known: tuple[str, ...]
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def shooting_with(self, shared: Array) -> Shooting:
        return replace(self.shooting, shared=shared).settled(2)

    def is_spoilt_by(self, shared: Array) -> bool:
        limit = SPOILT * self.shooting.weights.sigma + 1e-3 * self.shooting.motion.size
        return bool((self.shooting_with(shared).weights.sigma > limit).any())


def fit_of(findings: Findings, measurement: Measurement, deduction: Deduction, scatter: Array) -> Fit:
    search = findings.search
    attempt = findings.attempt
    family, samples, motion, _ = search.problem
    shooting = findings.shooting_with(deduction.shared)
    residuals = np.full(measurement.q.shape, np.nan)
    residuals[samples.index[shooting.index[shooting.used]]] = shooting.residuals[shooting.used]
    rms = np.sqrt((shooting.residuals[shooting.used] ** 2).mean(axis=0))
    sigma = np.maximum(rms, shooting.weights.sigma) * correlation_factor(shooting)
    stepping = Stepping(shooting.windows.step, search.held, motion, sigma)
    ends = shooting.windows.times[:, -1].tolist()
    span = float(shooting.windows.times[0, 0]), ends[-1]
    settled = {*deduction.parameters, *deduction.held}
    undetermined = tuple(name for name in family.names if name not in settled)
    slips, knocks = attempt.outliers
    return Fit(
        mechanism=_lifelike(family.mechanism_with(shooting.values), family.mechanism, undetermined),
        measurement=measurement,
        combinations=findings.estimates,
        units={each.name: each.unit for each in family.parameters} | findings.combinations.units,
        parameters=deduction.parameters,
        known=findings.known,
        undetermined=undetermined,
        to_measure=deduction.to_measure,
        offsets=_offsets(findings, measurement),
        offset=shooting.offset,
        windows=tuple(map(Window, start_states(shooting, scatter, sigma), ends)),
        window=float(np.median(np.ptp(shooting.windows.times, axis=1))) + samples.interval,
        span=span,
        residuals=residuals,
        rms=rms,
        noise=attempt.noise,
        slips=int(slips.sum()),
        knocks=int(knocks.sum()),
        warnings=tuple(findings.warnings),
        notes=(*findings.notes, *_notes(findings, span)),
        free=tuple(family.names),
        scatter=scatter,
        variation=findings.variation,
        stepping=stepping,
    )


def _offsets(findings: Findings, measurement: Measurement) -> dict[str, Estimate]:
    shooting = findings.shooting
    errors = np.linalg.norm(findings.scatter[len(shooting.values) :], axis=1)
    offsets = {}
    for j in findings.search.signature.offsets.argmax(axis=1):
        name = shooting.family.mechanism.coordinates[j].name if measurement.offsets else "tilt"
        offsets[name] = Estimate(float(shooting.offset[j]), float(errors[j]))
    return offsets


def _lifelike(mechanism: Mechanism, guess: Mechanism, undetermined: tuple[str, ...]) -> Mechanism:
    """The last link's length only shows in the drawing. It keeps its proportion, and holds its centre."""
    n = mechanism.size
    last = f"l{n}"
    values = mechanism.values
    if not (isinstance(mechanism, Linkage) and last in undetermined and f"lg{n}" in values):
        return mechanism
    if mechanism.payload or mechanism.stops_with(values):
        return mechanism
    other = f"l{n - 1}" if n > 1 else "lg1"
    length = guess.values[last] * values[other] / guess.values[other] if guess.values[other] else 0.0
    return mechanism.replace(**{last: max(length, values[f"lg{n}"]) or values[last]})


def _notes(findings: Findings, span: tuple[float, float]) -> list[str]:
    search = findings.search
    attempt = findings.attempt
    combinations = findings.combinations
    family = search.problem.family
    notes = []
    if search.is_part:
        notes.append(N_(verdict.PART, start=span[0], end=span[1]))
    ratio = float(np.linalg.norm(attempt.rms) / (np.linalg.norm(attempt.noise) + 1e-100))
    if search.fits and ratio > 2 and attempt.misfit > 1e-4:
        notes.append(N_(verdict.IMPERFECT, ratio=round(min(ratio, 99))))
    for coordinate, angle in zip(
        family.mechanism.coordinates, np.degrees(findings.shooting.offset), strict=True
    ):
        if search.fits and abs(angle) > USUAL_OFFSET:
            notes.append(N_(verdict.FAR_ZERO, name=coordinate.name, angle=angle))
    if search.held:
        notes.append(verdict.HELD_TORQUES)
    if combinations.has_slopes:
        notes.append(verdict.SLOPES)
    if combinations.unnamed:
        notes.append(N_(verdict.UNNAMED, count=combinations.unnamed))
    if isinstance(family.mechanism, Linkage):
        is_small = (search.problem.motion.size < SMALL_SWING).all()
        if search.fits and is_small and "D/A" in combinations.units and not search.problem.torques:
            notes.append(verdict.SMALL_SWINGS)
        has_dry = any(name.startswith("c") for name in family.names)
        notes.append(verdict.ROUGH_DRY_FRICTION if has_dry else verdict.ROUGH_FRICTION)
    return notes
