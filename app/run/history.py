"""The recent past of the sample, in metres and seconds, for trails and plots."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from app.run.readings import LeadEnergies, MotorReadings
from app.run.simulation import Simulation
from physics.arrays import Array, without_variants
from physics.compiled.lanes import BLOCK
from physics.mechanisms.mechanism import Mechanism

RATE = 240  # records in a simulated second
SPAN = 20.0  # seconds that are always there to look back on
CAPACITY = int(RATE * SPAN * 1.5)


class Jump(IntEnum):
    """What an edit changed just before a record. The curves of members that it moved have a gap there."""

    NOBODY = 0
    READINGS = 1  # such as the torque, after a change of law
    COPIES = 2
    EVERYONE = 3


class HistoryRecord(NamedTuple):
    t: float
    jump: Jump
    energies: LeadEnergies
    motors: MotorReadings
    tips: Array
    rows: Array

    @classmethod
    def of(cls, t: float, simulation: Simulation, jump: Jump = Jump.NOBODY) -> Self:
        mechanism = simulation.scene.mechanism
        present = simulation.rows_at(t)[:, :BLOCK]
        tips = _one_block(mechanism.points(present, t, only=mechanism.parts[-1].end)[0])
        rows = _one_block(without_variants(present))
        energies = LeadEnergies.of(mechanism, rows, t)
        return cls(t, jump, energies, simulation.motor_readings(t), tips, rows)


class History:
    """Records in a buffer of fixed size. Columns without a member hold NaN."""

    def __init__(self, mechanism: Mechanism) -> None:
        fields = [
            ("t", np.float64),
            ("jump", np.int64),
            ("energies", np.float64, (len(LeadEnergies._fields),)),
            ("motors", np.float64, (len(MotorReadings._fields), mechanism.size)),
            ("tips", np.float64, (2, BLOCK)),
            ("rows", np.float64, (2 * mechanism.size + 2, BLOCK)),
        ]
        self._records: NDArray[np.void] = np.zeros(CAPACITY, fields)
        self._times = np.zeros(CAPACITY)  # contiguous, for searching
        self._length = 0

    @property
    def newest(self) -> float:
        return float(self._times[self._length - 1]) if self._length else -np.inf

    def covers(self, start: float, stop: float) -> bool:
        return self._length > 0 and self._times[0] <= start + 1 / RATE and stop <= self.newest + 2 / RATE

    def between(self, start: float, stop: float) -> NDArray[np.void]:
        """A view of the records from start to stop."""
        times = self._times[: self._length]
        return self._records[times.searchsorted(start) : times.searchsorted(stop, "right")]

    def add(self, records: Iterable[HistoryRecord]) -> None:
        for record in records:
            self._add(record)

    def _add(self, record: HistoryRecord) -> None:
        """An instant has at most two records: the one that ends the past, and the one after every edit."""
        t = record.t
        jump = record.jump
        newest = self.newest
        if t < newest or (t == newest and not jump):
            return
        if t > newest and jump is Jump.READINGS:
            return  # no record is outdated, and the next will show the change
        if t == newest:
            earlier = Jump(int(self._records["jump"][self._length - 1]))
            if earlier or self._length == 1:  # the first record has no past to end
                jump = max(jump, earlier)
                self._length -= 1
        if self._length == CAPACITY:
            self._drop_oldest(CAPACITY // 8)
        self._records[self._length] = record._replace(jump=jump)
        self._times[self._length] = t
        self._length += 1

    def forget_after(self, t: float) -> None:
        self._length = int(self._times[: self._length].searchsorted(t, "right"))

    def _drop_oldest(self, count: int) -> None:
        self._length -= count
        self._records[: self._length] = self._records[count:]
        self._times[: self._length] = self._times[count:]


def _one_block(rows: Array) -> Array:
    """A copy that is padded with NaN to BLOCK members."""
    block = np.full((len(rows), BLOCK), np.nan)
    block[:, : rows.shape[1]] = rows
    return block
