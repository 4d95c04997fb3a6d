"""Drawing a part of the window again only when what it shows has changed."""

from collections.abc import Callable
from typing import NamedTuple

from app.view.maps import PackedPixels
from app.view.rect import Rect
from app.view.widgets.ui import Ui, Widget
from app.world.commands.playback import FRAME_TICKS


class DrawnArea(NamedTuple):
    picture: PackedPixels
    widgets: list[Widget]


def draw_if_changed(ui: Ui, name: object, rect: Rect, key: object, draw: Callable[[], None]) -> None:
    """While the key stays equal, the last picture and widgets serve. `draw` must cover the rectangle."""
    canvas = ui.canvas
    first = len(ui.widgets)

    def draw_afresh() -> DrawnArea:
        draw()
        return DrawnArea(canvas.pixels_in(rect).copy(), ui.widgets[first:])

    surroundings = rect, canvas.visible, canvas.unit, ui.world.view, ui.state.hover, ui.state.focus
    drawn = ui.cache.get(name, (surroundings, key), draw_afresh)
    canvas.pixels_in(rect)[:] = drawn.picture
    ui.widgets[first:] = drawn.widgets


def every_few_frames(phase: int, frames: int = 3) -> Callable[[Ui], object]:
    """A key for what moves slowly. Areas with different phases are drawn in different frames."""

    def key(ui: Ui) -> object:
        world = ui.world
        choices = id(world.timeline), world.measured, world.joint, dict(ui.state.tabs)
        if world.paused:
            compared = [run.pose and run.pose.t for run in world.compared.runs]  # they may be catching up
            return choices, world.time, world.timeline.edit_count, compared
        return choices, int(world.time), (world.tick // FRAME_TICKS + phase) // frames

    return key
