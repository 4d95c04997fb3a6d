"""The plots of the coordinates and of their rates against time."""

import numpy as np

from app.view import compared_plots
from app.view.numbers import subscripted
from app.view.recent_plots import COPIES, MOST_SERIES, degrees_axis, recent_past
from app.view.rect import Rect
from app.view.widgets.card import CARD_GAP, LegendEntry, card, stacked
from app.view.widgets.plot import Axis, Plot, with_gaps
from app.view.widgets.ui import Ui
from physics.arrays import even_sample


def height_against_time(ui: Ui, width: float) -> float:
    if ui.world.compared.runs:
        return compared_plots.coordinates_height(ui)
    return 138 * len({coordinate.unit for coordinate in ui.world.mechanism.coordinates}) - CARD_GAP


def draw_against_time(ui: Ui, rect: Rect, rates: bool) -> None:
    """Angles and lengths cannot share an axis, so a mechanism with both gets a plot for each."""
    if ui.world.compared.runs:
        compared_plots.draw_coordinates(ui, rect, rates)
        return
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
