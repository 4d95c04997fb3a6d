"""What a test of prediction found, in sentences."""

import numpy as np

from physics.arrays import Array

FAIR_COVERAGE = 0.75


def horizon_sentences(threshold: float, horizon: float | None, lost: Array, kept: Array) -> list[str]:
    """`lost` are the seconds after which predictions failed, and `kept` those for which the others ran."""
    limit = f"{_rounded(np.degrees(threshold))}°"
    count = len(lost) + len(kept)
    if not len(lost):
        return [
            f"On data that it was not fitted to, the model stayed within {limit} from all {count} starts "
            f"until the test ended, after {_rounded(kept.min())} to {_rounded(kept.max())} s.",
            "So the motion is regular, or the record is too short to show its chaos.",
        ]
    if horizon is None:
        typical = (
            f"On data that it was not fitted to, the model mostly stayed within {limit} until the test "
            f"ended, after {_rounded(kept.min())} to {_rounded(kept.max())} s."
        )
    else:
        typical = (
            f"The model predicts data that it was not fitted to for about {_rounded(horizon)} s, "
            f"until it is {limit} off."
        )
    soonest = _rounded(lost.min())
    latest = _rounded(lost.max())
    if not len(kept):
        return [typical, f"Over {count} starts, that time ranges from {soonest} to {latest} s."]
    if len(lost) == 1:
        return [typical, f"Of {count} starts, one passed that limit, after {soonest} s."]
    return [typical, f"Of {count} starts, {len(lost)} passed that limit, after {soonest} to {latest} s."]


def coverage_sentence(coverage: float) -> str:
    if coverage >= FAIR_COVERAGE:
        return f"The fit's uncertainty covers the real motion {coverage:.0%} of the time."
    return (
        f"The fit's uncertainty covers the real motion only {coverage:.0%} of the time, so the real "
        "mechanism or its measurement probably has effects that the model lacks."
    )


def _rounded(value: float) -> str:
    return np.format_float_positional(value, precision=2, fractional=False, trim="-")
