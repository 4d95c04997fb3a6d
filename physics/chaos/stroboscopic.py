"""The stroboscopic section of a driven system: its state once in each period of the drive."""

from collections.abc import Iterator
from heapq import merge
from math import pi

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array, coordinates, ensemble_of, rates
from physics.capacity import FLOAT_BYTES, check_fits
from physics.chaos.dynamics import WORK_PER_YIELD, Dynamics, wrapped
from physics.chaos.poincare import EVEN_STRIDES
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

NEAR = 1e-3  # of a large change in a coordinate or its rate


class StroboscopicSection:
    """Member m is noted at `origin + k * periods[m]`, for each k in `numbers`. `follow` fills it in."""

    def __init__(self, mechanism: Mechanism, origin: float, periods: Array, numbers: range) -> None:
        self.origin = origin
        self.periods = periods
        self.numbers = numbers
        self.is_angle = np.array([each.is_angle for each in mechanism.coordinates] + [False] * mechanism.size)
        points = len(numbers) * len(periods)
        needed = 4 * FLOAT_BYTES * len(self.is_angle) * points
        check_fits(needed, "points", f"{points:,}", tr("keep fewer periods, or follow fewer members"))
        # q then v, with angles in [-pi, pi]. Only the first `counts[m]` of member m are known.
        self.states: Array = np.empty((len(numbers), len(periods), len(self.is_angle)))
        self.counts = np.zeros(len(periods), np.intp)

    def end(self, members: slice = slice(None)) -> float:
        """The time of the last point."""
        return self.origin + self.numbers[-1] * float(self.periods[members].max())

    def follow(
        self, dynamics: Dynamics, rows: Array, start: float, members: slice = slice(None)
    ) -> Iterator[float]:
        """Follow these members from their rows at the time `start`, and yield the time reached."""
        states = self.states[:, members]
        counts = self.counts[members]
        periods = self.periods[members]
        groups = {period: np.flatnonzero(periods == period) for period in set(periods.tolist())}
        solver = dynamics.solver(rows, start)
        for t, index, period in merge(*map(self._instants, groups)):
            while not solver.step_towards(t, WORK_PER_YIELD):
                yield solver.time
            group = groups[period]
            present = solver.rows_at(t)[:, group]
            state = np.vstack([coordinates(present), rates(present)]).T
            states[index, group] = np.where(self.is_angle, wrapped(state), state)
            counts[group] += 1
            yield t
        solver.check_energy()

    def points(self) -> tuple[NDArray[np.intp], Array, Array]:
        """The member, the time and the state of each point that is known, member by member."""
        member, index = np.nonzero(np.arange(len(self.numbers)) < self.counts[:, None])
        t = self.origin + (self.numbers.start + index) * self.periods[member]
        return member, t, self.states[index, member]

    def latest(self, most: int) -> Array:
        """The later half of each member's points, up to `most`: shape (points, members, variables).

        The last are the newest. Where a member has fewer than another, its first are NaN.
        """
        shown = np.minimum((self.counts + 1) // 2, most)
        ages = np.arange(shown.max(), 0, -1)[:, None]
        states = self.states[np.maximum(self.counts - ages, 0), np.arange(len(self.counts))]
        states[ages > shown] = np.nan
        return states

    def _instants(self, period: float) -> Iterator[tuple[float, int, float]]:
        for index, number in enumerate(self.numbers):
            yield self.origin + number * period, index, period


def starts_around(dynamics: Dynamics, lead: Array, count: int) -> Array:
    """The lead, then other starts, `count` in all.

    With friction they are near copies, which settle on the lead's own attractor. Without it each orbit
    stays apart from the others, so they are spread over the first coordinate and its rate.
    """
    mechanism = dynamics.mechanism
    wide = pi if mechanism.coordinates[0].is_angle else 0.5
    offsets = 2 * ((0.5 + np.arange(count)[:, None] * EVEN_STRIDES) % 1) - 1
    offsets *= (NEAR if dynamics.damped else wide) * dynamics.scales[[0, mechanism.size]]
    first = np.eye(mechanism.size)[0]
    return ensemble_of(
        coordinates(lead)[:, 0] + offsets[:, :1] * first, rates(lead)[:, 0] + offsets[:, 1:] * first
    )
