"""The Lyapunov spectrum, by Benettin's method.

A frame of small offsets rides along with the motion and is made orthonormal again every so often; the
exponents are the mean rates at which its axes stretched. Each axis is a pair of real members either
side of the lead, so no Jacobian is needed and any mechanism and force will do.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt

import numpy as np

from physics.arrays import WORK_ROW, Array, coordinates
from physics.chaos.dynamics import WORK_PER_YIELD, Dynamics, wrapped

OFFSET = 1e-6  # in `Dynamics.scales`; a central difference then errs by about 1e-10
FAR_ANGLE = 1e4  # beyond it, whole turns are dropped to leave the offsets their digits

# Rounds lengthen until an axis stretches or shrinks by about e to this power in one.
STRETCH = 2.0
MOST_BEATS_A_ROUND = 16

BATCHES = 10
CLEARLY = 3  # an exponent this many standard errors above 0 is taken to be positive
MOST_RECORDS = 2048


@dataclass(frozen=True)
class Spectrum:
    """`history[k]` is the estimate of the exponents after `t[k]` seconds of motion."""

    t: Array
    history: Array

    @property
    def exponents(self) -> Array:
        """Per second, largest first."""
        return self.history[-1]

    @property
    def uncertainty(self) -> Array:
        """Each exponent's standard error, from how ten equal parts of the run disagree."""
        t, edges = np.append(0.0, self.t), np.linspace(0, self.t[-1], BATCHES + 1)
        growth = [np.interp(edges, t, np.append(0.0, each * self.t)) for each in self.history.T]
        return (np.diff(growth) / edges[1]).std(axis=1, ddof=1) / sqrt(BATCHES)

    @property
    def chaotic(self) -> bool:
        return bool(self.exponents[0] > CLEARLY * self.uncertainty[0])


def follow_spectrum(dynamics: Dynamics, lead: Array, until: float, start: float = 0.0) -> Iterator[Spectrum]:
    """Of the first member of `lead`, from the time `start` on. `until` may be infinite."""
    scales, angles = (
        dynamics.scales[:, None],
        np.array([each.is_angle for each in dynamics.mechanism.coordinates]),
    )
    axes = len(scales)
    # A frame along the variables could start with an axis that never grows, and be slow to sort itself.
    frame = np.linalg.qr(np.random.default_rng(0).normal(size=(axes, axes)))[0]
    solver = dynamics.solver(np.repeat(lead[:, :1], 1 + 2 * axes, axis=1), start)
    longest = MOST_BEATS_A_ROUND * dynamics.time_scale(lead[:, :1], start)
    records, growth, length, now = _Records(axes), np.zeros(axes), solver.dt, start
    while now < until:
        q = coordinates(solver.rows)[:, 0]
        q[:] = np.where(angles & (np.abs(q) > FAR_ANGLE), wrapped(q), q)
        state = solver.rows[:WORK_ROW]
        offset = OFFSET * max(1.0, np.abs(state[:, :1] / scales).max() / FAR_ANGLE)
        state[:, 1:] = state[:, :1] + offset * scales * np.hstack([frame, -frame])

        end = min(now + max(length, 1.5 * solver.dt), until)
        while not solver.step_towards(end, WORK_PER_YIELD):
            if records.count:
                yield records.spectrum
        state, now = (solver.rows_at(end), end) if end == until else (solver.rows, solver.time)
        sides = state[:WORK_ROW, 1:] / (2 * offset * scales)
        frame, stretched = np.linalg.qr(sides[:, :axes] - sides[:, axes:])
        logs = np.log(np.maximum(np.abs(np.diagonal(stretched)), np.finfo(float).eps))
        growth += logs
        length = min(longest, length * STRETCH / max(np.abs(logs).max(), STRETCH / 2))
        records.add(now - start, np.sort(growth)[::-1] / (now - start))
        yield records.spectrum


class _Records:
    """The latest estimate, after an even sample of the earlier ones that never outgrows its table."""

    def __init__(self, axes: int) -> None:
        self._table, self.count = np.empty((MOST_RECORDS, 1 + axes)), 0
        self._every, self._seen = 1, 0

    def add(self, t: float, exponents: Array) -> None:
        self._table[self.count] = t, *exponents
        kept = self._table[: self.count + 1].copy()
        self.spectrum = Spectrum(kept[:, 0], kept[:, 1:])
        self.count += self._seen % self._every == 0
        self._seen += 1
        if self.count == MOST_RECORDS:
            self.count, self._every = MOST_RECORDS // 2, 2 * self._every
            self._table[: self.count] = kept[::2]
