"""An area whose content may be taller than it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from app.view.overlay import Overlay
from app.view.rect import Rect
from app.view.widgets.ui import Backdrop, Ui
from app.world.bindings import Intent

WHEEL_STEP = 44.0
BAR = 9.0


@dataclass
class Scroller(Backdrop):
    """The area itself, which answers the wheel."""

    def nudge(self, overlay: Overlay, steps: float) -> Intent:
        overlay.scroll[self.id] -= steps * WHEEL_STEP
        return None


@dataclass
class ScrollBar(Backdrop):
    area: str
    content: float

    def draw(self, ui: Ui) -> None:
        x, y, _, height = self.rect
        top, length = (each * height / self.content for each in (ui.overlay.scroll[self.area], height))
        ui.canvas.box(Rect(x + 3, y, 4, height), ui.theme.raised, 2)
        ui.canvas.box(
            Rect(x + 3, y + top, 4, length), ui.theme.accent if ui.hovering(self) else ui.theme.faint, 2
        )

    def drag(self, overlay: Overlay, x: float, y: float) -> Intent:
        overlay.scroll[self.area] = (y - self.rect.y) / self.rect.height * self.content - self.rect.height / 2
        return None


@contextmanager
def scrolling(ui: Ui, name: str, rect: Rect, content: float) -> Iterator[Rect]:
    """Gives the rectangle to draw the content in. The bar, if one is needed, stands just to the right."""
    if content <= rect.height + 0.5 or rect.height <= 0:
        yield rect
        return
    offset = ui.overlay.scroll[name] = min(max(ui.overlay.scroll.get(name, 0.0), 0.0), content - rect.height)
    ui.add(Scroller(name, rect))
    first = len(ui.widgets)
    with ui.canvas.clipped(rect.inset(-3, 0)):
        yield Rect(rect.x, rect.y - offset, rect.width, content)
    ui.add(ScrollBar(f"{name}.bar", Rect(rect.right + 1, rect.y, BAR, rect.height), name, content))
    # A widget that the keyboard has just reached is brought into view.
    for widget in ui.widgets[first:]:
        if widget.id == ui.overlay.focus == ui.overlay.tooltip:
            above, below = widget.rect.y - 4 - rect.y, widget.rect.bottom + 4 - rect.bottom
            ui.overlay.scroll[name] += min(0.0, above) + max(0.0, below)
