"""One run: its edits in simulated time, and two playheads that follow them.

The scouts are always at the present. The crowd, which is every member, follows the same script
when given time to, so rewinding a million members shows the lead at once and lets the rest catch up.
"""

from collections.abc import Iterator
from math import floor
from typing import Any

import numpy as np

from app.scene.scene import Scene
from app.world import history
from app.world.history import History, Jump
from app.world.playhead import Checkpoints, Entry, Playhead, Position
from app.world.run import Run
from app.world.simulation import Edit, Simulation
from app.world.stretch import Stretch
from physics.arrays import WORK_ROW, Array
from physics.errors import Runaway
from physics.integrate.solver import scouts_of

CHECKPOINT_BYTES = 256 * 2**20
CROWD_WORK = 4_000_000  # member-stages a burst: a few milliseconds
FINE_PAST = 4.0  # seconds; a rebuilt history is sampled more thinly before this


class Timeline:
    def __init__(self, scene: Scene) -> None:
        self._script: list[Entry] = []
        self._start = Playhead(Simulation(scene, scouts_of), Position(0, 0.0))
        self._scouts = self._start.copy()
        self._scout_marks, self.crowd_marks = Checkpoints(256, 2**24), Checkpoints(48, CHECKPOINT_BYTES)
        self.crowd: Playhead | None = None
        self._members: Array | None = None
        self._stretch: Stretch | None = None
        self.end = 0.0  # as far as the run has been
        self.history = History(scene.mechanism)
        self._arrive()
        self.history.record(0.0, self.simulation)

    @property
    def time(self) -> float:
        return self._scouts.position.t

    @property
    def simulation(self) -> Simulation:
        """Of the scouts, at the present."""
        return self._scouts.simulation

    @property
    def edit_count(self) -> int:
        return self._scouts.position.edits

    def edited_near(self, grain: float) -> Iterator[float]:
        """The times of the edits, no two closer than `grain`."""
        done = 0
        while done < len(self._script):
            yield self._script[done].t
            done = self._position_at(self._script[done].t + grain).edits

    def advance(self, t: float, every: int = 1) -> None:
        """Go on to t, keeping one in `every` of the history's samples. On a Runaway it stays where it was."""
        self._branch()
        before = self._scouts.position
        try:
            self._record_until(Position(before.edits, t), every)
            self._arrive()
        except Runaway:
            self._scouts = self._restored(before)
            self._scouts.go(self._script, before)
            self.history.forget_after(before.t)
            self._arrive()
            raise
        self.end = t

    def edit(self, edit: Edit, *arguments: Any) -> None:
        """Make an edit now. One that raises changes nothing."""
        t, before, edited = self.time, self.scouts, self.simulation.copy()
        edited.edit(t, edit, *arguments)
        edited.sample(t)
        self._branch()
        self._script.append(Entry(t, edit, arguments, edited.copy() if edited.newborn else None))
        self._scouts = Playhead(edited, Position(len(self._script), t))
        self._arrive()
        self._record_edit(before)

    def seek(self, t: float) -> None:
        """Visit any time the run has reached. What follows it is kept until the run goes on from there."""
        t = min(max(t, 0.0), self.end)
        goal, past = self._position_at(t), max(0.0, t - history.SPAN)
        if self.history.covers(past, t):
            self._scouts = self._restored(goal)
            self._scouts.go(self._script, goal)
        else:
            self._scouts = self._restored(self._position_at(past))
            self._scouts.go(self._script, self._position_at(past))
            self.history.forget_after(-np.inf)
            self.history.record(past, self.simulation)
            self._record_until(self._position_at(max(past, t - FINE_PAST)), every=4)
            self._record_until(goal)
        self._arrive()

    def catch_up(self) -> bool:
        """Give the crowd a burst of work. True once it is at the present."""
        if self._members is not None:
            return True
        goal, crowd = self._scouts.position, self._nearest_crowd()
        self.crowd = None  # so that a crowd spoilt by a Runaway is never used again
        if crowd.stride(self._script, goal, CROWD_WORK):
            self._members = crowd.simulation.sample(goal.t)
        self.crowd = crowd
        self.crowd_marks.offer(crowd)
        return self._members is not None

    @property
    def crowd_time(self) -> float:
        return self.time if self._members is not None or not self.crowd else self.crowd.position.t

    @property
    def members(self) -> Array | None:
        """Every member at the present, or very nearly. None while the crowd is far behind."""
        if self._members is not None:
            return self._members
        if self.crowd and self.crowd.position.edits == self._scouts.position.edits:
            solver = self.crowd.simulation.solver
            return solver.rows if 0 <= self.time - solver.time < 0.05 else None
        return None

    @property
    def so_far(self) -> Run:
        return Run(self._start.simulation.scene, self.time, self._script[: self.edit_count])

    @property
    def stretch(self) -> Stretch:
        """The same object for as long as the present follows from the same edit."""
        edits, delay, known = self.edit_count, self.simulation.scene.control.delay, self._stretch
        latest = self._script[edits - 1] if edits else None
        start = max(latest.t if latest else 0.0, delay if delay <= self.time else 0.0)
        if not (known and known.start == start and (known.script[-1] if known.script else None) is latest):
            checkpoint = self._restored(Position(edits, start))
            known = self._stretch = Stretch(start, self._script[:edits], checkpoint, self._start)
        return known

    def _position_at(self, t: float) -> Position:
        return Position.at(self._script, t)

    def _restored(self, limit: Position) -> Playhead:
        return (self._scout_marks.latest(limit) or self._start).copy()

    def _arrive(self) -> None:
        self.scouts: Array = self.simulation.sample(self.time).copy()
        self._members = self.scouts if self.scouts.shape[1] == self.simulation.count else None
        if self._members is not None:
            self.crowd = None
        self._scout_marks.offer(self._scouts)

    def _branch(self) -> None:
        """Going on from a visit to the past drops what came after it."""
        here = self._scouts.position
        if here < (len(self._script), self.end):
            del self._script[here.edits :]
            self._scout_marks.forget_after(here)
            self.crowd_marks.forget_after(here)
            self.history.forget_after(here.t)
            self.end = here.t
            if self.crowd and self.crowd.position > here:
                self.crowd = None

    def _record_until(self, goal: Position, every: int = 1) -> None:
        """Move the scouts to the goal, sampling on the history's own grid and at each edit on the way."""
        scouts, rate = self._scouts, history.RATE / every
        while scouts.position.edits < goal.edits:
            done = scouts.position.edits
            t = self._script[done].t
            self._record_until(Position(done, t), every)
            before = scouts.simulation.sample(t).copy()
            scouts.go(self._script, Position(done + 1, t))
            self._record_edit(before)
        for k in range(floor(self.time * rate + 1e-6) + 1, floor(goal.t * rate + 1e-6) + 1):
            t = min(k / rate, goal.t)
            self.history.record(t, scouts.simulation)
        scouts.go(self._script, goal)

    def _record_edit(self, before: Array) -> None:
        simulation = self.simulation
        after = simulation.sample(self.time)
        if self._script[self.edit_count - 1].edit is Simulation.shift:
            return  # a take's correction, which is not part of the performance
        if not np.array_equal(before[: WORK_ROW + 1, 0], after[: WORK_ROW + 1, 0]):
            self.history.record(self.time, simulation, Jump.EVERYONE)
        elif simulation.newborn:
            self.history.record(self.time, simulation, Jump.COPIES)

    def _nearest_crowd(self) -> Playhead:
        """The crowd as it stands, or else a checkpoint or the last spawn if that is a shorter way here."""
        goal = self._scouts.position
        crowd = self.crowd if self.crowd and self.crowd.position <= goal else None
        mark = self.crowd_marks.latest(goal)
        known = max((each.position for each in (crowd, mark) if each), default=Position(0, -1.0))
        for done in range(goal.edits, known.edits, -1):
            if birth := self._script[done - 1].birth:
                self.crowd = crowd = None  # its memory is free for the new one
                return Playhead(birth.with_everyone(), Position(done, self._script[done - 1].t))
        if crowd and crowd.position == known:
            return crowd
        return mark.copy() if mark else Playhead(self._start.simulation.with_everyone(), self._start.position)
