"""A simulation following a script of edits, with checkpoints to come back to."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from app.run.outcome import Outcome
from app.run.simulation import Simulation


class Entry(NamedTuple):
    """One edit in a script."""

    t: float
    edit: Callable[..., None]  # one of Simulation's methods under "Edits"
    arguments: tuple[object, ...]
    spawned_sample: Simulation | None  # the sample just after the edit, if that spawned the copies
    outcome: Outcome


class Position(NamedTuple):
    """A place in a run. Several edits can share one instant, so time alone does not say."""

    edits: int
    t: float

    @classmethod
    def at(cls, script: Sequence[Entry], t: float) -> Self:
        """After any edits made at that time."""
        return cls(bisect_right(script, t, key=lambda entry: entry.t), t)


@dataclass
class Playhead:
    simulation: Simulation
    position: Position

    @property
    def nbytes(self) -> int:
        return self.simulation.solver.full.nbytes

    def copy(self) -> "Playhead":
        return Playhead(self.simulation.copy(), self.position)

    def step_towards(self, script: Sequence[Entry], goal: Position, work: int | None = None) -> bool:
        """Do a short piece of work, or one edit, towards the goal. True once there."""
        done = self.position.edits
        entry = script[done] if done < goal.edits else None
        t = entry.t if entry else goal.t
        if not self.simulation.step_towards(t, work):
            reached = min(t, self.simulation.solver.time)
            self.position = Position(done, max(self.position.t, reached))
            return False
        if entry:
            self.simulation.edit(t, entry.edit, *entry.arguments)
            self.position = Position(done + 1, t)
            return False
        self.position = goal
        return True

    def go(self, script: Sequence[Entry], goal: Position) -> None:
        while not self.step_towards(script, goal):
            pass


class Checkpoints:
    """At most `most` playheads in `budget` bytes: close together lately, far apart long ago."""

    INTERVAL = 1.0  # simulated seconds

    def __init__(self, most: int, budget: int) -> None:
        self.most = most
        self.budget = budget
        self._kept: list[Playhead] = []

    @property
    def nbytes(self) -> int:
        return sum(each.nbytes for each in self._kept)

    def offer(self, playhead: Playhead) -> None:
        """Keep a copy, if one is due and can fit."""
        now = playhead.position.t
        newest = self._kept[-1].position.t if self._kept else 0.0
        if now < newest + self.INTERVAL or playhead.nbytes > self.budget:
            return
        while len(self._kept) >= self.most or self.nbytes + playhead.nbytes > self.budget:
            self._drop_one(now)
        self._kept.append(playhead.copy())

    def latest(self, limit: Position) -> Playhead | None:
        """The last one that is not past the limit. It is the store's own: copy it before use."""
        return next((each for each in reversed(self._kept) if each.position <= limit), None)

    def forget_after(self, limit: Position) -> None:
        self._kept = [each for each in self._kept if each.position <= limit]

    def _drop_one(self, now: float) -> None:
        """The one that leaves the smallest gap for its age."""
        times = [0.0, *(each.position.t for each in self._kept), now]
        neighbours = zip(times, times[2:], strict=False)
        gaps = [(after - before) / (now - before + 10) for before, after in neighbours]
        del self._kept[gaps.index(min(gaps))]
