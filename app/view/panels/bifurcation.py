"""The bifurcation diagram: where a driven system settles, once in each period, against one parameter."""

from dataclasses import dataclass
from functools import partial
from math import ceil, log10
from typing import NamedTuple

import numpy as np

from app.instruments.driven import BifurcationInstrument, PeriodPoints
from app.scene.bifurcation import shown_variable, varied_parameter
from app.scene.errors import SceneError
from app.scene.readers import bounded
from app.scene.start import variables
from app.scene.text.writing import short
from app.view.dots import dot_picture, plot_pixels
from app.view.extent import AROUND_DIAGRAM, extent
from app.view.maps import PackedPixels
from app.view.numbers import fixed
from app.view.panels.driven import (
    PlottedVariable,
    cycle_of,
    cycle_text,
    labelled_plot,
    lead_instruments,
    lead_states,
    plot_width,
    progress_legend,
    value_at,
    zoomed,
)
from app.view.panels.panel import FILL, Instruments, Panel
from app.view.rect import Rect
from app.view.symbols import symbol, with_unit
from app.view.theme import SMALL
from app.view.ui_state import UiState
from app.view.widgets.button import Button
from app.view.widgets.card import card, room_on_card
from app.view.widgets.chart import Chart, caption, ring
from app.view.widgets.field import Field
from app.view.widgets.notes import note
from app.view.widgets.plot import Axis, Plot
from app.view.widgets.ui import Ui
from app.world.commands import Relaunch, Set
from app.world.intents import Intent
from app.world.world import World
from physics.chaos.patch import Pair
from physics.mechanisms.description import Parameter
from swinglab_language import N_, tr, tr_in

MOST_VALUES = 2000
CONTROLS_HEIGHT = 22.0
RANGE = "view.bifurcation_range"
TIP = N_("The arrow keys move the cursor, finely with Shift. Enter launches, and Tab leaves the chart")


class DiagramAxes(NamedTuple):
    parameter: Parameter
    x: Axis
    variable: int

    @classmethod
    def of(cls, world: World) -> "DiagramAxes":
        """Raises SceneError if the view names what this mechanism lacks."""
        view = world.view
        parameter = varied_parameter(world.mechanism, view.bifurcation_vary)
        low, high = view.bifurcation_range or parameter.usual
        x = Axis(low, high, with_unit(symbol(parameter.name), parameter.unit))
        return cls(parameter, x, shown_variable(world.mechanism, view.bifurcation_show))

    @property
    def decimals(self) -> int:
        """Enough to tell the pixels apart."""
        return _decimals(self.x.high - self.x.low)

    def value_at(self, share: float) -> float:
        return round(value_at(self.x, share), self.decimals)


@dataclass
class DiagramChart(Chart):
    x: Axis

    def wheel(self, state: UiState, notches: float, x: float, y: float) -> Intent:
        low, high = zoomed(self.x, self.place(x, y)[0], notches)
        return Set(RANGE, [round(end, _decimals(high - low) - 1) for end in (low, high)])


def _decimals(span: float) -> int:
    return ceil(-log10(span / 500))


def _instruments(ui: Ui, rect: Rect) -> Instruments:
    try:
        parameter, x, _ = DiagramAxes.of(ui.world)
    except SceneError:
        return
    count = min(plot_width(ui, room_on_card(rect)), MOST_VALUES)
    yield BifurcationInstrument.of(ui.world.simulation.scene, parameter.name, x.low, x.high, count)
    yield from lead_instruments(ui.world)


def _draw(ui: Ui, rect: Rect) -> None:
    reading = ui.readings.of(BifurcationInstrument)
    points = None if reading.refusal else reading.value
    room = card(
        ui, rect, tr("Bifurcation diagram"), progress_legend(ui, points, tr("once each drive period"))
    )
    try:
        axes = DiagramAxes.of(ui.world)
    except SceneError as error:
        note(ui, room, str(error))
        return
    footer, room = room.cut_bottom(CONTROLS_HEIGHT, 6)
    if points:
        _chart(ui, room.trimmed(top=2), axes, points)
    else:
        note(ui, room, reading.refusal or tr("Preparing…"))
    _controls(ui, footer, axes)


