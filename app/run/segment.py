"""The run since its latest edit, for instruments to follow on copies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

from app.run.playhead import Entry, Playhead, Position
from physics.arrays import Array
from physics.chaos.dynamics import Dynamics


@dataclass(frozen=True, eq=False)
class Segment:
    """It is safe on any thread. Delayed motors begin a new one as they start."""

    start: float
    script: Sequence[Entry]  # every edit up to the start
    checkpoint: Playhead  # at or before the start
    origin: Playhead  # of the whole run

    def at_start(self) -> tuple[Dynamics, Array, float]:
        """What moves the scouts, their rows at the start, and until when that holds if nothing is edited."""
        playhead = self.checkpoint.copy()
        playhead.go(self.script, Position(len(self.script), self.start))
        simulation = playhead.simulation
        rows, delay = simulation.rows_at(self.start), simulation.scene.control.delay
        return (
            simulation.dynamics,
            rows[:, simulation.solver.sample_columns],
            delay if delay > self.start else inf,
        )

    @cached_property
    def born(self) -> int:
        """How many edits there had been when the copies were last made."""
        return next((done for done in range(len(self.script), 0, -1) if self.script[done - 1].birth), 0)

    def birth(self) -> Playhead:
        """The scouts at that moment."""
        if not self.born:
            return self.origin.copy()
        t, _, _, sample = self.script[self.born - 1]
        assert sample
        return Playhead(sample.copy(), Position(self.born, t))
