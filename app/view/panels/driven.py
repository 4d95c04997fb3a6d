"""What the panels of a driven system share."""

from math import ceil, degrees, log2
from typing import NamedTuple

import numpy as np

from app.instruments.driven import LeadPointsInstrument, PeriodPoints
from app.scene.start import variables
from app.view.numbers import round_step
from app.view.panels.panel import Instruments
from app.view.rect import Rect
from app.view.symbols import variable_symbol, with_unit
from app.view.theme import SMALL
from app.view.widgets.card import LegendEntry
from app.view.widgets.chart import GUTTER, LABEL_HEIGHT
from app.view.widgets.plot import Axis, Plot
from app.view.widgets.ui import Ui
from app.world.world import World
from physics.arrays import Array
from physics.chaos.bifurcation import cycle_length
from physics.mechanisms.description import LARGEST
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

LOOK_AHEAD = 8.0  # seconds for which the lead's points are known before they are due
TICK_SPACING = 64.0  # design units
ZOOM_PER_NOTCH = 1.5


class PlottedVariable(NamedTuple):
    """One of q1 .. qn, v1 .. vn as it is shown. An angle is in degrees."""

    symbol: str
    unit: str
    factor: float

    @classmethod
    def of(cls, mechanism: Mechanism, index: int) -> "PlottedVariable":
        symbol = variable_symbol(mechanism, index)
        unit = list(variables(mechanism).values())[index]
        return cls(symbol, "°", degrees(1)) if unit == "rad" else cls(symbol, unit, 1.0)

    def axis(self, ends: tuple[float, float]) -> Axis:
        """The ends are in SI units."""
        low, high = (self.factor * end for end in ends)
        return Axis(low, high, with_unit(self.symbol, self.unit))


def lead_instruments(world: World) -> Instruments:
    """It looks twice as far ahead each time that the run catches up."""
    if not world.simulation.hand:
        segment = world.timeline.segment
        seconds = 2.0 ** ceil(log2(max(world.time - segment.start, 0) + LOOK_AHEAD))
        yield LeadPointsInstrument(segment, world.simulation.scene.t, segment.start + seconds)


def lead_states(ui: Ui) -> Array:
    """At the end of each period since the last edit, up to now."""
    lead = ui.readings.of(LeadPointsInstrument).value
    return lead.states[: lead.t.searchsorted(ui.world.time, "right")] if lead else np.empty((0, 0))


def progress_legend(ui: Ui, points: PeriodPoints | None, finished: str) -> list[LegendEntry]:
    if not points:
        return []
    if points.inaccurate:
        return [LegendEntry(tr("wrong: the step is too long"), ui.theme.warning)]
    percent = int(100 * points.share_done)
    text = finished if points.share_done == 1 else tr("settling {percent}%", percent=percent)
    return [LegendEntry(text, ui.theme.muted)]


def cycle_of(mechanism: Mechanism, points: PeriodPoints, member: int) -> Array:
    """The states that one member goes round, or none if it does not repeat."""
    states = points.states[:, member]
    is_angle = np.array([unit == "rad" for unit in variables(mechanism).values()])
    return states[len(states) - (cycle_length(states[np.isfinite(states[:, 0])], is_angle) or 0) :]


def cycle_text(cycle: Array, points: PeriodPoints) -> str:
    if len(cycle):
        return tr("period {length}", length=len(cycle))
    return tr("no repeat found") if points.share_done == 1 else ""


def plot_width(ui: Ui, room: Rect) -> int:
    """In pixels, of the area of a `labelled_plot` in this room."""
    return max(2, int((room.width - GUTTER) * ui.canvas.unit))


def labelled_plot(ui: Ui, room: Rect, x: Axis, y: Axis) -> Plot:
    """It fills the room, on whole pixels, with the y axis's label above it."""
    unit = ui.canvas.unit
    label, room = room.cut_top(LABEL_HEIGHT)
    ui.canvas.text(y.label, room.x + 4, label.centre[1], ui.theme.muted, SMALL - 1)
    width = plot_width(ui, room) / unit
    height = max(2, int((room.height - 20) * unit)) / unit
    left = round((room.x + GUTTER) * unit) / unit
    top = round((room.y + 5) * unit) / unit
    rect = Rect(left - GUTTER, top - 5, width + GUTTER, height + 20)
    return Plot(ui, rect, _ticked(x, width / TICK_SPACING), _ticked(y, 2 * height / TICK_SPACING), GUTTER)


def value_at(axis: Axis, share: float) -> float:
    return axis.low + share * (axis.high - axis.low)


def zoomed(axis: Axis, share: float, notches: float) -> tuple[float, float]:
    """Its ends, magnified about the value that lies this share of the way along."""
    span = (axis.high - axis.low) / ZOOM_PER_NOTCH ** min(max(notches, -10), 10)
    fixed = value_at(axis, share)
    span = max(min(span, LARGEST), 2e-4 * abs(fixed), 1e-9)  # the ticks have six digits
    return fixed - share * span, fixed + (1 - share) * span


def _ticked(axis: Axis, most: float) -> Axis:
    span = axis.high - axis.low
    return Axis(axis.low, axis.high, axis.label, 90 if span == 360 else round_step(span / max(most, 3)))
