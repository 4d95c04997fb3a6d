"""Drawing fewer rods while frames are late, so that the motion need not slow."""

from math import ceil, floor, log2

from app.view.stage.lighting import MOST_LIVE_RODS
from app.window.clock import FRAME

LEAST_RODS = 500  # fewer would look dimmer, and would save almost nothing
FADE_SECONDS = 0.5  # for every other rod to go, or to come back
LONGEST_FADE_STEP = 0.05  # seconds, so that a fade takes several frames even when they are slow

# A frame's work, as a share of its time. Twice the rods make at most twice the work.
LATE = 1.0
ROOM_TO_TRY = 0.85
ROOM_FOR_CERTAIN = 0.45
RETRY_SECONDS = 8.0  # after thinning, before more rods are tried without certain room


class Thinning:
    """`halvings` says how often the rods are halved. It moves smoothly, and rests at whole numbers."""

    def __init__(self) -> None:
        self.halvings = 0.0
        self._goal = 0
        self._rods = 0
        self._load = 0.0
        self._until_retry = 0.0

    def offer(self, rods: int) -> None:
        """So many could be drawn. If that is more than before, they are added only as time allows."""
        if rods == self._rods:
            return
        affordable = self._rods / 2**self._goal if self._goal else max(self._rods, MOST_LIVE_RODS)
        self._rods = rods
        self._goal = min(ceil(log2(max(1.0, rods / affordable))), self._most_halvings)
        self.halvings = float(self._goal)
        self._load = ROOM_TO_TRY

    def note_frame(self, seconds: float) -> None:
        """Of a frame's work. One slow frame, such as a spawn, counts for little."""
        self._load += 0.1 * (min(seconds / FRAME, 2.0) - self._load)
        passed = max(seconds, FRAME)
        self._until_retry -= passed
        if self.halvings == self._goal:
            self._choose_goal()
        if self.halvings < self._goal:
            self._load = ROOM_TO_TRY  # fading rods still cost in full, so measure afresh once they are gone
        step = min(passed, LONGEST_FADE_STEP) / FADE_SECONDS
        self.halvings = min(max(self._goal, self.halvings - step), self.halvings + step)

    @property
    def _most_halvings(self) -> int:
        return floor(log2(max(1.0, self._rods / LEAST_RODS)))

    def _choose_goal(self) -> None:
        if self._load > LATE:
            self._goal = min(self._goal + 1, self._most_halvings)
            self._until_retry = RETRY_SECONDS
        elif self._load < (ROOM_FOR_CERTAIN if self._until_retry > 0 else ROOM_TO_TRY):
            self._goal = max(self._goal - 1, 0)
