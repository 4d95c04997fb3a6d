"""What a test of prediction found, in sentences."""

import numpy as np

from physics.arrays import Array
from swinglab_language import N_, tr

FAIR_COVERAGE = 0.75

ALL_STAYED = N_(
    "On data that it was not fitted to, the model stayed within {limit}° from all {count} starts "
    "until the test ended, after {shortest} to {longest} s."
)
MOST_STAYED = N_(
    "On data that it was not fitted to, the model mostly stayed within {limit}° until the test "
    "ended, after {shortest} to {longest} s."
)
REGULAR = N_("So the motion is regular, or the record is too short to show its chaos.")
HORIZON = N_(
    "The model predicts data that it was not fitted to for about {time} s, until it is {limit}° off."
)
ALL_FAILED = N_("Over {count} starts, that time ranges from {shortest} to {longest} s.")
ONE_FAILED = N_("Of {count} starts, one passed that limit, after {shortest} s.")
SOME_FAILED = N_("Of {count} starts, {failed} passed that limit, after {shortest} to {longest} s.")
COVERED = N_("The fit's uncertainty covers the real motion {share:.0%} of the time.")
POORLY_COVERED = N_(
    "The fit's uncertainty covers the real motion only {share:.0%} of the time, so the real "
    "mechanism or its measurement probably has effects that the model lacks."
)


def horizon_sentences(threshold: float, horizon: float | None, lost: Array, kept: Array) -> list[str]:
    """`lost` are the seconds after which predictions failed, and `kept` those for which the others ran."""
    limit = _rounded(np.degrees(threshold))
    count = len(lost) + len(kept)
    if not len(lost):
        return [tr(ALL_STAYED, limit=limit, count=count, **_range_of(kept)), tr(REGULAR)]
    if horizon is None:
        typical = tr(MOST_STAYED, limit=limit, **_range_of(kept))
    else:
        typical = tr(HORIZON, limit=limit, time=_rounded(horizon))
    failures = ALL_FAILED if not len(kept) else ONE_FAILED if len(lost) == 1 else SOME_FAILED
    return [typical, tr(failures, count=count, failed=len(lost), **_range_of(lost))]


def coverage_sentence(coverage: float) -> str:
    return tr(COVERED if coverage >= FAIR_COVERAGE else POORLY_COVERED, share=coverage)


def _range_of(times: Array) -> dict[str, str]:
    return {"shortest": _rounded(times.min()), "longest": _rounded(times.max())}


def _rounded(value: float) -> str:
    return np.format_float_positional(value, precision=2, fractional=False, trim="-")
