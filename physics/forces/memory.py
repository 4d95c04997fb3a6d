"""What a controller remembers for each member: rows that stand below those of `physics.arrays`.

    n rows      the generalised force that is held, or else the integrals

A sampled controller has these as well:

    n rows      the integrals
    MEMBER      the member's number, which picks its noise
    READ        the number of the next sample to be read, where sample k is due at k / rate
    APPLIED     the number of the next sample to reach the motors
    QUEUE       from here on, n rows for each sample that is on its way. Sample k has the slot k % slots.
"""

from dataclasses import dataclass
from math import ceil, floor, inf
from typing import NamedTuple

import numpy as np

from physics.arrays import Array, Indices

MEMBER, READ, APPLIED, QUEUE = range(4)  # counted from the row 2 n

# An event this close to a time is at that time: in seconds, and as a share of the time.
SAME_TIME = 1e-12
SAME_SHARE = 1e-14


@dataclass(frozen=True)
class Sampling:
    rate: float
    latency: float = 0.0
    noise: float | tuple[float, ...] = 0.0  # for all of q and v, or for each
    seed: int = 0

    @property
    def slots(self) -> int:
        return floor(self.latency * self.rate) + 1

    def first_from(self, t: float) -> int:
        """The number of the first sample at t or later."""
        return ceil((t - SAME_TIME - SAME_SHARE * abs(t)) * self.rate)


@dataclass(frozen=True)
class Memory:
    """With no integrals and no sampling, it is that of torques which are given from outside."""

    integrates: bool = False
    sampling: Sampling | None = None
    held_for: float = inf  # seconds, after which new torques are given from outside

    @property
    def holds(self) -> bool:
        return self.sampling is not None or not self.integrates

    def row_count(self, n: int) -> int:
        return (2 + self.sampling.slots) * n + QUEUE if self.sampling else n

    def begun(self, n: int, t: float, members: Indices, before: "Remembered | None" = None) -> Array:
        """The rows for these members at t. They keep all that they can of what was remembered `before`."""
        rows = np.zeros((self.row_count(n), len(members)))
        if sampling := self.sampling:
            rows[2 * n + READ] = sampling.first_from(t)
            rows[2 * n + APPLIED] = sampling.first_from(t - sampling.latency)
        if before and before.size == n:
            known = min(before.rows.shape[1], len(members))
            self._keep(before, rows[:, :known])
            rows[:, known:] = rows[:, :1]  # a new member starts as the lead is
        if self.sampling:
            rows[2 * n + MEMBER] = members
        return rows

    def _keep(self, before: "Remembered", rows: Array) -> None:
        old = before.memory
        n = before.size
        old_rows = before.rows[:, : rows.shape[1]]
        if old == self:
            rows[:] = old_rows
            return
        if self.integrates and old.integrates:
            self._integrals(rows, n)[:] = old._integrals(old_rows, n)
        if not (self.holds and old.holds):
            return
        rows[:n] = old_rows[:n]
        if sampling := self.sampling:
            # Each sample on its way gets the torque of the reading that was nearest in time.
            applied, read = int(rows[2 * n + APPLIED, 0]), int(rows[2 * n + READ, 0])
            rows[:n] = old._asked_near((applied - 1) / sampling.rate, old_rows, n)
            for k in range(applied, read):
                self._slot(rows, n, k)[:] = old._asked_near(k / sampling.rate, old_rows, n)

    def _asked_near(self, t: float, rows: Array, n: int) -> Array:
        if not self.sampling:
            return rows[:n]
        k = min(round(t * self.sampling.rate), int(rows[2 * n + READ, 0]) - 1)
        return self._slot(rows, n, k) if k >= rows[2 * n + APPLIED, 0] else rows[:n]

    def _integrals(self, rows: Array, n: int) -> Array:
        return rows[n : 2 * n] if self.sampling else rows

    def _slot(self, rows: Array, n: int, sample: int) -> Array:
        assert self.sampling
        return rows[2 * n + QUEUE + sample % self.sampling.slots * n :][:n]


class Remembered(NamedTuple):
    """What some members' controller remembers. The lead comes first."""

    memory: Memory
    size: int  # of the mechanism
    rows: Array

    def of_lead(self) -> "Remembered":
        return self._replace(rows=self.rows[:, :1].copy())
