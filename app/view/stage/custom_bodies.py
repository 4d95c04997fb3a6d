"""A custom system: bobs and blocks, and the rods, springs, strings and rails between its points."""

from dataclasses import dataclass, replace

import numpy as np

from app.run.outline import BAR
from app.view.canvas import Canvas
from app.view.stage.bodies import (
    PlacedBody,
    body_colours,
    draw_bob,
    draw_hub,
    draw_spring,
    highlighted,
    perpendicular,
    place_parts,
    unit_along,
)
from app.view.stage.camera import Camera
from app.view.theme import Colour, Theme, mix
from physics.arrays import Array
from physics.custom.system import Custom

DOT_SHARE = 0.6  # of a bob's radius, for the dot on the axes
CORNER_SIGNS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)])


@dataclass(frozen=True)
class CustomBody(PlacedBody):
    """A body of a custom system. A block's `radius` reaches to its ends, so that it can be held there."""

    system: Custom
    points: Array  # all of the system's
    block: Array | None = None  # the vectors from its centre to its end, and to its side


def place_custom(system: Custom, points: Array, camera: Camera, mean_mass: float) -> list[PlacedBody]:
    placed = camera.units(points[:, 0], points[:, 1])
    bodies: list[PlacedBody] = []
    for k, plain in enumerate(place_parts(system, points, camera, mean_mass)):
        body = CustomBody(**vars(plain), system=system, points=placed)
        if not system.has_bodies:
            body = replace(body, radius=DOT_SHARE * body.radius)
        ahead = system.parsed.heading_points.get(k)
        if ahead is not None:
            # A block is as long as a uniform bar of its inertia, with about the area of its bob.
            half_length = max(1.4 * body.radius, BAR * system.gyrations[k] * camera.scale / camera.unit)
            half_width = max(4 * body.size, body.radius**2 / half_length)
            along = unit_along(placed[ahead] - body.end)
            block = np.array([half_length * along, half_width * perpendicular(along)])
            body = replace(body, radius=half_length, block=block)
        bodies.append(body)
    return bodies


def draw_custom(
    canvas: Canvas, theme: Theme, bodies: list[CustomBody], tint: Colour | None, lit_part: int | None
) -> None:
    """Blocks lie behind the rods that are pinned to them, and bobs in front."""
    colours = highlighted(body_colours(theme, bodies, tint), lit_part)
    _rails(canvas, theme, bodies[0])
    _halo(canvas, theme, bodies, lit_part)
    for body, colour in zip(bodies, colours, strict=True):
        if body.block is not None:
            corners = _corners(body)
            canvas.polygon(corners[:4], mix(theme.shell, colour, 0.18))
            _border(canvas, corners, 1.8 * body.size, colour)
    _ties(canvas, theme, bodies[0], mix(tint or theme.metal, theme.background, 0.25), thickness=1.0)
    for body, colour in zip(bodies, colours, strict=True):
        if body.block is None:
            draw_bob(canvas, theme, body, colour)
        else:
            draw_hub(canvas, theme, body.end, min(5 * body.size, 0.8 * np.hypot(*body.block[1])))


def draw_custom_outline(canvas: Canvas, theme: Theme, bodies: list[CustomBody], lit_part: int | None) -> None:
    _rails(canvas, theme, bodies[0])
    _halo(canvas, theme, bodies, lit_part)
    _ties(canvas, theme, replace(bodies[0], size=0.8), mix(theme.text, theme.background, 0.25), thickness=0.5)
    for body in bodies:
        if body.block is None:
            canvas.disc(body.end, 6.5, theme.text, 0.9, stroke=1.4)
        else:
            _border(canvas, _corners(body), 1.4, theme.text, 0.9)


def _rails(canvas: Canvas, theme: Theme, body: CustomBody) -> None:
    for tie in body.system.ties:
        if tie.kind == "rail":
            start, end = body.points[[tie.start, tie.end]]
            canvas.line(start, end, 2.4 * body.size, theme.faint)
            across = 8 * body.size * perpendicular(unit_along(end - start))
            for at in (start, end):
                canvas.line(at - across, at + across, 2.4 * body.size, theme.faint)


def _ties(canvas: Canvas, theme: Theme, body: CustomBody, colour: Colour, thickness: float) -> None:
    """The rods, springs and strings, and then a hub at each anchor that they meet."""
    ties = [tie for tie in body.system.ties if tie.kind != "rail"]
    for tie in ties:
        start, end = body.points[[tie.start, tie.end]]
        if tie.kind == "spring":
            draw_spring(canvas, start, end, (4 + 4 * thickness) * body.size, colour)
        else:
            width = 3.2 * thickness if tie.kind == "rod" else 1.5
            canvas.line(start, end, width * body.size, colour)
    ends = {point for tie in ties for point in (tie.start, tie.end)}
    anchors = set(range(body.system.parsed.first_body))
    for point in ends & anchors:
        draw_hub(canvas, theme, body.points[point], 6 * body.size)


def _halo(canvas: Canvas, theme: Theme, bodies: list[CustomBody], lit_part: int | None) -> None:
    if lit_part is None or lit_part >= len(bodies):
        return
    body = bodies[lit_part]
    if body.block is None:
        canvas.disc(body.end, body.radius + 8, theme.accent, 0.85, stroke=1.6)
    else:
        _border(canvas, _corners(body, margin=7), 1.6, theme.accent, 0.85)


def _border(canvas: Canvas, corners: Array, width: float, colour: Colour, opacity: float = 1.0) -> None:
    canvas.polyline(corners[:, 0], corners[:, 1], width, colour, opacity)


def _corners(body: CustomBody, margin: float = 0.0) -> Array:
    """A block's, clockwise on screen, and back to the first."""
    assert body.block is not None
    half_sides = body.block + margin * np.array([unit_along(each) for each in body.block])
    corners: Array = body.end + CORNER_SIGNS @ half_sides
    return corners
