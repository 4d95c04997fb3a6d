"""Marks for robotics: the target, the inertia felt at the tip, and the force of the hand."""

from itertools import pairwise

import numpy as np

from app.run.force_balance import ForceBalance
from app.run.motors import handle_of
from app.scene.control import torque_units
from app.scene.text.writing import short
from app.view.canvas import Canvas
from app.view.numbers import fixed
from app.view.stage.bodies import draw_spring
from app.view.stage.camera import Camera
from app.view.stage.labels import draw_label
from app.view.theme import Colour, Theme
from app.world.world import World
from physics.arrays import Array, coordinates, ensemble_of, rates
from physics.control.controller import Controller
from physics.control.impedance import ImpedanceLaw
from swinglab_language import tr

CROSS = 11.0  # the radius of the target's mark
WAYPOINT = 4.5  # and of a waypoint's
SEMI_AXIS = 46.0  # of the ellipse, for the mass of one link
LONGEST_SEMI_AXIS = 150.0

UNIT_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 97)).view(float).reshape(-1, 2)


def target_handle(world: World) -> tuple[float, float] | None:
    """Where the target can be taken hold of, in metres, if there is one."""
    simulation = world.simulation
    if not (simulation.motors and simulation.scene.control.aims) or simulation.writing:
        return None
    return simulation.motor_state.unreachable_target or handle_of(
        simulation.scene.control, world.mechanism, world.time
    )


def waypoint_handles(world: World) -> Array:
    """In metres: shape (points, 2). There are none unless the motors follow them."""
    simulation = world.simulation
    return np.reshape(
        simulation.scene.control.points if simulation.motors and simulation.writing else (), (-1, 2)
    )


def draw_target(canvas: Canvas, camera: Camera, theme: Theme, world: World, labels: bool) -> None:
    control = world.simulation.scene.control
    if not (world.simulation.motors and control.aims):
        return
    colour = theme.nth(3)
    if control.uses("point"):
        _draw_tip_spring(canvas, camera, world, colour)
    else:
        _draw_reference_pose(canvas, camera, world, colour)
    handle = target_handle(world)
    if not handle:
        _draw_waypoints(canvas, camera, waypoint_handles(world), colour)
        return
    at = camera.units(*handle)
    if control.path_in_force == "circle":
        _draw_dashed(canvas, at + control.radius * camera.scale / camera.unit * UNIT_CIRCLE, colour)
    if world.simulation.motor_state.unreachable_target:
        colour = theme.warning
        reachable = camera.units(*handle_of(control, world.mechanism, world.time))
        _draw_dashed(canvas, np.linspace(reachable, at, 24), colour)
        if labels:
            y = at[1] - 1.6 * CROSS - 13 * camera.text_size
            draw_label(canvas, camera, theme, tr("out of reach"), at[0], y, colour)
    canvas.disc(at, CROSS, colour, stroke=1.8)
    for arm in CROSS * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]):
        canvas.line(at + 0.45 * arm, at + 1.55 * arm, 1.8, colour)


def draw_ellipse(
    canvas: Canvas, camera: Camera, theme: Theme, world: World, wrist: Array, tip: Array
) -> None:
    """Each semi-axis is proportional to the root of the mass that a push along it feels."""
    parts = world.mechanism.parts
    colour = theme.nth(5)
    inverse_masses, directions = np.linalg.eigh(ForceBalance.of(world.timeline).terms.tip_inverse_mass)
    mean_mass = sum(part.mass for part in parts) / len(parts)
    masses = 1 / np.maximum(inverse_masses, 1e-9 / mean_mass)
    lengths = np.minimum(SEMI_AXIS * np.sqrt(masses / mean_mass), LONGEST_SEMI_AXIS)
    axes = directions.T * (1, -1) * lengths[:, None]
    outline = tip + UNIT_CIRCLE @ axes
    canvas.polyline(outline[:, 0], outline[:, 1], 1.8, colour)
    for axis, mass in zip(axes, masses, strict=True):
        canvas.line(tip - axis, tip + axis, 1.0, colour, 0.5)
        if world.simulation.hand:
            continue  # the hand's own label stands there
        outwards = axis if axis @ (tip - wrist) > 0 else -axis
        x, y = tip + outwards + (40, 16) * outwards * camera.text_size / np.hypot(*outwards)
        amount = short(mass, 3) if mass < 1000 * mean_mass else "∞"
        draw_label(canvas, camera, theme, f"{amount} kg", x, y, colour)


