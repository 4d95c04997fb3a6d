"""The divergence map: how fast each start separates from a twin, on average up to a given time."""

from collections.abc import Generator
from math import floor, log

import numpy as np

from physics.arrays import WORK_ROW, Array, coordinates
from physics.chaos.maps import MapQuantity

GAP = 2.0**-30  # radians: about 1e-9

# The twin is pulled back this often, so that it measures the start's own neighbourhood for any duration.
STEPS_PER_RESCALE = 256


class DivergenceRates(MapQuantity):
    """Per second: the logarithm of the growth of a small offset in both angles, over the time taken."""

    quantity = "divergence"

    def measure(self, rows: Array) -> Generator[None, None, Array]:
        count = rows.shape[1]
        if not count:
            return np.empty(0)
        stepper = self.dynamics.stepper
        pairs = np.hstack([rows, rows])
        coordinates(pairs)[:, count:] += GAP * 0.5**0.5
        leads, twins = pairs[:WORK_ROW, :count], pairs[:WORK_ROW, count:]
        doublings = np.zeros(count)
        whole_steps = floor(self.until / self.dt)
        done = 0
        while done < whole_steps:
            to_rescale = STEPS_PER_RESCALE - done % STEPS_PER_RESCALE
            steps = min(whole_steps - done, self._steps_per_yield(pairs), to_rescale)
            if not stepper.step(pairs, self.dt, steps, self.start, done):
                raise self._runaway()
            done += steps
            if done % STEPS_PER_RESCALE == 0:
                _, powers = np.frexp(self._growth(twins - leads))
                twins[:] = leads + np.ldexp(twins - leads, -powers)
                doublings += powers
            yield
        reached = whole_steps * self.dt
        if not stepper.step(pairs, self.until - reached, origin=self.start + reached):
            raise self._runaway()
        rates: Array = (doublings + np.log2(self._growth(twins - leads))) * (log(2) / self.until)
        return rates

    def _growth(self, offsets: Array) -> Array:
        squares = sum(
            (row / (GAP * scale)) ** 2 for row, scale in zip(offsets, self.dynamics.scales, strict=True)
        )
        # Friction can bring a twin to the very same float as its lead.
        growth: Array = np.maximum(np.sqrt(squares), np.finfo(float).eps / GAP)
        return growth
