"""Axes with ticks and units, for the live plots."""

from dataclasses import dataclass
from math import ceil, floor
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from app.scene.text.writing import short
from app.view.numbers import round_step
from app.view.rect import Rect
from app.view.theme import SMALL, Colour
from app.view.widgets.ui import Ui
from physics.arrays import Array

TICK_SIZE = SMALL - 1


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    label: str = ""
    step: float | None = None  # between ticks; by default a round number that fits
    powers: bool = False  # whether the values are exponents of ten

    @classmethod
    def around(cls, values: ArrayLike, label: str = "", symmetric: bool = False) -> Self:
        """Round bounds that hold the values, so the axis seldom moves."""
        finite = np.asarray(values)[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
        if symmetric:
            low, high = min(low, -high), max(high, -low)
        width = max(high - low, 1e-9 * abs(high)) or 1.0
        step = round_step(width / 5)
        return cls(floor(low / step - 1e-6) * step, ceil(high / step + 1e-6) * step, label)

    def ticks(self, most: float) -> list[float]:
        step = self.step or round_step((self.high - self.low) / max(most, 2))
        if self.powers:
            step = max(step, 1)
        return [k * step for k in range(ceil(self.low / step - 1e-9), floor(self.high / step + 1e-9) + 1)]

    def tick_text(self, value: float) -> str:
        text = f"1e{value:.0f}" if self.powers else short(value, 6)
        return text.replace("-", "−")


class Plot:
    """Draws its axes at once. `area` is what lies inside them, and `gutter` the room to its left."""

    def __init__(self, ui: Ui, rect: Rect, x: Axis, y: Axis, gutter: float = 0.0) -> None:
        self.ui = ui
        self.x = x
        self.y = y
        y_ticks = {tick: y.tick_text(tick) for tick in y.ticks((rect.height - 24) / 17)}
        if not gutter:
            gutter = max([28.0, *(ui.canvas.text_width(text, TICK_SIZE) + 5 for text in y_ticks.values())])
        self.area = area = Rect(rect.x + gutter, rect.y + 5, rect.width - gutter, rect.height - 20)
        self._draw_y_ticks(y_ticks)
        self._draw_x_ticks()
        ui.canvas.box(Rect(area.x - 0.5, area.y, 1, area.height), ui.theme.faint)
        ui.canvas.box(Rect(area.x, area.bottom - 0.5, area.width, 1), ui.theme.faint)

    def place(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        area = self.area
        across = area.x + np.subtract(x, self.x.low) * (area.width / (self.x.high - self.x.low))
        down = area.bottom - np.subtract(y, self.y.low) * (area.height / (self.y.high - self.y.low))
        return across, down

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: Colour, width: float = 1.5, opacity: ArrayLike = 1.0
    ) -> None:
        with self.ui.canvas.clipped(self.area.inset(-1)):
            self.ui.canvas.polyline(*self.place(x, y), width, colour, opacity)

    def measured(self, x: Array, y: Array) -> None:
        """A broad, pale line to draw first, so that a simulation that is right runs along its middle."""
        self.line(x, y, self.ui.theme.text, 4.0, 0.45)

    def dashed(self, x: Array, y: Array, colour: Colour) -> None:
        self.line(x, np.where(np.arange(len(x)) % 3 == 2, np.nan, y), colour, width=1.0)

    def dot(self, x: float, y: float, colour: Colour) -> None:
        across, down = map(float, self.place(x, y))
        if self.area.inset(-1).contains(across, down):
            self.ui.canvas.disc((across, down), 3, colour)

    def _draw_y_ticks(self, ticks: dict[float, str]) -> None:
        canvas = self.ui.canvas
        theme = self.ui.theme
        area = self.area
        for tick, text in ticks.items():
            level = float(self.place(0, tick)[1])
            canvas.box(Rect(area.x, level - 0.5, area.width, 1), theme.line if tick == 0 else theme.raised)
            canvas.text(text, area.x - 5, level, theme.muted, TICK_SIZE, "right")

    def _draw_x_ticks(self) -> None:
        canvas = self.ui.canvas
        theme = self.ui.theme
        area = self.area
        y = area.bottom + 11
        label_width = canvas.text(self.x.label, area.right, y, theme.muted, TICK_SIZE, "right")
        for tick in self.x.ticks(area.width / 34):
            across = float(self.place(tick, 0)[0])
            canvas.box(Rect(across - 0.5, area.y, 1, area.height + 3), theme.raised)
            text = self.x.tick_text(tick)
            if across + canvas.text_width(text, TICK_SIZE) / 2 < area.right - label_width - 4:
                canvas.text(text, across, y, theme.muted, TICK_SIZE, "centre")


def with_gaps(x: Array, y: Array, gaps: ArrayLike) -> tuple[Array, Array]:
    """One line for each column, end to end, with NaN before each sample that is marked in `gaps`."""
    marks = np.array(np.transpose(gaps))
    marks[:, :1] = True
    places = np.arange(marks.size).reshape(marks.shape) + marks.cumsum().reshape(marks.shape)
    line = np.full((2, marks.size + marks.sum()), np.nan)
    line[0, places] = x.T
    line[1, places] = y.T
    return line[0], line[1]
