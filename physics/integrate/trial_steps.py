"""Finding the fastest rate of a motion by trying it out, for when no bound can be known beforehand.

A few members are taken through the time ahead in short segments, each twice, with different steps.
The rate is that of the oscillator for which the two would differ by as much.
"""

from math import ceil, inf
from typing import NamedTuple, Self

import numpy as np

from physics.arrays import Array, coordinates, rates
from physics.integrate.stepper import Stepper
from physics.switches import usual_margin

# Steps in a segment. They share no factor, so no fast forcing can fall in time with both.
COARSE = 16
FINE = 25

# The phase of a step is dt times the rate, and RK4 errs by phase^5 / 120 in each step. So the two results
# differ by this much times the fifth power of the coarse step's phase.
GAP_FACTOR = COARSE * (1 - (COARSE / FINE) ** 4) / 120

# The coarse step's phase: what is aimed at, and the most at which the estimate is believed.
WANTED_PHASE = 0.2
MOST_PHASE = 0.35

# A feature that is this many times faster than the two passes show has been missed by both.
HIDDEN = 4

# A smaller gap is rounding, which in a brief pulse would pass for a great rate.
ROUNDING_GAP = 1e-12

# The Python around one segment takes about as long as this many member-stages.
SEGMENT_OVERHEAD = 50_000


class Trial(NamedTuple):
    """A search for the greatest rate within some time ahead, as far as it has got. It never changes."""

    rows: Array  # full
    t: float
    remaining: float  # seconds
    known: float  # a rate that was known beforehand
    rate: float  # which the next segment is cut to suit
    greatest: float
    met_feature: bool = False  # whether it has passed a place where a narrow feature can be

    @classmethod
    def over(cls, horizon: float, rows: Array, t: float, known: float) -> Self:
        known = max(known, 1e-3 / horizon)
        return cls(np.ascontiguousarray(rows), t, horizon, known, known, known)

    @property
    def finished(self) -> bool:
        return not self.remaining > 0

    def after_segment(self, stepper: Stepper, max_rate: float) -> Self:
        """One more segment, with an RK4 stepper. The trial ends early if the rate passes `max_rate`."""
        rows = self.rows
        t = self.t
        mechanism = stepper.mechanism
        determinant_rate = mechanism.rate_bounds.determinant_rate(stepper.rows_of(rows), t)
        if max(self.rate, determinant_rate) > max_rate:
            return self._replace(remaining=0.0, greatest=max(self.rate, determinant_rate))
        # Equal segments, so that the last is never tiny. None is long enough to skip a singular pose.
        # Nor are its steps as long as a controller's samples, which would cut both passes alike.
        sample_rate = stepper.sampling.rate if stepper.sampling else 0.0
        per_second = max(self.rate / (COARSE * WANTED_PHASE), determinant_rate, 2 * sample_rate / COARSE)
        segments = ceil(self.remaining * per_second)
        span = self.remaining / segments
        # Across a switch the two passes could take the very same part of a step, and hide its error.
        switch = stepper.switches.first(t + usual_margin(t), t + span) if stepper.switches else None
        if switch:
            span = switch.t - t
        coarse, fine = np.empty_like(rows), np.empty_like(rows)
        finite = stepper.step(rows, span / COARSE, COARSE, t, out=coarse)
        finite = finite and stepper.step(rows, span / FINE, FINE, t, out=fine)
        before, rough, after = map(stepper.rows_of, (rows, coarse, fine))
        gap = _gap(rough, after, mechanism.scales[:, None], self.known) if finite else inf
        if (stepper.switches or stepper.holds) and gap < ROUNDING_GAP:
            gap = 0.0
        phase = (gap / GAP_FACTOR) ** (1 / 5)
        search = mechanism.narrow_features
        narrow_rate = search.rate(before, after, t, span) if search and phase <= MOST_PHASE else None
        if narrow_rate and narrow_rate > HIDDEN * max(self.known, phase * COARSE / span):
            phase = narrow_rate * span / COARSE
        rate = max(self.known, min(max(phase, WANTED_PHASE / 4), 4 * WANTED_PHASE) * COARSE / span)
        if not phase <= MOST_PHASE:
            return self._replace(rate=rate)
        if switch:
            rate = self.rate  # the segment was short for another reason than the rate
        greatest = max(self.greatest, determinant_rate, phase * COARSE / span)
        return self._replace(
            rows=fine,
            t=t + span,
            remaining=self.remaining - span,
            rate=rate,
            greatest=greatest,
            met_feature=self.met_feature or narrow_rate is not None,
        )


def segment_work(stepper: Stepper, members: int) -> int:
    """What one segment costs, in member-stages."""
    overhead = SEGMENT_OVERHEAD * (3 if stepper.switches else 1)
    if search := stepper.mechanism.narrow_features:
        overhead += search.work
    return (COARSE + FINE) * stepper.work_per_step(members) + overhead


def _gap(coarse: Array, fine: Array, scales: Array, known: float) -> float:
    """The largest difference, as a share of a large change in the coordinates or in their rates."""
    gaps = np.abs(coarse - fine)
    speeds = np.abs(rates(fine) / scales).max(axis=0) + max(known, 1.0)
    return float(max((coordinates(gaps) / scales).max(), (rates(gaps) / scales / speeds).max()))
