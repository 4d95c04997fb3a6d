"""Short parts of a record, which the model follows side by side from a start for each."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import ceil

import numpy as np

from physics.arrays import Array, Indices
from physics.fitting.family import Family
from physics.fitting.samples import FEWEST_IN_A_RUN, Samples
from physics.fitting.torques import RecordedTorques
from physics.integrate.methods import RK8


@dataclass(frozen=True, eq=False)
class Windows:
    """The times at which the model is wanted, with a row for each window. Each starts at its first."""

    times: Array
    step: float
    torques: RecordedTorques | None

    @cached_property
    def _elapsed(self) -> Array:
        """In steps."""
        return (self.times - self.times[:, :1]) / self.step

    @cached_property
    def _steps(self) -> int:
        return max(ceil(self._elapsed.max() - 1e-6), 1)

    @cached_property
    def _mean_torques(self) -> Array | None:
        grid = self.times[:, :1] + self.step * np.arange(self._steps + 1)
        return self.torques.means(grid) if self.torques else None

    def follow(self, family: Family, table: Array, starts: Array, with_rates: bool = False) -> Array:
        """q, and v if asked for: shape (windows, times, n or 2 n, members). NaN where it blows up.

        `table` has each member's values, and `starts` has the shape (windows, members, 2 n).
        """
        n = family.mechanism.size
        with np.errstate(all="ignore"):
            path = self._path(family, table, starts)
            before = np.minimum(self._elapsed.astype(np.intp), self._steps - 1)
            window = np.arange(len(path))[:, None]
            first, second = path[window, before], path[window, before + 1]
            x = (self._elapsed - before)[..., None, None]
            # Hermite's cubic through both ends of the step.
            rise = second[:, :, :n] - first[:, :, :n]
            early, late = (self.step * each[:, :, n:] - rise for each in (first, second))
            q = first[:, :, :n] + x * (rise + (1 - x) * ((1 - x) * early - x * late))
            if not with_rates:
                return np.asarray(q)
            v = (rise + (1 - x) * (1 - 3 * x) * early - x * (2 - 3 * x) * late) / self.step
        return np.concatenate([q, v], axis=2)

    def _path(self, family: Family, table: Array, starts: Array) -> Array:
        """The state after each step: shape (windows, steps + 1, 2 n, members)."""
        count, members, size = starts.shape
        torques = self._mean_torques
        forces = None if torques is None else (torques @ family.mechanism.joints).T
        stepper = family.stepper(table, RK8, forces is not None)
        path = np.empty((count, self._steps + 1, size, members))
        path[:, 0] = starts.mT
        # The members of one call share the time.
        together = 1 if family.mechanism.depends_on_time else count
        for first in range(0, count, together):
            group = slice(first, first + together)
            rows = family.rows(starts[group], forces is not None)
            states = rows[:size].reshape(size, together, members).swapaxes(0, 1)
            for k in range(self._steps):
                if forces is not None:
                    rows[-len(forces) :] = np.repeat(forces[:, k, group], members, axis=1)
                stepper.step(rows, self.step, origin=float(self.times[first, 0]), done=k)
                path[group, k + 1] = states
        return path


def cut(samples: Samples, length: float) -> tuple[Indices, Indices]:
    """The first and the last sample of windows that are about so long. None spans a long gap."""
    edges = []
    for first, stop in pairwise(samples.runs.tolist()):
        t = samples.t[first:stop]
        times = np.linspace(t[0], t[-1], max(round((t[-1] - t[0]) / length), 1), endpoint=False)
        edges += (first + t.searchsorted(times)).tolist()
    firsts, stops = np.array(edges), np.array([*edges[1:], len(samples.t)])
    enough = stops - firsts >= FEWEST_IN_A_RUN
    return firsts[enough], stops[enough] - 1
