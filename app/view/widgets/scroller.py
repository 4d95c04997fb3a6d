"""An area whose content may be taller than it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from app.view.rect import Rect
from app.view.ui_state import UiState
from app.view.widgets.ui import Backdrop, Ui
from app.world.intents import Intent

WHEEL_STEP = 44.0
BAR_WIDTH = 9.0


@dataclass
class Scroller(Backdrop):
    """The area itself, which answers the wheel."""

    def nudge(self, state: UiState, steps: float) -> Intent:
        state.scroll[self.id] -= steps * WHEEL_STEP
        return None


@dataclass
class ScrollBar(Backdrop):
    scroller: str  # its id
    content_height: float

    def draw(self, ui: Ui) -> None:
        x, y, _, height = self.rect
        top = ui.state.scroll[self.scroller] * height / self.content_height
        length = height * height / self.content_height
        colour = ui.theme.accent if ui.hovering(self) else ui.theme.faint
        ui.canvas.box(Rect(x + 3, y, 4, height), ui.theme.raised, 2)
        ui.canvas.box(Rect(x + 3, y + top, 4, length), colour, 2)

    def drag(self, state: UiState, x: float, y: float) -> Intent:
        share = (y - self.rect.y) / self.rect.height
        state.scroll[self.scroller] = share * self.content_height - self.rect.height / 2
        return None


@contextmanager
def scrolling(ui: Ui, name: str, rect: Rect, content_height: float) -> Iterator[Rect]:
    """Gives the rectangle to draw the content in. The bar, if one is needed, stands just to the right."""
    if content_height <= rect.height + 0.5 or rect.height <= 0:
        yield rect
        return
    scroll = ui.state.scroll
    scroll[name] = min(max(scroll.get(name, 0.0), 0.0), content_height - rect.height)
    ui.add(Scroller(name, rect))
    first = len(ui.widgets)
    with ui.canvas.clipped(rect.inset(-3, 0)):
        yield Rect(rect.x, rect.y - scroll[name], rect.width, content_height)
    bar = Rect(rect.right + 1, rect.y, BAR_WIDTH, rect.height)
    ui.add(ScrollBar(f"{name}.bar", bar, name, content_height))
    # A widget that the keyboard has just reached is brought into view.
    for widget in ui.widgets[first:]:
        if widget.id == ui.state.focus == ui.state.tooltip:
            above = widget.rect.y - 4 - rect.y
            below = widget.rect.bottom + 4 - rect.bottom
            scroll[name] += min(0.0, above) + max(0.0, below)
