"""What the plots of the recent past share. The lead is in full colour, and some of its copies are faint."""

from functools import lru_cache
from math import pi
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.run.history import RATE, Jump
from app.view.numbers import subscripted
from app.view.rect import Rect
from app.view.widgets.card import CARD_GAP, LegendEntry, card, stacked
from app.view.widgets.plot import Axis, Plot, with_gaps
from app.view.widgets.ui import Ui
from physics.arrays import Array, even_sample

COPIES = 5
POINTS = 360  # across a plot
MOST_SERIES = 5


class Series(NamedTuple):
    """Each has the shape (times, members)."""

    values: Array
    gaps: NDArray[np.bool_]  # where the line breaks


class RecentPast:
    """The history within the plots' span, thinned to about one point for each pixel."""

    def __init__(self, ui: Ui, points: int = POINTS, copies: int = COPIES) -> None:
        world = ui.world
        span = world.view.plot_seconds
        start = world.timeline.start_time
        self.axis = Axis(max(start, world.time - span), max(start + span, world.time), "t (s)")
        history = world.timeline.history.between(self.axis.low, world.time)
        kept = _thinned(history["t"], history["jump"] > 0, min(RATE, points / span))
        recorded = min(len(world.simulation.sample_members), history["rows"].shape[-1])
        members = even_sample(recorded, 1 + copies)
        self.t = history["t"][kept, None]
        self.rows: Array = history["rows"][kept[:, None], :, members].transpose(0, 2, 1)
        self.jumps = history["jump"][kept, None] >= np.where(members, Jump.COPIES, Jump.EVERYONE)
        self.energies = history["energies"][kept]
        self.motors = history["motors"][kept]
        self.coordinates = world.mechanism.coordinates

    def coordinate(self, j: int) -> Series:
        """An angle is in degrees, within half a turn."""
        if not self.coordinates[j].is_angle:
            return Series(self.rows[:, j], self.jumps)
        turns = np.round(self.rows[:, j] / (2 * pi))
        wraps = np.diff(turns, axis=0, prepend=0) != 0
        return Series(np.degrees(self.rows[:, j] - 2 * pi * turns), self.jumps | wraps)

    def rate(self, j: int) -> Series:
        return Series(self.rows[:, len(self.coordinates) + j], self.jumps)


recent_past = lru_cache(maxsize=1)(RecentPast)  # the plots of one frame share it


def degrees_axis(values: Array, label: str = "") -> Axis:
    axis = Axis.around(values, label, symmetric=True)
    return Axis(-180, 180, label, 90) if 100 < axis.high <= 200 else axis


def height_for_each_unit(ui: Ui, width: float) -> float:
    return 138 * len({coordinate.unit for coordinate in ui.world.mechanism.coordinates}) - CARD_GAP


def draw_against_time(ui: Ui, rect: Rect, rates: bool) -> None:
    """Angles and lengths cannot share an axis, so a mechanism with both gets a plot for each."""
    by_unit: dict[str, list[int]] = {}
    for j, coordinate in enumerate(ui.world.mechanism.coordinates):
        by_unit.setdefault(coordinate.unit, []).append(j)
    for (unit, indices), cell in zip(by_unit.items(), stacked(rect, len(by_unit)), strict=True):
        shown = [indices[k] for k in even_sample(len(indices), MOST_SERIES)]
        _draw_one_unit(ui, cell, unit, shown, rates)


def _draw_one_unit(ui: Ui, rect: Rect, unit: str, shown: list[int], rates: bool) -> None:
    past = recent_past(ui)
    series = {j: past.rate(j) if rates else past.coordinate(j) for j in shown}
    values = np.array([each.values for each in series.values()])
    if rates:
        title = f"Rates ({unit}/s)"
        y_axis = Axis.around(values, symmetric=True)
    elif unit == "rad":
        title = "Angles (°)"
        y_axis = degrees_axis(values)
    else:
        title = f"Positions ({unit})"
        y_axis = Axis.around(values)
    names = {j: f"v{j + 1}" if rates else past.coordinates[j].name for j in shown}
    legend = [LegendEntry(subscripted(name), ui.theme.nth(j)) for j, name in names.items()]
    plot = Plot(ui, card(ui, rect, title, legend), past.axis, y_axis)

    faint = 0.3 if ui.world.simulation.count > 1 + COPIES else 0.6
    for j, each in series.items():
        plot.line(*with_gaps(past.t, each.values[:, 1:], each.gaps[:, 1:]), ui.theme.nth(j), 1.0, faint)
    for j, each in series.items():
        plot.line(*with_gaps(past.t, each.values[:, :1], each.gaps[:, :1]), ui.theme.nth(j))


def _thinned(t: Array, jumped: NDArray[np.bool_], rate: float) -> NDArray[np.intp]:
    """Which points to keep. A grid that is fixed in time keeps the curves from shimmering as they scroll."""
    cell = np.floor(t * rate + 1e-6)
    keep = np.diff(cell, prepend=-1) > 0
    keep[:-1] |= jumped[1:]
    keep[-1:] = True
    return np.flatnonzero(keep | jumped)
