"""The lead's phase portrait: each rate against its coordinate."""

import numpy as np

from app.view.numbers import subscripted
from app.view.panels.panel import Panel
from app.view.plots.compared import draw_phases
from app.view.plots.recent import MOST_SERIES, POINTS, MeasuredPast, RecentPast, degrees_axis
from app.view.rect import Rect
from app.view.widgets.card import LegendEntry, card
from app.view.widgets.plot import Axis, Plot, with_gaps
from app.view.widgets.redrawing import every_few_frames
from app.view.widgets.ui import Ui
from swinglab_language import tr


def _draw(ui: Ui, rect: Rect) -> None:
    if ui.world.compared.runs:
        draw_phases(ui, rect)
        return
    past = RecentPast(ui, 3 * POINTS, copies=0)
    unit = past.coordinates[0].unit
    shown = [j for j, coordinate in enumerate(past.coordinates) if coordinate.unit == unit][:MOST_SERIES]
    legend = [LegendEntry(subscripted(past.coordinates[j].name), ui.theme.nth(j)) for j in shown]
    real = MeasuredPast(past, ui.world.measured) if ui.world.measured else None
    measured = [(real.coordinate(j), real.rate(j).values) for j in shown] if real else []
    if measured:
        legend.append(LegendEntry(tr("measured"), ui.theme.text))
    room = card(ui, rect, tr("Phase ({unit}/s)", unit=unit), legend)

    positions = [past.coordinate(j) for j in shown]
    rates = [past.rate(j).values for j in shown]
    across = np.array([q.values for q in positions] + [q.values for q, _ in measured])
    x_axis = degrees_axis(across, tr("angle (°)")) if unit == "rad" else Axis.around(across, unit)
    plot = Plot(ui, room, x_axis, Axis.around(rates + [v for _, v in measured], symmetric=True))
    for q, v in measured:
        plot.line(*with_gaps(q.values, v, q.gaps), ui.theme.text, 1.0, 0.5)
    for j, q, v in zip(shown, positions, rates, strict=True):
        x, y = with_gaps(q.values, v, q.gaps)
        plot.line(x, y, ui.theme.nth(j), 1.3, opacity=np.linspace(0.25, 1, len(x)))
        if len(v):
            plot.dot(q.values[-1, 0], v[-1, 0], ui.theme.nth(j))


PANEL = Panel(_draw, least_height=160, stretch=2.6, redraw_key=every_few_frames(phase=0, frames=2))
