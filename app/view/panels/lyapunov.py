"""The lead's largest Lyapunov exponent, and how the estimate has settled."""

from dataclasses import replace
from math import ceil, log, log10

import numpy as np

from app.instruments.lyapunov import LyapunovInstrument
from app.scene.text.writing import short
from app.view.numbers import fixed
from app.view.panels.panel import Instruments, Panel
from app.view.rect import Rect
from app.view.theme import LARGE, SMALL
from app.view.widgets.card import card
from app.view.widgets.notes import note, waiting_text
from app.view.widgets.plot import Axis, Plot
from app.view.widgets.ui import Backdrop, Ui
from physics.chaos.lyapunov import Spectrum
from swinglab_language import N_, tr

DECADES = 3  # of time, in the plot
LEAST_ESTIMATES = 50  # before the standard error means anything
TIP = N_(
    "The mean rate at which a tiny error grows, from a copy of the lead that runs far ahead of the stage. "
    "In chaos it settles above 0. The curve is the estimate so far, and ± gives its standard error"
)


def _instruments(ui: Ui, rect: Rect) -> Instruments:
    if not ui.world.simulation.hand:  # each move of the hand is an edit, which would start it again
        yield LyapunovInstrument(ui.world.timeline.segment)


def _draw(ui: Ui, rect: Rect) -> None:
    reading = ui.readings.of(LyapunovInstrument)
    spectrum = reading.value
    room = card(ui, rect, tr("Largest Lyapunov exponent"))
    ui.add(Backdrop("lyapunov", rect, tip=tr(TIP)))
    if not spectrum or reading.refusal:
        note(ui, room, reading.refusal or waiting_text(ui))
        return
    figure, room = room.cut_top(22, 3)
    footer, room = room.cut_bottom(15, 2)
    y = figure.centre[1]
    ui.canvas.text(_figure(spectrum), figure.x, y, ui.theme.text, LARGE)
    ui.canvas.text(f"{spectrum.t[-1]:,.0f} s", figure.right, y + 2, ui.theme.muted, SMALL, "right")
    ui.canvas.text(_verdict(spectrum), footer.x, footer.centre[1], ui.theme.text, SMALL, fit=footer.width)
    _plot_estimates(ui, room, spectrum)


def _figure(spectrum: Spectrum) -> str:
    largest = spectrum.exponents[0]
    decimals = 3 if abs(largest) < 1 else 2
    if len(spectrum.t) < LEAST_ESTIMATES:
        return f"{fixed(largest, decimals)} /s"
    return f"{fixed(largest, decimals)} ± {fixed(spectrum.uncertainty[0], decimals)} /s"


def _verdict(spectrum: Spectrum) -> str:
    if spectrum.verdict == "undecided":
        return tr("Too soon to tell")
    if spectrum.verdict == "regular":
        return tr("Errors grow slowly: no chaos so far")
    seconds = short(log(2) / spectrum.exponents[0], 2)
    if spectrum.chaotic:
        return tr("Chaos: errors double every {seconds} s", seconds=seconds)
    return tr("Unstable: errors double every {seconds} s", seconds=seconds)


def _plot_estimates(ui: Ui, room: Rect, spectrum: Spectrum) -> None:
    largest = spectrum.exponents[0]
    error = spectrum.uncertainty[0]
    decades = np.log10(spectrum.t)
    estimates = spectrum.history[:, 0]
    last = max(ceil(2 * log10(spectrum.t[-1])) / 2, DECADES + 0.5)
    x_axis = Axis(last - DECADES, last, "t (s)", powers=True)
    shown = np.append(estimates[decades >= x_axis.low], [0, largest])
    y_axis = Axis.around(shown)
    if shown.min() == 0:
        y_axis = replace(y_axis, low=0)
    plot = Plot(ui, room, x_axis, y_axis)
    top, bottom = plot.place(0, [largest + error, largest - error])[1].tolist()
    band = Rect(plot.area.x, top, plot.area.width, bottom - top).intersection(plot.area)
    ui.canvas.box(band, ui.theme.nth(3), opacity=0.25)
    plot.line(decades, estimates, ui.theme.nth(3))


def _redraw_key(ui: Ui) -> object:
    reading = ui.readings.of(LyapunovInstrument)
    seconds = float(reading.value.t[-1]) if reading.value else None
    return reading.refusal, waiting_text(ui), seconds


PANEL = Panel(_draw, least_height=170, stretch=1.8, redraw_key=_redraw_key, instruments=_instruments)
