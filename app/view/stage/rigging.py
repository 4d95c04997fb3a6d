"""A custom system: bobs and blocks, and the rods, springs, strings and rails between its points."""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from app.view.canvas import Canvas
from app.view.stage.bodies import WHITE, PlacedBody, bodies_of, draw_bob, draw_hub, draw_spring, unit_along
from app.view.stage.camera import Camera
from app.view.theme import Colour, Theme, mix
from physics.arrays import Array
from physics.custom.system import Custom


@dataclass(frozen=True)
class CustomBody(PlacedBody):
    """A body of a custom system. A block's `girth` reaches to its ends, so that it can be held there."""

    system: Custom | None = None
    points: Array | None = None  # all of the system's
    block: Array | None = None  # from its centre to its end, and to its side


def rigged_bodies(system: Custom, points: Array, camera: Camera) -> list[PlacedBody]:
    at, bodies = camera.units(points[:, 0], points[:, 1]), list[PlacedBody]()
    for k, (body, gyration) in enumerate(
        zip(bodies_of(system, points, camera), system.gyrations, strict=True)
    ):
        rigged = CustomBody(**vars(body), system=system, points=at)
        if (ahead := system.parsed.heading_points.get(k)) is not None:
            # As long as a uniform bar of its inertia, with about the area of its bob.
            length = max(1.4 * body.girth, sqrt(3) * gyration * camera.scale / camera.unit)
            width, along = max(4 * body.size, body.girth**2 / length), unit_along(at[ahead] - body.end)
            rigged = replace(rigged, girth=length, block=np.array([length * along, width * _across(along)]))
        bodies.append(rigged)
    return bodies


def draw_rigged(
    canvas: Canvas, theme: Theme, bodies: list[PlacedBody], tint: Colour | None = None, lit: int | None = None
) -> None:
    """Blocks lie behind the rods that are pinned to them, and bobs in front."""
    rigged = _checked(bodies)
    colours = [tint or (theme.accent if body is bodies[-1] else theme.metal) for body in bodies]
    colours = [mix(colour, WHITE, 0.4) if k == lit else colour for k, colour in enumerate(colours)]
    _rails(canvas, theme, rigged[0])
    _halo(canvas, theme, rigged, lit)
    for body, colour in zip(rigged, colours, strict=True):
        if body.block is not None:
            canvas.polygon(_corners(body)[:4], mix(theme.shell, colour, 0.18))
            _frame(canvas, _corners(body), 1.8 * body.size, colour)
    _ties(canvas, theme, rigged[0], mix(tint or theme.metal, theme.background, 0.25), 1.0)
    for body, colour in zip(rigged, colours, strict=True):
        if body.block is None:
            draw_bob(canvas, theme, body, colour)
        else:
            draw_hub(canvas, theme, body.end, min(5 * body.size, 0.8 * np.hypot(*body.block[1])))


def draw_rigged_outline(
    canvas: Canvas, theme: Theme, bodies: list[PlacedBody], lit: int | None = None
) -> None:
    rigged = _checked(bodies)
    _rails(canvas, theme, rigged[0])
    _halo(canvas, theme, rigged, lit)
    _ties(canvas, theme, replace(rigged[0], size=0.8), mix(theme.text, theme.background, 0.25), 0.5)
    for body in rigged:
        if body.block is None:
            canvas.disc(body.end, 6.5, theme.text, 0.9, stroke=1.4)
        else:
            _frame(canvas, _corners(body), 1.4, theme.text, 0.9)


def _rails(canvas: Canvas, theme: Theme, body: CustomBody) -> None:
    assert body.system and body.points is not None
    for tie in body.system.ties:
        if tie.kind == "rail":
            start, end = body.points[[tie.start, tie.end]]
            canvas.line(start, end, 2.4 * body.size, theme.faint)
            tick = 8 * body.size * _across(unit_along(end - start))
            for at in (start, end):
                canvas.line(at - tick, at + tick, 2.4 * body.size, theme.faint)


def _ties(canvas: Canvas, theme: Theme, body: CustomBody, colour: Colour, weight: float) -> None:
    """Then a hub at each anchor that they meet."""
    assert body.system and body.points is not None
    ties = [tie for tie in body.system.ties if tie.kind != "rail"]
    for tie in ties:
        start, end = body.points[[tie.start, tie.end]]
        if tie.kind == "spring":
            draw_spring(canvas, start, end, (4 + 4 * weight) * body.size, colour)
        else:
            canvas.line(start, end, (3.2 * weight if tie.kind == "rod" else 1.5) * body.size, colour)
    for point in {each for tie in ties for each in tie[1:]} & set(range(body.system.parsed.first_body)):
        draw_hub(canvas, theme, body.points[point], 6 * body.size)


def _halo(canvas: Canvas, theme: Theme, bodies: list[CustomBody], lit: int | None) -> None:
    if lit is None or lit >= len(bodies):
        return
    if (body := bodies[lit]).block is None:
        canvas.disc(body.end, body.girth + 8, theme.accent, 0.85, stroke=1.6)
    else:
        _frame(canvas, _corners(body, 7), 1.6, theme.accent, 0.85)


def _frame(canvas: Canvas, corners: Array, width: float, colour: Colour, opacity: float = 1.0) -> None:
    canvas.polyline(corners[:, 0], corners[:, 1], width, colour, opacity)


def _corners(body: CustomBody, margin: float = 0.0) -> Array:
    """Clockwise on screen, and back to the first."""
    assert body.block is not None
    halves = body.block + margin * np.array([unit_along(each) for each in body.block])
    return body.end + np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]) @ halves


def _across(along: Array) -> Array:
    return np.array([-along[1], along[0]])


def _checked(bodies: list[PlacedBody]) -> list[CustomBody]:
    return [body for body in bodies if isinstance(body, CustomBody)]