def _chart(ui: Ui, room: Rect, axes: DiagramAxes, points: PeriodPoints) -> None:
    mechanism = ui.world.mechanism
    name = axes.parameter.name
    variable = PlottedVariable.of(mechanism, axes.variable)
    subject = points, axes.variable
    measure = partial(extent, mechanism, axes.variable, points.states[..., axes.variable], AROUND_DIAGRAM)
    y = variable.axis(ui.cache.get("bifurcation.extent", subject, measure))
    plot = labelled_plot(ui, room, axes.x, y)
    key = subject, plot.x, plot_pixels(plot), ui.theme
    picture = ui.cache.get("bifurcation", key, lambda: _picture(plot, points, axes.variable, variable.factor))
    ui.canvas.paste(picture, plot.area)

    present = mechanism.values[name]
    plot.line([present, present], [y.low, y.high], ui.theme.text, 1.0, 0.45)
    lead = lead_states(ui)
    if len(lead):
        ring(plot, present, variable.factor * lead[-1, axes.variable], ui.theme.text)

    def launch(place: Pair) -> Intent:
        return Relaunch({f"parameters.{name}": axes.value_at(place[0])})

    chart = DiagramChart("bifurcation", plot.area, launch, axes.x, tip=tr(TIP))
    ui.add(chart)
    if cursor := chart.cursor(ui.state):
        value = axes.value_at(cursor[0])
        nearest = int(np.abs(points.values - value).argmin())
        shown = fixed(value, max(axes.decimals, 0))
        remark = cycle_text(cycle_of(mechanism, points, nearest), points)
    else:
        shown = short(present, 6).replace("-", "−")
        remark = tr("click launches · wheel zooms")
    caption(ui, plot, " · ".join(filter(None, [f"{symbol(name)} = {shown}", remark])))


def _picture(plot: Plot, points: PeriodPoints, variable: int, factor: float) -> PackedPixels:
    """A band of chaos is about as strong however many periods are shown, and at any size."""
    y = factor * points.states[..., variable]
    x = np.broadcast_to(points.values, y.shape)
    thickness = max(2, round(1.5 * plot.ui.canvas.unit))
    weight = np.clip(0.5 * plot_pixels(plot)[1] / (thickness * len(y)), 0.3, 4)
    return dot_picture(plot, x.ravel(), y.ravel(), weight, plot.ui.theme.accent, thickness)


def _controls(ui: Ui, row: Rect, axes: DiagramAxes) -> None:
    mechanism = ui.world.mechanism
    parameter, x, variable = axes
    names = [each.name for each in mechanism.parameters]
    listed = list(variables(mechanism))
    show, row = row.cut_right(60, 4)
    whole, row = row.cut_right(48, 6)
    vary, row = row.cut_left(min(90, row.width / 3), 4)
    low, row = row.cut_left(min(76, row.width / 2 - 10))
    between, row = row.cut_left(20)
    high, _ = row.cut_left(low.width)

    following = Set("view.bifurcation_vary", names[(names.index(parameter.name) + 1) % len(names)])
    tip = tr("Go on to the next parameter")
    label = tr("Vary {name}", name=symbol(parameter.name))
    ui.add(Button("bifurcation.vary", vary, label, following, tip=tip))
    tips = [
        tr("The first value of {name}", name=parameter.name),
        tr("The last value of {name}", name=parameter.name),
    ]
    for end, (name, cell) in enumerate({"first": low, "last": high}.items()):
        submit = partial(_with_end, axes, end)
        ui.add(Field(f"bifurcation.{name}", cell, short((x.low, x.high)[end], 7), submit, tip=tips[end]))
    ui.canvas.text(tr_in("between two numbers", "to"), *between.centre, ui.theme.muted, SMALL, "centre")
    tip = tr("Show the whole range of the parameter's slider")
    ui.add(Button("bifurcation.whole", whole, tr("Whole"), Set(RANGE, None), tip=tip))
    following = Set("view.bifurcation_show", listed[(variable + 1) % len(listed)])
    label = tr_in("on the vertical axis", "Show {name}", name=PlottedVariable.of(mechanism, variable).symbol)
    ui.add(Button("bifurcation.show", show, label, following, tip=tr("Go on to the next coordinate or rate")))


def _with_end(axes: DiagramAxes, end: int, typed: str) -> Intent:
    """One that passes the other end takes that along. An emptied one is the slider's."""
    parameter, x, _ = axes
    value = bounded(parameter.unit)(typed) if typed.strip() else parameter.usual[end]
    span = x.high - x.low
    if end == 0:
        return Set(RANGE, [value, x.high if value < x.high else value + span])
    return Set(RANGE, [x.low if x.low < value else value - span, value])


PANEL = Panel(_draw, least_height=340, stretch=FILL, least_width=372, instruments=_instruments)
