"""The named axes, and their grid, on which a Lagrangian with no bodies is shown as a dot."""

from math import ceil, degrees, floor, hypot, radians
from typing import NamedTuple

import numpy as np

from app.scene.text.writing import short
from app.view.canvas import Canvas
from app.view.numbers import round_step, subscripted
from app.view.stage.bodies import unit_along
from app.view.stage.camera import Camera
from app.view.stage.labels import LEAST_PIXELS, SIZE, draw_label
from app.view.theme import Theme
from physics.arrays import Array
from physics.custom.axes import PathAxis, placed
from physics.custom.system import Custom

# In design units.
TICK_SPACING = 62.0  # at least
TICK_LENGTH = 3.5
OVERHANG = 16.0  # of an arrow, beyond its axis's range

GRID_OPACITY = 0.12
DEGREE_STEPS = (15, 30, 45, 90, 180, 360)  # for steps from 10° to a turn


class DrawnAxis(NamedTuple):
    name: str
    low: float
    high: float
    ticks: dict[float, str]


def draw_path_axes(
    canvas: Canvas, camera: Camera, theme: Theme, system: Custom, rows: Array, labels: bool
) -> None:
    """`rows` are those of the member whose dot is shown."""
    axes = [_drawn(axis, system, camera) for axis in system.path_axes]
    origin = [min(max(0.0, axis.low), axis.high) for axis in axes]
    crossing = camera.units(*placed(system.path_axes, origin))
    strides = np.array([(each.x, -each.y) for each in system.path_axes]) * (camera.scale / camera.unit)

    def at(values: dict[int, float]) -> Array:
        """In design units, with any other variable at the origin."""
        return sum(((value - origin[k]) * strides[k] for k, value in values.items()), crossing)

    in_perspective = len(axes) > 2
    for k, other in ((0, 1), (1, 0)):
        edges = [axes[k].low, axes[k].high] if in_perspective else []
        for tick in (*axes[k].ticks, *edges):
            start, end = (at({k: tick, other: each}) for each in (axes[other].low, axes[other].high))
            canvas.line(start, end, 1.0, theme.text, GRID_OPACITY)
    for k, axis in enumerate(axes):
        start, end = at({k: axis.low}), at({k: axis.high})
        ticks = [(at({k: tick}), text) for tick, text in axis.ticks.items() if tick != origin[k]]
        _draw_axis(canvas, camera, theme, start, end, ticks if labels else [], axis.name if labels else "")
    if in_perspective:
        # A line from the dot to the grid shows how far away it is.
        values = [each.shown(q) for each, q in zip(system.path_axes, rows[:, 0].tolist(), strict=False)]
        foot = at(dict(enumerate(values[:2])))
        canvas.line(at(dict(enumerate(values))), foot, 1.2, theme.muted, 0.7)
        canvas.disc(foot, 3, theme.muted)


def _drawn(axis: PathAxis, system: Custom, camera: Camera) -> DrawnAxis:
    """Zooming out lengthens it, and zooming in shows finer ticks around the picture's centre."""
    name, coordinate, is_rate = axis.variable
    unit = system.coordinates[coordinate].unit + ("/s" if is_rate else "")
    half = (axis.high - axis.low) / 2 / min(camera.zoom, 1.0)
    if axis.wraps:
        half = min(half, radians(180))
    low, high = axis.middle - half, axis.middle + half
    least = TICK_SPACING * max(camera.text_size, 1.0) * camera.unit / (camera.scale * hypot(axis.x, axis.y))
    least = max(least, half / 60)
    name = subscripted(name.removesuffix("'")) + ("′" if is_rate else "")
    if unit != "rad":
        ticks = {each: short(each, 6) for each in _multiples(round_step(least), low, high)}
        return DrawnAxis(f"{name} ({unit})", low, high, ticks)
    least = degrees(least)
    step = next(each for each in DEGREE_STEPS if each >= least) if 10 < least <= 360 else round_step(least)
    ticks = {radians(each): f"{short(each, 6)}°" for each in _multiples(step, degrees(low), degrees(high))}
    return DrawnAxis(name, low, high, ticks)


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [k * step for k in range(ceil(low / step - 1e-6), floor(high / step + 1e-6) + 1)]


def _draw_axis(
    canvas: Canvas, camera: Camera, theme: Theme,
    start: Array, end: Array, ticks: list[tuple[Array, str]], name: str,
) -> None:  # fmt: skip
    along = unit_along(end - start)
    is_upright = not along[0]
    aside = np.array([-1.0, 0.0] if is_upright else [0.0, 1.0])  # where the numbers stand
    size = max(0.85 * SIZE * camera.text_size, LEAST_PIXELS / canvas.unit)
    head = end + OVERHANG * along
    canvas.arrow(start, head, 1.3, theme.faint)
    for place, text in ticks:
        canvas.line(place - TICK_LENGTH * aside, place + TICK_LENGTH * aside, 1.3, theme.faint)
        x, y = place + (TICK_LENGTH + size * (0.4 if is_upright else 0.9)) * aside
        canvas.text(text.replace("-", "−"), x, y, theme.muted, size, "right" if is_upright else "centre")
    if name:
        width = canvas.text_width(name, 1.2 * size)
        if is_upright:
            x, y = head + np.array([width / 2 + size, 0.3 * size])
        elif along[1]:
            x, y = head + (width / 2 + size / 2) * along
        else:
            x, y = head - 1.4 * size * aside
        draw_label(canvas, camera, theme, name, x, y, theme.text)
