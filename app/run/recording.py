"""Moving a playhead in short pieces of work, and making the history's records on the way."""

from collections.abc import Sequence
from math import floor

import numpy as np

from app.run import history
from app.run.history import HistoryRecord, Jump
from app.run.playhead import Entry, Playhead, Position
from app.run.resumable import WORK_PER_PIECE, Pieces
from app.run.simulation import Simulation
from physics.arrays import HEAT_ROW, Array, without_variants


class Recording:
    """It moves the playhead that it is given, so give it a copy."""

    def __init__(self, playhead: Playhead, script: Sequence[Entry]) -> None:
        self.playhead = playhead
        self.records: list[HistoryRecord] = []
        self._script = script

    def skip_to(self, goal: Position) -> Pieces[None]:
        while not self.playhead.step_towards(self._script, goal, WORK_PER_PIECE):
            yield

    def record_to(self, goal: Position, every: int = 1) -> Pieces[None]:
        """At each edit, and at one in `every` of the times on the history's own grid."""
        simulation = self.playhead.simulation
        for done in range(self.playhead.position.edits, goal.edits):
            entry = self._script[done]
            yield from self._record_between_edits(Position(done, entry.t), every)
            before = simulation.rows_at(entry.t).copy()
            yield from self.skip_to(Position(done + 1, entry.t))
            self.records += records_of_edit(entry, before, simulation)
        yield from self._record_between_edits(goal, every)

    def record_now(self) -> None:
        self.records.append(HistoryRecord.of(self.playhead.position.t, self.playhead.simulation))

    def _record_between_edits(self, goal: Position, every: int) -> Pieces[None]:
        rate = history.RATE / every
        first = floor(self.playhead.position.t * rate + 1e-6) + 1
        last = floor(goal.t * rate + 1e-6)
        for k in range(first, last + 1):
            yield from self.skip_to(Position(goal.edits, min(k / rate, goal.t)))
            self.record_now()
            yield
        yield from self.skip_to(goal)


def records_of_edit(entry: Entry, before: Array, simulation: Simulation) -> list[HistoryRecord]:
    """The record just after it, with what jumped from the rows `before`. None if no curve can show it."""
    if entry.edit is Simulation.shift:
        return []  # a take's correction, which is not part of the performance
    if entry.edit is Simulation.pull:
        return []
    old, new = (without_variants(rows[:, 0])[:HEAT_ROW] for rows in (before, simulation.rows_at(entry.t)))
    if not np.array_equal(old, new):
        return [HistoryRecord.of(entry.t, simulation, Jump.EVERYONE)]
    if simulation.just_spawned:
        return [HistoryRecord.of(entry.t, simulation, Jump.COPIES)]
    return [HistoryRecord.of(entry.t, simulation, Jump.READINGS)]
