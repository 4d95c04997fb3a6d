"""The times at which a run is sampled."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

ROUNDING = 1e-14


@dataclass(frozen=True)
class SampleTimes:
    """0, every, 2 every ... and exactly `until`, which absorbs a sample that only rounding keeps apart."""

    until: float
    every: float

    @property
    def count(self) -> int:
        return ceil(self.until / self.every * (1 - ROUNDING)) + 1

    def __iter__(self) -> Iterator[float]:
        # As a ratio of whole numbers, so that the 35th hundredth is 0.35 and not 0.35000000000000003.
        simple = Fraction(self.every).limit_denominator(10**9)
        interval = simple if float(simple) == self.every else self.every
        numerator, denominator = interval.as_integer_ratio()
        for k in range(self.count - 1):
            yield k * numerator / denominator
        yield self.until
