"""A built-in mechanism's bodies, each drawn by its part's shape."""

from collections.abc import Callable
from math import atan2, cos, pi, sin

import numpy as np

from app.view.canvas import Canvas
from app.view.stage.bodies import (
    PlacedBody,
    body_colours,
    draw_bob,
    draw_hub,
    draw_spring,
    highlighted,
    perpendicular,
    unit_along,
)
from app.view.stage.fittings import draw_payload, draw_stops
from app.view.theme import Colour, Theme, mix


def draw_linkage(
    canvas: Canvas, theme: Theme, bodies: list[PlacedBody], tint: Colour | None, lit_part: int | None
) -> None:
    first = bodies[0]
    if lit_part is not None:
        _halo(canvas, theme, bodies[lit_part])
    if first.part.shape == "beam":
        _pedestal(canvas, theme, first)
    for body in bodies:
        if body.rail:
            _rail(canvas, theme, body)
    _fittings(canvas, theme, bodies, filled=True)
    colours = body_colours(theme, bodies, tint)
    for body, colour in zip(bodies, colours, strict=True):
        SHAPES[body.part.shape](canvas, theme, body, colour, tint or theme.metal)
    if first.part.shape == "rod":
        draw_hub(canvas, theme, first.start, 6 * first.size)
    for body, colour in zip(bodies, highlighted(colours, lit_part), strict=True):
        if body.part.shape == "rod":
            draw_bob(canvas, theme, body, colour)


def draw_linkage_outline(
    canvas: Canvas, theme: Theme, bodies: list[PlacedBody], lit_part: int | None
) -> None:
    if lit_part is not None:
        _halo(canvas, theme, bodies[lit_part])
    _fittings(canvas, theme, bodies, filled=False)
    for body in bodies:
        canvas.line(body.start, body.end, 1.3, theme.text, 0.75)
    for body in bodies:
        canvas.disc(body.end, 6.5, theme.text, 0.9, stroke=1.4)
    draw_hub(canvas, theme, bodies[0].start, 4.5)


def _fittings(canvas: Canvas, theme: Theme, bodies: list[PlacedBody], filled: bool) -> None:
    if any(body.part.stops for body in bodies):
        draw_stops(canvas, theme, bodies, [_half_width(body) if filled else 1.0 for body in bodies])
    if bodies[-1].part.payload:
        draw_payload(canvas, theme, bodies[-1], filled)


def _half_width(body: PlacedBody) -> float:
    if body.part.shape == "rod":
        return 1.6 * body.size
    return 0.92 * _beam_radius(body) if body.part.shape == "beam" else _bar_radius(body)


def _bar_radius(body: PlacedBody) -> float:
    return max(5 * body.size, 0.6 * body.radius)


def _rod(canvas: Canvas, theme: Theme, body: PlacedBody, colour: Colour, metal: Colour) -> None:
    far = body.centre if body.part.centre > 1 else body.end
    canvas.line(body.start, far, 3.2 * body.size, mix(metal, theme.background, 0.25))
    canvas.disc(body.end, 4 * body.size, metal)


def _bar(canvas: Canvas, theme: Theme, body: PlacedBody, colour: Colour, metal: Colour) -> None:
    radius = _bar_radius(body)
    canvas.capsule(body.start, body.end, (radius + 1.5, radius + 1.5), theme.background)
    canvas.capsule(body.start, body.end, (radius, radius), colour)
    canvas.disc(body.start, 0.4 * radius, theme.background)
    _mass_mark(canvas, theme, body, 0.62 * radius)


def _beam(canvas: Canvas, theme: Theme, body: PlacedBody, colour: Colour, metal: Colour) -> None:
    wide = _beam_radius(body)
    narrow = 0.66 * wide
    canvas.capsule(body.start, body.end, (wide + 2, narrow + 2), theme.background, 0.7)
    canvas.capsule(body.start, body.end, (wide, narrow), theme.shell)
    edge = mix(metal, theme.shell, 0.15)
    canvas.capsule(body.start, body.end, (wide, narrow), edge, stroke=1.8 * body.size)
    along = body.end - body.start
    if np.hypot(*along) > 5 * wide:
        slot = body.start + 0.24 * along, body.start + 0.8 * along
        canvas.capsule(*slot, (0.36 * wide, 0.24 * wide), mix(theme.shell, theme.background, 0.7))
    _mass_mark(canvas, theme, body, 0.42 * wide)
    draw_hub(canvas, theme, body.start, 0.62 * wide)
    canvas.disc(body.end, 0.4 * wide, colour)


