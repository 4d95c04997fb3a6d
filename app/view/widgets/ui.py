"""What panels draw with, and what every widget can do."""

from dataclasses import dataclass, field

from app.view.canvas import Canvas
from app.view.overlay import Overlay
from app.view.rect import Rect
from app.view.theme import Theme, theme_named
from app.world.bindings import Intent
from app.world.world import World


@dataclass
class Widget:
    """Positions are in design units. A handler may change the overlay, never the world."""

    id: str
    rect: Rect
    tip: str = field(default="", kw_only=True)
    reachable: Rect = field(init=False)  # the part that is not scrolled out of sight
    focusable = True
    slides = False  # whether Left and Right nudge it

    def draw(self, ui: "Ui") -> None:
        pass

    def press(self, overlay: Overlay, x: float, y: float) -> Intent:
        return self.drag(overlay, x, y)

    def drag(self, overlay: Overlay, x: float, y: float) -> Intent:
        return None

    def activate(self, overlay: Overlay) -> Intent:
        """Enter."""
        return None

    def nudge(self, overlay: Overlay, steps: float) -> Intent:
        """Left and Right."""
        return None

    def wheel(self, overlay: Overlay, notches: float, x: float, y: float) -> Intent:
        return self.nudge(overlay, notches)

    def slide(self, overlay: Overlay, across: float, down: float) -> None:
        """A drag with the right button."""

    def steer(self, overlay: Overlay, key: str) -> bool:
        """Any key, while it has the focus. True if it took the key."""
        return False


class Backdrop(Widget):
    """Keeps the pointer from the stage behind it."""

    focusable = False


class Ui:
    """One frame's drawing. It collects the widgets, back to front, for the window to aim events at."""

    def __init__(self, canvas: Canvas, world: World, overlay: Overlay) -> None:
        self.canvas, self.world, self.overlay = canvas, world, overlay
        self.theme: Theme = theme_named(world.view.theme)
        self.widgets: list[Widget] = []

    def add(self, widget: Widget) -> None:
        widget.reachable = widget.rect.within(self.canvas.visible)
        self.widgets.append(widget)
        if widget.reachable.height > 0:
            widget.draw(self)
            if self.overlay.focus == widget.id and not self.overlay.editor:
                self.canvas.box(widget.rect.inset(-1.5), self.theme.accent, 7, stroke=1.5)

    def hovering(self, widget: Widget) -> bool:
        return self.overlay.hover == widget.id

    def find(self, widget_id: str | None) -> Widget | None:
        return next((widget for widget in self.widgets if widget.id == widget_id), None)

    def under(self, x: float, y: float) -> list[Widget]:
        """Front to back."""
        return [widget for widget in reversed(self.widgets) if widget.reachable.holds(x, y)]
