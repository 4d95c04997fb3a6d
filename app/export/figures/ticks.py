"""Ticks at multiples of π or of 90°, for an axis that shows an angle."""

from math import pi, radians

from matplotlib.axis import Axis
from matplotlib.ticker import MultipleLocator

SPACINGS = (1, 2, 4, 8, 20, 40, 100)  # in halves of π


def tick_in_pi(axis: Axis) -> None:
    if halves := _spacing(*axis.get_view_interval()):
        axis.set_major_locator(MultipleLocator(halves * pi / 2))
        axis.set_major_formatter(lambda angle, _: _label(round(2 * angle / pi)))


def tick_in_degrees(axis: Axis) -> None:
    if halves := _spacing(*map(radians, axis.get_view_interval())):
        axis.set_major_locator(MultipleLocator(halves * 90))


def _spacing(low: float, high: float) -> int | None:
    """None for a range that is narrow, very wide, or far from 0. Its axis keeps the ordinary ticks."""
    if high - low <= 1.2 * pi or max(-low, high) >= 1e4:
        return None
    return next((spacing for spacing in SPACINGS if high - low <= 4.5 * pi * spacing), None)


def _label(halves: int) -> str:
    if halves == 0:
        return "0"
    sign = "−" if halves < 0 else ""
    is_odd = halves % 2 == 1
    multiple = abs(halves) if is_odd else abs(halves) // 2
    numerator = "π" if multiple == 1 else f"{multiple}π"
    return f"{sign}{numerator}/2" if is_odd else f"{sign}{numerator}"
