"""Taking the sample through a stretch of time, ever more finely, until its energy balance holds.

This comes before the run takes that stretch, so no state that was handed out is ever taken back.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf
from typing import Self

import numpy as np

from physics.arrays import Array
from physics.integrate.balance import balances, energies_in_play
from physics.integrate.spans import Span
from physics.integrate.stepper import Stepper

# Each attempt has a step this many times shorter than the one before.
STEP_RATIO = 4
MOST_ATTEMPTS = 4


@dataclass(frozen=True)
class Refinement:
    """As far as it has got. Once it is `finished`, `best` is the step to use."""

    stepper: Stepper
    start: Array  # the sample at the time t
    t: float
    stretch: Fraction  # seconds
    tolerance: float  # as a share of the energy in play
    steps: tuple[Fraction, ...]  # still to be tried, the present one first
    best: Fraction
    rows: Array
    done: int = 0
    least_error: float = inf

    @classmethod
    def begin(
        cls, stepper: Stepper, rows: Array, t: float, stretch: Fraction, step: Fraction,
        shortest: float, tolerance: float,
    ) -> Self:  # fmt: skip
        finer = (step / STEP_RATIO**k for k in range(1, MOST_ATTEMPTS))
        steps = tuple(each for each in finer if each >= shortest)
        rows = np.ascontiguousarray(rows)
        return cls(stepper, rows, t, stretch, tolerance, (step, *steps) if steps else (), step, rows)

    @property
    def finished(self) -> bool:
        return not self.steps

    def continued(self, work: int) -> tuple[Self, int]:
        """After about `work` member-stages more, but at least one step. Also the work that is left."""
        step = self.steps[0]
        due = int(self.stretch / step) - self.done
        work_per_step = self.stepper.work_per_step(self.rows.shape[1])
        affordable = min(due, max(1, work // work_per_step))
        steps = self.stepper.up_to_switch(Span(self.t, float(step), self.done, affordable)).steps
        rows = np.empty_like(self.rows)
        finite = self.stepper.step(self.rows, float(step), steps, self.t, self.done, out=rows)
        work -= steps * work_per_step
        if finite and steps < due:
            return replace(self, rows=rows, done=self.done + steps), work
        return self._after_attempt(self._error(rows) if finite else inf), work

    def _error(self, rows: Array) -> float:
        mechanism = self.stepper.mechanism
        start = self.stepper.rows_of(self.start)
        end = self.stepper.rows_of(rows)
        errors = balances(mechanism, end, self.t + float(self.stretch)) - balances(mechanism, start, self.t)
        return float((np.abs(errors) / energies_in_play(mechanism, start, self.t)).max())

    def _after_attempt(self, error: float) -> Self:
        remaining = () if error <= self.tolerance else self.steps[1:]
        following = replace(self, steps=remaining, rows=self.start, done=0)
        if error < self.least_error / 2:  # a finer step that does not help is not worth its cost
            return replace(following, best=self.steps[0], least_error=error)
        return following
