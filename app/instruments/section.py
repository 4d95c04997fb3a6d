"""The Poincare section: many orbits of one energy, and the lead's own orbit."""

from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

from app.instruments.instrument import STATISTICS_COUNT, Instrument, Work
from app.run.build import SceneDynamics
from app.run.segment import Segment
from physics.chaos.poincare import Section, Shell, follow_section

ORBITS = 96
SECONDS = 1500.0


class Orbits(NamedTuple):
    least_energy: float
    shell: Shell | None = None
    section: Section | None = None


@dataclass(frozen=True)
class SectionInstrument(Instrument[Orbits]):
    dynamics: SceneDynamics
    energy: float

    @property
    def subject(self) -> object:
        return None  # any old section is shown until the new one begins

    def work(self) -> Work[Orbits]:
        dynamics = replace(self.dynamics.throughout(), count=STATISTICS_COUNT)
        least = Shell(dynamics, inf).least_energy
        if self.energy <= least:
            yield Orbits(least)  # the slider needs it, to find a way out of the refusal that follows
        shell = Shell(dynamics, self.energy)
        yield Orbits(least, shell)
        for section in follow_section(dynamics, shell.spread(ORBITS), SECONDS):
            yield Orbits(least, shell, section)


@dataclass(frozen=True)
class LeadOrbitInstrument(Instrument[Section]):
    """It takes the run's own step, so its crossings are those that the stage will show."""

    segment: Segment

    def work(self) -> Work[Section]:
        dynamics, sample, _ = self.segment.at_start()
        for section in follow_section(dynamics, sample, SECONDS):
            lead = section.orbit == 0
            yield replace(
                section,
                orbit=section.orbit[lead],
                t=section.t[lead] + self.segment.start,
                q=section.q[lead],
                v=section.v[lead],
                p2=section.p2[lead],
            )