def draw_hand_force(
    canvas: Canvas, camera: Camera, theme: Theme, world: World, held: Array, target: Array
) -> None:
    """The hand's force, and the generalised force that it makes."""
    hand = world.simulation.hand
    assert hand
    mechanism = world.mechanism
    colour = theme.nth(2)
    force = hand.force(mechanism, coordinates(world.lead)[:, 0], rates(world.lead)[:, 0], world.time)
    magnitude = float(np.hypot(*force))
    typical = hand.mass * hand.frequency**2 * mechanism.reach / 300
    canvas.arrow(held, held + force * (1, -1) * 130 / (magnitude + 2 * typical), 2.6, colour)

    generalised = mechanism.generalised(hand, world.lead, world.time)[:, 0].tolist()
    decimals = 1 if magnitude > 5 else 3
    components = ", ".join(fixed(each, decimals) for each in generalised[:3])
    if len(generalised) > 3:
        components += ", …"
    units = ", ".join(dict.fromkeys(torque_units(mechanism)))
    text = f"F = {fixed(magnitude, decimals)} N\nJᵀ F = ({components}) {units}"
    x, y = target
    offset = 48 if y > held[1] - 30 else -40  # on the side away from the mechanism
    draw_label(canvas, camera, theme, text, x, y + offset * camera.text_size, colour)


def _draw_reference_pose(canvas: Canvas, camera: Camera, world: World, colour: Colour) -> None:
    """Where the controller wants the mechanism to be now."""
    mechanism = world.mechanism
    (controller,) = world.simulation.motors
    assert isinstance(controller, Controller)
    q = controller.reference(mechanism, [world.time])[0]
    points = mechanism.points(ensemble_of(q), world.time)[..., 0]
    placed = camera.units(points[:, 0], points[:, 1])
    for part in mechanism.parts:
        canvas.line(placed[part.start], placed[part.end], 1.4, colour, 0.55)
    canvas.disc(placed[mechanism.parts[-1].end], 3, colour)


def _draw_tip_spring(canvas: Canvas, camera: Camera, world: World, colour: Colour) -> None:
    """From the tip to where the point is now."""
    mechanism = world.mechanism
    (controller,) = world.simulation.motors
    assert isinstance(controller, Controller)
    point = camera.units(*ImpedanceLaw(controller, mechanism).point().at(np.array([world.time]))[0, 0])
    tip = camera.units(*mechanism.held_point(-1, 1.0, world.lead, world.time))
    length = float(np.hypot(*point - tip))
    if length > CROSS:
        draw_spring(canvas, tip, point, min(6.0, length / 8), colour)
    canvas.disc(point, 3, colour)


def _draw_waypoints(canvas: Canvas, camera: Camera, points: Array, colour: Colour) -> None:
    """The first is filled."""
    placed = camera.units(*points.T)
    for start, end in pairwise(placed):
        canvas.line(start, end, 1.0, colour, 0.4)
    for at in placed:
        canvas.disc(at, WAYPOINT, colour, stroke=1.5)
    canvas.disc(placed[0], WAYPOINT, colour)


def _draw_dashed(canvas: Canvas, path: Array, colour: Colour) -> None:
    path[2::3] = np.nan
    canvas.polyline(path[:, 0], path[:, 1], 1.4, colour, 0.8)
