"""Rectangles, for laying things out."""

from typing import NamedTuple


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def nearest(self, x: float, y: float) -> tuple[float, float]:
        return min(max(x, self.x), self.right), min(max(y, self.y), self.bottom)

    def inset(self, across: float, down: float | None = None) -> "Rect":
        down = across if down is None else down
        return Rect(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def intersection(self, other: "Rect") -> "Rect":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Rect(x, y, max(0, right - x), max(0, bottom - y))

    def trimmed(self, top: float = 0, bottom: float = 0) -> "Rect":
        return Rect(self.x, self.y + top, self.width, self.height - top - bottom)

    def scaled(self, factor: float) -> "Rect":
        return Rect(self.x * factor, self.y * factor, self.width * factor, self.height * factor)

    # Each cut gives the strip, then what is left beyond a gap.

    def cut_top(self, height: float, gap: float = 0) -> tuple["Rect", "Rect"]:
        x, y, width, whole = self
        return Rect(x, y, width, height), Rect(x, y + height + gap, width, whole - height - gap)

    def cut_bottom(self, height: float, gap: float = 0) -> tuple["Rect", "Rect"]:
        rest, strip = self.cut_top(self.height - height - gap, gap)
        return strip, rest

    def cut_left(self, width: float, gap: float = 0) -> tuple["Rect", "Rect"]:
        x, y, whole, height = self
        return Rect(x, y, width, height), Rect(x + width + gap, y, whole - width - gap, height)

    def cut_right(self, width: float, gap: float = 0) -> tuple["Rect", "Rect"]:
        rest, strip = self.cut_left(self.width - width - gap, gap)
        return strip, rest

    def columns(self, count: int, gap: float = 0) -> list["Rect"]:
        width = (self.width - gap * (count - 1)) / count
        return [Rect(self.x + k * (width + gap), self.y, width, self.height) for k in range(count)]
