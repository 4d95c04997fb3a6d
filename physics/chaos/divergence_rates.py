"""The divergence map: how fast each start parts from a twin, on average up to a given time."""

from collections.abc import Generator
from math import floor, log

import numpy as np

from physics.arrays import WORK_ROW, Array, coordinates
from physics.chaos.maps import MapQuantity

GAP = 2.0**-30  # radians: about 1e-9

# The twin is pulled back this often, so that it measures the start's own neighbourhood for any duration.
STEPS_A_ROUND = 256


class DivergenceRates(MapQuantity):
    """Per second: the logarithm of the growth of a small offset in both angles, over the time taken."""

    quantity = "divergence"

    def measure(self, rows: Array) -> Generator[None, None, Array]:
        count, stepper = rows.shape[1], self.dynamics.stepper
        if not count:
            return np.empty(0)
        pairs = np.hstack([rows, rows])
        coordinates(pairs)[:, count:] += GAP * 0.5**0.5
        leads, twins = pairs[:WORK_ROW, :count], pairs[:WORK_ROW, count:]
        doublings, done, last = np.zeros(count), 0, floor(self.until / self.dt)
        while done < last:
            steps = min(last - done, self._steps_a_burst(pairs), STEPS_A_ROUND - done % STEPS_A_ROUND)
            if not stepper.step(pairs, self.dt, steps, 0.0, done):
                raise self._runaway()
            done += steps
            if done % STEPS_A_ROUND == 0:
                powers = np.frexp(self._growth(twins - leads))[1]
                twins[:] = leads + np.ldexp(twins - leads, -powers)
                doublings += powers
            yield
        if not stepper.step(pairs, self.until - last * self.dt, origin=last * self.dt):
            raise self._runaway()
        return (doublings + np.log2(self._growth(twins - leads))) * (log(2) / self.until)

    def _growth(self, offsets: Array) -> Array:
        squares = sum(
            (row / (GAP * scale)) ** 2 for row, scale in zip(offsets, self.dynamics.scales, strict=True)
        )
        # Friction can bring a twin to the very same float as its lead.
        return np.maximum(np.sqrt(squares), np.finfo(float).eps / GAP)
