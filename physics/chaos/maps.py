"""Maps: one number for each start from rest, over a grid of (q1, q2), computed from coarse to fine."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import pi
from typing import ClassVar

import numpy as np

from physics.arrays import Array
from physics.chaos.dynamics import WORK_PER_YIELD, Dynamics, NotApplicable
from physics.chaos.patch import Patch, grid_rows
from physics.errors import Runaway
from physics.integrate.solver import Solver

# A map takes the automatic step of an ensemble this large: 1/480 s for the default pendulum.
MAP_COUNT = 40_000
PILOT_SECONDS = 10.0

FIRST_PIXELS = 4096
COHORT = 16384  # pixels that are stepped together


class MapQuantity(ABC):
    """What a map measures. Every pixel takes the same step, so its bits depend on its own start alone."""

    quantity: ClassVar[str]

    def __init__(self, dynamics: Dynamics, until: float, patch: Patch | None = None) -> None:
        mechanism = dynamics.mechanism
        needs = "a map needs a mechanism of two angles"
        if mechanism.size != 2:
            raise NotApplicable(f"{needs}, and this one has {mechanism.size} coordinates")
        for slider in (each for each in mechanism.coordinates if not each.is_angle):
            raise NotApplicable(f"{needs}, and {slider.name} slides: it has no top to pass over")
        if not dynamics.driven and not np.ptp(mechanism.energies(_whole_plane())[1]):
            raise NotApplicable("a map releases each start from rest, and without gravity none of them moves")
        self.dt = dynamics.dt or map_step(dynamics, until, patch)
        self.dynamics, self.until = replace(dynamics, dt=self.dt), until

    @abstractmethod
    def measure(self, rows: Array) -> Generator[None, None, Array]:
        """The value of each member, yielding between bursts of work."""

    def _steps_a_burst(self, rows: Array) -> int:
        return max(1, 2 * WORK_PER_YIELD // (self.dynamics.stepper.cost * max(rows.shape[1], 1024)))

    def _runaway(self) -> Runaway:
        return Runaway(f"a start stopped being finite at a step of {self.dt:.3g} s: use a shorter step")


def map_step(dynamics: Dynamics, until: float, patch: Patch | None = None) -> float:
    """The step for the whole plane, whatever part is mapped. If that cannot be followed, the patch's own."""
    with suppress(Runaway):
        return _pilot(dynamics, _whole_plane(), until)
    sample = replace(patch, size=(min(patch.size[0], 8), min(patch.size[1], 8))) if patch else Patch((8, 8))
    try:
        return _pilot(dynamics, grid_rows(sample.q1, sample.q2), until)
    except Runaway as error:
        advice = "Or end the map sooner, or set solver.dt to step across that moment unchecked"
        raise Runaway(
            f"a start within the map, released from rest, cannot be followed: {error}. {advice}"
        ) from None


def _pilot(dynamics: Dynamics, rows: Array, until: float) -> float:
    """The shortest automatic step that these starts come to need."""
    pilot = Solver(dynamics.stepper, rows, sample_columns=np.arange(rows.shape[1]), count=MAP_COUNT)
    shortest = pilot.dt
    # Left alone, no start gains energy, so none gets any faster.
    if dynamics.driven or not dynamics.mechanism.rate_bounds.follows_energy:
        while not pilot.step_towards(min(until, PILOT_SECONDS), WORK_PER_YIELD):
            shortest = min(shortest, pilot.dt)
    return shortest


def _whole_plane() -> Array:
    eighths = np.arange(-4, 4) * pi / 4
    return grid_rows(eighths, eighths)


@dataclass
class Map:
    """`values[j, i]` belongs to the start (q1[i], q2[j]). Until `done`, pixels borrow from a coarser grid."""

    q1: Array
    q2: Array
    values: Array  # NaN before the first picture
    known: int = 0  # pixels that hold their own value; it rises whenever `values` changes

    @property
    def done(self) -> bool:
        return self.known == self.values.size


def refine(survey: MapQuantity, q1: Array, q2: Array) -> Iterator[Map]:
    """Yield one Map as it fills in, halving the grid each pass. No pixel is computed twice."""
    picture = Map(q1, q2, np.full((len(q2), len(q1)), np.nan))
    coarsest = 1
    while len(q1[::coarsest]) * len(q2[::coarsest]) > FIRST_PIXELS:
        coarsest *= 2
    stride = coarsest
    while stride:
        across, grid = q1[::stride], picture.values[::stride, ::stride]
        height = max(1, COHORT // (2 * len(across))) * 2 if stride < coarsest else len(grid)
        for top in range(0, len(grid), height):
            band = grid[top : top + height].copy()
            new = np.ones(band.shape, bool)
            new[::2, ::2] = stride == coarsest
            rows = grid_rows(across, q2[::stride][top : top + height]).compress(new.ravel(), axis=1)
            band[new] = yield from _showing(picture, survey.measure(rows))
            covered = picture.values[top * stride : (top + height) * stride]
            covered[:] = band.repeat(stride, axis=1)[:, : len(q1)].repeat(stride, axis=0)[: len(covered)]
            picture.known += rows.shape[1]
            yield picture
        stride //= 2


def _showing(picture: Map, work: Generator[None, None, Array]) -> Generator[Map, None, Array]:
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value
        yield picture
