"""The measured mechanism as a ghost: pale links, and rings in which a simulation that is right stays."""

import numpy as np

from app.view.canvas import Canvas
from app.view.numbers import fixed
from app.view.stage.bodies import PlacedBody
from app.view.stage.camera import Camera
from app.view.stage.compared import EDGE, LINE_SPACING, RunLabel, draw_key
from app.view.stage.labels import LEAST_PIXELS, SIZE
from app.view.stage.solids import bodies_of, shared_mass
from app.view.theme import Theme, theme_of
from app.world.commands.measurement import is_predicting
from app.world.measured import Measured
from app.world.world import World
from physics.arrays import ensemble_of
from swinglab_language import tr

CLEARANCE = 6.0  # design units between a simulated bob and its ring
RING = 19.0
STROKE = 2.4
ROD_WIDTH = 8.0
TRAIL_SECONDS = 0.4
TRAIL_POINTS = 128


def place_measured(camera: Camera, world: World) -> list[PlacedBody]:
    """With the simulated mechanism's lengths. It is empty where nothing was measured."""
    pose = world.measured.at(world.time)[0].T if world.measured else None
    if pose is None or np.isnan(pose).any():
        return []
    points = world.mechanism.points(ensemble_of(pose), world.time)[..., 0]
    return bodies_of(world.mechanism, points, camera, mass=shared_mass(world))


def draw_measured(canvas: Canvas, theme: Theme, bodies: list[PlacedBody]) -> None:
    """A ring marks the end of each part, since a measurement says nothing of where the mass is."""
    for body in bodies:
        ends_in_bob = body.part.start == body.part.end or (body.part.shape == "rod" and body.part.centre == 1)
        radius = body.radius + CLEARANCE * body.size if ends_in_bob else RING * body.size
        canvas.line(body.start, body.end, ROD_WIDTH * body.size, theme.text, 0.28)
        canvas.disc(body.end, radius, theme.text, 0.12)
        canvas.disc(body.end, radius, theme.text, 0.95, stroke=STROKE)


def draw_measured_trail(canvas: Canvas, camera: Camera, world: World) -> None:
    mechanism = world.mechanism
    if not (world.measured and world.view.trails and mechanism.has_bodies) or mechanism.depends_on_time:
        return
    strength = np.linspace(0, 1, TRAIL_POINTS)
    times = world.time - (1 - strength) * min(TRAIL_SECONDS, world.view.trail_seconds)
    poses = world.measured.at(times)[0]
    tips = mechanism.points(ensemble_of(np.nan_to_num(poses.T)), world.time, mechanism.parts[-1].end)[0]
    tips[:, np.isnan(poses).any(axis=0)] = np.nan
    x, y = camera.units(*tips).T
    canvas.polyline(x, y, STROKE * (0.3 + 0.7 * strength), theme_of(world.view).text, 0.8 * strength)


def draw_measured_key(canvas: Canvas, camera: Camera, world: World) -> None:
    """In a lower corner, since compared runs have the upper one."""
    if not world.measured:
        return
    theme = theme_of(world.view)
    model = tr("Predicted") if is_predicting(world) else tr("Simulated")
    labels = [
        RunLabel(tr("Measured"), theme.text, _absence(world.measured, world.time), hollow=True),
        RunLabel(model, theme.accent),
    ]
    size = max(SIZE * camera.text_size, LEAST_PIXELS / canvas.unit)
    room, _ = camera.area.scaled(1 / canvas.unit).inset(EDGE).cut_bottom(LINE_SPACING * size * len(labels))
    draw_key(canvas, theme, room, labels, size)


def _absence(measured: Measured, t: float) -> str:
    """Why there is no ghost at this time."""
    motion = measured.motion
    if t > motion.end:
        return tr("ended at {t} s. Press R to start again", t=fixed(motion.end, 1))
    if t < motion.start:
        return tr("begins at {t} s", t=fixed(motion.start, 1))
    return tr("gap in the data") if np.isnan(measured.at(t)).any() else ""
