"""The map of starts from rest, coloured by the time to a flip or by the rate of divergence."""

from dataclasses import dataclass, replace
from functools import partial
from math import ceil, degrees, inf, log10, pi

import numpy as np

from app.view.canvas import Align
from app.view.maps import divergence_colours, flip_colours, packed, reframed
from app.view.numbers import fixed, short
from app.view.overlay import Overlay
from app.view.panels.chaos.chart import GUTTER, Chart, caption, ensemble_button, ring, square_plot
from app.view.panels.chaos.notes import note
from app.view.panels.panel import Panel, card
from app.view.readings import InstrumentSettings, MapPicture
from app.view.rect import Rect
from app.view.theme import SMALL, theme_named
from app.view.widgets.button import Button, choices
from app.view.widgets.plot import Axis, round_step
from app.view.widgets.slider import Scale, Slider
from app.view.widgets.ui import Ui
from app.world.bindings import Intent
from app.world.commands import Launch, Set
from physics.chaos.patch import Pair, Patch

COLOURS = {"flip-time": "Flip time", "divergence": "Divergence"}
SECONDS = Scale(1, 100, True)
ZOOM_A_NOTCH = 1.5
ZOOM_KEYS = {"PageUp": 2, "PageDown": -2, "Home": -200}  # in notches
NARROW = 0.01  # radians: across less, the axes count from the middle
TIP = "The arrows aim, finely with Shift. Enter launches, PageUp and PageDown zoom, and Tab moves on"


@dataclass
class MapChart(Chart):
    def wheel(self, overlay: Overlay, notches: float, x: float, y: float) -> Intent:
        _zoom(overlay.aim, notches, self.place(x, y))
        return None

    def slide(self, overlay: Overlay, across: float, down: float) -> None:
        patch = overlay.aim.patch
        centre = patch.at(0.5 - across / self.rect.width, 0.5 + down / self.rect.height)
        overlay.aim.patch = _within_a_turn(replace(patch, centre=centre))

    def steer(self, overlay: Overlay, key: str) -> bool:
        if key in ZOOM_KEYS:
            _zoom(overlay.aim, ZOOM_KEYS[key], overlay.aim.cursor)
        return key in ZOOM_KEYS or super().steer(overlay, key)


@dataclass
class WholeButton(Button):
    def activate(self, overlay: Overlay) -> Intent:
        overlay.aim.patch = Patch(overlay.aim.patch.size)
        return None


def _zoom(aim: InstrumentSettings, notches: float, place: Pair) -> None:
    aim.patch = _within_a_turn(aim.patch.zoomed(ZOOM_A_NOTCH ** min(max(notches, -200), 200), *place))


def _within_a_turn(patch: Patch) -> Patch:
    farthest = max(0.0, pi - patch.span[0] / 2)
    q1, q2 = (min(max(each, -farthest), farthest) for each in patch.centre)
    return replace(patch, centre=(q1, q2))


def _draw(ui: Ui, rect: Rect) -> None:
    reading, aim, view, theme = ui.overlay.readings.map, ui.overlay.aim, ui.world.view, ui.theme
    picture, title = reading.value, "Time to flip" if view.map_colour == "flip-time" else "Rate of divergence"
    room = card(ui, rect, title, [] if reading.refusal else [(_status(aim.patch, picture), theme.muted)])
    footer, room = room.cut_bottom(22, 6)
    if reading.refusal:
        note(ui, room, reading.refusal)
    else:
        _chart(ui, room.cut_top(0, 2)[1], picture)
    _controls(ui, footer)


def _chart(ui: Ui, room: Rect, picture: MapPicture | None) -> None:
    aim, scene = ui.overlay.aim, ui.world.simulation.scene
    origin = aim.patch.centre if aim.patch.span[0] < NARROW else (0.0, 0.0)
    plot = square_plot(ui, room.cut_bottom(30)[1], *(_axis(aim.patch, origin, k) for k in range(2)))
    area, side = plot.area, round(plot.area.width * ui.canvas.unit)
    patch = aim.patch = replace(aim.patch, size=(side, side))
    if picture:
        ui.canvas.paste(reframed(picture.packed_pixels, picture.patch, patch), area)
        _colour_bar(ui, Rect(area.x, area.bottom + 24, area.width, 8), picture)
    else:
        note(ui, area, "Preparing…")
    if not any(scene.v) and len(scene.q) == 2:
        ring(plot, degrees(scene.q[0] - origin[0]), degrees(scene.q[1] - origin[1]), ui.theme.text)
    chart = MapChart("map", area, lambda *place: Launch(_start(patch, place), (0.0, 0.0)), tip=TIP)
    ui.add(chart)
    cursor = chart.cursor(ui.overlay)
    caption(
        ui,
        plot,
        _readout(patch, picture, cursor) if cursor else "Click launches · wheel zooms · right drag pans",
    )


