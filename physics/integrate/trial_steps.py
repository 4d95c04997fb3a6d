"""Finding the pace of a motion by trying it out, for when no bound can be known beforehand.

A few members are taken through the time ahead in short stretches, each twice, with different steps.
The pace is that of the oscillator for which the two would differ by as much.
"""

from math import ceil, inf

import numpy as np

from physics.arrays import Array, coordinates, rates
from physics.integrate.methods import RK4
from physics.integrate.stepper import Stepper

# Steps in a stretch. They share no factor, so no fast forcing can fall in time with both.
COARSE, FINE = 16, 25

# RK4 errs by (pace dt)^5 / 120 a step.
GAP_A_TURN = COARSE * (1 - (COARSE / FINE) ** 4) / 120

# The coarse step times the pace: what is aimed at, and the most at which the estimate is believed.
AIM, TRUSTED = 0.2, 0.35


def rehearse(
    stepper: Stepper, rows: Array, t: float, horizon: float, known: float, fastest: float
) -> tuple[float, Array, float]:
    """The greatest pace within the horizon, at least the `known` one, and the rows and time reached.

    It stops early where the pace passes `fastest`.
    """
    mechanism = stepper.mechanism
    if stepper.method is not RK4:
        stepper = type(stepper)(mechanism, RK4, stepper.applied)
    rows, scales = np.ascontiguousarray(rows), mechanism.scales[:, None]
    known = max(known, 1e-3 / horizon)
    greatest, pace, left = known, known, horizon
    while left > 0:
        collapse = mechanism.rate_bounds.collapse(rows, t)
        if max(pace, collapse) > fastest:
            return max(pace, collapse), rows, t
        # Equal stretches, so that the last is never a sliver. None is long enough to leap a singular pose.
        span = left / ceil(left * max(pace / (COARSE * AIM), collapse))
        coarse, fine = np.empty_like(rows), np.empty_like(rows)
        finite = stepper.step(rows, span / COARSE, COARSE, t, out=coarse)
        finite = finite and stepper.step(rows, span / FINE, FINE, t, out=fine)
        turn = (_gap(coarse, fine, scales, known) / GAP_A_TURN) ** (1 / 5) if finite else inf
        if turn <= TRUSTED:
            rows, t, left = fine, t + span, left - span
            greatest = max(greatest, collapse, turn * COARSE / span)
        pace = max(known, min(max(turn, AIM / 4), 4 * AIM) * COARSE / span)
    return greatest, rows, t


def _gap(coarse: Array, fine: Array, scales: Array, known: float) -> float:
    """The largest difference, as a share of a large change in the coordinates or in their rates."""
    gaps = np.abs(coarse - fine)
    speeds = np.abs(rates(fine) / scales).max(axis=0) + max(known, 1.0)
    return float(max((coordinates(gaps) / scales).max(), (rates(gaps) / scales / speeds).max()))
