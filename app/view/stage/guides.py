"""What shows where a typed Lagrangian's motion takes place: its axes, or the wire that its bead is on."""

from collections.abc import Iterator
from math import tau
from typing import NamedTuple

import numpy as np

from app.view.canvas import Canvas
from app.view.stage.camera import Camera
from app.view.stage.grid import cell_members, grid_of
from app.view.stage.members import FEW, cell_rows
from app.view.stage.path_axes import draw_path_axes
from app.view.stage.run_cells import run_camera, run_grid
from app.view.theme import Theme, mix, theme_of
from app.world.world import World
from physics.arrays import Array, has_variants
from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism

WIRE_POINTS = 257
MOST_CELLS = 16  # with guides of their own
MOST_LABELLED = 6


class GuidedMember(NamedTuple):
    camera: Camera
    mechanism: Mechanism
    rows: Array
    t: float


def draw_guides(canvas: Canvas, whole_stage: Camera, world: World, labels: bool) -> None:
    theme = theme_of(world.view)
    guided = list(_guided(whole_stage, world))
    for camera, system, rows, t in guided:
        assert isinstance(system, Custom)
        if system.has_bodies:
            draw_wire(canvas, camera, theme, wire_of(system, rows, t))
        else:
            draw_path_axes(canvas, camera, theme, system, rows, labels and len(guided) <= MOST_LABELLED)


def _guided(whole_stage: Camera, world: World) -> Iterator[GuidedMember]:
    """The lead or each cell's member, then the compared runs. Runs on one pivot share their axes."""
    camera = run_camera(whole_stage, world)
    mechanism = world.mechanism
    if _has_guide(mechanism):
        if not (grid := grid_of(camera, world)):
            for rows in _with_own_guides(world):
                yield GuidedMember(camera, mechanism, rows, world.time)
        elif len(cell_members(world)) <= MOST_CELLS:
            rows, _, cells = cell_rows(world)
            for k, cell in enumerate(cells):
                yield GuidedMember(grid.camera_of(camera, cell), mechanism, rows[:, k : k + 1], world.time)
    for k, run in enumerate(world.compared.runs, 1):
        if not (run.timeline and run.pose and _has_guide(run.pose.mechanism)):
            continue
        if run.pose.mechanism.has_bodies or run_grid(whole_stage, world):
            lead = run.timeline.sample_rows[:, :1]
            yield GuidedMember(run_camera(whole_stage, world, k), run.pose.mechanism, lead, run.pose.t)


def _with_own_guides(world: World) -> list[Array]:
    """Members that differ in a parameter have a wire each. Of many, the first and the last do."""
    rows = world.timeline.sample_rows
    if not (has_variants(rows) and world.mechanism.has_bodies):
        return [world.lead]
    count = rows.shape[1] - world.simulation.twins
    return [rows[:, k : k + 1] for k in (range(count) if count <= FEW else (0, count - 1))]


def _has_guide(mechanism: Mechanism) -> bool:
    if not isinstance(mechanism, Custom) or mechanism.definition.lagrangian is None:
        return False
    last = mechanism.parts[-1]
    return not mechanism.has_bodies or (mechanism.size == 1 and last.start == last.end)


def wire_of(system: Mechanism, rows: Array, t: float) -> Array:
    """All the places that the member's last body could be in now. NaN is a gap. It may have no rows."""
    if not (system.has_bodies and _has_guide(system)):
        return np.empty((0, 2))
    half = tau if system.coordinates[0].is_angle else 3 * system.greatest_reach
    poses = rows.repeat(WIRE_POINTS, axis=1)
    poses[0] = system.hanging + np.linspace(-half, half, WIRE_POINTS)
    x, y = system.points(poses, t, only=system.parts[-1].end)[0]
    return np.where((np.hypot(x, y) < 2 * system.greatest_reach)[:, None], np.column_stack([x, y]), np.nan)


def draw_wire(canvas: Canvas, camera: Camera, theme: Theme, wire: Array) -> None:
    if len(wire):
        x, y = camera.units(*wire.T).T
        canvas.polyline(x, y, 3.2 * camera.size, mix(theme.metal, theme.background, 0.4))
