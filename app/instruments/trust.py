"""The trust horizon: until when the lead is within a given distance of the true motion."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from app.instruments.instrument import Instrument, Signal, Work
from app.run.segment import Segment
from physics.chaos.trust import Trust, follow_trust


class Horizon(NamedTuple):
    start: float
    trust: Trust
    until: float  # where the work will end, if it finds no limit

    def unfinished(self, needed: float) -> bool:
        return not self.trust.limit and self.trust.horizon < min(self.until, needed)


@dataclass(frozen=True)
class TrustInstrument(Instrument[Horizon]):
    segment: Segment
    metres: float
    needed_until: Callable[[], float] = field(compare=False)

    @property
    def subject(self) -> object:
        return self.segment

    def work(self) -> Work[Horizon]:
        dynamics, sample, until = self.segment.at_start()
        for trust in follow_trust(dynamics, sample, self.metres, until, self.segment.start):
            yield Horizon(self.segment.start, trust, until)
            while trust.horizon >= self.needed_until() and not trust.limit:
                yield Signal.WAITING
