"""The whole ensemble of a run, which follows the sample's script when it is given time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from app.run.playhead import Checkpoints, Entry, Playhead, Position
from app.run.resumable import WORK_PER_PIECE
from app.run.simulation import Simulation
from physics.arrays import Array

MOST_CHECKPOINTS = 48
CHECKPOINT_BYTES = 256 * 2**20
MOST_LAG = 0.05  # seconds that it may be behind, and still be shown


class EnsembleProgress(NamedTuple):
    playhead: Playhead
    rows: Array | None  # at the goal, if it got there


class EnsembleState(NamedTuple):
    """What another process that follows the same script needs, in order not to step the ensemble there."""

    position: Position
    time: float  # of the rows: the last point of the solver's grid
    rows: Array  # full


@dataclass(frozen=True, eq=False)
class CatchUp:
    """Work that takes every member towards a goal. It is safe on any thread."""

    origin: Playhead  # of the run that it belongs to
    script: Sequence[Entry]  # up to the goal
    goal: Position
    start: Callable[[], Playhead]  # gives one that nothing else uses

    def run(self, must_stop: Callable[[], bool] = lambda: False) -> EnsembleProgress:
        """It also stops when a checkpoint is due. Raises Runaway."""
        playhead = self.start()
        checkpoint_due = playhead.position.t + Checkpoints.INTERVAL
        while not playhead.step_towards(self.script, self.goal, WORK_PER_PIECE):
            if playhead.position.t >= checkpoint_due or must_stop():
                return EnsembleProgress(playhead, None)
        return EnsembleProgress(playhead, playhead.simulation.rows_at(self.goal.t))


class WholeEnsemble:
    """`script` is the timeline's own list, which changes as the run goes on."""

    def __init__(self, origin: Playhead, script: Sequence[Entry]) -> None:
        self.checkpoints = Checkpoints(MOST_CHECKPOINTS, CHECKPOINT_BYTES)
        self._origin = origin
        self._script = script
        self._present = origin.position
        self._playhead: Playhead | None = None
        self._present_rows: Array | None = None

    @property
    def caught_up(self) -> bool:
        return self._present_rows is not None

    @property
    def time(self) -> float:
        """That it has reached."""
        return self._playhead.position.t if self._playhead and not self.caught_up else self._present.t

    @property
    def rows(self) -> Array | None:
        """Every member at the present, or very nearly. None while it is far behind."""
        playhead = self._playhead
        if self.caught_up or not playhead:
            return self._present_rows
        solver = playhead.simulation.solver
        near = playhead.position <= self._present and self._present.t - solver.time < MOST_LAG
        return solver.rows if near and not self._last_spawn(playhead.position, self._present) else None

    @property
    def simulation(self) -> Simulation | None:
        """As far as it has got. None if the sample is all there is, or while it is being worked on."""
        return self._playhead.simulation if self._playhead else None

    def follow(self, sample: Playhead, sample_rows: Array) -> None:
        """The sample has moved, or has been edited."""
        self._present = sample.position
        self._present_rows = None
        if sample_rows.shape[1] == sample.simulation.count:  # the sample is the whole ensemble
            self._present_rows = sample_rows
            self._playhead = None

    def state(self) -> EnsembleState | None:
        """A copy, as far as it has got. None if the sample is all there is."""
        if not self._playhead:
            return None
        solver = self._playhead.simulation.solver
        return EnsembleState(self._playhead.position, solver.time, solver.full.copy())

    def adopt(self, state: EnsembleState, sample: Simulation) -> None:
        """Go on from a state of the present. One of any other moment is of no use, and is ignored."""
        if (state.position, state.time) == (self._present, sample.solver.time):
            self._playhead = Playhead(sample.with_rows(state.rows), state.position)

    def forget_after(self, limit: Position) -> None:
        self.checkpoints.forget_after(limit)
        if self._playhead and self._playhead.position > limit:
            self._playhead = None

    def catch_up(self) -> None:
        """However long that takes. Raises Runaway."""
        while not self.caught_up:
            work = self.work(in_place=True)
            self.accept(work, work.run())

    def work(self, t: float | None = None, in_place: bool = False) -> CatchUp:
        """Towards the present, or a later time t. Unless `in_place`, it leaves the ensemble to be shown."""
        goal = self._present if t is None else Position(self._present.edits, t)
        return CatchUp(self._origin, self._script[: goal.edits], goal, self._nearest_start(goal, in_place))

    def work_ahead(self, t: float) -> CatchUp | None:
        """For a time that the run is expected to reach. None if the sample is all there is."""
        return self.work(t) if self._playhead else None

    def wants(self, work: CatchUp) -> bool:
        """Whether its goal lies on the way to the present, after any edit or rewind since it began."""
        edits = work.goal.edits
        if work.origin is not self._origin or work.goal > self._present:
            return False
        if edits and self._script[edits - 1] is not work.script[-1]:
            return False
        if self._last_spawn(work.goal, self._present):
            return False
        return edits == len(self._script) or self._script[edits].t >= work.goal.t

    def accept(self, work: CatchUp, progress: EnsembleProgress) -> None:
        """The result of work that it `wants`."""
        self._playhead = progress.playhead
        self.checkpoints.offer(progress.playhead)
        if work.goal == self._present:
            self._present_rows = progress.rows

    def _nearest_start(self, goal: Position, in_place: bool) -> Callable[[], Playhead]:
        """The ensemble as it stands, or a checkpoint or the last spawn if that is a shorter way there."""
        current = self._playhead if self._playhead and self._playhead.position <= goal else None
        known = [each for each in (current, self.checkpoints.latest(goal)) if each]
        nearest = max(known, key=lambda each: each.position, default=None)
        spawn = self._last_spawn(nearest.position if nearest else self._origin.position, goal)
        if in_place or spawn or nearest is not current:
            self._playhead = None  # so that its memory is free, and a Runaway leaves nothing spoilt
        if spawn or not nearest:
            sample = spawn or self._origin
            return lambda: Playhead(sample.simulation.with_members(), sample.position)
        if in_place and nearest is current:
            return lambda: nearest
        return nearest.copy

    def _last_spawn(self, after: Position, until: Position) -> Playhead | None:
        """The sample just after it."""
        for done in range(until.edits, after.edits, -1):
            entry = self._script[done - 1]
            if entry.spawned_sample:
                return Playhead(entry.spawned_sample, Position(done, entry.t))
        return None
