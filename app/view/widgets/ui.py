"""What panels draw with, and what every widget can do."""

from dataclasses import dataclass, field

from app.instruments.instrument import Readings
from app.view.cache import DrawingCache
from app.view.canvas import Canvas
from app.view.rect import Rect
from app.view.theme import Theme, theme_of
from app.view.ui_state import UiState
from app.world.intents import Intent
from app.world.world import World


@dataclass
class Widget:
    """Positions are in design units. The id is the same in every frame, and is never shown."""

    id: str
    rect: Rect
    tip: str = field(default="", kw_only=True)
    reachable: Rect = field(init=False)  # the part that is not scrolled out of sight

    focusable = True
    adjustable = False  # whether Left and Right nudge it

    def draw(self, ui: "Ui") -> None:
        pass

    def press(self, state: UiState, x: float, y: float) -> Intent:
        return self.drag(state, x, y)

    def drag(self, state: UiState, x: float, y: float) -> Intent:
        return None

    def activate(self, state: UiState) -> Intent:
        """Enter."""
        return None

    def nudge(self, state: UiState, steps: float) -> Intent:
        """Left and Right."""
        return None

    def wheel(self, state: UiState, notches: float, x: float, y: float) -> Intent:
        return self.nudge(state, notches)

    def pan(self, state: UiState, across: float, down: float) -> None:
        """A drag with the right button."""

    def take_key(self, state: UiState, key: str) -> bool:
        """Any key, while it has the focus. True if it used the key."""
        return False


class Backdrop(Widget):
    """Keeps the pointer from the stage behind it."""

    focusable = False


@dataclass(eq=False)
class Ui:
    """One frame's drawing. It collects the widgets, back to front, for the window to aim events at."""

    canvas: Canvas
    world: World
    state: UiState = field(default_factory=UiState)
    cache: DrawingCache = field(default_factory=DrawingCache)
    readings: Readings = field(default_factory=Readings)
    widgets: list[Widget] = field(default_factory=list)

    @property
    def theme(self) -> Theme:
        return theme_of(self.world.view)

    def add(self, widget: Widget) -> None:
        widget.reachable = widget.rect.intersection(self.canvas.visible)
        self.widgets.append(widget)
        if widget.reachable.height > 0:
            widget.draw(self)
            if self.state.focus == widget.id and not self.state.editor:
                self.canvas.box(widget.rect.inset(-1.5), self.theme.accent, 7, stroke=1.5)

    def hovering(self, widget: Widget) -> bool:
        return self.state.hover == widget.id

    def find(self, widget_id: str | None) -> Widget | None:
        return next((widget for widget in self.widgets if widget.id == widget_id), None)

    def under(self, x: float, y: float) -> list[Widget]:
        """Front to back."""
        return [widget for widget in reversed(self.widgets) if widget.reachable.contains(x, y)]
