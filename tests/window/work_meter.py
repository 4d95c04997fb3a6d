"""Counting the solver's work on the window's thread, so that no test needs a clock."""

import threading

from app.run.resumable import WORK_PER_PIECE
from physics.integrate.stepper import Stepper

# A frame's commands and its ticks each stop within a piece of their limit, and an edit does a piece too.
MOST_PER_FRAME = 6 * WORK_PER_PIECE


class WorkMeter:
    """In member-stages."""

    def __init__(self, monkeypatch):
        self.total = 0
        self.most_in_a_frame = 0
        self._at_last_frame = 0
        step = Stepper.step

        def counted(stepper, rows, dt, steps=1, *arguments, **options):
            if threading.current_thread() is threading.main_thread():
                self.total += steps * stepper.work_per_step(rows.shape[1])
            return step(stepper, rows, dt, steps, *arguments, **options)

        monkeypatch.setattr(Stepper, "step", counted)
        monkeypatch.setattr("app.instruments.scheduler.Scheduler.give_time", lambda *_: self._end_frame())

    def limit(self):
        end = self.total + WORK_PER_PIECE // 2
        return lambda: self.total > end

    def _end_frame(self):
        self.most_in_a_frame = max(self.most_in_a_frame, self.total - self._at_last_frame)
        self._at_last_frame = self.total
