"""A fit's report as the panel shows it."""

from math import radians

import numpy as np

from app.measurement.fit_report import FitReport
from app.scene.text.writing import short
from app.world.measured import MOST_ERRORS, FitResult, Quantity, legible
from physics.arrays import even_sample
from physics.fitting.prediction import Prediction
from swinglab_language import N_, tr

PLOTTED_HORIZONS = 2.0
LONGEST_PLOT = 20.0  # seconds, as far as a run's history is sure to reach
UNTESTED_PLOT = 5.0
UNTESTED_THRESHOLD = radians(10)


def result_of(report: FitReport) -> FitResult:
    summary = report.summary
    prediction = None if isinstance(report.prediction, str) else report.prediction
    seconds, errors = _typical_errors(prediction) if prediction else (UNTESTED_PLOT, ())
    explanation, *remarks = summary.prediction or [""]
    quantities = [(row.name, f"{row.value} {row.unit}".rstrip(), row.meaning) for row in summary.rows]
    return FitResult(
        headline=_headline(report, prediction),
        explanation=legible(explanation),
        verdict=legible(summary.verdict),
        warnings=tuple(map(legible, summary.warnings)),
        quantities=tuple(Quantity(*map(legible, each)) for each in quantities),
        undetermined=tuple(map(legible, _undetermined(report))),
        notes=tuple(map(legible, [*remarks, *summary.notes, *summary.key])),
        offset=tuple((report.fit.offset * report.fit.fits).tolist()),
        threshold=prediction.threshold if prediction else UNTESTED_THRESHOLD,
        seconds=seconds,
        errors=errors,
    )


def _headline(report: FitReport, prediction: Prediction | None) -> str:
    if not report.fit.fits:
        return tr("Do not trust this fit")
    if not prediction:
        return tr("The model fits")
    if prediction.horizon is None:
        return tr("It predicts as far as the data go")
    return tr("It predicts {seconds} s ahead", seconds=short(prediction.horizon, 2))


def _undetermined(report: FitReport) -> list[str]:
    fit = report.fit
    sentences: list[str] = []
    if not fit.fits:
        return sentences
    if fit.undetermined:
        text = N_("This measurement cannot determine {names}. Their values on screen are only examples.")
        sentences.append(tr(text, names=", ".join(fit.undetermined)))
    if fit.to_measure:
        text = N_("To settle them, measure {names}. Type the values under Known values, and fit again.")
        sentences.append(tr(text, names=", ".join(fit.to_measure)))
    return sentences


def _typical_errors(prediction: Prediction) -> tuple[float, tuple[float, ...]]:
    """The seconds to plot, and the median of the largest errors so far, at equal steps through them."""
    seconds = min(PLOTTED_HORIZONS * (prediction.horizon or np.inf), prediction.times[-1], LONGEST_PLOT)
    seconds = max(seconds, prediction.times[1])
    shown = even_sample(int(prediction.times.searchsorted(seconds, "right")), MOST_ERRORS)
    largest = np.maximum.accumulate(np.nan_to_num(prediction.errors), axis=1)
    return float(prediction.times[shown[-1]]), tuple(np.median(largest[:, shown], axis=0).tolist())
