"""How fast an ensemble separates from its lead, and when it bursts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf, log, nan
from typing import NamedTuple

import numpy as np

from physics.arrays import WORK_ROW, Array, coordinates
from physics.chaos.dynamics import WORK_PER_YIELD, Dynamics
from physics.chaos.growth import Growth
from physics.errors import NotApplicable
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

# An ensemble has burst once a copy is this many radians from the lead: the spread is then plain to see.
BURST_SEPARATION = 0.1

# Growth is plainly exponential once it has reached e to these powers. The burst leaves room for few.
LEAST_GROWTH = 4
LEAST_GROWTH_IN_LAST_HALF = 2

SAMPLES_PER_TIME_SCALE = 4
MOST_SAMPLES = 20_000

# The spreads that are tried, each about 7% wider than the last.
TRIAL_SPREADS = np.geomspace(1e-15, BURST_SEPARATION / 2, 479)

# The burst that is found may be this much later than the one asked for, as a factor.
MOST_DELAY = 1.5


def separations(mechanism: Mechanism, rows: Array) -> Array:
    """Each member's largest difference from the lead in any coordinate. A length counts in reaches."""
    q = coordinates(rows)
    largest: Array = (np.abs(q - q[:, :1]) / mechanism.scales[:, None]).max(axis=0)
    return largest


class _Line(NamedTuple):
    slope: float
    intercept: float


@dataclass(frozen=True)
class Divergence:
    """The separation of the farthest copy from the lead, in radians, against time."""

    t: Array
    separation: Array

    @cached_property
    def burst(self) -> float:
        """When the separation first reached 0.1 rad; infinite if it has not."""
        (apart,) = np.nonzero(self.separation >= BURST_SEPARATION)
        if not len(apart):
            return inf
        around = slice(max(0, apart[0] - 1), apart[0] + 1)
        return float(np.interp(BURST_SEPARATION, self.separation[around], self.t[around]))

    @property
    def slope(self) -> float:
        """Of ln(separation) up to the burst, per second. NaN with too few samples."""
        return self._fit.slope

    @property
    def doubling_time(self) -> float:
        """Infinite if the separation grows no faster than a power of t, as it does in regular motion."""
        return log(2) / self.slope if self.slope > 0 and not self._growth.like_a_power else inf

    @property
    def exponential(self) -> bool:
        """Whether the growth up to the burst is plainly so."""
        if self.doubling_time == inf:
            return False
        return self._growth.total > LEAST_GROWTH and self._growth.in_last_half > LEAST_GROWTH_IN_LAST_HALF

    def fitted(self, t: Array) -> Array:
        """The separation on the fitted line."""
        return np.exp(self._fit.slope * t + self._fit.intercept)

    @cached_property
    def _before_burst(self) -> tuple[Array, Array]:
        """The times, and the logarithm of the separation."""
        growing = (self.t <= self.burst) & (self.separation > 0)
        return self.t[growing], np.log(self.separation[growing])

    @cached_property
    def _growth(self) -> Growth:
        t, logs = self._before_burst
        return Growth(t - t[0], logs - logs[0])

    @cached_property
    def _fit(self) -> _Line:
        t, logs = self._before_burst
        if len(t) < 2 or not np.ptp(t):
            return _Line(nan, nan)
        slope, intercept = np.polyfit(t - t[0], logs, 1).tolist()
        return _Line(slope, intercept - slope * t[0])


def follow_divergence(
    dynamics: Dynamics, rows: Array, until: float, start: float = 0.0
) -> Iterator[Divergence]:
    """Of an ensemble whose first member is the lead, from the time `start` on."""
    if not np.ptp(rows[:WORK_ROW], axis=1).any():
        raise NotApplicable(
            tr("divergence is measured between copies, and there is none that differs from the lead")
        )
    times = _sample_times(dynamics, rows, start, until)
    found = np.empty(len(times))
    solver = dynamics.solver(rows, start)
    for k, t in enumerate(times.tolist()):
        while not solver.step_towards(t, WORK_PER_YIELD):
            yield Divergence(times[:k], found[:k])
        found[k] = separations(dynamics.mechanism, solver.rows_at(t)).max()
        yield Divergence(times[: k + 1], found[: k + 1])
    solver.check_energy()


class Burst(NamedTuple):
    spread: float  # from the lead to the last copy
    time: float


def seek_burst(
    dynamics: Dynamics, lead: Array, at: float, direction: Array | None = None, start: float = 0.0
) -> Iterator[Burst | None]:
    """The spread of the line of copies that bursts nearest to the time `at`; None until it is found.

    The line runs along `direction` in q and v, by default every coordinate. Separation grows unevenly,
    so some burst times cannot be reached.
    """
    mechanism = dynamics.mechanism
    if direction is None:
        direction = np.repeat([1.0, 0.0], mechanism.size)
    rows = np.repeat(lead[:, :1], 1 + len(TRIAL_SPREADS), axis=1)
    rows[:WORK_ROW, 1:] += np.outer(direction, TRIAL_SPREADS)
    solver = dynamics.solver(rows, start)
    burst_times = np.full(len(TRIAL_SPREADS), inf)
    for t in _sample_times(dynamics, rows[:, :1], start, start + MOST_DELAY * (at - start)).tolist():
        while not solver.step_towards(t, WORK_PER_YIELD):
            yield None
        apart = separations(mechanism, solver.rows_at(t))[1:] >= BURST_SEPARATION
        # A line holds every narrower one, so it has burst if any of those has.
        just_burst = np.logical_or.accumulate(apart) & np.isinf(burst_times)
        burst_times[just_burst] = t
        if burst_times[0] < inf or (t >= at and just_burst.any()):
            break
        yield None
    solver.check_energy()
    if burst_times[-1] == inf:
        raise NotApplicable(
            tr(
                "even copies {spread:g} apart have not burst by {t:.3g} s: the motion is too regular",
                spread=TRIAL_SPREADS[-1],
                t=t,
            )
        )
    if burst_times[0] < at:
        raise NotApplicable(
            tr(
                "no ensemble holds together until {at:g} s, because "
                "rounding errors alone make it burst at {t:.3g} s",
                at=at,
                t=burst_times[0],
            )
        )
    errors = np.abs(burst_times - at)
    (nearest,) = np.nonzero(errors == errors.min())
    # Of the spreads that burst together, the middle one is least sensitive to another step or count.
    best = nearest[len(nearest) // 2]
    yield Burst(float(TRIAL_SPREADS[best]), float(burst_times[best]))


def _sample_times(dynamics: Dynamics, rows: Array, start: float, until: float) -> Array:
    wanted = SAMPLES_PER_TIME_SCALE * (until - start) / dynamics.time_scale(rows, start)
    return np.linspace(start, until, 1 + int(np.clip(wanted, 200, MOST_SAMPLES)))
