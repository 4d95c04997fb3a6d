"""What shows where a typed Lagrangian's motion takes place: its axes, or the wire that its bead is on."""

from math import tau

import numpy as np

from app.view.canvas import Canvas
from app.view.stage.camera import Camera
from app.view.stage.path_axes import draw_path_axes
from app.view.theme import mix, theme_of
from app.world.world import World
from physics.arrays import ensemble_of
from physics.custom.system import Custom

WIRE_POINTS = 385


def draw_guides(canvas: Canvas, camera: Camera, world: World, labels: bool) -> None:
    system = world.mechanism
    if not isinstance(system, Custom) or system.definition.lagrangian is None:
        return
    if not system.has_bodies:
        draw_path_axes(canvas, camera, world, system, labels)
    elif system.size == 1 and system.parts[-1].start == system.parts[-1].end:
        _draw_wire(canvas, camera, world, system)


def _draw_wire(canvas: Canvas, camera: Camera, world: World, system: Custom) -> None:
    """All the places that the last body could be in now."""
    theme = theme_of(world.view)
    half = tau if system.coordinates[0].is_angle else 3 * system.reach
    poses = system.hanging + np.linspace(-half, half, WIRE_POINTS)[:, None]
    x, y = system.points(ensemble_of(poses), world.time, only=system.parts[-1].end)[0]
    wire = camera.units(np.where(np.hypot(x, y) < 2 * system.reach, x, np.nan), y)
    canvas.polyline(wire[:, 0], wire[:, 1], 3.2 * camera.size, mix(theme.metal, theme.background, 0.4))
