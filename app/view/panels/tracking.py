"""How well the motors follow: each joint's error and torque, beside the ideal curves."""

import numpy as np

from app.run.tracking import ideal_curves
from app.scene.control import torque_units
from app.view.numbers import subscripted
from app.view.panels.panel import Panel, card, taking_turns
from app.view.panels.plots import MOST_SERIES, Past
from app.view.rect import Rect
from app.view.theme import SMALL
from app.view.widgets.plot import Axis, Plot, lifted
from app.view.widgets.ui import Ui
from physics.arrays import even_sample


def _draw(ui: Ui, rect: Rect) -> None:
    past, theme, mechanism = Past(ui, copies=0), ui.theme, ui.world.mechanism
    joints = even_sample(mechanism.size, MOST_SERIES // 2).tolist()
    times = np.linspace(max(past.axis.low, ui.world.simulation.motor_state.engaged.t), past.axis.high, 150)
    ideal = ideal_curves(ui.world.simulation, times)
    units = [each.unit for each in mechanism.coordinates], torque_units(mechanism)
    for k, (title, symbol) in enumerate((("Error", "e"), ("Torque", "τ"))):
        cell, rect = rect.cut_top((rect.height + 8) / (2 - k) - 8, 8)
        legend = [(subscripted(f"{symbol}{j + 1}"), theme.nth(j)) for j in joints]
        unit = ", ".join(dict.fromkeys(units[k][j] for j in joints))
        room = card(ui, cell, f"{title} ({unit})", legend + [("┄ ideal", theme.muted)] * (ideal is not None))
        measured = past.motors[:, k][:, joints]
        plot = Plot(ui, room, past.axis, Axis.around(np.append(measured, 0)))
        if not np.isfinite(measured).any():
            ui.canvas.text("No target: M starts the motors", *plot.area.centre, theme.muted, SMALL, "centre")
        for column, j in enumerate(joints):
            plot.line(*lifted(past.t, measured[:, [column]], past.jumps[:, :1]), theme.nth(j))
            if ideal is not None:
                plot.line(
                    times, np.where(np.arange(len(times)) % 3 == 2, np.nan, ideal[k, :, j]), theme.text, 1.0
                )


TRACKING = Panel("Tracking", _draw, 268, 1.7, taking_turns(0))
