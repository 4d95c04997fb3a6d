"""The map of starts from rest: the time to a flip, or the rate of divergence."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import lru_cache
from math import inf
from time import perf_counter

import numpy as np

from app.instruments.instrument import Instrument, Work
from app.instruments.ranks import Ranks, quantiles_of, ranks_of
from app.run.build import SceneDynamics
from physics.arrays import Array
from physics.chaos.divergence_rates import DivergenceRates
from physics.chaos.flips import FlipTimes
from physics.chaos.instruments import checked_quantity
from physics.chaos.maps import Map, MapQuantity, refine
from physics.chaos.patch import Patch

QUANTITIES: dict[str, type[MapQuantity]] = {"flip-time": FlipTimes, "divergence": DivergenceRates}
BAND_PIXELS = 40_000  # ranked in one piece of work
SAMPLE_SIDE = 128  # of the sample that gives the quantiles
RESULT_INTERVAL = 0.3  # seconds


@dataclass(frozen=True, eq=False)
class RankedMap:
    """Its arrays have the lowest q2 in row 0."""

    patch: Patch
    quantity: str  # in QUANTITIES
    values: Array
    quantiles: Array
    ranks: Ranks
    boundary: Array | None  # see `boundary_distances`; only flip times have one
    blank: bool  # whether no start has a value, so that the quantiles mean nothing
    known_share: float  # of the pixels, that hold their own value


@dataclass(frozen=True)
class MapInstrument(Instrument[RankedMap]):
    dynamics: SceneDynamics
    patch: Patch
    quantity: str  # in QUANTITIES
    seconds: float  # for which each start is followed

    @property
    def subject(self) -> object:
        return self.dynamics.at_start.mechanism.name

    def work(self) -> Work[RankedMap]:
        quantity = _quantity(self.quantity, self.dynamics, self.seconds)
        due = -inf
        known = 0
        for found in refine(quantity, self.patch.q1, self.patch.q2):
            if found.known > known and (found.done or perf_counter() > due):
                ranked = yield from self._ranked(found, quantity)
                yield ranked
                due = perf_counter() + RESULT_INTERVAL
                known = found.known
            yield None

    def _ranked(self, found: Map, quantity: MapQuantity) -> Generator[None, None, RankedMap]:
        width, height = self.patch.size
        every = 1 + width // SAMPLE_SIDE
        sample = found.values[::every, ::every]
        quantiles = quantiles_of(sample)
        flips = isinstance(quantity, FlipTimes)
        ranks = np.empty((height, width), np.intp)
        boundary = np.empty((height, width))
        rows = max(1, BAND_PIXELS // width)
        for low in range(0, height, rows):
            band = slice(low, min(low + rows, height))
            ranks[band] = ranks_of(found.values[band], quantiles, least_is_highest=flips)
            if isinstance(quantity, FlipTimes):
                boundary[band] = boundary_distances(quantity, self.patch, band)
            yield
        return RankedMap(
            patch=self.patch,
            quantity=self.quantity,
            values=found.values,
            quantiles=quantiles,
            ranks=ranks,
            boundary=boundary if flips else None,
            blank=not np.isfinite(sample).any(),
            known_share=found.known / found.values.size,
        )


def boundary_distances(flips: FlipTimes, patch: Patch, rows: slice) -> Array:
    """How many pixels each start in these rows is from the line where the energy is just enough to flip."""
    # The slope needs one more start on every side.
    q1 = np.pad(patch.q1, 1, "reflect", reflect_type="odd")
    q2 = np.pad(patch.q2, 1, "reflect", reflect_type="odd")
    surplus = flips.surplus(q1, q2[rows.start : rows.stop + 2])
    with np.errstate(all="ignore"):
        slope = np.hypot(surplus[2:, 1:-1] - surplus[:-2, 1:-1], surplus[1:-1, 2:] - surplus[1:-1, :-2]) / 2
        distances: Array = np.abs(surplus[1:-1, 1:-1]) / slope
    return distances


@lru_cache(maxsize=2)  # so that a zoom does not wait for its step to be chosen again
def _quantity(name: str, dynamics: SceneDynamics, until: float) -> MapQuantity:
    return checked_quantity(QUANTITIES[name], dynamics.throughout(), until, start=dynamics.start)
