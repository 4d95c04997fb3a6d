"""What a panel is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from app.instruments.instrument import Instrument
from app.view.maps import PackedPixels
from app.view.rect import Rect
from app.view.widgets.ui import Ui, Widget
from app.world.commands import FRAME_TICKS

Instruments = Iterable[Instrument[Any]]


class DrawnPanel(NamedTuple):
    picture: PackedPixels
    widgets: list[Widget]


@dataclass(frozen=True, eq=False)
class Panel:
    draw: Callable[[Ui, Rect], None]
    least_height: float | Callable[[Ui, float], float]  # in design units, or that as a function of its width
    stretch: float = 1.0  # how many times taller it may grow
    # For a panel that is costly to draw: its last picture serves for as long as this stays equal.
    redraw_key: Callable[[Ui], object] | None = None
    # The instruments that it needs just now. Their results come to `draw` in `ui.readings`.
    instruments: Callable[[Ui, Rect], Instruments] = lambda ui, rect: ()

    def height(self, ui: Ui, width: float) -> float:
        return self.least_height(ui, width) if callable(self.least_height) else self.least_height

    def draw_cached(self, ui: Ui, rect: Rect) -> None:
        if not self.redraw_key:
            self.draw(ui, rect)
            return
        canvas = ui.canvas
        first = len(ui.widgets)

        def draw_afresh() -> DrawnPanel:
            self.draw(ui, rect)
            return DrawnPanel(canvas.pixels_in(rect).copy(), ui.widgets[first:])

        surroundings = rect, canvas.visible, canvas.unit, ui.world.view, ui.state.hover, ui.state.focus
        drawn = ui.cache.get(self, (surroundings, self.redraw_key(ui)), draw_afresh)
        canvas.pixels_in(rect)[:] = drawn.picture
        ui.widgets[first:] = drawn.widgets


def every_few_frames(phase: int, frames: int = 3) -> Callable[[Ui], object]:
    """A `redraw_key` for what moves slowly. Panels with different phases are drawn in different frames."""

    def key(ui: Ui) -> object:
        world = ui.world
        choices = id(world.timeline), world.joint, dict(ui.state.tabs)
        if world.paused:
            return choices, world.time, world.timeline.edit_count
        return choices, (world.tick // FRAME_TICKS + phase) // frames

    return key