def _axis(patch: Patch, origin: Pair, k: int) -> Axis:
    middle, half = degrees(patch.centre[k] - origin[k]), degrees(patch.span[k] / 2)
    label = f"{'Δ' * (patch.span[0] < NARROW)}q{'₁₂'[k]} (°)"
    step = 90 if half > 135 else round_step(half / 3)
    return Axis(middle - half, middle + half, label, step)


def _pixel(patch: Patch, place: Pair) -> tuple[int, int]:
    column, row = (min(int(share * count), count - 1) for share, count in zip(place, patch.size, strict=True))
    return column, row


def _start(patch: Patch, place: Pair) -> Pair:
    """The very start that the pixel was computed from."""
    column, row = _pixel(patch, place)
    return float(patch.q1[column]), float(patch.q2[row])


def _readout(patch: Patch, picture: MapPicture | None, place: Pair) -> str:
    decimals = min(max(1, ceil(-log10(degrees(patch.span[0]) / patch.size[0]))), 14)
    words = ", ".join(f"{fixed(degrees(q), decimals)}°" for q in _start(patch, place))
    if not picture or picture.patch != patch:
        return words
    value = float(picture.values[_pixel(patch, place)[::-1]])
    if picture.colour == "divergence":
        return f"{fixed(value, 2)} /s from {words}"
    return f"Flips after {short(value, 3)} s from {words}" if value < inf else f"No flip from {words}"


def _status(patch: Patch, picture: MapPicture | None) -> str:
    zoom, share = 2 * pi / patch.span[0], picture.share if picture and picture.patch == patch else 0.0
    limit = ", float64's limit" * (patch.span[0] <= 1.001 * max(patch.narrowest))
    magnified = [f"{short(zoom, 3)}×{limit}"] * (zoom > 1.001)
    return " · ".join(magnified + [f"sharpening {int(100 * share)}%"] * (share < 1)) or "released from rest"


def _colour_bar(ui: Ui, bar: Rect, picture: MapPicture) -> None:
    """Colours go by rank, so equal lengths of the bar hold equal numbers of starts."""
    canvas, theme, scale, y = ui.canvas, ui.theme, picture.scale, bar.bottom + 9
    flips = picture.colour == "flip-time"
    canvas.text("s" if flips else "/s", bar.x - GUTTER / 4, bar.centre[1], theme.muted, SMALL - 1, "right")
    if flips:
        edge, bar = bar.cut_right(84, 8)
        never, bar = bar.cut_right(44, 12)
        canvas.box(never, theme_named("dark").background)
        canvas.box(never, theme.line, stroke=1)
        canvas.text("no flip", never.centre[0], y, theme.muted, SMALL - 1, "centre")
        canvas.box(Rect(edge.centre[0] - 20, edge.centre[1], 40, 1), theme.muted)
        canvas.text("energy boundary", edge.centre[0], y, theme.muted, SMALL - 1, "centre")
    if picture.blank:
        canvas.text("None here flips in this time", bar.x, bar.centre[1], theme.text, SMALL, fit=bar.width)
    if bar.width < 40 or picture.blank:
        return
    width, ranks = round(bar.width * canvas.unit), np.linspace(0, 1, len(scale))
    colours = (flip_colours if flips else divergence_colours)(
        np.linspace(0, 1, width), ranks, ui.world.view.palette
    )
    canvas.paste(np.tile(packed(colours), (round(bar.height * canvas.unit), 1)), bar)
    # A deep zoom's values agree in their first digits.
    digits = 3 + int(np.log10(max(1.0, np.abs(scale).max() / (np.ptp(scale) or inf))))
    labels = min(max(int(bar.width / (9 * digits + 24)), 2), 5)
    for share in np.linspace(0, 1, labels).tolist():
        text = short(float(np.interp(share, ranks, scale)), digits).replace("-", "−")
        align: Align = "left" if share == 0 else "right" if share == 1 else "centre"
        canvas.text(text, bar.x + share * bar.width, y, theme.muted, SMALL - 1, align)


def _controls(ui: Ui, row: Rect) -> None:
    view, wide = ui.world.view, row.width > 420
    many, row = row.cut_right(72 if wide else 64, 4)
    whole, row = row.cut_right(52 if wide else 44, 6)
    kinds, row = row.cut_left(164 if wide else 148, 4)
    figure, track = row.cut_right(34)
    tip = "Colour by the time until a link goes over the top, or by how fast a near twin parts"
    choices(ui, "map.colour", kinds, COLOURS, view.map_colour.__eq__, partial(Set, "view.map_colour"), tip)
    if track.width > 24:
        change, tip = partial(Set, "view.map_seconds"), "How long each start is followed"
        ui.add(Slider("map.seconds", track, view.map_seconds, SECONDS, change, tip=tip))
        ui.canvas.text(f"{short(view.map_seconds, 3)} s", figure.x, figure.centre[1], ui.theme.text, SMALL)
    ui.add(WholeButton("map.whole", whole, "Whole", None, tip="Zoom out to every start"))
    ensemble_button(ui, "map", many)


MAP = Panel("Map", _draw, 200, 100)
