"""What the plots of the recent past share. The lead is in full colour, and some of its copies are faint."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.run.history import RATE, Jump
from app.run.timeline import Timeline
from app.view.widgets.plot import Axis
from app.view.widgets.ui import Ui
from app.world.measured import Measured
from physics.arrays import Array, even_sample

COPIES = 5
POINTS = 360  # across a plot
MOST_SERIES = 5
FARTHEST_SWING = 200  # degrees


class Series(NamedTuple):
    """Each has the shape (times, members)."""

    values: Array
    gaps: NDArray[np.bool_]  # where the line breaks


class RecentPast:
    """The history within the plots' span, thinned to about one point for each pixel."""

    def __init__(
        self, ui: Ui, points: int = POINTS, copies: int = COPIES, run: Timeline | None = None
    ) -> None:
        """Of the scene's own run, unless a compared one is given."""
        world = ui.world
        run = run or world.timeline
        span = world.view.plot_seconds
        start = world.timeline.start_time
        self.axis = Axis(max(start, world.time - span), max(start + span, world.time), "t (s)")
        history = run.history.between(self.axis.low, min(run.time, world.time))
        kept = _thinned(history["t"], history["jump"] > 0, min(RATE, points / span))
        recorded = min(len(run.simulation.sample_members), history["rows"].shape[-1])
        members = even_sample(recorded, 1 + copies)
        self.t = history["t"][kept, None]
        self.rows: Array = history["rows"][kept[:, None], :, members].transpose(0, 2, 1)
        self.jumps = history["jump"][kept, None] >= np.where(members, Jump.COPIES, Jump.EVERYONE)
        self.energies = history["energies"][kept]
        self.motors = history["motors"][kept]
        self.coordinates = world.mechanism.coordinates

    def coordinate(self, j: int) -> Series:
        return self.as_shown(j, Series(self.rows[:, j], self.jumps))

    def as_shown(self, j: int, series: Series) -> Series:
        """An angle is in degrees, within half a turn. A swing that only just passes the top stays whole."""
        if not self.coordinates[j].is_angle:
            return series
        angles = np.degrees(series.values)
        turns = np.round(angles / 360)
        seen = np.isfinite(angles).all(axis=1)
        if seen.any():
            usual = np.round(turns[seen].mean(axis=0))
            returns = np.count_nonzero(np.diff(turns[seen], axis=0), axis=0) > 1
            stays_near = (np.abs(angles[seen] - 360 * usual) < FARTHEST_SWING).all(axis=0)
            turns = np.where(returns & stays_near, usual, turns)
        wraps = np.diff(turns, axis=0, prepend=0) != 0
        return Series(angles - 360 * turns, series.gaps | wraps)

    def rate(self, j: int) -> Series:
        return Series(self.rows[:, len(self.coordinates) + j], self.jumps)


class MeasuredPast:
    """The measured motion at the times of a `RecentPast`. Each series is NaN where nothing was measured."""

    def __init__(self, past: RecentPast, measured: Measured) -> None:
        self._past = past
        self._q, self._v = measured.at(past.t)[..., None]
        self._no_gaps = np.zeros(past.t.shape, bool)

    def coordinate(self, j: int) -> Series:
        return self._past.as_shown(j, Series(self._q[j], self._no_gaps))

    def rate(self, j: int) -> Series:
        return Series(self._v[j], self._no_gaps)


recent_past = lru_cache(maxsize=1)(RecentPast)  # the plots of one frame share it


def degrees_axis(values: Array, label: str = "") -> Axis:
    axis = Axis.around(values, label, symmetric=True)
    if not 100 < axis.high <= FARTHEST_SWING:
        return axis
    end = FARTHEST_SWING if (np.abs(values) > 180).any() else 180
    return Axis(-end, end, label, 90)


def _thinned(t: Array, jumped: NDArray[np.bool_], rate: float) -> NDArray[np.intp]:
    """Which points to keep. A grid that is fixed in time keeps the curves from shimmering as they scroll."""
    cell = np.floor(t * rate + 1e-6)
    keep = np.diff(cell, prepend=-1) > 0
    keep[:-1] |= jumped[1:]
    keep[-1:] = True
    return np.flatnonzero(keep | jumped)
