"""When the copies will part from the lead, if nothing is changed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from math import inf
from typing import NamedTuple

from app.instruments.instrument import Instrument, Signal, Work
from app.run.segment import Segment
from physics.chaos.divergence import BURST_SEPARATION, SAMPLES_PER_TIME_SCALE, separations
from physics.chaos.dynamics import WORK_PER_YIELD

LOOK_AHEAD = 40.0  # simulated seconds
SAMPLES_PER_YIELD = 32  # a computer with no time to spare gives an instrument few turns


class Forecast(NamedTuple):
    segment: Segment
    burst: float  # infinite if there is none up to the time `checked`
    checked: float


@dataclass(frozen=True)
class BurstInstrument(Instrument[Forecast]):
    segment: Segment
    now: Callable[[], float] = field(compare=False)

    def work(self) -> Work[Forecast]:
        dynamics, sample, until = self.segment.at_start()
        t = self.segment.start
        interval = min(dynamics.time_scale(sample, t) / SAMPLES_PER_TIME_SCALE, 0.5)
        solver = dynamics.solver(sample, t)
        for sampled in count(1):
            while not solver.step_towards(t, WORK_PER_YIELD):
                yield None
            if separations(dynamics.mechanism, solver.rows_at(t)).max() >= BURST_SEPARATION:
                yield Forecast(self.segment, t, t)
                return
            if sampled % SAMPLES_PER_YIELD == 0:
                yield Forecast(self.segment, inf, t)
                while t >= self.now() + LOOK_AHEAD:
                    yield Signal.WAITING
            t += interval
            if t > until:
                return
