"""The flip-time map: how long until either link first passes over the top.

A link is at the top when it points opposite to the way it hangs. Its heading counts, not its joint's
angle, so an arm's forearm is there at q1 + q2 = pi / 2. A link released on the top has not passed it.
"""

from collections.abc import Generator
from math import ceil, pi

import numpy as np

from physics.arrays import Array, ensemble_of
from physics.chaos.crossings import CrossingStepper, Gate
from physics.chaos.dynamics import Dynamics
from physics.chaos.maps import MapQuantity
from physics.chaos.patch import Patch, grid_rows
from physics.mechanisms.mechanism import Mechanism

# A fraction of a step. A start that crosses sooner lay on the top, to within rounding.
AT_ONCE = 1e-4

# Each link may leave the top at once, and then both may cross within one step.
MOST_CROSSINGS = 4

MOST_STEPS_PER_YIELD = 128


class FlipTimes(MapQuantity):
    """In seconds; infinite where there is no flip by `until`."""

    quantity = "flip_time"

    def __init__(
        self, dynamics: Dynamics, until: float, patch: Patch | None = None, start: float = 0.0
    ) -> None:
        super().__init__(dynamics, until, patch, start)
        mechanism = dynamics.mechanism
        bottom = _lowest_pose(mechanism)
        tops = [Gate(row, -pi - row @ bottom, 2 * pi) for row in _headings(mechanism)]
        self._stepper = CrossingStepper(
            mechanism, dynamics.stepper.method, dynamics.forces, tops, most=MOST_CROSSINGS
        )
        # The least energy that a flip takes. A motor can make up for any lack.
        self.barrier = -np.inf if dynamics.driven else _barrier(mechanism, bottom)

    def surplus(self, q1: Array, q2: Array) -> Array:
        """Each pixel's energy above the barrier, in joules. The energy boundary is where this is 0."""
        return self._surplus(grid_rows(q1, q2)).reshape(len(q2), len(q1))

    def measure(self, rows: Array) -> Generator[None, None, Array]:
        times = np.full(rows.shape[1], np.inf)
        running = np.flatnonzero(self._surplus(rows) >= 0)
        rows = rows.take(running, axis=1)
        all_steps = ceil(self.until / self.dt)
        done = 0
        while len(running) and done < all_steps:
            steps = min(all_steps - done, self._steps_per_yield(rows), MOST_STEPS_PER_YIELD)
            finite = self._stepper.step(rows, self.dt, steps, self.start, done)
            done += steps
            member, t, _ = self._stepper.crossings
            t = t - self.start
            passed = t > AT_ONCE * self.dt
            np.minimum.at(times, running[member[passed]], t[passed])
            # Dropping the members that have flipped keeps the lanes full.
            waiting = np.isinf(times[running])
            rows = rows.compress(waiting, axis=1)
            running = running[waiting]
            if not finite:
                raise self._runaway()
            yield
        return np.where(times <= self.until, times, np.inf)

    def _surplus(self, rows: Array) -> Array:
        potential: Array = self.dynamics.mechanism.energies(rows)[1]
        return potential - self.barrier


def _headings(mechanism: Mechanism) -> Array:
    """The matrix that turns q into each link's heading, but for a constant."""
    return np.array([[1.0, 0.0], [float(mechanism.coordinates[1].relative), 1.0]])


def _lowest_pose(mechanism: Mechanism) -> Array:
    """Its `hanging` pose, unless ever finer sweeps find a lower: a custom system's is only its start."""
    best = mechanism.hanging
    centre = np.zeros(2)
    side = np.linspace(-1, 1, 33)
    square = np.stack(np.meshgrid(side, side), -1).reshape(-1, 2)
    for width in pi / 8.0 ** np.arange(7):
        poses = np.vstack([best, centre + width * square])
        potential = np.nan_to_num(mechanism.energies(ensemble_of(poses))[1], nan=np.inf)
        if potential.min() < potential[0] - 1e-13 * mechanism.rate_bounds.depth:
            best = poses[potential.argmin()]
        centre = best
    return best


def _barrier(mechanism: Mechanism, bottom: Array) -> float:
    """The lowest potential with either link at the top, found by ever finer sweeps of the other."""
    to_q = np.linalg.inv(_headings(mechanism)).T
    lowest = np.inf
    for other in range(2):
        best = 0.0
        turns = np.full((257, 2), pi)  # of each link's heading, from the bottom
        for width in pi / 64.0 ** np.arange(5):
            turns[:, other] = best + np.linspace(-width, width, len(turns))
            potential = mechanism.energies(ensemble_of(bottom + turns @ to_q))[1]
            best = turns[potential.argmin(), other]
            lowest = min(lowest, float(potential.min()))
    return lowest
