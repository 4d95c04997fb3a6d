"""How long a fitted model predicts data that it was not fitted to.

Each half of the record is predicted, from several starts, with parameters fitted to the other half.
"""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import radians
from typing import Any

import numpy as np

from physics.arrays import Array
from physics.errors import NotApplicable
from physics.fitting.fitting import fitting
from physics.fitting.prediction_text import coverage_sentence, horizon_sentences
from physics.fitting.result import Fit, FitProgress
from physics.fitting.trials import PredictionTrial, first_past, trials_between
from physics.fitting.unwrapping import Marks
from physics.generators import result_of, with_progress
from swinglab_language import N_, tr

THRESHOLD = radians(10)
SHARE_OF_MOTION = 0.25  # of the amplitude; the threshold of a small swing is no more than this
LEAST_THRESHOLD = 4  # times the noise
GREATEST_THRESHOLD = radians(60)
LEAST_STARTS = 3
SHOWN_HORIZONS = 1.5
CURVE_POINTS = 400
FAN_PERCENTILES = (5, 50, 95)
REFIT_SHARE = 0.7  # of the work

WORDS = N_("Testing how long it predicts")
TOO_SHORT = N_("The record is too short to test a prediction. Each half of it must be enough for a fit.")
TOO_NOISY = N_("The noise is too large, compared with the motion, to test a prediction.")
ONE_HALF = N_("Only one half of the record could be tested.")
POOR_HALF = N_(
    "Half of the record gives a poorer fit than the whole, so the model may really predict for longer."
)


@dataclass(frozen=True, eq=False)
class Prediction:
    """Times are in seconds. An error is that of the worst coordinate, in radians or in reaches."""

    threshold: float  # the error at which a prediction has failed
    starts: Array
    horizons: Array  # from each start until it failed, or until its test ended
    failed: Marks
    horizon: float | None  # the median, if most failed
    fan_horizon: float | None  # the same for members that are drawn from the uncertainty
    coverage: float  # the share of the time, up to the horizons, in which the error was within the fan's
    times: Array = field(repr=False)  # since the start, evenly spaced
    errors: Array = field(repr=False)  # a row for each start, with NaN after its test ended
    typical_error: Array = field(repr=False)  # their median
    fan: Array = field(repr=False)  # the error that the uncertainty leads one to expect: a row a percentile
    notes: tuple[str, ...] = ()

    @property
    def summary(self) -> tuple[str, ...]:
        lost = self.horizons[self.failed]
        kept = self.horizons[~self.failed]
        horizons = horizon_sentences(self.threshold, self.horizon, lost, kept)
        return (*horizons, coverage_sentence(self.coverage), *map(tr, self.notes))

    def as_dict(self) -> dict[str, Any]:
        """As lists and floats, ready for JSON."""
        return {
            "threshold_deg": float(np.degrees(self.threshold)),
            "horizon": self.horizon,
            "fan_horizon": self.fan_horizon,
            "coverage": self.coverage,
            "starts": self.starts.tolist(),
            "horizons": self.horizons.tolist(),
            "failed": self.failed.tolist(),
            "notes": list(self.notes),
        }


def predict(fit: Fit) -> Prediction:
    """Raises NotApplicable if the record is too short or too noisy for the test."""
    return result_of(predicting(fit))


def predicting(fit: Fit) -> Generator[FitProgress, None, Prediction]:
    threshold = _threshold(fit)
    first, last = fit.span
    middle = (first + last) / 2
    measurement = fit.measurement.between(first, last)
    # A slip is no failure of the model.
    sound = replace(fit.measurement, q=np.where(np.isnan(fit.residuals), np.nan, fit.measurement.q))
    halves: list[list[PredictionTrial]] = []
    notes = set()
    for k, half in enumerate([(first, middle), (middle, last)]):
        with suppress(NotApplicable):
            steps = fitting(fit.mechanism, measurement, fit.known, leave_out=half)
            refit = yield from _as_part(steps, k)
            halves.append(trials_between(replace(refit, measurement=sound), *half, threshold))
            if fit.fits and not refit.fits:
                notes.add(POOR_HALF)
    trials = [each for half in halves for each in half]
    if len(trials) < LEAST_STARTS:
        raise NotApplicable(TOO_SHORT)
    if sum(map(bool, halves)) == 1:
        notes.add(ONE_HALF)
    return _gathered(trials, threshold, tuple(sorted(notes)))


def _as_part(steps: Generator[FitProgress, None, Fit], half: int) -> Generator[FitProgress, None, Fit]:
    return with_progress(steps, lambda done: FitProgress((half + REFIT_SHARE * done.share) / 2, WORDS))


def _threshold(fit: Fit) -> float:
    """Even a model that only hung still would stay within 10° of a small swing."""
    low, high = np.nanquantile(fit.measurement.between(*fit.span).q, [0.02, 0.98], axis=0)
    amplitude = ((high - low) / 2 / fit.mechanism.scales).max()
    threshold = min(THRESHOLD, SHARE_OF_MOTION * amplitude)
    threshold = max(threshold, LEAST_THRESHOLD * radians(fit.noise_deg))
    if threshold > min(amplitude, GREATEST_THRESHOLD):
        raise NotApplicable(TOO_NOISY)
    return float(threshold)


def _gathered(trials: list[PredictionTrial], threshold: float, notes: tuple[str, ...]) -> Prediction:
    ends = np.array([each.times[-1] for each in trials])
    passes = np.array([first_past(each.times, each.errors, threshold) for each in trials])
    fan_passes = np.array([first_past(each.times, each.fan, threshold) for each in trials])
    covered = [
        (each.errors <= np.percentile(each.fan, FAN_PERCENTILES[-1], axis=1))[each.times <= passed].mean()
        for each, passed in zip(trials, passes, strict=True)
    ]

    # Long after the last failure there is nothing more to see.
    times = np.linspace(0, min(np.median(ends), SHOWN_HORIZONS * passes.max()), CURVE_POINTS)
    errors = np.array([each.at(times, each.errors) for each in trials])
    fans = np.array([each.at(times, each.fan) for each in trials])
    return Prediction(
        threshold=threshold,
        starts=np.array([each.start for each in trials]),
        horizons=np.minimum(passes, ends),
        failed=np.isfinite(passes),
        horizon=_typical(passes, ends),
        fan_horizon=_typical(fan_passes, ends[:, None]),
        coverage=float(np.mean(covered)),
        times=times,
        errors=errors,
        typical_error=np.nanmedian(errors, axis=0),
        fan=np.nanpercentile(fans, FAN_PERCENTILES, axis=(0, 2)),
        notes=notes,
    )


def _typical(passes: Array, ends: Array) -> float | None:
    """A test that ended first counts with its length, so this can only be too short."""
    return float(np.median(np.minimum(passes, ends))) if np.isfinite(passes).mean() > 0.5 else None
