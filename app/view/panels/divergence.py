"""How fast the copies leave the lead: their separation on a logarithmic axis, and the line fitted to it."""

from math import ceil, floor, inf, log10

import numpy as np

from app.instruments.divergence import MOST_CURVES, DivergenceInstrument, Separations
from app.scene.text.writing import short
from app.view.numbers import fixed
from app.view.palette import palette_named, shade
from app.view.panels.panel import Instruments, Panel
from app.view.rect import Rect
from app.view.theme import SMALL
from app.view.widgets.card import LegendEntry, card
from app.view.widgets.notes import note, waiting_text
from app.view.widgets.plot import Axis, Plot
from app.view.widgets.redrawing import every_few_frames
from app.view.widgets.ui import Backdrop, Ui
from physics.arrays import Array
from physics.chaos.divergence import BURST_SEPARATION, Divergence
from swinglab_language import N_, tr

POINTS = 500  # across the plot
TIP = N_(
    "The largest difference in angle between a copy and the lead, which is the first member. In chaos it "
    "rises along a line. The dashed line is fitted up to the burst, where the difference is {burst:g} rad"
)


def _instruments(ui: Ui, rect: Rect) -> Instruments:
    timeline = ui.world.timeline
    if not timeline.simulation.hand:
        yield DivergenceInstrument(timeline, timeline.segment, alone=timeline.simulation.count == 1)


def _draw(ui: Ui, rect: Rect) -> None:
    reading = ui.readings.of(DivergenceInstrument)
    separations = reading.value
    is_unseen = separations and separations.unseen
    legend = [LegendEntry(tr("of an unseen twin"), ui.theme.muted)] if is_unseen else []
    room = card(ui, rect, tr("Separation (rad)"), legend)
    ui.add(Backdrop("divergence", rect, tip=tr(TIP, burst=BURST_SEPARATION)))
    if not separations or reading.refusal:
        note(ui, room, reading.refusal or waiting_text(ui))
        return
    footer, room = room.cut_bottom(15, 2)
    past = slice(max(1, int(separations.t.searchsorted(ui.world.time, "right"))))
    divergence = Divergence(separations.t[past], separations.farthest[past])
    plot = _curves(ui, room, divergence, _single_copies(ui, separations)[past])
    # A parameter keeps pushing the copies apart, so the slope would not be that of chaos.
    verdict = (
        tr("No fit: the copies differ in a parameter")
        if ui.world.mechanism.variation
        else _fit(plot, divergence)
    )
    ui.canvas.text(verdict, footer.x, footer.centre[1], ui.theme.text, SMALL, fit=footer.width)
    if divergence.burst < inf:
        _mark_burst(plot, divergence.burst)


def _single_copies(ui: Ui, separations: Separations) -> Array:
    """A column for each, while they are few enough to tell apart."""
    copies = ui.world.simulation.count - 1
    return separations.each[:, : copies if copies <= MOST_CURVES else 0]


def _curves(ui: Ui, room: Rect, divergence: Divergence, copies: Array) -> Plot:
    t = divergence.t
    start = float(t[0])
    span = ui.world.view.plot_seconds
    while start + span < ui.world.time:
        span *= 2
    farthest = np.log10(np.maximum(divergence.separation, 1e-17))
    curves = np.log10(np.maximum(copies, 1e-17)).T
    low = floor(np.fmin.reduce(curves, axis=None, initial=farthest.min()) + 1e-6)
    y_axis = Axis(min(low, -2), max(1, ceil(farthest.max())), powers=True)
    plot = Plot(ui, room, Axis(start, start + span, "t (s)"), y_axis)

    # Thinning on a grid fixed in time keeps the curves from shimmering as they grow.
    _, firsts = np.unique(np.floor((t - start) * POINTS / span), return_index=True)
    kept = np.append(firsts, -1)
    palette = palette_named(ui.world.view.gradient, ui.theme.ink)
    for k, curve in enumerate(curves, 1):
        plot.line(t[kept], curve[kept], shade(palette, 1 - k / len(curves)))
    if not curves.size:
        plot.line(t[kept], farthest[kept], ui.theme.nth(0))
    return plot


def _fit(plot: Plot, divergence: Divergence) -> str:
    """Draws the line, and returns what it says."""
    start = divergence.t[0]
    end = min(divergence.burst, divergence.t[-1])
    if divergence.burst == start:
        return tr("The copies began far apart")
    if not (end > start and np.isfinite(divergence.slope)):
        return tr("Too soon to fit a line")
    length = plot.place(end, 0)[0] - plot.area.x
    t = np.linspace(start, end, max(2, int(length / 2.5)))
    with np.errstate(all="ignore"):
        decades = np.log10(divergence.fitted(t))
    plot.dashed(t, decades, plot.ui.theme.text)
    slope = fixed(divergence.slope, 2)
    if not divergence.exponential:
        return tr("Slope {slope} /s · not clearly exponential", slope=slope)
    seconds = short(divergence.doubling_time, 2)
    return tr("Slope {slope} /s · doubles every {seconds} s", slope=slope, seconds=seconds)


def _mark_burst(plot: Plot, t: float) -> None:
    canvas = plot.ui.canvas
    colour = plot.ui.theme.warning
    plot.line([t, t], [plot.y.low, log10(BURST_SEPARATION)], colour, 1.0)
    plot.dot(t, log10(BURST_SEPARATION), colour)
    x = float(plot.place(t, 0)[0])
    y = plot.area.bottom - 9
    text = tr("burst at {t} s", t=fixed(t, 1))
    if x + canvas.text_width(text, SMALL) + 5 < plot.area.right:
        canvas.text(text, x + 5, y, colour, SMALL)
    else:
        canvas.text(text, x - 5, y, colour, SMALL, "right")


def _redraw_key(ui: Ui) -> object:
    """While paused, only a new reading changes the picture."""
    moment = every_few_frames(phase=0)(ui)
    if not ui.world.paused:
        return moment
    reading = ui.readings.of(DivergenceInstrument)
    latest = float(reading.value.farthest[-1]) if reading.value else None
    return moment, reading.refusal, latest


PANEL = Panel(_draw, least_height=170, stretch=2.2, redraw_key=_redraw_key, instruments=_instruments)
