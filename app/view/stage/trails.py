"""Trails that taper and fade, from the history in metres and seconds."""

from functools import lru_cache

import numpy as np

from app.run.history import Jump
from app.run.timeline import Timeline
from app.scene.view import View
from app.view.canvas import Canvas
from app.view.palette import SHADES, gilded, palette_on_stage
from app.view.stage.camera import Camera
from app.view.stage.grid import cell_members, grid_of
from app.view.stage.leaps import leaps
from app.view.stage.members import FEW, solid_tints
from app.view.theme import Colour, theme_of
from app.world.world import World
from physics.arrays import Array

LONGEST_SEGMENT = 9.0  # design units: a trail with a longer one is subdivided
MOST_SUBDIVISIONS = 3
MOST_POINTS_TO_SUBDIVIDE = 3000

TRACE_WIDTH = 3.2

GAP = np.array([np.nan, np.nan, 0.0])

# The powers of a trail's strength that its width and its opacity follow.
TAPERING = 1.5
FADING = 0.8


def draw_trails(canvas: Canvas, camera: Camera, world: World, solidity: float) -> None:
    """One for each member that is drawn solid, with the lead's in front."""
    grid = grid_of(camera, world)
    if not world.view.trails or (grid and len(cell_members(world)) > FEW):
        return
    for member, tint in reversed(list(enumerate(solid_tints(world)))):
        if member == 0 and not world.view.lead:
            continue
        cell = grid.camera_of(camera, member) if grid else camera
        if member == 0 and world.simulation.writing:
            _draw_trace(canvas, cell, world.timeline, tint or theme_of(world.view).accent)
            continue
        trail = _smoothed_trail(cell, world.timeline, world.view.trail_seconds, member)
        if solidity < 1:
            _draw(canvas, trail, _colours_along(theme_of(world.view).text), 1.6, 0.3 * (1 - solidity))
        if solidity > 0:
            colours = _colours_along(tint or world.view)
            _draw(canvas, trail, colours, 3.5 if tint else 5.0, solidity)


def draw_trail_of(canvas: Canvas, camera: Camera, timeline: Timeline, view: View, tint: Colour) -> None:
    """That of another run's lead."""
    if timeline.simulation.writing:
        _draw_trace(canvas, camera, timeline, tint)
        return
    _draw(canvas, _smoothed_trail(camera, timeline, view.trail_seconds, 0), _colours_along(tint), 3.5, 1.0)


def _draw_trace(canvas: Canvas, camera: Camera, timeline: Timeline, colour: Colour) -> None:
    """In place of a trail, along waypoints. It stays."""
    span = timeline.simulation.writing
    assert span
    points = timeline.tip_trace.between(span.start, min(span.stop, timeline.time))
    if len(points) > 1:
        x, y = camera.units(*points.T).T
        canvas.polyline(x, y, TRACE_WIDTH, colour)


def _smoothed_trail(camera: Camera, timeline: Timeline, seconds: float, member: int) -> Array:
    """With a gap wherever an angle wraps round."""
    mechanism = timeline.simulation.scene.mechanism
    trail = _trail(camera, timeline, seconds, member)
    if mechanism.has_bodies:
        return _smoothed(trail)
    leapt = leaps(mechanism, np.diff(trail[:, :2], axis=0).T, camera.scale / camera.unit)
    pieces = np.split(trail, np.flatnonzero(leapt) + 1)
    return np.vstack([rows for piece in pieces for rows in (_smoothed(piece), GAP)])


def _trail(camera: Camera, timeline: Timeline, seconds: float, member: int) -> Array:
    """The path of a member's tip since it last jumped, as rows of x, y and a strength that is 1 now."""
    now = timeline.time
    past = timeline.history.between(now - seconds, now)
    jumps = np.flatnonzero(past["jump"] >= (Jump.COPIES if member else Jump.EVERYONE))
    if len(jumps):
        past = past[jumps[-1] :]
    distinct = (past["t"] < now) & (past["jump"] != Jump.READINGS)  # a repeated point would bend the curve
    mechanism = timeline.simulation.scene.mechanism
    points = mechanism.points(timeline.sample_rows[:, member : member + 1], now)
    tip = camera.units(*points[mechanism.parts[-1].end, :, 0])
    path = np.vstack([camera.units(*past["tips"][distinct, :, member].T), tip])
    return np.column_stack([path, 1 - (now - np.append(past["t"][distinct], now)) / seconds])


def _draw(canvas: Canvas, trail: Array, colours: Array, width: float, opacity: float) -> None:
    strength = trail[:, 2].clip(0, 1)
    taper = strength**TAPERING
    paint = colours.take((taper * (SHADES - 1)).astype(int), axis=0)
    canvas.polyline(trail[:, 0], trail[:, 1], width * (0.2 + 0.8 * taper), paint, opacity * strength**FADING)


@lru_cache(maxsize=2 * FEW)
def _colours_along(paint: Colour | View) -> Array:
    """From a trail's thin end to its thick one, in one colour or through a view's palette."""
    colours = palette_on_stage(paint)[:, :3] if isinstance(paint, View) else paint
    return gilded(colours, np.linspace(0, 1, SHADES) ** (FADING / TAPERING))


def _smoothed(trail: Array) -> Array:
    for _ in range(MOST_SUBDIVISIONS):
        if not _needs_subdividing(trail):
            break
        trail = _subdivided(trail)
    return trail


def _needs_subdividing(trail: Array) -> bool:
    if not 4 <= len(trail) <= MOST_POINTS_TO_SUBDIVIDE:
        return False
    return bool(np.abs(np.diff(trail[:, :2], axis=0)).max() > LONGEST_SEGMENT)


def _subdivided(trail: Array) -> Array:
    """With a point between each pair, on the cubic through its four neighbours."""
    middles = (trail[:-1] + trail[1:]) / 2
    middles[1:-2] += (trail[1:-3] + trail[2:-2] - trail[:-4] - trail[3:-1]) / 16
    finer = np.empty((2 * len(trail) - 1, trail.shape[1]))
    finer[::2] = trail
    finer[1::2] = middles
    return finer
