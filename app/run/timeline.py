"""One run: its edits in simulated time, and two playheads that follow them.

The sample is always at the present. The ensemble, which is every member, follows the same script
when given time to, so rewinding a million members shows the lead at once and lets the rest catch up.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from app.run import history
from app.run.ensemble import WholeEnsemble
from app.run.history import History, HistoryRecord
from app.run.outcome import Outcome
from app.run.playhead import Checkpoints, Entry, Playhead, Position
from app.run.recording import Recording, records_of_edit
from app.run.resumable import Pieces, Resumable
from app.run.scripted import ScriptedRun
from app.run.segment import Segment
from app.run.simulation import Arguments, Choice, Simulation
from app.run.tip_trace import TipTrace
from app.scene.scene import Scene
from physics.arrays import Array
from physics.integrate.energy_watch import StepFault
from physics.integrate.solver import sample_of

CHECKPOINT_BYTES = 16 * 2**20
DENSE_HISTORY = 4.0  # seconds; a rebuilt history has fewer records before this


class Timeline:
    """`advance` and `seek` can take long. Inside `stopping_when`, they may raise Unfinished."""

    def __init__(self, scene: Scene) -> None:
        self._script: list[Entry] = []
        self._start = Playhead(Simulation(scene, sample_of), Position(0, scene.t))
        self._checkpoints = Checkpoints(256, CHECKPOINT_BYTES)
        self._segment: Segment | None = None
        self._work = Resumable()
        self.ensemble = WholeEnsemble(self._start, self._script)
        self.end = self._start.position.t  # as far as the run has been
        sample = self._start.copy()
        sample.simulation.start_choosing_step()
        self._move_to(sample)
        self.tip_trace = TipTrace()
        self.history = History(scene.mechanism)
        self.history.add([HistoryRecord.of(self.time, self.simulation)])

    @property
    def start_time(self) -> float:
        return self._start.position.t

    @property
    def time(self) -> float:
        return self._sample.position.t

    @property
    def simulation(self) -> Simulation:
        """Of the sample, at the present."""
        return self._sample.simulation

    @property
    def energy_fault(self) -> StepFault | None:
        """Of the sample, or else of any other member, up to the present."""
        whole = self.ensemble.simulation
        fault = self.simulation.energy_fault or (whole.energy_fault if whole else None)
        return fault if fault and fault.t <= self.time else None

    def check_energy(self) -> None:
        """Bring `energy_fault` up to date, which it otherwise is only every so many steps."""
        for simulation in filter(None, [self.simulation, self.ensemble.simulation]):
            simulation.solver.check_energy()

    @property
    def edit_count(self) -> int:
        return self._sample.position.edits

    def edit_times(self, spacing: float) -> Iterator[float]:
        """The times of the edits, no two closer than `spacing`."""
        done = 0
        while done < len(self._script):
            yield self._script[done].t
            done = self._position_at(self._script[done].t + spacing).edits

    def advance(self, t: float, every: int = 1, edits: Sequence[Callable[[Simulation], None]] = ()) -> None:
        """Make the edits and go on to t, keeping one in `every` of the history's records.

        If it raises, with a Runaway for example, it changes nothing.
        """
        key = self.simulation, t, len(edits)
        recording = self._work.result(key, self._advancing(t, every, edits))
        for edit in edits:
            self.edit(edit)
        self._drop_future()
        self._move_to(recording.playhead)
        self.history.add(recording.records)
        self.tip_trace.add(recording.records, self.simulation.writing)
        self.end = t

    def edit(self, edit: Callable[[Simulation, *Arguments], None], *arguments: *Arguments) -> None:
        """Make an edit now. One that raises changes nothing."""
        t = self.time
        edited = self.simulation.copy()
        edited.edit(t, edit, *arguments)
        edited.start_choosing_step()
        done = self.edit_count
        before = self._script[done - 1].outcome if done else Outcome.at_start(self.simulation.scene)
        outcome = before.after(edit, done + 1, edited, t)
        entry = Entry(t, edit, arguments, edited.copy() if edited.just_spawned else None, outcome)
        records = records_of_edit(entry, self.sample_rows, edited)
        self._drop_future()
        self._script.append(entry)
        self._move_to(Playhead(edited, Position(len(self._script), t)))
        self.history.add(records)

    def seek(self, t: float) -> None:
        """Visit any time the run has reached. What follows it is kept until the run goes on from there."""
        goal = self._position_at(min(max(t, self.start_time), self.end))
        recording = self._work.result((self.simulation, goal), self._seeking(goal))
        self._move_to(recording.playhead)
        if recording.records:
            self.history.forget_after(-np.inf)
            self.history.add(recording.records)

    @property
    def up_to_now(self) -> ScriptedRun:
        return ScriptedRun(self._start.simulation.scene, self.time, self._script[: self.edit_count])

    @property
    def segment(self) -> Segment:
        """The same object for as long as the present follows from the same edit."""
        edits = self.edit_count
        latest = self._script[edits - 1] if edits else None
        start = latest.t if latest else self.start_time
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

    def playhead_before(self, t: float, choose: Choice) -> Playhead:
        """A new one for these members: at a checkpoint up to t, or else where the copies were made."""
        spawn = self.segment.at_spawn()
        sample_is_all = self.sample_rows.shape[1] == self.simulation.count
        checkpoints = self._checkpoints if sample_is_all else self.ensemble.checkpoints
        known = checkpoints.latest(self._position_at(t))
        if known and known.position > spawn.position:
            return Playhead(known.simulation.narrowed(choose), known.position)
        return Playhead(spawn.simulation.with_members(choose), spawn.position)

    def _position_at(self, t: float) -> Position:
        return Position.at(self._script, t)

    def _restored(self, limit: Position) -> Playhead:
        return (self._checkpoints.latest(limit) or self._start).copy()

    def _advancing(
        self, t: float, every: int, edits: Sequence[Callable[[Simulation], None]]
    ) -> Pieces[Recording]:
        simulation = self.simulation.copy()
        for edit in edits:
            simulation.edit(self.time, edit)
        done = self.edit_count + len(edits)
        recording = Recording(Playhead(simulation, Position(done, self.time)), script=())
        yield from recording.record_to(Position(done, t), every)
        simulation.rows_at(t)  # so that a Runaway between two steps is met before anything changes
        return recording

    def _seeking(self, goal: Position) -> Pieces[Recording]:
        """By way of a checkpoint. There are records only if the history has to be made again."""
        past = max(self.start_time, goal.t - history.SPAN)
        covered = self.history.covers(past, goal.t)
        first = goal if covered else self._position_at(past)
        recording = Recording(self._restored(first), self._script)
        yield from recording.skip_to(first)
        if not covered:
            recording.record_now()
            yield from recording.record_to(self._position_at(max(past, goal.t - DENSE_HISTORY)), every=4)
            yield from recording.record_to(goal)
        return recording

    def _move_to(self, sample: Playhead) -> None:
        self._sample = sample
        self.sample_rows: Array = sample.simulation.rows_at(sample.position.t).copy()
        self._checkpoints.offer(sample)
        self.ensemble.follow(sample, self.sample_rows)

    def _drop_future(self) -> None:
        """Going on from a visit to the past drops what came after it."""
        here = self._sample.position
        if here < Position(len(self._script), self.end):
            del self._script[here.edits :]
            self._checkpoints.forget_after(here)
            self.ensemble.forget_after(here)
            self.history.forget_after(here.t)
            self.tip_trace.forget_after(here.t)
            self.end = here.t
