"""Bifurcation diagrams: the stroboscopic section for each of many values of one parameter."""

from collections.abc import Iterator
from dataclasses import replace
from math import pi

import numpy as np

from physics.arrays import Array
from physics.chaos.dynamics import Dynamics, wrapped
from physics.chaos.stroboscopic import StroboscopicSection
from physics.custom.variants import MOST_SWITCHING, TooManySwitching
from physics.mechanisms.variation import varied

# An attractor forgets small errors, so a diagram takes the automatic step of an ensemble this large.
STEP_COUNT = 10_000
# Values that are stepped together. Where their periods differ, the work grows with the square of this.
BATCH = 1024

LONGEST_CYCLE = 32  # in periods of the drive
SAME_POINT = 1e-5  # of the size of the motion


class Bifurcation:
    """Every value sets out from the `lead` at the section's origin. `follow` fills the section in."""

    def __init__(
        self, dynamics: Dynamics, lead: Array, name: str, values: Array, section: StroboscopicSection
    ) -> None:
        self.name = name
        self.values = values
        self.section = section
        dynamics = replace(dynamics, count=max(dynamics.count, STEP_COUNT))
        try:
            self.batches = list(self._batches(dynamics, lead, BATCH))
        except TooManySwitching:
            self.batches = list(self._batches(dynamics, lead, MOST_SWITCHING))

    def follow(self) -> Iterator[float]:
        """Yields the share of the work that is done."""
        section = self.section
        for dynamics, rows, part in self.batches:
            duration = section.end(part) - section.origin
            for t in section.follow(dynamics, rows, section.origin, part):
                yield (part.start + rows.shape[1] * (t - section.origin) / duration) / len(self.values)

    def _batches(self, dynamics: Dynamics, lead: Array, size: int) -> Iterator[tuple[Dynamics, Array, slice]]:
        for first in range(0, len(self.values), size):
            part = slice(first, first + size)
            mechanism, rows = varied(dynamics.mechanism, lead, {self.name: self.values[part]})
            yield replace(dynamics, mechanism=mechanism), rows, part


def cycle_length(states: Array, is_angle: Array) -> int | None:
    """After how many periods one member's points repeat, if they do. Shape (points, variables)."""
    sizes = np.where(is_angle, pi, np.abs(states).max(axis=0, initial=0))
    for length in range(1, min(LONGEST_CYCLE, len(states) // 3) + 1):
        recent = states[-3 * length :]
        gaps = recent[length:] - recent[:-length]
        if (np.abs(np.where(is_angle, wrapped(gaps), gaps)) <= SAME_POINT * sizes).all():
            return length
    return None
