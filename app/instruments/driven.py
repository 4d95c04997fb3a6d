"""A driven system once in each period: its section, its bifurcation diagram, and the lead's own points."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import floor
from time import perf_counter
from typing import NamedTuple, Self

import numpy as np

from app.instruments.instrument import STATISTICS_COUNT, Instrument, Work
from app.run.build import SceneDynamics, dynamics_of
from app.run.segment import Segment
from app.scene.scene import Scene, SettingValues
from physics.arrays import Array, ensemble_of
from physics.chaos.bifurcation import Bifurcation
from physics.chaos.drive import drive_period, drive_periods
from physics.chaos.stroboscopic import StroboscopicSection, starts_around
from physics.integrate.energy_watch import StepFault

ORBITS = 384
PERIODS = range(1, 601)
SHOWN_IN_SECTION = 300  # of the latest periods
SHOWN_IN_DIAGRAM = 200
MOST_LEAD_POINTS = 20_000
RESULT_INTERVAL = 0.4  # seconds


@dataclass(frozen=True, eq=False)
class PeriodPoints:
    states: Array  # the latest, as `StroboscopicSection.latest` gives them
    periods: Array  # of each member's drive
    values: Array  # each member's, of the parameter that a diagram varies
    share_done: float
    inaccurate: bool  # whether any member's energy balance has broken


class LeadPoints(NamedTuple):
    t: Array
    states: Array


@dataclass(frozen=True)
class StroboscopicInstrument(Instrument[PeriodPoints]):
    dynamics: SceneDynamics
    q: tuple[float, ...]
    v: tuple[float, ...]

    @property
    def subject(self) -> object:
        return self.dynamics.at_start.mechanism.coordinates

    def work(self) -> Work[PeriodPoints]:
        faults: list[StepFault] = []
        dynamics = replace(self.dynamics.throughout(), count=STATISTICS_COUNT, report=faults.append)
        start = self.dynamics.start
        section = StroboscopicSection(
            dynamics.mechanism, start, np.full(ORBITS, drive_period(dynamics)), PERIODS
        )
        rows = starts_around(dynamics, ensemble_of(self.q, self.v), ORBITS)
        yield from _now_and_then(
            section.follow(dynamics, rows, start), section, SHOWN_IN_SECTION, np.empty(0), faults
        )


@dataclass(frozen=True)
class BifurcationInstrument(Instrument[PeriodPoints]):
    scene: Scene = field(compare=False)
    settings: SettingValues  # those of the scene that matter, so that launching a value starts nothing again
    name: str
    low: float
    high: float
    count: int

    @classmethod
    def of(cls, scene: Scene, name: str, low: float, high: float, count: int) -> Self:
        settings = {
            key: value
            for key, value in scene.setting_values.items()
            if key != f"parameters.{name}" and not key.startswith("ensemble.")
        }
        return cls(scene, settings, name, low, high, count)

    @property
    def subject(self) -> object:
        return self.settings["system"], self.name

    def work(self) -> Work[PeriodPoints]:
        scene = self.scene
        faults: list[StepFault] = []
        dynamics = replace(dynamics_of(scene), count=STATISTICS_COUNT, report=faults.append)
        values = np.linspace(self.low, self.high, self.count)
        periods = drive_periods(dynamics, self.name, values)
        section = StroboscopicSection(scene.mechanism, scene.t, periods, PERIODS)
        yield None
        diagram = Bifurcation(dynamics, ensemble_of(scene.q, scene.v), self.name, values, section)
        yield from _now_and_then(diagram.follow(), section, SHOWN_IN_DIAGRAM, values, faults)


@dataclass(frozen=True)
class LeadPointsInstrument(Instrument[LeadPoints]):
    """It takes the run's own step, so its points are those that the stage will show."""

    segment: Segment
    origin: float  # the time from which the periods count
    until: float

    @property
    def subject(self) -> object:
        return self.segment

    def work(self) -> Work[LeadPoints]:
        dynamics, sample, _ = self.segment.at_start()
        period = drive_period(dynamics)
        first, last = (floor((t - self.origin) / period) + 1 for t in (self.segment.start, self.until))
        numbers = range(first, last + 1)[:MOST_LEAD_POINTS]
        section = StroboscopicSection(
            dynamics.mechanism, self.origin, np.full(sample.shape[1], period), numbers
        )
        for _ in section.follow(dynamics, sample, self.segment.start):
            yield None
        yield LeadPoints(self.origin + period * np.array(numbers), section.states[:, 0])


def _now_and_then(
    work: Iterator[float], section: StroboscopicSection, shown: int, values: Array, faults: list[StepFault]
) -> Work[PeriodPoints]:
    def so_far() -> PeriodPoints:
        share = float(section.counts.mean()) / len(section.numbers)
        return PeriodPoints(section.latest(shown), section.periods, values, share, bool(faults))

    due = perf_counter() + RESULT_INTERVAL
    for _ in work:
        if perf_counter() > due and section.counts.any():
            yield so_far()
            due = perf_counter() + RESULT_INTERVAL
        yield None
    yield so_far()
