"""A plane of starts, from which the pointer or the keyboard launches the mechanism."""

from collections.abc import Callable
from dataclasses import dataclass

from app.view.overlay import Overlay
from app.view.rect import Rect
from app.view.theme import SMALL, Colour
from app.view.widgets.button import Button
from app.view.widgets.plot import Axis, Plot
from app.view.widgets.ui import Ui, Widget
from app.world.bindings import Intent
from app.world.commands import ClearCopies, Spawn
from physics.chaos.patch import Pair

GUTTER = 40.0
ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}
STRIDE, FINE_STRIDE = 1 / 40, 1 / 400  # of the chart's side


@dataclass
class Chart(Widget):
    """A place on it is a share of its width, and of its height from the bottom."""

    launch: Callable[[float, float], Intent]

    def place(self, x: float, y: float) -> Pair:
        return (x - self.rect.x) / self.rect.width, (self.rect.bottom - y) / self.rect.height

    def cursor(self, overlay: Overlay) -> Pair | None:
        if overlay.focus == self.id:
            return overlay.aim.cursor
        pointer = overlay.pointer if overlay.hover == self.id else None
        return self.place(*pointer) if pointer and self.rect.holds(*pointer) else None

    def draw(self, ui: Ui) -> None:
        if ui.overlay.focus != self.id:
            self.tip = ""  # which is for the keyboard, and would hide the scale from a lingering pointer
        if cursor := self.cursor(ui.overlay):
            x, y = self.rect.x + cursor[0] * self.rect.width, self.rect.bottom - cursor[1] * self.rect.height
            with ui.canvas.clipped(self.rect):
                for width, colour in ((3.5, ui.theme.background), (1.5, ui.theme.text)):
                    for across, up in ARROWS.values():
                        ends = ((x + far * across, y + far * up) for far in (4, 11))
                        ui.canvas.line(next(ends), next(ends), width, colour)

    def press(self, overlay: Overlay, x: float, y: float) -> Intent:
        return self.launch(*self.place(x, y))

    def activate(self, overlay: Overlay) -> Intent:
        return self.launch(*overlay.aim.cursor)

    def steer(self, overlay: Overlay, key: str) -> bool:
        if not (way := ARROWS.get(key.removeprefix("Shift+"))):
            return False
        stride = STRIDE if key in ARROWS else FINE_STRIDE
        x, y = (at + stride * sign for at, sign in zip(overlay.aim.cursor, way, strict=True))
        overlay.aim.cursor = inside = min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0)
        self.slide(overlay, (inside[0] - x) * self.rect.width, (y - inside[1]) * self.rect.height)
        return True


def square_plot(ui: Ui, room: Rect, x: Axis, y: Axis) -> Plot:
    """As large as fits, with a whole number of pixels to a side, and the y axis's label above it."""
    unit, (label, room) = ui.canvas.unit, room.cut_top(14)
    side = max(2, int(min(room.width - GUTTER, room.height - 20) * unit)) / unit
    left = round((room.x + (room.width - side + GUTTER) / 2) * unit) / unit
    top = round((room.y + 5) * unit) / unit
    ui.canvas.text(y.label, left - GUTTER + 4, label.centre[1], ui.theme.muted, SMALL - 1)
    return Plot(ui, Rect(left - GUTTER, top - 5, side + GUTTER, side + 20), x, y, GUTTER)


def caption(ui: Ui, plot: Plot, text: str) -> None:
    """Above the chart, clear of the y axis's label."""
    area, taken = plot.area, ui.canvas.text_width(plot.y.label, SMALL - 1) + 16 - GUTTER
    ui.canvas.text(text, area.right, area.y - 12, ui.theme.text, SMALL, "right", fit=area.width - taken)


def ring(plot: Plot, x: float, y: float, colour: Colour) -> None:
    at = tuple(map(float, plot.place(x, y)))
    if plot.area.holds(*at):
        plot.ui.canvas.disc(at, 6, plot.ui.theme.background, stroke=4)
        plot.ui.canvas.disc(at, 6, colour, stroke=2)


def ensemble_button(ui: Ui, name: str, rect: Rect) -> None:
    """A launch takes along whatever copies there are."""
    many = ui.world.simulation.count > 1
    tip = "Launch a crowd of near copies with the lead  (E; C clears them)"
    ui.add(Button(f"{name}.ensemble", rect, "Ensemble", ClearCopies() if many else Spawn(), many, tip=tip))
