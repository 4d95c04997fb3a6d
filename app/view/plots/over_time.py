"""The plots of the coordinates and of their rates against time."""

import numpy as np

from app.view.numbers import subscripted
from app.view.plots import compared
from app.view.plots.recent import COPIES, MOST_SERIES, MeasuredPast, Series, degrees_axis, recent_past
from app.view.rect import Rect
from app.view.stage.members import FEW, few_tints
from app.view.symbols import rate_symbol
from app.view.widgets.card import CARD_GAP, LegendEntry, card, stacked
from app.view.widgets.plot import Axis, Plot, with_gaps
from app.view.widgets.ui import Ui
from app.world.world import World
from physics.arrays import Array, even_sample
from swinglab_language import tr

MOST_PLOTS = 2  # of one coordinate each


def height_against_time(ui: Ui, width: float) -> float:
    if ui.world.compared.runs:
        return compared.coordinates_height(ui)
    return 138 * len(_groups(ui.world)) - CARD_GAP


def draw_against_time(ui: Ui, rect: Rect, rates: bool) -> None:
    if ui.world.compared.runs:
        compared.draw_coordinates(ui, rect, rates)
        return
    groups = _groups(ui.world)
    for indices, cell in zip(groups, stacked(rect, len(groups)), strict=True):
        shown = [indices[k] for k in even_sample(len(indices), MOST_SERIES)]
        _draw_group(ui, cell, shown, rates)


def _by_member(world: World) -> bool:
    """Whether each member's curve has its colour on the stage, which says its value of a parameter."""
    mechanism = world.mechanism
    return bool(mechanism.variation) and 1 < world.simulation.count <= FEW and mechanism.size <= MOST_PLOTS


def _groups(world: World) -> list[list[int]]:
    """The coordinates of each plot. Angles and lengths cannot share an axis."""
    apart = _by_member(world) or (world.measured and world.mechanism.size <= MOST_PLOTS)
    groups: dict[str, list[int]] = {}
    for j, coordinate in enumerate(world.mechanism.coordinates):
        groups.setdefault(coordinate.name if apart else coordinate.unit, []).append(j)
    return list(groups.values())


def _draw_group(ui: Ui, rect: Rect, shown: list[int], rates: bool) -> None:
    by_member = _by_member(ui.world)
    past = recent_past(ui, copies=FEW) if by_member else recent_past(ui)
    unit = past.coordinates[shown[0]].unit
    series = {j: past.rate(j) if rates else past.coordinate(j) for j in shown}
    real = MeasuredPast(past, ui.world.measured) if ui.world.measured else None
    measured = [real.rate(j) if rates else real.coordinate(j) for j in shown] if real else []
    values = np.hstack([each.values for each in (*series.values(), *measured)])
    if rates:
        title = tr("Rates ({unit}/s)", unit=unit)
        y_axis = Axis.around(values, symmetric=True)
    elif unit == "rad":
        title = tr("Angles (°)")
        y_axis = degrees_axis(values)
    else:
        title = tr("Positions ({unit})", unit=unit)
        y_axis = Axis.around(values)
    names = {j: rate_symbol(past.coordinates[j], j) if rates else past.coordinates[j].name for j in shown}
    legend = [
        LegendEntry(subscripted(name), ui.theme.text if by_member else ui.theme.nth(j))
        for j, name in names.items()
    ]
    if measured:
        legend.append(LegendEntry(tr("measured"), ui.theme.text))
    plot = Plot(ui, card(ui, rect, title, legend), past.axis, y_axis)
    for each in measured:
        plot.measured(*with_gaps(past.t, *each))

    if by_member:
        _draw_members(ui, plot, past.t, series[shown[0]])
        return
    faint = 0.3 if ui.world.simulation.count > 1 + COPIES else 0.6
    for j, each in series.items():
        plot.line(*with_gaps(past.t, each.values[:, 1:], each.gaps[:, 1:]), ui.theme.nth(j), 1.0, faint)
    for j, each in series.items():
        plot.line(*with_gaps(past.t, each.values[:, :1], each.gaps[:, :1]), ui.theme.nth(j))


def _draw_members(ui: Ui, plot: Plot, t: Array, series: Series) -> None:
    """The lead is in front."""
    tints = few_tints(ui.world, ui.world.simulation.count)
    for member in reversed(range(series.values.shape[1])):
        curve = with_gaps(t, series.values[:, [member]], series.gaps[:, [member]])
        plot.line(*curve, tints[member] or ui.theme.text)
