"""The map of starts from rest, coloured by the time to a flip or by the rate of divergence."""

from dataclasses import dataclass, replace
from functools import partial
from math import ceil, degrees, inf, log10, pi

from app.instruments.map import MapInstrument, RankedMap
from app.run.build import SceneDynamics
from app.scene.text.writing import short
from app.view.maps import map_picture, reframed
from app.view.numbers import fixed, round_step, subscripted
from app.view.panels.panel import FILL, Instruments, Panel
from app.view.rect import Rect
from app.view.theme import SMALL
from app.view.ui_state import UiState
from app.view.widgets.button import Button, choices
from app.view.widgets.card import LegendEntry, card, room_on_card
from app.view.widgets.chart import (
    ZoomingChart,
    caption,
    ensemble_button,
    ring,
    square_plot,
    square_side,
)
from app.view.widgets.colour_bar import colour_bar
from app.view.widgets.notes import note
from app.view.widgets.plot import Axis
from app.view.widgets.slider import Scale, Slider
from app.view.widgets.ui import Ui
from app.world.commands import Launch, Set
from app.world.intents import Intent
from physics.chaos.patch import Pair, Patch
from swinglab_language import N_, tr

SECONDS = Scale(1, 100, logarithmic=True)
ZOOM_PER_NOTCH = 1.5
NARROW = 0.01  # radians: across less, the axes count from the middle
CONTROLS_HEIGHT = 22.0
COLOUR_BAR_HEIGHT = 30.0
TIP = N_(
    "Drag with the right button to pan. The arrow keys move the cursor, finely with Shift. "
    "Enter launches, PageUp and PageDown zoom, and Tab leaves the chart"
)


@dataclass
class MapZoom:
    """The starts that the user has zoomed in on, and the kind of mechanism that they were of."""

    centre: Pair = (0.0, 0.0)
    span: Pair = (2 * pi, 2 * pi)
    mechanism: str = ""

    def patch(self, side: int) -> Patch:
        return Patch((side, side), self.centre, self.span)

    def move_to(self, patch: Patch) -> None:
        """Kept within one turn of each angle."""
        farthest = max(0.0, pi - patch.span[0] / 2)
        q1, q2 = (min(max(q, -farthest), farthest) for q in patch.centre)
        self.centre = q1, q2
        self.span = patch.span

    def reset(self) -> None:
        self.move_to(Patch((1, 1)))


@dataclass
class MapChart(ZoomingChart):
    side: int  # in pixels

    zoom_keys = ZoomingChart.zoom_keys | {"Home": -200}  # not translated

    def pan(self, state: UiState, across: float, down: float) -> None:
        zoom = state.own(MapZoom)
        patch = zoom.patch(self.side)
        centre = patch.at(0.5 - across / self.rect.width, 0.5 + down / self.rect.height)
        zoom.move_to(replace(patch, centre=centre))

    def zoom(self, state: UiState, notches: float, place: Pair) -> None:
        zoom = state.own(MapZoom)
        factor = ZOOM_PER_NOTCH ** min(max(notches, -200), 200)
        zoom.move_to(zoom.patch(self.side).zoomed(factor, *place))


@dataclass
class WholeButton(Button):
    def activate(self, state: UiState) -> Intent:
        state.own(MapZoom).reset()
        return None


def _instruments(ui: Ui, rect: Rect) -> Instruments:
    scene = ui.world.scene
    zoom = ui.state.own(MapZoom)
    if zoom.mechanism != scene.mechanism.name:
        zoom.mechanism = scene.mechanism.name
        zoom.reset()
    yield MapInstrument(
        SceneDynamics.of(scene), _patch(ui, rect), scene.view.map_colour, scene.view.map_seconds
    )


def _plot_room(rect: Rect) -> Rect:
    """What the colour bar and the controls leave of the card."""
    return room_on_card(rect).trimmed(top=2, bottom=CONTROLS_HEIGHT + 6 + COLOUR_BAR_HEIGHT)


def _patch(ui: Ui, rect: Rect) -> Patch:
    return ui.state.own(MapZoom).patch(square_side(ui, _plot_room(rect)))


def _draw(ui: Ui, rect: Rect) -> None:
    reading = ui.readings.of(MapInstrument)
    patch = _patch(ui, rect)
    title = tr("Time to flip") if ui.world.view.map_colour == "flip-time" else tr("Rate of divergence")
    legend = [] if reading.refusal else [LegendEntry(_status(patch, reading.value), ui.theme.muted)]
    footer, room = card(ui, rect, title, legend).cut_bottom(CONTROLS_HEIGHT, 6)
    if reading.refusal:
        note(ui, room, reading.refusal)
    else:
        _chart(ui, _plot_room(rect), patch, reading.value)
    _controls(ui, footer)


