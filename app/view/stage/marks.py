"""Marks over the lead: the hand's spring, and on request its angles, velocities and forces."""

from math import pi, remainder, sqrt, tau

import numpy as np

from app.run.centres import centre_motion
from app.view.canvas import Canvas
from app.view.numbers import degrees, subscripted
from app.view.stage.angles import Angle, angles_of
from app.view.stage.bodies import PlacedBody
from app.view.stage.camera import Camera
from app.view.stage.labels import draw_label
from app.view.stage.robot_marks import draw_ellipse, draw_hand_force, draw_target
from app.view.stage.solids import member_bodies
from app.view.theme import BODY, Colour, Theme, theme_of
from app.world.world import World
from physics.arrays import Array, coordinates

ARC_RADIUS = 46.0
MOTOR_RADIUS = 11.0
LONGEST_ARROW = 190.0


def draw_marks(canvas: Canvas, camera: Camera, world: World, labels: bool) -> None:
    theme = theme_of(world.view)
    draw_target(canvas, camera, theme, world, labels)
    _draw_motors(canvas, camera, theme, world)
    if not (world.view.ellipse or world.view.arcs or world.view.arrows):
        return
    bodies = member_bodies(camera, world, 0)
    if world.view.ellipse and world.mechanism.has_bodies:
        draw_ellipse(canvas, camera, theme, world, bodies[-1].start, bodies[-1].end)
    if world.view.arcs:
        for angle in angles_of(world.mechanism, coordinates(world.lead)[:, 0], world.time, bodies):
            _draw_arc(canvas, camera, theme, world, angle)
    if world.view.arrows:
        _draw_arrows(canvas, camera, theme, world, bodies)


def draw_hand(canvas: Canvas, camera: Camera, world: World, labels: bool) -> None:
    hand = world.simulation.hand
    if not hand or (world.paused and world.held):
        return
    theme = theme_of(world.view)
    body = member_bodies(camera, world, 0)[hand.part]
    held = body.start + hand.fraction * (body.end - body.start)
    target = camera.units(*hand.target)
    canvas.line(held, target, 1.5, theme.accent, 0.8)
    canvas.disc(target, 5, theme.accent, stroke=1.5)
    if labels and world.view.panels and world.mechanism.has_bodies:
        draw_hand_force(canvas, camera, theme, world, held, target)


def _draw_motors(canvas: Canvas, camera: Camera, theme: Theme, world: World) -> None:
    """A ring round each hinge that has a motor, if there are joints that have none."""
    passive = world.simulation.scene.control.passive
    if not (passive and world.simulation.motors and world.view.lead and world.mechanism.has_bodies):
        return
    bodies = member_bodies(camera, world, 0)
    for angle in angles_of(world.mechanism, coordinates(world.lead)[:, 0], world.time, bodies):
        if angle.coordinate + 1 not in passive:
            canvas.disc(angle.vertex, MOTOR_RADIUS * bodies[0].size, theme.accent, stroke=3 * bodies[0].size)


def _draw_arc(canvas: Canvas, camera: Camera, theme: Theme, world: World, angle: Angle) -> None:
    """An angle, from the dashed direction that it is measured from."""
    k, vertex, zero, sense = angle
    turn = sense * remainder(coordinates(world.lead)[k, 0], tau)
    colour = theme.nth(k)

    dashes = vertex + np.linspace(0, 1.7 * ARC_RADIUS, 21)[:, None] * _direction(zero)
    dashes[2::3] = np.nan
    canvas.polyline(dashes[:, 0], dashes[:, 1], 1.2, theme.muted)

    arc = vertex + ARC_RADIUS * _direction(zero + np.linspace(0, turn, 40))
    canvas.polyline(arc[:, 0], arc[:, 1], 1.8, colour)
    if abs(turn) > 0.25:
        tail = vertex + ARC_RADIUS * _direction(zero + turn - np.copysign(0.2, turn))
        canvas.arrow(tail, arc[-1], 1.8, colour)

    # The label stands at the middle of a wide arc, and beside a narrow one.
    label_turn = turn / 2 if abs(turn) > pi / 3 else -np.copysign(pi / 5, turn)
    outwards = _direction(zero + label_turn)
    x, y = vertex + ARC_RADIUS * outwards + camera.text_size * outwards * (58, 14)
    name = subscripted(world.mechanism.coordinates[k].name)
    draw_label(canvas, camera, theme, f"{name} = {degrees(sense * turn)}", x, y, colour)


def _draw_arrows(
    canvas: Canvas, camera: Camera, theme: Theme, world: World, bodies: list[PlacedBody]
) -> None:
    """The velocity of each centre of mass, and the net force on it."""
    mechanism = world.mechanism
    gravity = abs(mechanism.g) or mechanism.reach * 4
    weight = gravity * sum(part.mass for part in mechanism.parts) / len(bodies)
    for body, velocity, acceleration in zip(bodies, *centre_motion(world.timeline), strict=True):
        if "velocity" in world.view.arrows:
            _draw_arrow(
                canvas, camera, body, 70 * velocity / sqrt(gravity * mechanism.reach), "v", theme.nth(3)
            )
        if "force" in world.view.arrows and mechanism.has_bodies:
            _draw_arrow(canvas, camera, body, 40 * body.part.mass * acceleration / weight, "F", theme.nth(2))


def _draw_arrow(
    canvas: Canvas, camera: Camera, body: PlacedBody, vector: Array, name: str, colour: Colour
) -> None:
    length = float(np.hypot(*vector))
    if length > 4:
        along = vector * (1, -1) / length
        head = body.centre + along * min(length, LONGEST_ARROW)
        canvas.arrow(body.centre, head, 2.6, colour)
        x, y = head + 11 * camera.text_size * along
        canvas.text(name, x, y, colour, (BODY + 2) * camera.text_size, "centre", bold=True)


def _direction(angle: float | Array) -> Array:
    """On screen, where y points down."""
    return np.stack([np.cos(angle), -np.sin(angle)], axis=-1)
