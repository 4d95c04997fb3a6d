"""The recent past of the scouts, in metres and seconds, for trails and plots."""

from enum import IntEnum

import numpy as np

from app.run.simulation import Simulation
from physics.compiled.lanes import WIDTH
from physics.mechanisms.mechanism import Mechanism

RATE = 240  # samples a simulated second
SPAN = 20.0  # seconds that are always there to look back on
CAPACITY = int(RATE * SPAN * 1.5)


class Jump(IntEnum):
    """Who was moved by an edit just before a sample. The pen lifts there."""

    NOBODY = 0
    COPIES = 1
    EVERYONE = 2


class History:
    """Samples in a buffer of fixed size. Columns without a member hold NaN."""

    def __init__(self, mechanism: Mechanism) -> None:
        sample = [
            ("t", np.float64),
            ("jump", np.int64),
            ("energies", np.float64, (2,)),  # the lead's kinetic and potential
            ("motors", np.float64, (2, mechanism.size)),  # its errors and torques; NaN where there are none
            ("tips", np.float64, (2, WIDTH)),
            ("rows", np.float64, (2 * mechanism.size + 2, WIDTH)),
        ]
        self._samples = np.zeros(CAPACITY, sample)
        self._times = np.zeros(CAPACITY)  # contiguous, for searching
        self._length = 0

    @property
    def newest(self) -> float:
        return float(self._times[self._length - 1]) if self._length else -np.inf

    def covers(self, start: float, stop: float) -> bool:
        return self._length > 0 and self._times[0] <= start + 1 / RATE and stop <= self.newest + 2 / RATE

    def between(self, start: float, stop: float) -> np.ndarray:
        """A view of the samples from start to stop."""
        times = self._times[: self._length]
        return self._samples[times.searchsorted(start) : times.searchsorted(stop, "right")]

    def record(self, t: float, simulation: Simulation, jump: Jump = Jump.NOBODY) -> None:
        """Add a sample. One at the newest instant replaces that, unless it would hide where a jump began."""
        if t < self.newest or (t == self.newest and not jump):
            return
        if t == self.newest and (earlier := self._samples["jump"][self._length - 1]):
            jump, self._length = max(jump, earlier), self._length - 1
        if self._length == CAPACITY:
            self._drop_oldest(CAPACITY // 8)
        mechanism, rows = simulation.scene.mechanism, simulation.rows_at(t)
        if rows.shape[1] != WIDTH:
            given, rows = rows[:, :WIDTH], np.full((len(rows), WIDTH), np.nan)
            rows[:, : given.shape[1]] = given
        tips = mechanism.points(rows, t, only=mechanism.parts[-1].end)[0]
        energies, motors = mechanism.energies(rows, t)[:, 0], simulation.motor_readings(rows, t)
        self._samples[self._length] = t, jump, energies, motors, tips, rows
        self._times[self._length] = t
        self._length += 1

    def forget_after(self, t: float) -> None:
        self._length = int(self._times[: self._length].searchsorted(t, "right"))

    def _drop_oldest(self, count: int) -> None:
        self._length -= count
        self._samples[: self._length], self._times[: self._length] = (
            self._samples[count:],
            self._times[count:],
        )