def _chart(ui: Ui, room: Rect, patch: Patch, ranked: RankedMap | None) -> None:
    origin = patch.centre if patch.span[0] < NARROW else (0.0, 0.0)
    plot = square_plot(ui, room, _axis(patch, origin, 0), _axis(patch, origin, 1))
    area = plot.area
    if ranked:
        palette = ui.world.view.gradient
        picture = ui.cache.get("map", (ranked, palette), lambda: map_picture(ranked, palette))
        ui.canvas.paste(reframed(picture, ranked.patch, patch), area)
        colour_bar(ui, Rect(area.x, area.bottom + 24, area.width, 8), ranked)
    else:
        note(ui, area, tr("Preparing…"))
    scene = ui.world.simulation.scene
    if ranked and not any(scene.v) and len(scene.q) == 2:
        ring(plot, degrees(scene.q[0] - origin[0]), degrees(scene.q[1] - origin[1]), ui.theme.text)
    chart = MapChart(
        "map", area, lambda place: Launch(_start(patch, place), (0.0, 0.0)), patch.size[0], tip=tr(TIP)
    )
    ui.add(chart)
    cursor = chart.cursor(ui.state)
    text = _readout(patch, ranked, cursor) if cursor else tr("Click launches · wheel zooms")
    caption(ui, plot, text)


def _axis(patch: Patch, origin: Pair, k: int) -> Axis:
    middle = degrees(patch.centre[k] - origin[k])
    half = degrees(patch.span[k] / 2)
    name = subscripted(f"Δq{k + 1}" if patch.span[0] < NARROW else f"q{k + 1}")
    step = 90 if half > 135 else round_step(half / 3)
    return Axis(middle - half, middle + half, f"{name} (°)", step)


def _pixel(patch: Patch, place: Pair) -> tuple[int, int]:
    column, row = (min(int(share * count), count - 1) for share, count in zip(place, patch.size, strict=True))
    return column, row


def _start(patch: Patch, place: Pair) -> Pair:
    """The very start that the pixel was computed from."""
    column, row = _pixel(patch, place)
    return float(patch.q1[column]), float(patch.q2[row])


def _readout(patch: Patch, ranked: RankedMap | None, place: Pair) -> str:
    pixel_degrees = degrees(patch.span[0]) / patch.size[0]
    decimals = min(max(1, ceil(-log10(pixel_degrees))), 14)
    start = ", ".join(f"{fixed(degrees(q), decimals)}°" for q in _start(patch, place))
    if not ranked or ranked.patch != patch:
        return start
    column, row = _pixel(patch, place)
    value = float(ranked.values[row, column])
    if ranked.quantity == "divergence":
        return tr("{rate} /s from {start}", rate=fixed(value, 2), start=start)
    if value < inf:
        return tr("Flips after {seconds} s from {start}", seconds=short(value, 3), start=start)
    return tr("No flip from {start}", start=start)


def _status(patch: Patch, ranked: RankedMap | None) -> str:
    parts = []
    zoom = 2 * pi / patch.span[0]
    if patch.span[0] <= 1.001 * max(patch.narrowest):
        parts.append(tr("{zoom}×, float64's limit", zoom=short(zoom, 3)))
    elif zoom > 1.001:
        parts.append(f"{short(zoom, 3)}×")
    known = ranked.known_share if ranked and ranked.patch == patch else 0.0
    if known < 1:
        parts.append(tr("sharpening {percent}%", percent=int(100 * known)))
    return " · ".join(parts) or tr("released from rest")


def _controls(ui: Ui, row: Rect) -> None:
    view = ui.world.view
    wide = row.width > 420
    ensemble, row = row.cut_right(72, 4)
    whole, row = row.cut_right(52 if wide else 44, 6)
    quantities, row = row.cut_left(164 if wide else 156, 4)
    figure, track = row.cut_right(34)
    labels = {"flip-time": tr("Flip time"), "divergence": tr("Divergence")}
    tip = tr("Colour by the time until a link goes over the top, or by how fast a close twin moves away")
    choices(ui, "map.colour", quantities, labels, [view.map_colour], partial(Set, "view.map_colour"), tip)
    if track.width > 18:
        tip = tr("How long each start is followed")
        ui.add(
            Slider("map.seconds", track, view.map_seconds, SECONDS, partial(Set, "view.map_seconds"), tip=tip)
        )
        ui.canvas.text(f"{short(view.map_seconds, 3)} s", figure.x, figure.centre[1], ui.theme.text, SMALL)
    ui.add(WholeButton("map.whole", whole, tr("Whole"), None, tip=tr("Zoom out to every start")))
    ensemble_button(ui, "map", ensemble)


PANEL = Panel(_draw, least_height=340, stretch=FILL, least_width=372, instruments=_instruments)
