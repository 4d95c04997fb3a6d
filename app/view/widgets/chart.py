"""A plane of starts, from which the pointer or the keyboard launches the mechanism."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from app.view.rect import Rect
from app.view.theme import SMALL, Colour
from app.view.ui_state import UiState
from app.view.widgets.button import Button
from app.view.widgets.plot import Axis, Plot
from app.view.widgets.ui import Ui, Widget
from app.world.commands import ClearCopies, Spawn
from app.world.intents import Intent
from physics.chaos.patch import Pair
from swinglab_language import tr

GUTTER = 40.0
LABEL_HEIGHT = 14.0
DIRECTIONS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}  # not translated
# Of the chart's side.
STEP = 1 / 40
FINE_STEP = 1 / 400


@dataclass
class KeyboardCursor:
    place: Pair = (0.5, 0.5)


@dataclass
class Chart(Widget):
    """A place on it is a share of its width, and of its height from the bottom."""

    launch: Callable[[Pair], Intent]

    def place(self, x: float, y: float) -> Pair:
        return (x - self.rect.x) / self.rect.width, (self.rect.bottom - y) / self.rect.height

    def cursor(self, state: UiState) -> Pair | None:
        if state.focus == self.id:
            return state.own(KeyboardCursor).place
        if state.hover == self.id and state.pointer and self.rect.contains(*state.pointer):
            return self.place(*state.pointer)
        return None

    def draw(self, ui: Ui) -> None:
        if ui.state.focus != self.id:
            self.tip = ""  # it is for the keyboard, and would hide the scale from a resting pointer
        cursor = self.cursor(ui.state)
        if not cursor:
            return
        x = self.rect.x + cursor[0] * self.rect.width
        y = self.rect.bottom - cursor[1] * self.rect.height
        with ui.canvas.clipped(self.rect):
            _crosshair(ui, x, y, 3.5, ui.theme.background)
            _crosshair(ui, x, y, 1.5, ui.theme.text)

    def press(self, state: UiState, x: float, y: float) -> Intent:
        return self.launch(self.place(x, y))

    def activate(self, state: UiState) -> Intent:
        return self.launch(state.own(KeyboardCursor).place)

    def take_key(self, state: UiState, key: str) -> bool:
        """The arrows move the cursor, and pan the chart at its edge."""
        direction = DIRECTIONS.get(key.removeprefix("Shift+"))
        if not direction:
            return False
        step = STEP if key in DIRECTIONS else FINE_STEP
        cursor = state.own(KeyboardCursor)
        x = cursor.place[0] + step * direction[0]
        y = cursor.place[1] + step * direction[1]
        cursor.place = Rect(0.0, 0.0, 1.0, 1.0).nearest(x, y)
        self.pan(state, (cursor.place[0] - x) * self.rect.width, (y - cursor.place[1]) * self.rect.height)
        return True


@dataclass
class ZoomingChart(Chart, ABC):
    """The wheel zooms about the pointer, and the `zoom_keys` about the keyboard's cursor."""

    zoom_keys: ClassVar[dict[str, int]] = {"PageUp": 2, "PageDown": -2}  # in notches

    @abstractmethod
    def zoom(self, state: UiState, notches: float, place: Pair) -> None: ...

    def wheel(self, state: UiState, notches: float, x: float, y: float) -> Intent:
        self.zoom(state, notches, self.place(x, y))
        return None

    def take_key(self, state: UiState, key: str) -> bool:
        if key not in self.zoom_keys:
            return super().take_key(state, key)
        self.zoom(state, self.zoom_keys[key], state.own(KeyboardCursor).place)
        return True


def square_side(ui: Ui, room: Rect) -> int:
    """In pixels, of the area of a `square_plot` in this room."""
    side = min(room.width - GUTTER, room.height - LABEL_HEIGHT - 20)
    return max(2, int(side * ui.canvas.unit))


def square_plot(ui: Ui, room: Rect, x: Axis, y: Axis) -> Plot:
    """As large as fits, on whole pixels, with the y axis's label above it."""
    unit = ui.canvas.unit
    side = square_side(ui, room) / unit
    label, room = room.cut_top(LABEL_HEIGHT)
    left = round((room.x + (room.width - side + GUTTER) / 2) * unit) / unit
    top = round((room.y + 5) * unit) / unit
    ui.canvas.text(y.label, left - GUTTER + 4, label.centre[1], ui.theme.muted, SMALL - 1)
    return Plot(ui, Rect(left - GUTTER, top - 5, side + GUTTER, side + 20), x, y, GUTTER)


def caption(ui: Ui, plot: Plot, text: str) -> None:
    """Above the chart, clear of the y axis's label."""
    area = plot.area
    taken = ui.canvas.text_width(plot.y.label, SMALL - 1) + 16 - GUTTER
    ui.canvas.text(text, area.right, area.y - 12, ui.theme.text, SMALL, "right", fit=area.width - taken)


def ring(plot: Plot, x: float, y: float, colour: Colour) -> None:
    at = tuple(map(float, plot.place(x, y)))
    if plot.area.contains(*at):
        plot.ui.canvas.disc(at, 6, plot.ui.theme.background, stroke=4)
        plot.ui.canvas.disc(at, 6, colour, stroke=2)


def ensemble_button(ui: Ui, group: str, rect: Rect) -> None:
    """A launch takes along whatever copies there are."""
    has_copies = ui.world.simulation.count > 1
    command = ClearCopies() if has_copies else Spawn()
    tip = tr("Launch many copies that start almost alike  (E; C clears them)")
    ui.add(Button(f"{group}.ensemble", rect, tr("Ensemble"), command, has_copies, tip=tip))


def _crosshair(ui: Ui, x: float, y: float, width: float, colour: Colour) -> None:
    for across, up in DIRECTIONS.values():
        ui.canvas.line((x + 4 * across, y + 4 * up), (x + 11 * across, y + 11 * up), width, colour)
