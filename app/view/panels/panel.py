"""What a panel is, and the card that it stands on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.view.rect import Rect
from app.view.theme import BODY, PADDING, SMALL, Colour
from app.view.widgets.ui import Backdrop, Ui
from app.world.commands import FRAME_TICKS


@dataclass(frozen=True)
class Panel:
    title: str
    draw: Callable[[Ui, Rect], None]
    least: float | Callable[[Ui, float], float]  # its height, or that as a function of its width
    stretch: float = 1.0  # how many times taller it may grow
    # For a panel that is costly to draw: its last picture serves for as long as this stays equal.
    stamp: Callable[[Ui], object] | None = None

    def show(self, ui: Ui, rect: Rect) -> None:
        if not self.stamp:
            self.draw(ui, rect)
            return
        canvas, overlay, first = ui.canvas, ui.overlay, len(ui.widgets)
        setting = rect, canvas.visible, canvas.unit, ui.world.view, overlay.hover, overlay.focus
        stamp, last = (setting, self.stamp(ui)), overlay.drawn.get(self.title)
        if last and last[0] == stamp:
            canvas.patch(rect)[:] = last[1]
            ui.widgets += last[2]
        else:
            self.draw(ui, rect)
            overlay.drawn[self.title] = stamp, canvas.patch(rect).copy(), ui.widgets[first:]

    def height(self, ui: Ui, width: float) -> float:
        return self.least(ui, width) if callable(self.least) else self.least


def taking_turns(phase: int, frames: int = 3) -> Callable[[Ui], object]:
    """A stamp for what moves slowly: it is drawn in one of so many frames, chosen by its phase."""

    def stamp(ui: Ui) -> object:
        world = ui.world
        moment = (world.time,) if world.paused else (world.tick // FRAME_TICKS + phase) // frames
        choices = world.joint, dict(ui.overlay.tabs)
        return moment, id(world.timeline), world.paused and world.timeline.edit_count, choices

    return stamp


def card(ui: Ui, rect: Rect, title: str, legend: Sequence[tuple[str, Colour]] = ()) -> Rect:
    """Returns the room under the title."""
    canvas, theme = ui.canvas, ui.theme
    ui.add(Backdrop(f"card.{title}", rect))
    canvas.box(rect, theme.card, 10)
    heading, room = rect.inset(PADDING, PADDING - 4).cut_top(18, 2)
    x, y = heading.right, heading.centre[1]
    for name, colour in reversed(legend):
        x -= canvas.text(name, x, y, colour, SMALL, "right") + 9
    canvas.text(title, heading.x, y, theme.text, BODY - 1, bold=True, fit=x - heading.x)
    return room
