"""The lead's energies against time."""

from app.run.energy_balance import EnergyBalance
from app.view.numbers import in_units
from app.view.panels.panel import Panel
from app.view.plots.compared import draw_total_energies
from app.view.plots.recent import recent_past
from app.view.rect import Rect
from app.view.widgets.card import LegendEntry, card
from app.view.widgets.plot import Axis, Plot, with_gaps
from app.view.widgets.redrawing import every_few_frames
from app.view.widgets.ui import Ui
from physics.arrays import HEAT_ROW, WORK_ROW
from swinglab_language import tr


def _draw(ui: Ui, rect: Rect) -> None:
    if ui.world.compared.runs:
        draw_total_energies(ui, rect)
        return
    theme = ui.theme
    past = recent_past(ui)
    kinetic, potential = past.energies.T
    work = past.rows[:, WORK_ROW, 0]
    heat = past.rows[:, HEAT_ROW, 0]
    curves = {LegendEntry("T", theme.nth(0)): kinetic, LegendEntry("U", theme.nth(1)): potential}
    if work.any():
        curves[LegendEntry(tr("work"), theme.nth(3))] = work
    if heat.any():
        curves[LegendEntry(tr("heat"), theme.nth(2))] = heat
    curves[LegendEntry(tr("total"), theme.metal)] = kinetic + potential

    divisor, unit, _ = in_units(EnergyBalance.of(ui.world.timeline).size, "J")
    room = card(ui, rect, tr("Energy ({unit})", unit=unit), list(curves))
    plot = Plot(ui, room, past.axis, Axis.around([values / divisor for values in curves.values()]))
    for entry, values in curves.items():
        plot.line(*with_gaps(past.t, values[:, None] / divisor, past.jumps[:, :1]), entry.colour)


PANEL = Panel(_draw, least_height=130, stretch=2.4, redraw_key=every_few_frames(phase=2))
