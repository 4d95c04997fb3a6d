"""A slider, on a linear or a logarithmic scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import log, log10, nan
from typing import Self

from app.view.numbers import round_step
from app.view.rect import Rect
from app.view.ui_state import UiState
from app.view.widgets.ui import Ui, Widget
from app.world.intents import Intent

KNOB = 6.0


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    logarithmic: bool = False
    notches: int = 100  # values are rounded to these, or on a logarithmic scale to two digits

    def suiting(self, value: float) -> Self:
        """Another range for a value that is beyond this one, or too near its zero to be adjusted."""
        size = abs(value)
        if self.logarithmic:
            if not value > 0 or self.low <= value <= self.high:
                return self
            decade = 10.0 ** round(log10(value))
            return replace(self, low=decade / 30, high=decade * 30)
        starts_at_zero = self.low in (0, -self.high)
        if not (starts_at_zero and size) or self.high / 50 <= size <= self.high:
            return self
        high = round_step(2.5 * size)
        return replace(self, low=-high if self.low else 0.0, high=high)

    def share(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        if self.logarithmic:
            return log(value / self.low) / log(self.high / self.low)
        return (value - self.low) / (self.high - self.low) if self.high > self.low else 0.0

    def value(self, share: float) -> float:
        share = min(max(share, 0.0), 1.0)
        if self.logarithmic:
            return float(f"{self.low * (self.high / self.low) ** share:.2g}")
        value = self.low + (self.high - self.low) * round(share * self.notches) / self.notches
        return float(f"{value:.12g}")


def in_proportion(values: Sequence[float], largest: float) -> list[float]:
    """A slider for several values moves the largest, and the others keep their ratios to it."""
    before = max(values)
    return [float(f"{largest * each / before:.12g}") if before else largest for each in values]


@dataclass
class SliderScales:
    by_id: dict[str, Scale] = field(default_factory=dict)


def steady_scale(ui: Ui, slider: str, wanted: Scale) -> Scale:
    """A slider keeps its range for as long as it is being used, so that its knob does not jump."""
    scales = ui.state.own(SliderScales).by_id
    if slider not in scales or slider not in (ui.state.hover, ui.state.focus):
        scales[slider] = wanted
    return scales[slider]


@dataclass
class Slider(Widget):
    value: float
    scale: Scale
    change: Callable[[float], Intent]

    adjustable = True
    _last_sent = nan  # in the drag under way

    @property
    def track(self) -> Rect:
        return Rect(self.rect.x + KNOB + 2, self.rect.centre[1] - 1.5, self.rect.width - 2 * KNOB - 4, 3)

    def draw(self, ui: Ui) -> None:
        theme = ui.theme
        track = self.track
        filled = track._replace(width=track.width * self.scale.share(self.value))
        knob = filled.right, track.centre[1]
        ui.canvas.box(track, theme.line, 1.5)
        if ui.hovering(self):
            ui.canvas.box(filled, theme.accent, 1.5)
            ui.canvas.disc(knob, KNOB + 1, theme.accent)
        else:
            ui.canvas.box(filled, theme.faint, 1.5)
            ui.canvas.disc(knob, KNOB, theme.metal)

    def press(self, state: UiState, x: float, y: float) -> Intent:
        self._last_sent = self.value
        return self.drag(state, x, y)

    def drag(self, state: UiState, x: float, y: float) -> Intent:
        value = self.scale.value((x - self.track.x) / self.track.width)
        if value == self._last_sent:
            return None
        self._last_sent = value
        return self.change(value)

    def nudge(self, state: UiState, steps: float) -> Intent:
        """To the next value that differs after rounding."""
        share = self.scale.share(self.value)
        for k in range(1, 20):
            value = self.scale.value(share + k * steps / self.scale.notches)
            if (value - self.value) * steps > 0:
                return self.change(value)
        return None
