"""The run since its latest edit, for instruments to follow on copies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple

from app.run.controller_file.sampling import check_foreseeable
from app.run.playhead import Entry, Playhead, Position
from physics.arrays import Array
from physics.chaos.dynamics import Dynamics


class SegmentStart(NamedTuple):
    dynamics: Dynamics
    sample: Array  # its rows at the start
    until: float  # the time up to which these dynamics hold, if nothing is edited


@dataclass(frozen=True, eq=False)
class Segment:
    """It is safe on any thread. Delayed motors begin a new one as they start."""

    start: float
    script: Sequence[Entry]  # every edit up to the start
    checkpoint: Playhead  # at or before the start
    origin: Playhead  # of the whole run

    def at_start(self) -> SegmentStart:
        """Raises NotApplicable if a force has memory."""
        playhead = self.checkpoint.copy()
        playhead.go(self.script, Position(len(self.script), self.start))
        simulation = playhead.simulation
        check_foreseeable(simulation.scene.controller)
        dynamics = simulation.dynamics.without_memory()
        sample = simulation.rows_at(self.start)[:, simulation.solver.sample_columns]
        delay = simulation.scene.control.delay
        return SegmentStart(dynamics, sample, delay if delay > self.start else inf)

    @cached_property
    def edits_at_spawn(self) -> int:
        """How many edits there had been when the copies were last made."""
        return max((done for done, entry in enumerate(self.script, 1) if entry.spawned_sample), default=0)

    def at_spawn(self) -> Playhead:
        """The sample at that moment."""
        if not self.edits_at_spawn:
            return self.origin.copy()
        entry = self.script[self.edits_at_spawn - 1]
        assert entry.spawned_sample
        return Playhead(entry.spawned_sample.copy(), Position(self.edits_at_spawn, entry.t))
