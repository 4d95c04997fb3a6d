"""Wall time: when to draw, and how many ticks each frame owes."""

from collections import deque
from time import perf_counter, sleep

from app.world.world import TICKS_PER_SECOND

FRAME = 1 / 60

# After a longer stall, such as moving the window on Windows, the lost time is not made up.
LONGEST_OWED = 0.5

# Physics may take this much of a frame. Past it, the run goes slow and the controls stay alive.
PHYSICS_BUDGET = 0.014

PACE_SPAN = 1.0  # seconds


class Clock:
    def __init__(self) -> None:
        self._start = self._due = perf_counter()
        self._ticks = 0  # accounted for, whether run or dropped
        self._tick_cost = 0.0
        self._recent: deque[tuple[float, int, int]] = deque()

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
    def pace(self) -> float:
        """Ticks run over ticks owed, lately."""
        owed = sum(each[1] for each in self._recent)
        return sum(each[2] for each in self._recent) / owed if owed else 1.0

    @property
    def sure_ticks(self) -> int:
        """The least that the next frame will run."""
        return min(round(FRAME * TICKS_PER_SECOND), self._affordable)

    @property
    def _affordable(self) -> int:
        return max(1, int(PHYSICS_BUDGET / max(self._tick_cost, 1e-6)))

    def ticks_to_run(self, held_up: bool = False) -> int:
        owed = round(self.frame_time * TICKS_PER_SECOND) - self._ticks
        self._ticks += owed
        owed = min(owed, round(LONGEST_OWED * TICKS_PER_SECOND))
        ticks = 0 if held_up else min(owed, self._affordable)
        self._recent.append((self._due, owed, ticks))
        while self._recent[0][0] < self._due - PACE_SPAN:
            self._recent.popleft()
        return ticks

    def charge(self, ticks: int, seconds: float) -> None:
        """Note what running the ticks took. One slow frame, such as a spawn, counts for little."""
        if ticks:
            self._tick_cost += 0.25 * (min(seconds / ticks, 4 * self._tick_cost + 0.002) - self._tick_cost)

    def wait(self) -> None:
        self._due += FRAME
        early = self._due - perf_counter()
        if early > 0:
            sleep(early)
        elif early < -FRAME:
            self._due -= early
