"""Which part of the lead the pointer can take hold of. In a grid, any cell stands for the lead."""

from typing import NamedTuple

import numpy as np

from app.view.stage.bodies import PlacedBody
from app.view.stage.camera import Camera
from app.view.stage.grid import grid_of
from app.view.stage.members import cell_rows
from app.view.stage.run_cells import run_grid
from app.view.stage.solids import bodies_of, bodies_of_each, member_bodies, shared_mass
from app.world.world import World

MARGIN = 10.0  # design units round a body in which the pointer still takes hold
LEAST_FRACTION = 0.15  # of a link: closer to the pivot, a pull has no leverage


class Grip(NamedTuple):
    part: int
    fraction: float  # of the way along it


def grip_at(camera: Camera, world: World, x: float, y: float) -> Grip | None:
    """What a press at this pixel takes hold of: a bob or a link's end before a link, the nearest first."""
    if world.view.draw == "map":
        return None
    pointer = np.array([x, y]) / camera.unit
    on_ends: dict[Grip, float] = {}  # each with its distance from the pointer
    on_links: dict[Grip, float] = {}
    for k, body in enumerate(_bodies_near(camera, world, x, y)):
        has_bob = body.part.shape == "rod" and body.part.centre >= LEAST_FRACTION
        end = body.centre if has_bob else body.end
        distance = np.hypot(*(pointer - end))
        if distance < body.radius + MARGIN:
            on_ends[Grip(k, body.part.centre if has_bob else 1.0)] = distance

        along = body.end - body.start
        fraction = float(np.clip((pointer - body.start) @ along / (along @ along + 1e-12), 0, 1))
        distance = np.hypot(*(pointer - body.start - fraction * along))
        if distance < MARGIN + (0 if has_bob else body.radius):
            on_links[Grip(k, max(fraction, LEAST_FRACTION))] = distance
    distances = on_ends or on_links
    return min(distances, key=lambda grip: distances[grip], default=None)


def _bodies_near(camera: Camera, world: World, x: float, y: float) -> list[PlacedBody]:
    if runs := run_grid(camera, world):
        cell = runs.nearest(camera.metres(x, y))
        camera = runs.camera_of(camera, cell)
        if cell:
            pose = world.compared.runs[cell - 1].pose
            is_alike = pose and len(pose.mechanism.parts) == len(world.mechanism.parts)
            mass = shared_mass(world)
            return bodies_of(pose.mechanism, pose.points, camera, mass=mass) if pose and is_alike else []
    grid = grid_of(camera, world)
    if not grid:
        return member_bodies(camera, world, 0)
    cell = grid.nearest(camera.metres(x, y))
    rows, _, cells = cell_rows(world)
    if cell not in cells:
        return []
    return bodies_of_each(world, rows[:, cells == cell], [grid.camera_of(camera, cell)])[0]
