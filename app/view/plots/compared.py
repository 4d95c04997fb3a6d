"""The live plots while runs are compared. Colour then tells the runs apart, so a plot shows one quantity."""

from collections.abc import Callable
from functools import lru_cache, partial
from operator import methodcaller
from typing import NamedTuple

import numpy as np

from app.run.energy_balance import EnergyBalance
from app.scene.control import torque_units
from app.view.numbers import in_units, subscripted
from app.view.plots.recent import POINTS, MeasuredPast, RecentPast, Series, degrees_axis
from app.view.rect import Rect
from app.view.symbols import rate_symbol
from app.view.theme import BODY, PADDING, SMALL, Colour
from app.view.widgets.button import joint_button
from app.view.widgets.card import CARD_GAP, LegendEntry, card, stacked
from app.view.widgets.plot import Axis, Plot, with_gaps
from app.view.widgets.ui import Ui
from physics.arrays import Array
from swinglab_language import tr

MOST_STACKED = 2  # coordinates that each get a plot. Of more, the chosen joint's is shown.
PLOT_HEIGHT = 120.0


class RunPast(NamedTuple):
    label: str
    colour: Colour
    past: RecentPast
    stopped: bool  # if so, the axes ignore it


@lru_cache(maxsize=2)  # the plots of one frame share them
def _pasts(ui: Ui, points: int = POINTS) -> list[RunPast]:
    compared = ui.world.compared
    own = RunPast(compared.own_label, ui.theme.of_run(0), RecentPast(ui, points, 0), False)
    others = [
        RunPast(run.label, ui.theme.of_run(k), RecentPast(ui, points, 0, run.timeline), bool(run.fault))
        for k, run in enumerate(compared.runs, 1)
        if run.timeline
    ]
    return [own, *others]


def coordinates_height(ui: Ui) -> float:
    return (PLOT_HEIGHT + CARD_GAP) * len(_stacked_coordinates(ui)) - CARD_GAP


def draw_coordinates(ui: Ui, rect: Rect, rates: bool) -> None:
    coordinates = ui.world.mechanism.coordinates
    shown = _stacked_coordinates(ui)
    group = "" if len(shown) == len(coordinates) else "rates" if rates else "angles"
    real = MeasuredPast(_pasts(ui)[0].past, ui.world.measured) if ui.world.measured else None
    for j, cell in zip(shown, stacked(rect, len(shown)), strict=True):
        name = subscripted(coordinates[j].name)
        axis_of: Callable[[Array], Axis]
        if rates:
            title = tr(
                "Rate {name} ({unit}/s)", name=rate_symbol(coordinates[j], j), unit=coordinates[j].unit
            )
            axis_of = _symmetric_axis
        elif coordinates[j].is_angle:
            title = tr("Angle {name} (°)", name=name)
            axis_of = degrees_axis
        else:
            title = tr("Position {name} (m)", name=name)
            axis_of = Axis.around
        series_of = methodcaller("rate" if rates else "coordinate", j)
        _against_time(ui, cell, title, series_of, axis_of, group, series_of(real) if real else None)


def draw_total_energies(ui: Ui, rect: Rect) -> None:
    divisor, unit, _ = in_units(EnergyBalance.of(ui.world.timeline).size, "J")

    def total(past: RecentPast) -> Series:
        return Series(past.energies.sum(axis=1, keepdims=True) / divisor, past.jumps)

    _against_time(ui, rect, tr("Total energy ({unit})", unit=unit), total, Axis.around)


def draw_motors(ui: Ui, rect: Rect) -> None:
    """The chosen joint's error and torque."""
    mechanism = ui.world.mechanism
    j = ui.world.joint

    def reading(row: int, past: RecentPast) -> Series:
        return Series(past.motors[:, row, [j]], past.jumps)

    def axis(values: Array) -> Axis:
        return Axis.around(np.append(values, 0))

    upper, lower = stacked(rect, 2)
    title = tr("Error {name} ({unit})", name=subscripted(f"e{j + 1}"), unit=mechanism.coordinates[j].unit)
    _against_time(ui, upper, title, partial(reading, 0), axis, "tracking")
    title = tr("Torque {name} ({unit})", name=subscripted(f"τ{j + 1}"), unit=torque_units(mechanism)[j])
    _against_time(ui, lower, title, partial(reading, 1), axis)


def draw_phases(ui: Ui, rect: Rect) -> None:
    """Of the chosen joint."""
    j = ui.world.joint
    coordinate = ui.world.mechanism.coordinates[j]
    runs = _pasts(ui, 3 * POINTS)
    room = _card(ui, rect, tr("Phase ({unit}/s)", unit=coordinate.unit), runs, "phase")
    positions = [run.past.coordinate(j) for run in runs]
    rates = [run.past.rate(j) for run in runs]
    across = _values(runs, positions)
    name = subscripted(coordinate.name)
    x_axis = (
        degrees_axis(across, f"{name} (°)") if coordinate.is_angle else Axis.around(across, f"{name} (m)")
    )
    plot = Plot(ui, room, x_axis, _symmetric_axis(_values(runs, rates)))
    for run, q, v in reversed(list(zip(runs, positions, rates, strict=True))):
        x, y = with_gaps(q.values, v.values, q.gaps)
        plot.line(x, y, run.colour, 1.3, opacity=np.linspace(0.25, 1, len(x)))
        if len(v.values):
            plot.dot(q.values[-1, 0], v.values[-1, 0], run.colour)


def _stacked_coordinates(ui: Ui) -> list[int]:
    size = ui.world.mechanism.size
    return list(range(size)) if size <= MOST_STACKED else [ui.world.joint]


def _against_time(
    ui: Ui, rect: Rect, title: str,
    series_of: Callable[[RecentPast], Series], axis_of: Callable[[Array], Axis], group: str = "",
    measured: Series | None = None,
) -> None:  # fmt: skip
    runs = _pasts(ui)
    series = [series_of(run.past) for run in runs]
    values = np.append(_values(runs, series), measured.values if measured else [])
    plot = Plot(ui, _card(ui, rect, title, runs, group), runs[0].past.axis, axis_of(values))
    if measured:
        plot.measured(*with_gaps(runs[0].past.t, *measured))
    for run, each in reversed(list(zip(runs, series, strict=True))):
        plot.line(*with_gaps(run.past.t, each.values, each.gaps), run.colour)


def _card(ui: Ui, rect: Rect, title: str, runs: list[RunPast], group: str) -> Rect:
    """With a button of that `group` to choose the joint, or else with the runs' labels if they fit."""
    if group and ui.world.mechanism.size > 1:
        room = card(ui, rect, title)
        joint_button(ui, rect, group)
        return room
    legend = [LegendEntry(run.label, run.colour) for run in runs]
    width = sum(ui.canvas.text_width(entry.text, SMALL) + 9 for entry in legend)
    fits = width + ui.canvas.text_width(title, BODY - 1, bold=True) < rect.width - 2 * PADDING
    return card(ui, rect, title, legend if fits else ())


def _values(runs: list[RunPast], series: list[Series]) -> Array:
    return np.concatenate([each.values for run, each in zip(runs, series, strict=True) if not run.stopped])


def _symmetric_axis(values: Array) -> Axis:
    return Axis.around(values, symmetric=True)
