"""The Lyapunov spectrum, by Benettin's method.

A frame of small offsets follows the motion and is made orthonormal again after each round; the
exponents are the mean rates at which its axes stretched. Each axis is a pair of real members either
side of the lead, so no Jacobian is needed and any mechanism and force will do.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt
from typing import Literal

import numpy as np

from physics.arrays import WORK_ROW, Array, coordinates, without_variants
from physics.chaos.dynamics import WORK_PER_YIELD, Dynamics, wrapped
from physics.chaos.growth import Growth

OFFSET = 1e-6  # in `Dynamics.scales`; a central difference then errs by about 1e-10
FAR_ANGLE = 1e4  # beyond it, whole turns are dropped to leave the offsets their digits

# Rounds lengthen until an axis stretches or shrinks by about e to this power in one.
LOG_GROWTH_PER_ROUND = 2.0
MOST_TIME_SCALES_PER_ROUND = 16

BATCHES = 10
SIGNIFICANCE = 3  # an exponent this many standard errors above 0 is taken to be positive
MOST_RECORDS = 2048

# Chaos needs an error to have grown by e to these powers. Regular motion that passes close to an unstable
# pose, such as a pendulum let go near the top, gains several for a while.
LEAST_GROWTH = 12
LEAST_GROWTH_IN_LAST_HALF = 4

# A run is called regular only if an error has taken this long for each factor e of its growth.
LEAST_TIME_SCALES = 200


@dataclass(frozen=True)
class Spectrum:
    """`history[k]` is the estimate of the exponents after `t[k]` seconds of motion."""

    t: Array
    history: Array
    time_scale: float = 0.0  # of the motion, as `Dynamics.time_scale` gives it
    _distances: Array | None = None  # of the lead from its start at each t, in `Dynamics.scales`
    _can_be_chaotic: bool = True

    @property
    def exponents(self) -> Array:
        """Per second, largest first."""
        return self.history[-1, :]

    @property
    def uncertainty(self) -> Array:
        """Each exponent's standard error, from how ten equal parts of the run disagree."""
        t = np.append(0.0, self.t)
        edges = np.linspace(0, self.t[-1], BATCHES + 1)
        growth = [np.interp(edges, t, np.append(0.0, each * self.t)) for each in self.history.T]
        deviations: Array = (np.diff(growth) / edges[1]).std(axis=1, ddof=1)
        return deviations / sqrt(BATCHES)

    @property
    def verdict(self) -> Literal["chaotic", "unstable", "regular", "undecided"]:
        """An exponent above 0 is not enough, since that of regular motion only falls like ln(t) / t."""
        growth = Growth(self.t, self.history[:, 0] * self.t)
        sustained = growth.total > LEAST_GROWTH and growth.in_last_half > LEAST_GROWTH_IN_LAST_HALF
        if sustained and self.exponents[0] > SIGNIFICANCE * self.uncertainty[0]:
            return "chaotic" if self._can_be_chaotic and self._wanders(growth) else "unstable"
        if growth.like_a_power and self.t[-1] > LEAST_TIME_SCALES * self.time_scale * max(growth.total, 1):
            return "regular"
        return "undecided"

    @property
    def chaotic(self) -> bool:
        return self.verdict == "chaotic"

    def _wanders(self, growth: Growth) -> bool:
        """Whether the lead moves within bounds. It may instead be at rest, or grow as its errors do."""
        if self._distances is None:
            return True
        departure = Growth(self.t, np.log(np.maximum(self._distances / OFFSET, 1)))
        return departure.total > 0 and departure.in_last_half < growth.in_last_half / 2


def follow_spectrum(dynamics: Dynamics, lead: Array, until: float, start: float = 0.0) -> Iterator[Spectrum]:
    """Of the first member of `lead`, from the time `start` on. `until` may be infinite."""
    lead = without_variants(lead[:, :1])
    scales = dynamics.scales[:, None]
    is_angle = np.array([each.is_angle for each in dynamics.mechanism.coordinates])
    axes = len(scales)
    # A frame along the variables could start with an axis that never grows, and be slow to sort itself.
    frame, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(axes, axes)))
    solver = dynamics.solver(np.repeat(lead, 1 + 2 * axes, axis=1), start)
    time_scale = dynamics.time_scale(lead, start)
    longest_round = MOST_TIME_SCALES_PER_ROUND * time_scale
    round_length = solver.dt
    history = _History(axes, time_scale, _can_be_chaotic(dynamics))
    log_growth = np.zeros(axes)
    first_state = lead[:WORK_ROW, :1].copy()
    now = start
    while now < until:
        q = coordinates(solver.rows)[:, 0]
        q[:] = np.where(is_angle & (np.abs(q) > FAR_ANGLE), wrapped(q), q)
        offset = _place_pairs(solver.rows, frame, scales)

        end = min(now + max(round_length, 1.5 * solver.dt), until)
        while not solver.step_towards(end, WORK_PER_YIELD):
            if history.count:
                yield history.spectrum
        if end == until:
            solver.check_energy(end)
            rows = solver.rows_at(end)
            now = end
        else:
            rows = solver.rows
            now = solver.time

        sides = rows[:WORK_ROW, 1:] / (2 * offset * scales)
        frame, triangle = np.linalg.qr(sides[:, :axes] - sides[:, axes:])
        logs = np.log(np.maximum(np.abs(np.diagonal(triangle)), np.finfo(float).eps))
        log_growth += logs
        largest_log = max(np.abs(logs).max(), LOG_GROWTH_PER_ROUND / 2)
        round_length = min(longest_round, round_length * LOG_GROWTH_PER_ROUND / largest_log)
        distance = float(np.abs((rows[:WORK_ROW, :1] - first_state) / scales).max())
        history.add(now - start, distance, np.sort(log_growth)[::-1] / (now - start))
        yield history.spectrum


def _can_be_chaotic(dynamics: Dynamics) -> bool:
    """With one coordinate and no drive, the state moves in a plane, where paths cannot cross."""
    mechanism = dynamics.mechanism
    return mechanism.size > 1 or mechanism.depends_on_time or dynamics.driven


def _place_pairs(rows: Array, frame: Array, scales: Array) -> float:
    """Put a member either side of the lead along each axis of the frame, and return how far."""
    lead = rows[:WORK_ROW, :1]
    offset = OFFSET * max(1.0, float(np.abs(lead / scales).max()) / FAR_ANGLE)
    rows[:WORK_ROW, 1:] = lead + offset * scales * np.hstack([frame, -frame])
    return offset


class _History:
    """The latest estimate, after an even sample of the earlier ones that never outgrows its table."""

    def __init__(self, axes: int, time_scale: float, can_be_chaotic: bool) -> None:
        self.count = 0
        self._table = np.empty((MOST_RECORDS, 2 + axes))
        self._can_be_chaotic = can_be_chaotic
        self._time_scale = time_scale
        self._keep_every = 1
        self._seen = 0

    def add(self, t: float, distance: float, exponents: Array) -> None:
        self._table[self.count] = t, distance, *exponents
        kept = self._table[: self.count + 1].copy()
        self.spectrum = Spectrum(kept[:, 0], kept[:, 2:], self._time_scale, kept[:, 1], self._can_be_chaotic)
        if self._seen % self._keep_every == 0:
            self.count += 1
        self._seen += 1
        if self.count == MOST_RECORDS:
            self.count = MOST_RECORDS // 2
            self._keep_every *= 2
            self._table[: self.count] = kept[::2]
