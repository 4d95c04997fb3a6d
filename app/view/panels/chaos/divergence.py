"""How fast the copies part from the lead: separation on a logarithmic axis, and the line fitted to it."""

from math import ceil, floor, inf, log10

import numpy as np

from app.view.numbers import fixed, short
from app.view.palette import palette_named, shade
from app.view.panels.chaos.notes import note, waiting
from app.view.panels.panel import Panel, card, taking_turns
from app.view.readings import Parting
from app.view.rect import Rect
from app.view.stage.members import FEW
from app.view.theme import SMALL
from app.view.widgets.plot import Axis, Plot
from app.view.widgets.ui import Backdrop, Ui
from physics.arrays import Array
from physics.chaos.divergence import BURST_SEPARATION, Divergence

SAMPLES = 500  # across the plot
LEAST_GROWTH = 3  # doublings along the fitted line, before it is worth a figure
TIP = (
    "The largest difference in angle between a copy and the lead, since the copies were made. Chaos makes it "
    f"a rising line. The dashed line is fitted up to the burst, at {BURST_SEPARATION:g} rad"
)


def _draw(ui: Ui, rect: Rect) -> None:
    reading, theme, now = ui.overlay.readings.divergence, ui.theme, ui.world.time
    parting = reading.value
    legend = [("of an unseen twin", theme.muted)] if parting and parting.unseen else []
    room = card(ui, rect, "Separation (rad)", legend)
    ui.add(Backdrop("divergence", rect, tip=TIP))
    if not parting or reading.refusal:
        note(ui, room, reading.refusal or waiting(ui))
        return
    past = slice(max(1, int(parting.t.searchsorted(now, "right"))))
    found = Divergence(parting.t[past], parting.farthest[past])
    footer, room = room.cut_bottom(15, 2)
    start, span = float(found.t[0]), ui.world.view.plot_seconds
    while start + span < now:
        span *= 2
    decades = np.log10(np.maximum(found.separation, 1e-17))
    copies = _copies(ui, parting, past)
    low = floor(np.fmin.reduce(copies, axis=None, initial=decades.min()) + 1e-6)
    y = Axis(min(low, -2), max(1, ceil(decades.max())), powers=True)
    plot = Plot(ui, room, Axis(start, start + span, "t (s)"), y)

    # Thinning on a grid fixed in time keeps the curves from shimmering as they grow.
    thin = np.append(np.unique(np.floor((found.t - start) * SAMPLES / span), return_index=True)[1], -1)
    palette = palette_named(ui.world.view.palette, theme.ink)
    for k, curve in enumerate(copies.T, 1):
        plot.line(found.t[thin], curve[thin], shade(palette, 1 - k / copies.shape[1]))
    if not copies.size:
        plot.line(found.t[thin], decades[thin], theme.nth(0))
    ui.canvas.text(_fit(plot, found), footer.x, footer.centre[1], theme.text, SMALL, fit=footer.width)
    if found.burst < inf:
        _mark_burst(plot, found.burst)


def _copies(ui: Ui, parting: Parting, past: slice) -> Array:
    """A curve for each, while they are few enough to tell apart."""
    count = ui.world.simulation.count
    return np.log10(np.maximum(parting.each[past, : count - 1 if count <= FEW else 0], 1e-17))


def _fit(plot: Plot, found: Divergence) -> str:
    """Draws the line, and returns what it says."""
    start, end = found.t[0], min(found.burst, found.t[-1])
    if found.burst == start:
        return "The copies began far apart"
    if not (end > start and np.isfinite(found.slope)):
        return "Too soon to fit a line"
    t = np.linspace(start, end, max(2, int((plot.place(end, 0)[0] - plot.area.x) / 2.5)))
    with np.errstate(all="ignore"):
        line = np.where(np.arange(len(t)) % 3 == 2, np.nan, np.log10(found.fitted(t)))
    plot.line(t, line, plot.ui.theme.text, 1.0)
    slope = f"Slope {fixed(found.slope, 2)} /s"
    if end - start < LEAST_GROWTH * found.doubling_time:
        return f"{slope} · no clear growth"
    return f"{slope} · doubles every {short(found.doubling_time, 2)} s"


def _mark_burst(plot: Plot, t: float) -> None:
    canvas, colour, area = plot.ui.canvas, plot.ui.theme.warning, plot.area
    plot.line([t, t], [plot.y.low, log10(BURST_SEPARATION)], colour, 1.0)
    plot.dot(t, log10(BURST_SEPARATION), colour)
    x, text = float(plot.place(t, 0)[0]), f"burst at {fixed(t, 1)} s"
    if x + canvas.text_width(text, SMALL) + 5 < area.right:
        canvas.text(text, x + 5, area.bottom - 9, colour, SMALL)
    else:
        canvas.text(text, x - 5, area.bottom - 9, colour, SMALL, "right")


def _stamp(ui: Ui) -> object:
    reading = ui.overlay.readings.divergence
    news = reading.refusal, reading.value and float(reading.value.farthest[-1])
    return taking_turns(0)(ui), ui.world.paused and news


DIVERGENCE = Panel("Divergence", _draw, 170, 2.2, _stamp)
