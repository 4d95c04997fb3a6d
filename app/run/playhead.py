"""A simulation following a script of edits, with checkpoints to come back to."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from app.run.simulation import Edit, Simulation


class Entry(NamedTuple):
    t: float
    edit: Edit
    arguments: tuple[Any, ...]
    birth: Simulation | None  # the scouts just after it, if it made every copy anew


class Position(NamedTuple):
    """A place in a run. Several edits can share one instant, so time alone does not say."""

    edits: int
    t: float

    @classmethod
    def at(cls, script: Sequence[Entry], t: float) -> "Position":
        """After any edits made at that time."""
        return cls(bisect_right(script, t, key=lambda entry: entry.t), t)


@dataclass
class Playhead:
    simulation: Simulation
    position: Position

    def copy(self) -> "Playhead":
        return Playhead(self.simulation.copy(), self.position)

    def step_towards(self, script: Sequence[Entry], goal: Position, *work: int) -> bool:
        """A burst of work, or one edit, towards the goal. True once there."""
        done = self.position.edits
        t = script[done].t if done < goal.edits else goal.t
        if not self.simulation.step_towards(t, *work):
            self.position = Position(done, max(self.position.t, min(t, self.simulation.solver.time)))
        elif done < goal.edits:
            self.simulation.edit(t, script[done].edit, *script[done].arguments)
            self.position = Position(done + 1, t)
        else:
            self.position = goal
            return True
        return False

    def go(self, script: Sequence[Entry], goal: Position) -> None:
        while not self.step_towards(script, goal):
            pass


class Checkpoints:
    """At most `most` playheads in `budget` bytes: close together lately, far apart long ago."""

    INTERVAL = 1.0  # simulated seconds

    def __init__(self, most: int, budget: int) -> None:
        self.most, self.budget = most, budget
        self._kept: list[Playhead] = []

    @property
    def bytes(self) -> int:
        return sum(each.simulation.solver.rows.nbytes for each in self._kept)

    def offer(self, playhead: Playhead) -> None:
        now, size = playhead.position.t, playhead.simulation.solver.rows.nbytes
        if now < (self._kept[-1].position.t if self._kept else 0.0) + self.INTERVAL or size > self.budget:
            return
        while len(self._kept) >= self.most or self.bytes + size > self.budget:
            times = [0.0, *(each.position.t for each in self._kept), now]
            loss = [
                (after - before) / (now - before + 10)
                for before, after in zip(times, times[2:], strict=False)
            ]
            del self._kept[loss.index(min(loss))]
        self._kept.append(playhead.copy())

    def latest(self, limit: Position) -> Playhead | None:
        """The last one that is not past the limit. It is the store's own: copy it before use."""
        return next((each for each in reversed(self._kept) if each.position <= limit), None)

    def forget_after(self, limit: Position) -> None:
        self._kept = [each for each in self._kept if each.position <= limit]
