"""The mechanism as solid bodies, each drawn by its part's shape."""

from collections.abc import Callable
from dataclasses import dataclass
from math import atan2, cos, pi, sin, sqrt

import numpy as np

from app.view.canvas import Canvas
from app.view.stage.camera import Camera
from app.view.theme import Colour, Theme, mix
from physics.arrays import Array
from physics.mechanisms.description import Part
from physics.mechanisms.mechanism import Mechanism

WHITE = (255, 255, 255)


@dataclass(frozen=True)
class PlacedBody:
    """A part where it stands, in the stage's design units."""

    part: Part
    start: Array
    end: Array
    girth: float  # a bob's radius; its square follows the mass
    size: float  # scales the details
    rail: Array | None = None  # a slider's: where that starts, and one metre along it

    @property
    def centre(self) -> Array:
        return self.start + self.part.centre * (self.end - self.start)


def bodies_of(mechanism: Mechanism, points: Array, camera: Camera) -> list[PlacedBody]:
    """From one member's points in metres, of shape (points, 2)."""
    parts, at = mechanism.parts, camera.units(points[:, 0], points[:, 1])
    usual, size = sum(part.mass for part in parts) / len(parts), camera.size * min(1, (3 / len(parts)) ** 0.6)

    def body(part: Part) -> PlacedBody:
        girth, rail = size * max(3.5, 17 * sqrt(part.mass / usual)), None
        if part.rail:
            origin = at[part.rail.start]
            rail = np.array(
                [origin, origin + unit_along(at[part.rail.end] - origin) * camera.scale / camera.unit]
            )
        return PlacedBody(part, at[part.start], at[part.end], girth, size, rail)

    return list(map(body, parts))


def draw_bodies(
    canvas: Canvas, theme: Theme, bodies: list[PlacedBody], tint: Colour | None = None, lit: int | None = None
) -> None:
    """A `tint` colours the whole of it, as for a twin. The part `lit` is under the pointer."""
    if lit is not None:
        _halo(canvas, theme, bodies[lit])
    if bodies[0].part.shape == "beam":
        _pedestal(canvas, theme, bodies[0])
    for body in bodies:
        if body.rail is not None:
            _rail(canvas, theme, body)
    colours = [tint or (theme.accent if body is bodies[-1] else theme.metal) for body in bodies]
    for body, colour in zip(bodies, colours, strict=True):
        SHAPES[body.part.shape](canvas, theme, body, colour, tint or theme.metal)
    if bodies[0].part.shape == "rod":
        draw_hub(canvas, theme, bodies[0].start, 6 * bodies[0].size)
    for k, (body, colour) in enumerate(zip(bodies, colours, strict=True)):
        if body.part.shape == "rod":
            draw_bob(canvas, theme, body, mix(colour, WHITE, 0.4) if k == lit else colour)


def draw_outline(canvas: Canvas, theme: Theme, bodies: list[PlacedBody], lit: int | None = None) -> None:
    """The lead among many copies: slight, so that it hides none of them."""
    if lit is not None:
        _halo(canvas, theme, bodies[lit])
    for body in bodies:
        canvas.line(body.start, body.end, 1.3, theme.text, 0.75)
    for body in bodies:
        canvas.disc(body.end, 6.5, theme.text, 0.9, stroke=1.4)
    draw_hub(canvas, theme, bodies[0].start, 4.5)


def _rod(canvas: Canvas, theme: Theme, body: PlacedBody, colour: Colour, metal: Colour) -> None:
    far = body.centre if body.part.centre > 1 else body.end
    canvas.line(body.start, far, 3.2 * body.size, mix(metal, theme.background, 0.25))
    canvas.disc(body.end, 4 * body.size, metal)


def _bar(canvas: Canvas, theme: Theme, body: PlacedBody, colour: Colour, metal: Colour) -> None:
    radius = max(5 * body.size, 0.6 * body.girth)
    canvas.capsule(body.start, body.end, (radius + 1.5,) * 2, theme.background)
    canvas.capsule(body.start, body.end, (radius, radius), colour)
    canvas.disc(body.start, 0.4 * radius, theme.background)
    _mass_mark(canvas, theme, body, 0.62 * radius)


def _beam(canvas: Canvas, theme: Theme, body: PlacedBody, colour: Colour, metal: Colour) -> None:
    root = max(9 * body.size, 1.15 * body.girth)
    radii, along = (root, 0.66 * root), body.end - body.start
    canvas.capsule(body.start, body.end, (radii[0] + 2, radii[1] + 2), theme.background, 0.7)
    canvas.capsule(body.start, body.end, radii, theme.shell)
    canvas.capsule(body.start, body.end, radii, mix(metal, theme.shell, 0.15), stroke=1.8 * body.size)
    if np.hypot(*along) > 5 * root:
        slot = body.start + 0.24 * along, body.start + 0.8 * along
        canvas.capsule(*slot, (0.36 * root, 0.24 * root), mix(theme.shell, theme.background, 0.7))
    _mass_mark(canvas, theme, body, 0.42 * root)
    draw_hub(canvas, theme, body.start, 0.62 * root)
    canvas.disc(body.end, 0.4 * root, colour)