def _beam_radius(body: PlacedBody) -> float:
    """At its start, where it is widest."""
    return max(9 * body.size, 1.15 * body.radius)


def _slider(canvas: Canvas, theme: Theme, body: PlacedBody, colour: Colour, metal: Colour) -> None:
    assert body.rail
    radius = max(4 * body.size, 0.36 * body.radius)
    canvas.capsule(body.start, body.end, (radius + 1.5, radius + 1.5), theme.background, 0.7)
    canvas.capsule(body.start, body.end, (radius, radius), mix(metal, theme.shell, 0.2))
    along = 1.5 * radius * unit_along(body.rail.metre)
    sleeve = body.centre - along, body.centre + along
    canvas.capsule(*sleeve, (2 * radius, 2 * radius), theme.shell)
    canvas.capsule(*sleeve, (2 * radius, 2 * radius), metal, stroke=1.6 * body.size)
    _mass_mark(canvas, theme, body, 1.25 * radius)
    if body.part.centre != 1:
        canvas.disc(body.end, 1.5 * radius, colour)


def _rail(canvas: Canvas, theme: Theme, body: PlacedBody) -> None:
    """The line that a slider runs on, with its stops and its spring."""
    rail = body.part.rail
    assert rail and body.rail
    origin, metre = body.rail
    across = -body.size * perpendicular(unit_along(metre))
    stops = [origin + distance * metre for distance in rail.stops or ()]
    for end in (body.centre, *stops):
        canvas.line(origin, end, 2 * body.size, theme.faint)
    for stop in stops:
        canvas.line(stop - 27 * across, stop + 27 * across, 2.5 * body.size, theme.muted)
    if rail.spring is not None:
        offset = 31 * across
        draw_spring(canvas, origin + offset, body.centre + offset, 6 * body.size, theme.muted)
        for end in (origin, body.centre):
            canvas.line(end, end + offset, 1.6 * body.size, theme.muted)


def _pedestal(canvas: Canvas, theme: Theme, body: PlacedBody) -> None:
    """A flange bolted to the plane of the drawing."""
    radius = _beam_radius(body) + 15 * body.size
    canvas.disc(body.start, radius, theme.card)
    canvas.disc(body.start, radius, theme.faint, stroke=1.4 * body.size)
    for k in range(8):
        bolt = body.start + (radius - 7 * body.size) * np.array([cos(k * pi / 4), sin(k * pi / 4)])
        canvas.disc(bolt, 1.9 * body.size, theme.faint)


def _mass_mark(canvas: Canvas, theme: Theme, body: PlacedBody, radius: float) -> None:
    """The quartered circle that engineers put at a centre of mass."""
    centre = body.centre
    dx, dy = body.end - body.start
    canvas.disc(centre, radius, theme.background)
    for quarter in (0, pi):
        angles = atan2(dy, dx) + quarter + np.linspace(0, pi / 2, 5)
        arc = centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])
        canvas.polygon([centre, *arc], theme.text)
    canvas.disc(centre, radius + 0.4, theme.text, stroke=1.1)


def _halo(canvas: Canvas, theme: Theme, body: PlacedBody) -> None:
    if body.part.shape == "rod":
        canvas.disc(body.centre, body.radius + 8, theme.accent, 0.85, stroke=1.6)
        canvas.line(body.start, body.end, 9 * body.size, theme.accent, 0.2)
    else:
        radii = 1.5 * body.radius, 1.2 * body.radius
        canvas.capsule(body.start, body.end, radii, theme.accent, 0.7, soft=22)


SHAPES: dict[str, Callable[[Canvas, Theme, PlacedBody, Colour, Colour], None]] = {
    "rod": _rod,
    "bar": _bar,
    "beam": _beam,
    "slider": _slider,
}
