"""The poles in the complex plane: those of the mechanism alone, and those under its controller."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.instruments.poles import PolesInstrument
from app.view.numbers import round_step
from app.view.panels.panel import Instruments, Panel
from app.view.rect import Rect
from app.view.theme import PADDING, SMALL, Colour
from app.view.widgets.card import CARD_HEIGHT, LegendEntry, card
from app.view.widgets.notes import note
from app.view.widgets.plot import Axis, Plot
from app.view.widgets.ui import Ui
from physics.control.linearisation import Linearisation
from physics.linear.poles import Poles, pole_texts
from swinglab_language import tr

PLOT_HEIGHT = 150.0
LINE_HEIGHT = 14.0
MOST_LISTED = 6  # poles, or pairs of them, in a list
FARTHEST = 8.0  # times the size of the poles that matter most. One beyond that is an arrow at the edge
CROSS = 3.5


class TextRow(NamedTuple):
    text: str
    colour: Colour


@dataclass
class LastLinearisation:
    """From the last frame, since a layout comes before the readings."""

    value: Linearisation | None = None


def _draw(ui: Ui, rect: Rect) -> None:
    theme = ui.theme
    reading = ui.readings.of(PolesInstrument)
    found = ui.state.own(LastLinearisation).value = None if reading.refusal else reading.value
    if not found:
        note(ui, card(ui, rect, tr("Poles")), reading.refusal or tr("Linearising…"))
        return
    closed = found.closed_loop_eigenvalues
    legend = [LegendEntry(tr("× open"), theme.text)]
    if closed is not None:
        legend.append(LegendEntry(tr("• closed"), theme.accent))
    room = card(ui, rect, tr("Poles (1/s)"), legend)
    rows = _text_rows(ui, found, room.width)
    words, room = room.cut_bottom(LINE_HEIGHT * len(rows), 6)
    for k, (text, colour) in enumerate(rows):
        ui.canvas.text(text, words.x, words.y + LINE_HEIGHT * (k + 0.5), colour, SMALL)

    plot = Plot(ui, room, *_axes(found))
    _shade_unstable(plot)
    for pole in [] if closed is None else closed.tolist():
        _mark(plot, pole, theme.warning if pole.real > 0 else theme.accent, is_cross=False)
    for pole in found.eigenvalues.tolist():
        _mark(plot, pole, theme.text, is_cross=True)


def _axes(found: Linearisation) -> tuple[Axis, Axis]:
    """They hold the open-loop poles and the least stable closed-loop ones. The bounds seldom move."""
    poles = found.eigenvalues
    if (closed := found.closed_loop_eigenvalues) is not None:
        slowest = closed[closed != 0][:2]
        size = np.abs([*poles, *slowest]).max()
        poles = np.concatenate([poles, closed[np.abs(closed) <= FARTHEST * size]])
    size = float(np.abs(poles).max()) or 1.0
    step = round_step(size / 5)

    def bound(parts: np.ndarray) -> float:
        return float(step * np.ceil(max(parts.max() * 1.05, size / 3) / step))

    height = bound(poles.imag)
    return Axis(-bound(-poles.real), bound(poles.real), "Re"), Axis(-height, height, "Im")  # not translated


def _shade_unstable(plot: Plot) -> None:
    canvas = plot.ui.canvas
    theme = plot.ui.theme
    area = plot.area
    zero = float(plot.place(0, 0)[0])
    half = Rect(zero, area.y, area.right - zero, area.height)
    canvas.box(half, theme.warning, opacity=0.09)
    canvas.box(Rect(zero - 0.5, area.y, 1, area.height), theme.faint)
    canvas.text(
        tr("unstable"), half.right - 3, half.y + 8, theme.muted, SMALL - 1, "right", fit=half.width - 3
    )
    canvas.text(plot.y.label, area.x + 4, area.y + 8, theme.muted, SMALL - 1)


def _mark(plot: Plot, pole: complex, colour: Colour, is_cross: bool) -> None:
    canvas = plot.ui.canvas
    x, y = map(float, plot.place(pole.real, pole.imag))
    if not plot.area.contains(x, y):
        head = np.array(plot.area.nearest(x, y))
        outwards = (x, y) - head
        tail = head - 12 * outwards / (np.hypot(*outwards) or 1)
        canvas.arrow((tail[0], tail[1]), (head[0], head[1]), 1.6, colour)
    elif is_cross:
        for way in (CROSS, -CROSS):
            canvas.line((x - CROSS, y - way), (x + CROSS, y + way), 1.5, colour)
    else:
        canvas.disc((x, y), 4, colour)


def _text_rows(ui: Ui, found: Linearisation, width: float) -> list[TextRow]:
    theme = ui.theme
    paragraphs = [TextRow(tr("Open loop: {poles}", poles=_listed(found.eigenvalues)), theme.text)]
    if (closed := found.closed_loop_eigenvalues) is not None:
        if (closed.real > 0).any():
            text = tr("Closed loop, unstable: {poles}", poles=_listed(closed))
            paragraphs.append(TextRow(text, theme.warning))
        else:
            paragraphs.append(TextRow(tr("Closed loop: {poles}", poles=_listed(closed)), theme.accent))
    is_start = tuple(found.q) == ui.world.simulation.scene.q
    about = tr("Linearised about the start.") if is_start else tr("Linearised about the target.")
    paragraphs.append(TextRow(" ".join([about, *map(tr, found.notes)]), theme.muted))
    return [
        TextRow(line, colour) for text, colour in paragraphs for line in ui.canvas.wrap(text, width, SMALL)
    ]


def _listed(poles: Poles) -> str:
    """With no space inside a pole, so that no line ends there."""
    texts = [each.replace(" ", "") for each in pole_texts(poles)]
    return ", ".join(texts[:MOST_LISTED] + ["…"] * (len(texts) > MOST_LISTED)).replace("-", "−")


def _height(ui: Ui, width: float) -> float:
    found = ui.readings.of(PolesInstrument).value or ui.state.own(LastLinearisation).value
    rows = len(_text_rows(ui, found, width - 2 * PADDING)) if found else 1
    return CARD_HEIGHT + PLOT_HEIGHT + LINE_HEIGHT * rows


def _instruments(ui: Ui, rect: Rect) -> Instruments:
    scene = ui.world.simulation.scene
    yield PolesInstrument(scene.mechanism, scene.control, scene.t)


def _redraw_key(ui: Ui) -> object:
    return ui.readings.of(PolesInstrument), ui.world.simulation.scene.q


PANEL = Panel(_draw, least_height=_height, stretch=1.3, redraw_key=_redraw_key, instruments=_instruments)
