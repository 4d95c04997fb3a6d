"""How far the copies are from the lead, from when they were made and through every edit since."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.instruments.instrument import Instrument, Signal, Work
from app.run.controller_file.sampling import check_foreseeable
from app.run.playhead import Position
from app.run.segment import Segment
from app.run.simulation import Simulation
from app.run.timeline import Timeline
from app.scene.ensemble import Ensemble
from physics.arrays import Array
from physics.chaos.divergence import SAMPLES_PER_TIME_SCALE, separations
from physics.chaos.dynamics import WORK_PER_YIELD
from physics.errors import NotApplicable
from swinglab_language import tr

UNSEEN_TWIN = Ensemble(offsets=(1e-9,))
MOST_CURVES = 7  # of single copies
LEAD_TIME = 0.5  # simulated seconds, so that a curve never lags behind the run
EVEN_SAMPLES = 4000  # after this many they thin out, so that no run is too long to hold


class Separations(NamedTuple):
    t: Array
    farthest: Array  # among the sample
    each: Array  # of the first few copies, a column each; NaN before one was made
    unseen: bool  # whether the only copy is one that the instrument made for itself


@dataclass(frozen=True)
class DivergenceInstrument(Instrument[Separations]):
    timeline: Timeline
    segment: Segment
    alone: bool  # whether the lead has no copies

    @property
    def subject(self) -> object:
        return self.timeline, self.segment.edits_at_spawn, self.alone

    def work(self) -> Work[Separations]:
        check_foreseeable(self.timeline.simulation.scene.controller)
        script = self.segment.script
        playhead = self.segment.at_spawn()
        simulation = playhead.simulation
        start = t = playhead.position.t
        if self.alone:
            simulation.edit(t, Simulation.spawn, UNSEEN_TWIN)
        time_scale = simulation.dynamics.time_scale(simulation.rows_at(t), t)
        interval = min(time_scale / SAMPLES_PER_TIME_SCALE, LEAD_TIME)
        table = SeparationTable()
        may_part_later = simulation.scene.mechanism.variation is not None
        while True:
            while not playhead.step_towards(script, Position.at(script, t), WORK_PER_YIELD):
                yield None
            apart = separations(simulation.scene.mechanism, simulation.rows_at(t))
            if table.length or apart.any():
                table.add(t, apart)
            elif t > self.segment.start and not may_part_later:
                raise NotApplicable(
                    tr("every copy is exactly the same as the lead, so give them a wider spread")
                )
            caught_up = table.length and t >= self.timeline.time
            yield table.result(unseen=self.alone) if caught_up else None
            while (table.length or may_part_later) and t >= self.timeline.time + LEAD_TIME:
                yield Signal.WAITING
            t += max(interval, (t - start) / EVEN_SAMPLES)


class SeparationTable:
    """A row for each time: the time, the farthest separation, then those of single copies."""

    def __init__(self) -> None:
        self.length = 0
        self._rows = np.full((EVEN_SAMPLES, 2 + MOST_CURVES), np.nan)

    def add(self, t: float, apart: Array) -> None:
        if self.length == len(self._rows):
            self._rows = np.vstack([self._rows, np.full_like(self._rows, np.nan)])
        row = [t, apart.max(), *apart[1 : 1 + MOST_CURVES]]
        self._rows[self.length, : len(row)] = row
        self.length += 1

    def result(self, unseen: bool) -> Separations:
        rows = self._rows[: self.length]
        return Separations(rows[:, 0], rows[:, 1], rows[:, 2:], unseen)