def _slider(canvas: Canvas, theme: Theme, body: PlacedBody, colour: Colour, metal: Colour) -> None:
    radius = max(4 * body.size, 0.36 * body.girth)
    canvas.capsule(body.start, body.end, (radius + 1.5,) * 2, theme.background, 0.7)
    canvas.capsule(body.start, body.end, (radius, radius), mix(metal, theme.shell, 0.2))
    assert body.rail is not None
    along = 1.5 * radius * unit_along(body.rail[1] - body.rail[0])
    canvas.capsule(body.centre - along, body.centre + along, (2 * radius,) * 2, theme.shell)
    canvas.capsule(body.centre - along, body.centre + along, (2 * radius,) * 2, metal, stroke=1.6 * body.size)
    _mass_mark(canvas, theme, body, 1.25 * radius)
    if body.part.centre != 1:
        canvas.disc(body.end, 1.5 * radius, colour)


def _rail(canvas: Canvas, theme: Theme, body: PlacedBody) -> None:
    """The line that a slider runs on, with its stops and its spring."""
    rail = body.part.rail
    assert rail and body.rail is not None
    origin, metre = body.rail[0], body.rail[1] - body.rail[0]
    across = body.size * unit_along(metre)[::-1] * (1, -1)
    stops = [origin + distance * metre for distance in rail.stops or ()]
    for end in (body.centre, *stops):
        canvas.line(origin, end, 2 * body.size, theme.faint)
    for stop in stops:
        canvas.line(stop - 27 * across, stop + 27 * across, 2.5 * body.size, theme.muted)
    if rail.spring is not None:
        draw_spring(canvas, origin + 31 * across, body.centre + 31 * across, 6 * body.size, theme.muted)
        for end in (origin, body.centre):
            canvas.line(end, end + 31 * across, 1.6 * body.size, theme.muted)


def draw_spring(canvas: Canvas, start: Array, end: Array, radius: float, colour: Colour) -> None:
    along = np.linspace(0, 1, 161)
    swing = radius * np.sin(24 * pi * np.clip(1.25 * along - 0.125, 0, 1))
    coil = start + along[:, None] * (end - start) + swing[:, None] * unit_along(end - start)[::-1] * (1, -1)
    canvas.polyline(coil[:, 0], coil[:, 1], 0.28 * radius, colour)


def unit_along(vector: Array) -> Array:
    return vector / (np.hypot(*vector) or 1.0)


def _pedestal(canvas: Canvas, theme: Theme, body: PlacedBody) -> None:
    """A flange bolted to the plane of the drawing."""
    radius = max(9 * body.size, 1.15 * body.girth) + 15 * body.size
    canvas.disc(body.start, radius, theme.card)
    canvas.disc(body.start, radius, theme.faint, stroke=1.4 * body.size)
    for k in range(8):
        bolt = body.start + (radius - 7 * body.size) * np.array([cos(k * pi / 4), sin(k * pi / 4)])
        canvas.disc(bolt, 1.9 * body.size, theme.faint)


def draw_hub(canvas: Canvas, theme: Theme, at: Array, radius: float) -> None:
    canvas.disc(at, radius, theme.background)
    canvas.disc(at, radius, theme.metal, stroke=max(1.4, 0.2 * radius))
    canvas.disc(at, 0.3 * radius, theme.metal)


def draw_bob(canvas: Canvas, theme: Theme, body: PlacedBody, colour: Colour) -> None:
    at, radius = body.centre, body.girth
    if not theme.ink:
        canvas.disc(at, 1.5 * radius, colour, 0.4, soft=3 * radius)
    canvas.disc(at, radius, colour)
    canvas.disc(at - 0.25 * radius, 0.4 * radius, WHITE, 0.55, soft=0.8 * radius)


def _mass_mark(canvas: Canvas, theme: Theme, body: PlacedBody, radius: float) -> None:
    """The quartered circle that engineers put at a centre of mass."""
    at, (dx, dy) = body.centre, body.end - body.start
    canvas.disc(at, radius, theme.background)
    for quarter in (0, pi):
        turns = atan2(dy, dx) + quarter + np.linspace(0, pi / 2, 5)
        canvas.polygon([at, *(at + radius * np.column_stack([np.cos(turns), np.sin(turns)]))], theme.text)
    canvas.disc(at, radius + 0.4, theme.text, stroke=1.1)


def _halo(canvas: Canvas, theme: Theme, body: PlacedBody) -> None:
    if body.part.shape == "rod":
        canvas.disc(body.centre, body.girth + 8, theme.accent, 0.85, stroke=1.6)
        canvas.line(body.start, body.end, 9 * body.size, theme.accent, 0.2)
    else:
        canvas.capsule(body.start, body.end, (1.5 * body.girth, 1.2 * body.girth), theme.accent, 0.7, soft=22)


SHAPES: dict[str, Callable[[Canvas, Theme, PlacedBody, Colour, Colour], None]] = {
    "rod": _rod,
    "bar": _bar,
    "beam": _beam,
    "slider": _slider,
}
