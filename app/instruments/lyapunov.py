"""The Lyapunov spectrum of the lead, since the latest edit."""

from dataclasses import dataclass, replace

from app.instruments.instrument import STATISTICS_COUNT, Instrument, Work
from app.run.segment import Segment
from physics.chaos.lyapunov import Spectrum, follow_spectrum

SECONDS = 2000.0


@dataclass(frozen=True)
class LyapunovInstrument(Instrument[Spectrum]):
    segment: Segment

    def work(self) -> Work[Spectrum]:
        dynamics, sample, _ = self.segment.at_start()
        dynamics = replace(dynamics, count=STATISTICS_COUNT)
        start = self.segment.start
        yield from follow_spectrum(dynamics, sample, start + SECONDS, start)
