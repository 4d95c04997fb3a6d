"""Wall time: when to draw, and how many ticks each frame must run."""

from collections import deque
from collections.abc import Callable
from time import perf_counter, sleep
from typing import NamedTuple

from app.world.world import TICKS_PER_SECOND

FRAME = 1 / 60
# After a longer stall, such as moving the window on Windows, the lost time is not made up.
LONGEST_STALL = 0.5
# Physics may take this much of a frame. Past it, the run goes slow and the controls stay alive.
PHYSICS_BUDGET = 0.014
# However slow the physics is, a frame's commands stop after this long, and so do its ticks.
LONGEST_WORK = 0.03
RECENT = 1.0  # seconds over which the speed is measured


def deadline(seconds: float) -> Callable[[], bool]:
    """It gives True once that long has passed."""
    end = perf_counter() + seconds
    return lambda: perf_counter() > end


class FrameTicks(NamedTuple):
    time: float
    due: int
    run: int


class Clock:
    def __init__(self) -> None:
        self._start = self._due = perf_counter()
        self._ticks = 0  # accounted for, whether run or dropped
        self._tick_cost = 0.0
        self._recent = deque[FrameTicks]()

    @property
    def seconds(self) -> float:
        return perf_counter() - self._start

    @property
    def frame_time(self) -> float:
        """When this frame was due. It moves in even steps for as long as frames are on time."""
        return self._due - self._start

    @property
    def spare(self) -> float:
        """Seconds until the next frame is due."""
        return self._due + FRAME - perf_counter()

    @property
    def speed_share(self) -> float:
        """Ticks run over ticks due, lately."""
        due = sum(frame.due for frame in self._recent)
        return sum(frame.run for frame in self._recent) / due if due else 1.0

    @property
    def least_next_ticks(self) -> int:
        return min(round(FRAME * TICKS_PER_SECOND), self._ticks_in_budget)

    @property
    def _ticks_in_budget(self) -> int:
        return max(1, int(PHYSICS_BUDGET / max(self._tick_cost, 1e-6)))

    def ticks_to_run(self, held_up: bool = False) -> int:
        due = round(self.frame_time * TICKS_PER_SECOND) - self._ticks
        self._ticks += due
        due = min(due, round(LONGEST_STALL * TICKS_PER_SECOND))
        ticks = 0 if held_up else min(due, self._ticks_in_budget)
        self._recent.append(FrameTicks(self._due, due, ticks))
        while self._recent[0].time < self._due - RECENT:
            self._recent.popleft()
        return ticks

    def note_stopped(self, ticks: int) -> None:
        """This frame ran out of time after so many ticks."""
        self._recent[-1] = self._recent[-1]._replace(run=ticks)

    def forget_speed(self) -> None:
        self._recent.clear()

    def note_cost(self, ticks: int, seconds: float) -> None:
        """Of running these ticks. One slow frame, such as a spawn, counts for little."""
        if ticks:
            cost = min(seconds / ticks, 4 * self._tick_cost + 0.002)
            self._tick_cost += 0.25 * (cost - self._tick_cost)

    def wait(self) -> None:
        self._due += FRAME
        early = self._due - perf_counter()
        if early > 0:
            sleep(early)
        elif early < -FRAME:
            self._due -= early
