"""Maps: one number for each start from rest, over a grid of (q1, q2), computed from coarse to fine."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import pi
from typing import ClassVar, cast

import numpy as np

from physics.arrays import Array
from physics.chaos.dynamics import WORK_PER_YIELD, Dynamics, finished
from physics.chaos.patch import Patch, grid_rows
from physics.errors import NotApplicable, Runaway
from physics.generators import with_progress
from physics.geometry import has_angle_limits
from physics.integrate.energy_watch import EnergyWatch
from physics.integrate.solver import Solver
from swinglab_language import tr, tr_count

# A map takes the automatic step of an ensemble this large: 1/480 s for the default pendulum.
MAP_COUNT = 40_000
PILOT_SECONDS = 10.0  # how long a few starts are followed, to choose the step

MOST_FIRST_PIXELS = 4096  # in the first, coarsest pass
PIXELS_PER_BAND = 16384  # a band's pixels are stepped together


class MapQuantity(ABC):
    """What a map measures. Every pixel takes the same step, so its bits depend on its own start alone.

    The starts are released at the time `start`. `until`, and any time that is measured, count from there.
    """

    quantity: ClassVar[str]

    def __init__(
        self, dynamics: Dynamics, until: float, patch: Patch | None = None, start: float = 0.0
    ) -> None:
        mechanism = dynamics.mechanism
        if mechanism.size != 2:
            raise NotApplicable(
                tr_count(
                    "a map needs a mechanism of two angles, and this one has {count} coordinate",
                    "a map needs a mechanism of two angles, and this one has {count} coordinates",
                    mechanism.size,
                )
            )
        for each in mechanism.coordinates:
            if not each.is_angle:
                raise NotApplicable(
                    tr(
                        "a map needs a mechanism of two angles, and {name} slides, so it cannot flip",
                        name=each.name,
                    )
                )
        if has_angle_limits(mechanism):
            raise NotApplicable(
                tr("a map releases a start from every pair of angles, so no joint can have limits")
            )
        if not dynamics.driven and not np.ptp(mechanism.energies(_whole_plane(), start)[1]):
            raise NotApplicable(
                tr("a map releases each start from rest, and without gravity none of them moves")
            )
        self.dt = dynamics.dt or map_step(dynamics, until, patch, start)
        self.dynamics = replace(dynamics, dt=self.dt)
        self.until = until
        self.start = start

    @abstractmethod
    def measure(self, rows: Array) -> Generator[None, None, Array]:
        """The value of each member, yielding between short pieces of work."""

    def values(self, rows: Array) -> Array:
        """As `measure`, in one piece."""

        def work() -> Iterator[Array | None]:
            yield (yield from self.measure(rows))

        return cast(Array, finished(work()))

    def _steps_per_yield(self, rows: Array) -> int:
        return max(1, 2 * WORK_PER_YIELD // (self.dynamics.stepper.cost * max(rows.shape[1], 1024)))

    def _runaway(self) -> Runaway:
        return Runaway(
            tr("a start stopped being finite at a step of {dt:.3g} s: use a shorter step", dt=self.dt)
        )


def map_step(dynamics: Dynamics, until: float, patch: Patch | None = None, start: float = 0.0) -> float:
    """The step for the whole plane, whatever part is mapped. If that cannot be followed, the patch's own."""
    with suppress(Runaway):
        return _shortest_step(dynamics, _whole_plane(), until, start)
    try:
        return _shortest_step(dynamics, _some_starts(patch or Patch((8, 8))), until, start)
    except Runaway as error:
        message = tr(
            "a start within the map, released from rest, cannot be followed: {reason}. Or end the "
            "map sooner, or set solver.dt to step across that moment unchecked",
            reason=error,
        )
        raise Runaway(message) from None


def check_map_energy(dynamics: Dynamics, dt: float, patch: Patch, until: float, start: float = 0.0) -> None:
    """Take some of a map's starts through its steps, and tell `dynamics.report` of a broken balance."""
    solver = Solver(dynamics.stepper, _some_starts(patch), dt, start)
    solver.watch = EnergyWatch(dynamics.dt is None, MAP_COUNT, dynamics.report)
    with suppress(Runaway):  # the map reports that itself, if it follows the start that far
        solver.check_energy(start + until)


def _some_starts(patch: Patch) -> Array:
    coarse = replace(patch, size=(min(patch.size[0], 8), min(patch.size[1], 8)))
    return grid_rows(coarse.q1, coarse.q2)


def _shortest_step(dynamics: Dynamics, rows: Array, until: float, start: float) -> float:
    """The shortest automatic step that these starts come to need."""
    solver = Solver(
        dynamics.stepper, rows, start=start, sample_columns=np.arange(rows.shape[1]), count=MAP_COUNT
    )
    shortest = solver.dt
    # Left alone, no start gains energy, so none gets any faster.
    if dynamics.driven or not dynamics.mechanism.rate_bounds.follows_energy:
        while not solver.step_towards(start + min(until, PILOT_SECONDS), WORK_PER_YIELD):
            shortest = min(shortest, solver.dt)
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


def refine(quantity: MapQuantity, q1: Array, q2: Array) -> Iterator[Map]:
    """Yield one Map as it fills in, halving the grid each pass. No pixel is computed twice."""
    picture = Map(q1, q2, np.full((len(q2), len(q1)), np.nan))
    stride = 1
    while len(q1[::stride]) * len(q2[::stride]) > MOST_FIRST_PIXELS:
        stride *= 2
    yield from _fill_grid(picture, quantity, stride, first=True)
    while stride > 1:
        stride //= 2
        yield from _fill_grid(picture, quantity, stride, first=False)


def _fill_grid(picture: Map, quantity: MapQuantity, stride: int, first: bool) -> Iterator[Map]:
    """Measure every `stride`-th pixel that is not yet known, and copy it to the square that it begins."""
    q1, q2 = picture.q1[::stride], picture.q2[::stride]
    grid = picture.values[::stride, ::stride]
    height = len(grid) if first else max(1, PIXELS_PER_BAND // (2 * len(q1))) * 2
    for top in range(0, len(grid), height):
        band = grid[top : top + height].copy()
        new = np.ones(band.shape, bool)
        if not first:
            new[::2, ::2] = False
        rows = grid_rows(q1, q2[top : top + height]).compress(new.ravel(), axis=1)
        band[new] = yield from with_progress(quantity.measure(rows), lambda _: picture)
        covered = picture.values[top * stride : (top + height) * stride]
        widened = band.repeat(stride, axis=1)[:, : len(picture.q1)]
        covered[:] = widened.repeat(stride, axis=0)[: len(covered)]
        picture.known += rows.shape[1]
        yield picture
