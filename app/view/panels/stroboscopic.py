"""The section panel of a driven system: a coordinate against its rate, once in each period of the drive."""

from dataclasses import dataclass, replace

import numpy as np

from app.instruments.driven import PeriodPoints, StroboscopicInstrument
from app.run.build import SceneDynamics
from app.scene.text.writing import short
from app.view.dots import dot_picture, plot_pixels
from app.view.extent import AROUND_SECTION, extent
from app.view.maps import PackedPixels
from app.view.panels.driven import (
    PlottedVariable,
    cycle_of,
    cycle_text,
    labelled_plot,
    lead_instruments,
    lead_states,
    progress_legend,
    value_at,
    zoomed,
)
from app.view.panels.panel import Instruments
from app.view.rect import Rect
from app.view.theme import SMALL
from app.view.ui_state import UiState
from app.view.widgets.button import Button, key_button
from app.view.widgets.card import card
from app.view.widgets.chart import ZoomingChart, caption, ensemble_button, ring
from app.view.widgets.notes import note
from app.view.widgets.plot import Axis, Plot
from app.view.widgets.ui import Ui
from app.world.commands import Relaunch
from app.world.intents import Intent
from physics.arrays import Array
from physics.chaos.patch import Pair
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import N_, tr

LEAD_DOTS = 32  # the latest ones
TIP = N_(
    "The arrow keys move the cursor, finely with Shift. "
    "Enter launches, PageUp and PageDown zoom, and Tab leaves the chart"
)


@dataclass
class SectionZoom:
    axes: tuple[Axis, Axis] | None = None  # None shows every point
    subject: object = None  # the plane that they belong to


@dataclass
class SectionChart(ZoomingChart):
    plot: Plot

    def pan(self, state: UiState, across: float, down: float) -> None:
        zoom = state.own(SectionZoom)
        if zoom.axes:
            x, y = zoom.axes
            zoom.axes = _shifted(x, -across / self.rect.width), _shifted(y, down / self.rect.height)

    def zoom(self, state: UiState, notches: float, place: Pair) -> None:
        x, y = self.plot.x, self.plot.y
        state.own(SectionZoom).axes = (
            Axis(*zoomed(x, place[0], notches), x.label),
            Axis(*zoomed(y, place[1], notches), y.label),
        )


@dataclass
class WholeSectionButton(Button):
    def activate(self, state: UiState) -> Intent:
        state.own(SectionZoom).axes = None
        return None


def instruments(ui: Ui) -> Instruments:
    scene = ui.world.simulation.scene
    zoom = ui.state.own(SectionZoom)
    subject = scene.setting_values["system"], ui.world.joint
    if zoom.subject != subject:
        zoom.subject = subject
        zoom.axes = None
    yield StroboscopicInstrument(SceneDynamics.of(scene), scene.q, scene.v)
    yield from lead_instruments(ui.world)


def draw(ui: Ui, rect: Rect) -> None:
    reading = ui.readings.of(StroboscopicInstrument)
    points = None if reading.refusal else reading.value
    every = tr("once every {period} s", period=short(points.periods[0])) if points else ""
    room = card(ui, rect, tr("Poincaré section"), progress_legend(ui, points, every))
    if not points:
        note(ui, room, reading.refusal or tr("Preparing…"))
        return
    footer, room = room.cut_bottom(22, 6)
    cycle = ui.cache.get("section.cycle", points, lambda: cycle_of(ui.world.mechanism, points, 0))
    _chart(ui, room.trimmed(top=2), points, cycle)
    _controls(ui, footer, cycle_text(cycle, points))


def _chart(ui: Ui, room: Rect, points: PeriodPoints, cycle: Array) -> None:
    mechanism = ui.world.mechanism
    k = ui.world.joint
    columns = [k, mechanism.size + k]
    q, v = (PlottedVariable.of(mechanism, index) for index in columns)
    factors = np.array([q.factor, v.factor])
    whole = ui.cache.get("section.axes", (points, k), lambda: _whole(mechanism, points, columns))
    plot = labelled_plot(ui, room, *(ui.state.own(SectionZoom).axes or whole))
    key = points, k, plot.x, plot.y, plot_pixels(plot), ui.theme
    ui.canvas.paste(ui.cache.get("section", key, lambda: _picture(plot, points, columns, q, v)), plot.area)
    for x, y in cycle[:, columns] * factors:
        plot.dot(x, y, ui.theme.accent)
    lead = lead_states(ui)[-LEAD_DOTS:]
    if len(lead):
        for x, y in lead[:, columns] * factors:
            plot.dot(x, y, ui.theme.text)
        ring(plot, x, y, ui.theme.text)

    def point(place: Pair) -> Pair:
        return value_at(plot.x, place[0]), value_at(plot.y, place[1])

    def launch(place: Pair) -> Intent:
        x, y = point(place)
        return Relaunch({f"start.q{k + 1}": x / q.factor, f"start.v{k + 1}": y / v.factor})

    chart = SectionChart("section", plot.area, launch, plot, tip=tr(TIP))
    ui.add(chart)
    text = tr("Click launches · wheel zooms")
    if cursor := chart.cursor(ui.state):
        parts = (
            f"{each.symbol} {short(at)} {each.unit}" for each, at in zip((q, v), point(cursor), strict=True)
        )
        text = " · ".join(parts).replace("-", "−").replace(" °", "°")
    caption(ui, plot, text)


def _whole(mechanism: Mechanism, points: PeriodPoints, columns: list[int]) -> list[Axis]:
    return [
        PlottedVariable.of(mechanism, k).axis(extent(mechanism, k, points.states[..., k], AROUND_SECTION))
        for k in columns
    ]


def _picture(
    plot: Plot, points: PeriodPoints, columns: list[int], q: PlottedVariable, v: PlottedVariable
) -> PackedPixels:
    """The fewer dots there are in sight, the stronger each is."""
    x, y = (each.factor * points.states[..., k].ravel() for each, k in zip((q, v), columns, strict=True))
    in_sight = ((x >= plot.x.low) & (x <= plot.x.high) & (y >= plot.y.low) & (y <= plot.y.high)).sum()
    width, height = plot_pixels(plot)
    weight = np.clip(0.16 * width * height / max(in_sight, 1), 0.1, 6)
    return dot_picture(plot, x, y, weight, plot.ui.theme.accent)


def _controls(ui: Ui, row: Rect, cycle: str) -> None:
    ensemble, row = row.cut_right(72, 4)
    whole, row = row.cut_right(52, 4)
    ensemble_button(ui, "section", ensemble)
    ui.add(WholeSectionButton("section.whole", whole, tr("Whole"), None, tip=tr("Zoom out to every point")))
    if ui.world.mechanism.size > 1:
        joint, row = row.cut_right(60, 4)
        key_button(ui, joint, "J", tr("Joint {k}", k=ui.world.joint + 1), group="section")
    text = tr("From the start: {cycle}", cycle=cycle) if cycle else ""
    ui.canvas.text(text, row.x, row.centre[1], ui.theme.text, SMALL, fit=row.width)


def _shifted(axis: Axis, share: float) -> Axis:
    return replace(axis, low=value_at(axis, share), high=value_at(axis, 1 + share))
