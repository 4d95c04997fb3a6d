"""A slider, on a linear or a logarithmic scale."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log, nan

from app.view.overlay import Overlay
from app.view.rect import Rect
from app.view.widgets.ui import Ui, Widget
from app.world.bindings import Intent

KNOB = 6.0


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    logarithmic: bool = False
    notches: int = 100  # values are rounded to these, or on a logarithmic scale to two digits

    def share(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        if self.logarithmic:
            return log(value / self.low) / log(self.high / self.low)
        return (value - self.low) / (self.high - self.low) if self.high > self.low else 0.0

    def value(self, share: float) -> float:
        share = min(max(share, 0.0), 1.0)
        if self.logarithmic:
            return float(f"{self.low * (self.high / self.low) ** share:.2g}")
        return float(f"{self.low + (self.high - self.low) * round(share * self.notches) / self.notches:.12g}")


@dataclass
class Slider(Widget):
    value: float
    scale: Scale
    change: Callable[[float], Intent]
    slides = True
    _sent = nan  # the last value of the drag under way

    @property
    def track(self) -> Rect:
        return Rect(self.rect.x + KNOB + 2, self.rect.centre[1] - 1.5, self.rect.width - 2 * KNOB - 4, 3)

    def draw(self, ui: Ui) -> None:
        theme, track, hovering = ui.theme, self.track, ui.hovering(self)
        filled = track.width * self.scale.share(self.value)
        ui.canvas.box(track, theme.line, 1.5)
        ui.canvas.box(track._replace(width=filled), theme.accent if hovering else theme.faint, 1.5)
        ui.canvas.disc(
            (track.x + filled, track.centre[1]), KNOB + hovering, theme.accent if hovering else theme.metal
        )

    def press(self, overlay: Overlay, x: float, y: float) -> Intent:
        self._sent = self.value
        return self.drag(overlay, x, y)

    def drag(self, overlay: Overlay, x: float, y: float) -> Intent:
        before, self._sent = self._sent, self.scale.value((x - self.track.x) / self.track.width)
        return None if self._sent == before else self.change(self._sent)

    def nudge(self, overlay: Overlay, steps: float) -> Intent:
        """To the next value that differs after rounding."""
        share = self.scale.share(self.value)
        values = (self.scale.value(share + k * steps / self.scale.notches) for k in range(1, 20))
        return next((self.change(value) for value in values if (value - self.value) * steps > 0), None)
