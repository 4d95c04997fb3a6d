"""How well the motors follow: each joint's error and torque, beside the ideal curves."""

from collections.abc import Sequence

import numpy as np

from app.run.tracking import ideal_curves
from app.scene.control import torque_units
from app.view.numbers import subscripted
from app.view.panels.panel import Panel
from app.view.plots.compared import draw_motors
from app.view.plots.recent import MOST_SERIES, RecentPast
from app.view.rect import Rect
from app.view.theme import SMALL
from app.view.widgets.card import LegendEntry, card, stacked
from app.view.widgets.plot import Axis, Plot, with_gaps
from app.view.widgets.redrawing import every_few_frames
from app.view.widgets.ui import Ui
from physics.arrays import Array, even_sample
from swinglab_language import tr, tr_in


def _draw(ui: Ui, rect: Rect) -> None:
    if ui.world.compared.runs:
        draw_motors(ui, rect)
        return
    theme = ui.theme
    simulation = ui.world.simulation
    mechanism = ui.world.mechanism
    past = RecentPast(ui, copies=0)
    joints = even_sample(mechanism.size, MOST_SERIES // 2).tolist()
    times = np.linspace(max(past.axis.low, simulation.motor_state.engaged.t), past.axis.high, 150)
    curves = ideal_curves(simulation, times)
    ideal_errors, ideal_torques = (None, None) if curves is None else curves

    def plot_of(
        cell: Rect, title: str, symbol: str, units: Sequence[str], real: Array, ideal: Array | None
    ) -> None:
        legend = [LegendEntry(subscripted(f"{symbol}{j + 1}"), theme.nth(j)) for j in joints]
        if ideal is not None:
            legend.append(LegendEntry(tr("┄ ideal"), theme.muted))
        unit = ", ".join(dict.fromkeys(units[j] for j in joints))
        room = card(ui, cell, f"{title} ({unit})", legend)
        plot = Plot(ui, room, past.axis, Axis.around(np.append(real[:, joints], 0)))
        if not np.isfinite(real[:, joints]).any():
            ui.canvas.text(
                _why_no_target(ui), *plot.area.centre, theme.muted, SMALL, "centre", fit=plot.area.width
            )
        for j in joints:
            plot.line(*with_gaps(past.t, real[:, [j]], past.jumps), theme.nth(j))
            if ideal is not None:
                plot.dashed(times, ideal[:, j], theme.text)

    upper, lower = stacked(rect, 2)
    units = [coordinate.unit for coordinate in mechanism.coordinates]
    plot_of(upper, tr_in("control", "Error"), "e", units, past.motors[:, 0], ideal_errors)
    plot_of(lower, tr("Torque"), "τ", torque_units(mechanism), past.motors[:, 1], ideal_torques)


def _why_no_target(ui: Ui) -> str:
    simulation = ui.world.simulation
    if controller := simulation.scene.controller:
        return tr("Only {name} knows its target", name=controller.name)
    return tr("The joints have no target") if simulation.motors else tr("No target: M starts the motors")


PANEL = Panel(_draw, least_height=268, stretch=1.7, redraw_key=every_few_frames(phase=0))
