"""Marks over the lead: the hand's spring, and on request its angles, velocities and forces."""

from math import pi, remainder, sqrt, tau

import numpy as np

from app.run.centres import centre_motion
from app.view.canvas import Canvas
from app.view.numbers import degrees, subscripted
from app.view.stage.angles import angles_of
from app.view.stage.bodies import PlacedBody
from app.view.stage.camera import Camera
from app.view.stage.labels import draw_label
from app.view.stage.robot_marks import draw_ellipse, draw_pull, draw_target
from app.view.theme import BODY, Colour, Theme
from app.world.world import World
from physics.arrays import Array, coordinates

ARC = 46.0
LONGEST_ARROW = 190.0


def draw_marks(canvas: Canvas, camera: Camera, theme: Theme, world: World, bodies: list[PlacedBody]) -> None:
    draw_target(canvas, camera, theme, world)
    if world.view.ellipse:
        draw_ellipse(canvas, camera, theme, world, bodies[-1].start, bodies[-1].end)
    if world.view.arcs:
        _arcs(canvas, camera, theme, world, bodies)
    if world.view.arrows:
        _arrows(canvas, theme, world, bodies)
    if (hand := world.simulation.hand) and not (world.paused and world.held):
        body, target = bodies[hand.part], camera.units(*hand.target)
        held = body.start + hand.fraction * (body.end - body.start)
        canvas.line(held, target, 1.5, theme.accent, 0.8)
        canvas.disc(target, 5, theme.accent, stroke=1.5)
        if world.view.panels:
            draw_pull(canvas, camera, theme, world, held, target)


def _arcs(canvas: Canvas, camera: Camera, theme: Theme, world: World, bodies: list[PlacedBody]) -> None:
    """Each angle, from the direction that it is measured from."""
    values = coordinates(world.lead)[:, 0].tolist()
    for k, vertex, zero, sense in angles_of(world, bodies):
        coordinate, turn, colour = (
            world.mechanism.coordinates[k],
            sense * remainder(values[k], tau),
            theme.nth(k),
        )
        dashes = vertex + np.linspace(0, 1.7 * ARC, 21)[:, None] * _direction(zero)
        dashes[2::3] = np.nan
        canvas.polyline(dashes[:, 0], dashes[:, 1], 1.2, theme.muted)
        arc = vertex + ARC * _direction(zero + np.linspace(0, turn, 40))
        canvas.polyline(arc[:, 0], arc[:, 1], 1.8, colour)
        if abs(turn) > 0.25:
            canvas.arrow(
                vertex + ARC * _direction(zero + turn - np.copysign(0.2, turn)), arc[-1], 1.8, colour
            )
        beside = zero + (turn / 2 if abs(turn) > pi / 3 else -np.copysign(pi / 5, turn))
        x, y = vertex + (ARC + 14) * _direction(beside) + (44, 0) * _direction(beside)
        draw_label(
            canvas, camera, theme, f"{subscripted(coordinate.name)} = {degrees(sense * turn)}", x, y, colour
        )


def _arrows(canvas: Canvas, theme: Theme, world: World, bodies: list[PlacedBody]) -> None:
    """The velocity of each centre of mass, and the net force on it."""
    mechanism = world.mechanism
    gravity = abs(mechanism.values["g"]) or mechanism.reach * 4
    weight = gravity * sum(part.mass for part in mechanism.parts) / len(bodies)
    for body, velocity, acceleration in zip(bodies, *centre_motion(world.timeline), strict=True):
        if "velocity" in world.view.arrows:
            _arrow(canvas, body, 70 * velocity / sqrt(gravity * mechanism.reach), "v", theme.nth(3))
        if "force" in world.view.arrows:
            _arrow(canvas, body, 40 * body.part.mass * acceleration / weight, "F", theme.nth(2))


def _arrow(canvas: Canvas, body: PlacedBody, vector: Array, name: str, colour: Colour) -> None:
    length = float(np.hypot(*vector))
    if length > 4:
        along = vector * (1, -1) / length
        head = body.centre + along * min(length, LONGEST_ARROW)
        canvas.arrow(body.centre, head, 2.6, colour)
        x, y = head + 11 * along
        canvas.text(name, x, y, colour, BODY + 2, "centre", bold=True)


def _direction(angle: float | Array) -> Array:
    """On screen, where y points down."""
    return np.stack([np.cos(angle), -np.sin(angle)], axis=-1)
