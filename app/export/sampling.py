"""The times at which a run is sampled."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

ROUNDING = 1e-14


@dataclass(frozen=True)
class SampleTimes:
    """Evenly from `start`, and at exactly `until`, which absorbs a sample that only rounding keeps apart."""

    until: float
    every: float
    start: float = 0.0

    @property
    def count(self) -> int:
        intervals = self.until / self.every * (1 - ROUNDING) - self.start / self.every
        return max(0, ceil(intervals)) + 1

    def __iter__(self) -> Iterator[float]:
        # As a ratio of whole numbers, so that the 35th hundredth is 0.35 and not 0.35000000000000003.
        start = _simplest(self.start)
        interval = _simplest(self.every)
        denominator = start.denominator * interval.denominator
        first = int(start * denominator)
        step = int(interval * denominator)
        for k in range(self.count - 1):
            yield (first + k * step) / denominator
        yield self.until


def _simplest(number: float) -> Fraction:
    """A ratio that rounds to this very float."""
    simple = Fraction(number).limit_denominator(10**9)
    return simple if float(simple) == number else Fraction(number)
