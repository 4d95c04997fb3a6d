"""The lead's largest Lyapunov exponent, and how the estimate has settled."""

from dataclasses import replace
from math import ceil, log, log10

import numpy as np

from app.view.numbers import fixed, short
from app.view.panels.chaos.notes import note, waiting
from app.view.panels.panel import Panel, card
from app.view.rect import Rect
from app.view.theme import LARGE, SMALL
from app.view.widgets.plot import Axis, Plot
from app.view.widgets.ui import Backdrop, Ui
from physics.chaos.lyapunov import Spectrum

DECADES = 3  # of time, in the plot
LEAST_ROUNDS = 50  # of stretching, before the standard error means anything
TIP = (
    "The mean rate at which a tiny error grows, from a copy of the lead that runs far ahead of the stage. "
    "Above 0 is chaos. The curve is the estimate so far, and ± its standard error"
)


def _draw(ui: Ui, rect: Rect) -> None:
    reading, canvas, theme = ui.overlay.readings.lyapunov, ui.canvas, ui.theme
    room = card(ui, rect, "Largest Lyapunov exponent")
    ui.add(Backdrop("lyapunov", rect, tip=TIP))
    if not (spectrum := reading.value) or reading.refusal:
        note(ui, room, reading.refusal or waiting(ui))
        return
    largest, error, seconds = spectrum.exponents[0], spectrum.uncertainty[0], spectrum.t[-1]
    figure, room = room.cut_top(22, 3)
    footer, room = room.cut_bottom(15, 2)
    decimals, y = 3 if abs(largest) < 1 else 2, figure.centre[1]
    spread = f" ± {fixed(error, decimals)}" if len(spectrum.t) >= LEAST_ROUNDS else ""
    canvas.text(f"{fixed(largest, decimals)}{spread} /s", figure.x, y, theme.text, LARGE)
    canvas.text(f"{seconds:,.0f} s", figure.right, y + 2, theme.muted, SMALL, "right")
    canvas.text(_verdict(spectrum), footer.x, footer.centre[1], theme.text, SMALL, fit=footer.width)

    last = max(ceil(2 * log10(seconds)) / 2, DECADES + 0.5)
    decades, estimates = np.log10(spectrum.t), spectrum.history[:, 0]
    x = Axis(last - DECADES, last, "t (s)", powers=True)
    seen = np.append(estimates[decades >= x.low], [0, largest])
    y_axis = Axis.around(seen)
    plot = Plot(ui, room, x, replace(y_axis, low=0) if seen.min() == 0 else y_axis)
    top, bottom = plot.place(0, [largest + error, largest - error])[1].tolist()
    band = Rect(plot.area.x, top, plot.area.width, bottom - top).within(plot.area)
    canvas.box(band, theme.nth(3), opacity=0.25)
    plot.line(decades, estimates, theme.nth(3))


def _verdict(spectrum: Spectrum) -> str:
    if len(spectrum.t) < LEAST_ROUNDS:
        return "Too soon to tell"
    if spectrum.chaotic:
        return f"Chaos: errors double every {short(log(2) / spectrum.exponents[0], 2)} s"
    return "Not clearly above 0: no sign of chaos"


def _stamp(ui: Ui) -> object:
    reading = ui.overlay.readings.lyapunov
    return reading.refusal, waiting(ui), reading.value and float(reading.value.t[-1])


LYAPUNOV = Panel("Lyapunov", _draw, 170, 1.8, _stamp)
