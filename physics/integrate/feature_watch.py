"""Noticing that a step has jumped a narrow feature, which can leave the energy balance unbroken.

The automatic step resolves the features that its sample meets. This is for the other members, and for a
fixed step. It changes no path.
"""

from copy import copy
from math import floor, log10
from typing import NamedTuple

import numpy as np

from physics.arrays import Array, even_sample, rates
from physics.compiled.lanes import BLOCK
from physics.integrate.step_size import REVIEW
from physics.integrate.stepper import Stepper
from physics.mechanisms.rate_bounds import FeatureSearch
from physics.switches import rounding
from swinglab_language import tr

MOST_WATCHED = 10_000  # members, spread evenly

# A feature counts as jumped if it can change the speed by this share, and its rate times the step is over 1.
LEAST_SHARE = 1e-3

MOST_SEARCHES = 40  # in one look

# A fixed step costs so little that its searches are rationed: some at first, then a share of the work.
FIRST_SEARCHES = 40
SEARCH_SHARE = 0.02


class JumpedFeature(NamedTuple):
    t: float
    dt: float  # that would resolve it

    def __str__(self) -> str:
        return tr(
            "by t = {t:.4g} s a step had jumped over a thin feature of the formulas, such as "
            "a barrier. Set solver.dt, or dt in Python, to {dt:g} or less",
            t=self.t,
            dt=self.dt,
        )


class _Mark(NamedTuple):
    """The watched members at the last look, and how they were to go on."""

    stepper: Stepper
    dt: float
    t: float
    rows: Array
    sides: Array


class FeatureWatch:
    """A shallow copy goes its own way."""

    def __init__(self, automatic: bool) -> None:
        self._automatic = automatic
        self._mark: _Mark | None = None
        self._searches = float(FIRST_SEARCHES)  # that a fixed step can still afford

    def is_due(self, stepper: Stepper, t: float, dt: float) -> bool:
        mark = self._mark
        if mark is None:
            return stepper.mechanism.narrow_features is not None
        if mark.stepper is not stepper or mark.dt != dt or t < mark.t:
            return True
        return self._automatic and t + rounding(t) >= mark.t + float(REVIEW)

    def look(self, stepper: Stepper, rows: Array, t: float, dt: float) -> JumpedFeature | None:
        """Over the steps since the last look. The rows will go on in steps of dt."""
        search = stepper.mechanism.narrow_features
        mark = self._mark
        self._mark = None
        if search is None or not dt:
            return None
        watched = rows.take(even_sample(rows.shape[1], MOST_WATCHED), axis=1)
        sides = search.sides(stepper.rows_of(watched), t)
        self._mark = _Mark(stepper, dt, t, watched, sides)
        # An edit brings another stepper, and may have changed the rows.
        if mark is None or mark.stepper is not stepper or t <= mark.t + rounding(t):
            return None
        work = (t - mark.t) / mark.dt * stepper.work_per_step(rows.shape[1])
        self._searches += SEARCH_SHARE * work / search.work
        passed = np.flatnonzero((sides != mark.sides).any(axis=0))
        if not len(passed) or not (self._automatic or self._searches > 0):
            return None
        scales = stepper.mechanism.scales[:, None]
        speeds = np.abs(rates(stepper.rows_of(watched))[:, passed] / scales).max(axis=0)
        fastest = passed[speeds.argsort()[-BLOCK:]]
        bisection = _Bisection(copy(stepper), mark.dt, search)  # a stepper may keep a record of its steps
        found = bisection.first(mark.rows.take(fastest, axis=1), watched.take(fastest, axis=1), mark.t, t)
        self._searches -= bisection.searches
        return found


class _Bisection:
    """Only over one step are the members' paths well known, so a longer time is taken again in halves."""

    def __init__(self, stepper: Stepper, dt: float, search: FeatureSearch) -> None:
        self.searches = 0
        self._stepper = stepper
        self._dt = dt
        self._search = search

    def first(self, before: Array, after: Array, start: float, end: float) -> JumpedFeature | None:
        if self.searches == MOST_SEARCHES:
            return None
        self.searches += 1
        rows_of = self._stepper.rows_of
        rate = self._search.rate(rows_of(before), rows_of(after), start, end - start, LEAST_SHARE)
        if not (rate and rate * min(self._dt, end - start) > 1):
            return None
        if end - start <= self._dt + rounding(end):
            return JumpedFeature(end, 10.0 ** floor(log10(self._stepper.method.loose / rate)))
        steps = max(1, floor((end - start) / self._dt / 2))
        middle = start + steps * self._dt
        halfway = np.empty_like(before)
        if not self._stepper.step(before, self._dt, steps, start, out=halfway):
            return None
        return self.first(before, halfway, start, middle) or self.first(halfway, after, middle, end)
