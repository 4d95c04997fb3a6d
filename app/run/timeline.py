"""One run: its edits in simulated time, and two playheads that follow them.

The sample is always at the present. The ensemble, which is every member, follows the same script
when given time to, so rewinding a million members shows the lead at once and lets the rest catch up.
"""

from collections.abc import Callable, Iterator
from math import floor

import numpy as np

from app.run import history
from app.run.history import History, Jump
from app.run.playhead import Checkpoints, Entry, Playhead, Position
from app.run.scripted import ScriptedRun
from app.run.segment import Segment
from app.run.simulation import Arguments, Simulation
from app.scene.scene import Scene
from physics.arrays import WORK_ROW, Array
from physics.errors import Runaway
from physics.integrate.solver import sample_of

SAMPLE_CHECKPOINT_BYTES = 16 * 2**20
ENSEMBLE_CHECKPOINT_BYTES = 256 * 2**20
WORK_PER_CATCH_UP = 4_000_000  # member-stages: a few milliseconds
DENSE_HISTORY = 4.0  # seconds; a rebuilt history has fewer records before this
MOST_LAG = 0.05  # seconds that the ensemble may be behind, and still be shown


class Timeline:
    def __init__(self, scene: Scene) -> None:
        self._script: list[Entry] = []
        self._start = Playhead(Simulation(scene, sample_of), Position(0, 0.0))
        self._sample = self._start.copy()
        self._sample_checkpoints = Checkpoints(256, SAMPLE_CHECKPOINT_BYTES)
        self.ensemble_checkpoints = Checkpoints(48, ENSEMBLE_CHECKPOINT_BYTES)
        self.ensemble: Playhead | None = None
        self._ensemble_rows: Array | None = None  # once it is at the present
        self._segment: Segment | None = None
        self.end = 0.0  # as far as the run has been
        self.history = History(scene.mechanism)
        self._update_present()
        self.history.record(0.0, self.simulation)

    @property
    def time(self) -> float:
        return self._sample.position.t

    @property
    def simulation(self) -> Simulation:
        """Of the sample, at the present."""
        return self._sample.simulation

    @property
    def edit_count(self) -> int:
        return self._sample.position.edits

    def edit_times(self, spacing: float) -> Iterator[float]:
        """The times of the edits, no two closer than `spacing`."""
        done = 0
        while done < len(self._script):
            yield self._script[done].t
            done = self._position_at(self._script[done].t + spacing).edits

    def advance(self, t: float, every: int = 1) -> None:
        """Go on to t, keeping one in `every` of the history's records. On a Runaway it stays where it was."""
        self._drop_future()
        before = self._sample.position
        try:
            self._record_until(Position(before.edits, t), every)
            self._update_present()
        except Runaway:
            self._move_sample(before)
            self.history.forget_after(before.t)
            self._update_present()
            raise
        self.end = t

    def edit(self, edit: Callable[[Simulation, *Arguments], None], *arguments: *Arguments) -> None:
        """Make an edit now. One that raises changes nothing."""
        t = self.time
        before = self.sample_rows
        edited = self.simulation.copy()
        edited.edit(t, edit, *arguments)
        edited.rows_at(t)
        self._drop_future()
        spawned = edited.copy() if edited.just_spawned else None
        self._script.append(Entry(t, edit, arguments, spawned))
        self._sample = Playhead(edited, Position(len(self._script), t))
        self._update_present()
        self._record_edit(before)

    def seek(self, t: float) -> None:
        """Visit any time the run has reached. What follows it is kept until the run goes on from there."""
        t = min(max(t, 0.0), self.end)
        goal = self._position_at(t)
        past = max(0.0, t - history.SPAN)
        if self.history.covers(past, t):
            self._move_sample(goal)
        else:
            self._move_sample(self._position_at(past))
            self.history.forget_after(-np.inf)
            self.history.record(past, self.simulation)
            self._record_until(self._position_at(max(past, t - DENSE_HISTORY)), every=4)
            self._record_until(goal)
        self._update_present()

    def catch_up(self) -> bool:
        """Give the ensemble a short piece of work. True once it is at the present."""
        if self._ensemble_rows is not None:
            return True
        goal = self._sample.position
        ensemble = self._nearest_ensemble()
        self.ensemble = None  # so that an ensemble spoilt by a Runaway is never used again
        if ensemble.step_towards(self._script, goal, WORK_PER_CATCH_UP):
            self._ensemble_rows = ensemble.simulation.rows_at(goal.t)
        self.ensemble = ensemble
        self.ensemble_checkpoints.offer(ensemble)
        return self._ensemble_rows is not None

    @property
    def ensemble_time(self) -> float:
        if self.ensemble and self._ensemble_rows is None:
            return self.ensemble.position.t
        return self.time

    @property
    def ensemble_rows(self) -> Array | None:
        """Every member at the present, or very nearly. None while the ensemble is far behind."""
        if self._ensemble_rows is not None:
            return self._ensemble_rows
        if self.ensemble and self.ensemble.position.edits == self._sample.position.edits:
            solver = self.ensemble.simulation.solver
            return solver.rows if 0 <= self.time - solver.time < MOST_LAG else None
        return None

    @property
    def up_to_now(self) -> ScriptedRun:
        return ScriptedRun(self._start.simulation.scene, self.time, self._script[: self.edit_count])

    @property
    def segment(self) -> Segment:
        """The same object for as long as the present follows from the same edit."""
        edits = self.edit_count
        latest = self._script[edits - 1] if edits else None
        start = latest.t if latest else 0.0
        delay = self.simulation.scene.control.delay
        if start < delay <= self.time:
            start = delay
        known = self._segment
        if known and known.start == start:
            known_latest = known.script[-1] if known.script else None
            if known_latest is latest:
                return known
        checkpoint = self._restored(Position(edits, start))
        self._segment = Segment(start, self._script[:edits], checkpoint, self._start)
        return self._segment

    def _position_at(self, t: float) -> Position:
        return Position.at(self._script, t)

    def _restored(self, limit: Position) -> Playhead:
        return (self._sample_checkpoints.latest(limit) or self._start).copy()

    def _move_sample(self, goal: Position) -> None:
        """By way of a checkpoint, recording no history."""
        self._sample = self._restored(goal)
        self._sample.go(self._script, goal)

    def _update_present(self) -> None:
        self.sample_rows: Array = self.simulation.rows_at(self.time).copy()
        if self.sample_rows.shape[1] == self.simulation.count:  # the sample is the whole ensemble
            self._ensemble_rows = self.sample_rows
            self.ensemble = None
        else:
            self._ensemble_rows = None
        self._sample_checkpoints.offer(self._sample)

    def _drop_future(self) -> None:
        """Going on from a visit to the past drops what came after it."""
        here = self._sample.position
        if here < Position(len(self._script), self.end):
            del self._script[here.edits :]
            self._sample_checkpoints.forget_after(here)
            self.ensemble_checkpoints.forget_after(here)
            self.history.forget_after(here.t)
            self.end = here.t
            if self.ensemble and self.ensemble.position > here:
                self.ensemble = None

    def _record_until(self, goal: Position, every: int = 1) -> None:
        """Move the sample to the goal, recording on the history's own grid and at each edit on the way."""
        sample = self._sample
        rate = history.RATE / every
        while sample.position.edits < goal.edits:
            done = sample.position.edits
            t = self._script[done].t
            self._record_until(Position(done, t), every)
            before = sample.simulation.rows_at(t).copy()
            sample.go(self._script, Position(done + 1, t))
            self._record_edit(before)
        for k in range(floor(self.time * rate + 1e-6) + 1, floor(goal.t * rate + 1e-6) + 1):
            t = min(k / rate, goal.t)
            self.history.record(t, sample.simulation)
        sample.go(self._script, goal)

    def _record_edit(self, before: Array) -> None:
        simulation = self.simulation
        after = simulation.rows_at(self.time)
        if self._script[self.edit_count - 1].edit is Simulation.shift:
            return  # a take's correction, which is not part of the performance
        if not np.array_equal(before[: WORK_ROW + 1, 0], after[: WORK_ROW + 1, 0]):
            self.history.record(self.time, simulation, Jump.EVERYONE)
        elif simulation.just_spawned:
            self.history.record(self.time, simulation, Jump.COPIES)

    def _nearest_ensemble(self) -> Playhead:
        """The ensemble as it stands, or else a checkpoint or the last spawn if that is a shorter way here."""
        goal = self._sample.position
        current = self.ensemble if self.ensemble and self.ensemble.position <= goal else None
        checkpoint = self.ensemble_checkpoints.latest(goal)
        furthest = max((each.position for each in (current, checkpoint) if each), default=Position(0, -1.0))
        for done in range(goal.edits, furthest.edits, -1):
            entry = self._script[done - 1]
            if entry.spawned_sample:
                self.ensemble = current = None  # its memory is free for the new one
                return Playhead(entry.spawned_sample.with_all_members(), Position(done, entry.t))
        if current and current.position == furthest:
            return current
        if checkpoint:
            return checkpoint.copy()
        return Playhead(self._start.simulation.with_all_members(), self._start.position)
