"""Finding the fastest rate of a motion by trying it out, for when no bound can be known beforehand.

A few members are taken through the time ahead in short segments, each twice, with different steps.
The rate is that of the oscillator for which the two would differ by as much.
"""

from math import ceil, inf
from typing import NamedTuple

import numpy as np

from physics.arrays import Array, coordinates, rates
from physics.integrate.methods import RK4
from physics.integrate.stepper import Stepper

# Steps in a segment. They share no factor, so no fast forcing can fall in time with both.
COARSE = 16
FINE = 25

# The phase of a step is dt times the rate, and RK4 errs by phase^5 / 120 in each step. So the two results
# differ by this much times the fifth power of the coarse step's phase.
GAP_FACTOR = COARSE * (1 - (COARSE / FINE) ** 4) / 120

# The coarse step's phase: what is aimed at, and the most at which the estimate is believed.
WANTED_PHASE = 0.2
MOST_PHASE = 0.35


class TrialResult(NamedTuple):
    rate: float
    rows: Array  # where the trial ended
    t: float


def take_trial_steps(
    stepper: Stepper, rows: Array, t: float, horizon: float, known: float, max_rate: float
) -> TrialResult:
    """Find the greatest rate within the horizon, at least the `known` one. Stop if it passes `max_rate`."""
    mechanism = stepper.mechanism
    if stepper.method is not RK4:
        stepper = type(stepper)(mechanism, RK4, stepper.applied)
    rows = np.ascontiguousarray(rows)
    scales = mechanism.scales[:, None]
    greatest = rate = known = max(known, 1e-3 / horizon)
    remaining = horizon
    while remaining > 0:
        determinant_rate = mechanism.rate_bounds.determinant_rate(rows, t)
        if max(rate, determinant_rate) > max_rate:
            return TrialResult(max(rate, determinant_rate), rows, t)
        # Equal segments, so that the last is never tiny. None is long enough to skip a singular pose.
        span = remaining / ceil(remaining * max(rate / (COARSE * WANTED_PHASE), determinant_rate))
        coarse, fine = np.empty_like(rows), np.empty_like(rows)
        finite = stepper.step(rows, span / COARSE, COARSE, t, out=coarse)
        finite = finite and stepper.step(rows, span / FINE, FINE, t, out=fine)
        phase = (_gap(coarse, fine, scales, known) / GAP_FACTOR) ** (1 / 5) if finite else inf
        if phase <= MOST_PHASE:
            rows = fine
            t += span
            remaining -= span
            greatest = max(greatest, determinant_rate, phase * COARSE / span)
        rate = max(known, min(max(phase, WANTED_PHASE / 4), 4 * WANTED_PHASE) * COARSE / span)
    return TrialResult(greatest, rows, t)


def _gap(coarse: Array, fine: Array, scales: Array, known: float) -> float:
    """The largest difference, as a share of a large change in the coordinates or in their rates."""
    gaps = np.abs(coarse - fine)
    speeds = np.abs(rates(fine) / scales).max(axis=0) + max(known, 1.0)
    return float(max((coordinates(gaps) / scales).max(), (rates(gaps) / scales / speeds).max()))
