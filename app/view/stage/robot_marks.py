"""Marks for robotics: the target, the inertia felt at the tip, and the force of the hand."""

import numpy as np

from app.run.force_balance import ForceBalance
from app.run.motors import handle_of
from app.scene.control import torque_units
from app.view.canvas import Canvas
from app.view.numbers import fixed, short
from app.view.stage.camera import Camera
from app.view.stage.labels import draw_label
from app.view.theme import Theme
from app.world.world import World
from physics.arrays import Array, coordinates, ensemble_of, rates
from physics.forces.controller import Controller

CROSS = 11.0
ELLIPSE, LONGEST_AXIS = 46.0, 150.0  # for the mass of one link; and where it is cut off

ROUND = np.exp(1j * np.linspace(0, 2 * np.pi, 97))


def target_handle(world: World) -> tuple[float, float] | None:
    """Where the target can be taken hold of, in metres, if there is one."""
    simulation = world.simulation
    if not (simulation.motors and simulation.scene.control.follows):
        return None
    return simulation.motor_state.wish or handle_of(simulation.scene.control, world.mechanism, world.time)


def draw_target(canvas: Canvas, camera: Camera, theme: Theme, world: World) -> None:
    if not (handle := target_handle(world)):
        return
    simulation, mechanism, colour = world.simulation, world.mechanism, theme.nth(3)
    control, (controller,) = simulation.scene.control, simulation.motors
    assert isinstance(controller, Controller)
    points = mechanism.points(ensemble_of(controller.reference(mechanism, [world.time])[0]), world.time)[
        ..., 0
    ]
    ghost = camera.units(points[:, 0], points[:, 1])
    for part in mechanism.parts:
        canvas.line(ghost[part.start], ghost[part.end], 1.4, colour, 0.55)
    canvas.disc(ghost[mechanism.parts[-1].end], 3, colour)
    at = camera.units(*handle)
    if control.path == "circle":
        _dashed(canvas, at + _plane(control.radius * camera.scale / camera.unit * ROUND), colour)
    if simulation.motor_state.wish:
        colour = theme.warning
        _dashed(canvas, np.linspace(camera.units(*handle_of(control, mechanism, world.time)), at, 24), colour)
        draw_label(canvas, camera, theme, "out of reach", at[0], at[1] - 2.8 * CROSS, colour)
    canvas.disc(at, CROSS, colour, stroke=1.8)
    for arm in CROSS * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]):
        canvas.line(at + 0.45 * arm, at + 1.55 * arm, 1.8, colour)


def draw_ellipse(
    canvas: Canvas, camera: Camera, theme: Theme, world: World, wrist: Array, tip: Array
) -> None:
    """Each semi-axis goes with the root of the mass that a push along it feels."""
    parts, colour = world.mechanism.parts, theme.nth(5)
    yielding, directions = np.linalg.eigh(ForceBalance.of(world.timeline).terms.tip_inverse_mass)
    usual = sum(part.mass for part in parts) / len(parts)
    masses = 1 / np.maximum(yielding, 1e-9 / usual)
    axes = directions.T * (1, -1) * np.minimum(ELLIPSE * np.sqrt(masses / usual), LONGEST_AXIS)[:, None]
    outline = tip + _plane(ROUND) @ axes
    canvas.polyline(outline[:, 0], outline[:, 1], 1.8, colour)
    for axis, mass in zip(axes, masses, strict=True):
        canvas.line(tip - axis, tip + axis, 1.0, colour, 0.5)
        if world.simulation.hand:
            continue  # the hand's own label stands there
        outwards = axis if axis @ (tip - wrist) > 0 else -axis
        x, y = tip + outwards + (40, 16) * outwards / np.hypot(*outwards)
        draw_label(
            canvas, camera, theme, f"{short(mass, 3) if mass < 1000 * usual else '∞'} kg", x, y, colour
        )


def draw_pull(canvas: Canvas, camera: Camera, theme: Theme, world: World, held: Array, target: Array) -> None:
    """The hand's force, and the generalised force that it makes."""
    hand, mechanism, lead = world.simulation.hand, world.mechanism, world.lead
    assert hand
    force = hand.force(mechanism, coordinates(lead)[:, 0], rates(lead)[:, 0], world.time)
    generalised = mechanism.generalised(hand, lead, world.time)[:, 0].tolist()
    size, weight = float(np.hypot(*force)), hand.mass * hand.frequency**2 * mechanism.reach / 300
    canvas.arrow(held, held + force * (1, -1) * 130 / (size + 2 * weight), 2.6, theme.nth(2))
    digits = 1 if size > 5 else 3
    listed = ", ".join([fixed(each, digits) for each in generalised[:3]] + ["…"] * (len(generalised) > 3))
    units = ", ".join(dict.fromkeys(torque_units(mechanism)))
    lines = f"F = {fixed(size, digits)} N\nJᵀ F = ({listed}) {units}"
    draw_label(
        canvas,
        camera,
        theme,
        lines,
        target[0],
        target[1] + (48 if target[1] > held[1] - 30 else -40),
        theme.nth(2),
    )


def _dashed(canvas: Canvas, path: Array, colour: tuple[int, int, int]) -> None:
    path[2::3] = np.nan
    canvas.polyline(path[:, 0], path[:, 1], 1.4, colour, 0.8)


def _plane(points: np.ndarray) -> Array:
    return np.column_stack([points.real, points.imag])
