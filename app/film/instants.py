"""The instants that a film's frame is made of."""

from collections.abc import Callable, Iterator
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from app.run.timeline import Timeline
from app.scene.scene import Scene
from app.view.stage.camera import Camera
from app.view.stage.exposure import MOST_MEMBERS_AS_SHEETS, LightBlur
from app.view.stage.grid import cell_members, grid_of
from app.view.stage.members import drawn_as_light
from app.view.stage.run_cells import run_camera
from app.view.stage.stage import Instant
from app.world.world import World
from physics.arrays import coordinates, rates

# It takes the world to a share of the shutter's span: with every member if told to, or else the sample alone.
Move = Callable[[float, bool], None]

# Design units that anything may move:
MOST_TRAVEL = 1.8  # from one instant to the next, and still blur evenly
MOST_STRAIGHT_TRAVEL = 16.0  # along a straight line, and stay within a quarter of a unit of its curved path

MOST_INSTANTS = 720
MOST_SPANS = 180

# Limits on the work of a frame. Past them a member shows as separate copies, which are lost among so many.
MOST_SAMPLES = 2_000_000  # of tips: the members times the samples of each
MOST_ROD_SAMPLES = 100_000
MOST_SWEPT = 400_000  # the members times the design units that the fastest travels
SAMPLES_OF_ANY_ENSEMBLE = 9  # that each member may have, however many there are

# Each member's rods are drawn at a time of their own. So many members blur as well as one more instant would.
MEMBERS_PER_INSTANT = 300

LONGEST_PROBE = 1 / 120  # seconds over which a speed is measured

MOST_TIP_MARKS = 10_000_000  # each tip has one for each span
BYTES_PER_MARK = 32  # with its place in the drawer's index


class Instants(NamedTuple):
    each: Iterator[Instant]
    blur: LightBlur


def sharp_instants(move: Move) -> Instants:
    """Only the instant when the shutter closes."""
    return Instants(_visit(move, [(1.0, True)]), LightBlur())


def blurred_instants(camera: Camera, world: World, span: float, move: Move) -> Instants:
    """Evenly spaced over the next `span` simulated seconds."""
    grid = grid_of(camera, world)
    cell = grid.camera_of(camera) if grid else run_camera(camera, world)
    timelines = [world.timeline, *(run.timeline for run in world.compared.runs if run.timeline and run.pose)]
    travel = max(_furthest_travel(cell, each, span) for each in timelines)
    needed = _pieces(travel / MOST_TRAVEL, MOST_INSTANTS)
    if not drawn_as_light(world):
        return Instants(_visit(move, [((k + 1) / needed, True) for k in range(needed)]), LightBlur())
    blur = light_blur(travel, len(cell_members(world)) if grid else world.simulation.count)
    per_span = ceil(needed / blur.spans)
    count = blur.spans * per_span
    return Instants(_visit(move, [(k / count, k % per_span == 0) for k in range(count + 1)]), blur)


def light_blur(travel: float, members: int) -> LightBlur:
    """For points that travel up to so many design units."""
    spans = _pieces(travel / MOST_STRAIGHT_TRAVEL, _most_spans(members))
    needed = _pieces(travel / MOST_TRAVEL, _most_samples(members))
    rod_samples = _pieces(
        needed / max(1, members // MEMBERS_PER_INSTANT),
        max(SAMPLES_OF_ANY_ENSEMBLE, MOST_ROD_SAMPLES // members),
    )
    nearly_straight = travel <= 2 * spans * MOST_STRAIGHT_TRAVEL
    swept = nearly_straight and members <= MOST_MEMBERS_AS_SHEETS and members * travel <= MOST_SWEPT
    return LightBlur(spans, ceil(needed / spans), rod_samples, swept)


def light_bytes(scene: Scene) -> int:
    """The most that a frame's dots and lines take, with one tip for each member."""
    count = scene.ensemble.count
    rods = len(scene.mechanism.parts) * max(count, MOST_ROD_SAMPLES)
    return BYTES_PER_MARK * (rods + count * _most_spans(count))


def _most_spans(members: int) -> int:
    return _pieces(MOST_TIP_MARKS // members, min(MOST_SPANS, _most_samples(members)))


def _most_samples(members: int) -> int:
    return max(SAMPLES_OF_ANY_ENSEMBLE, MOST_SAMPLES // members)


def _visit(move: Move, stops: list[tuple[float, bool]]) -> Iterator[Instant]:
    for share, lit in stops:
        move(share, lit)
        yield Instant(lit)


def _pieces(needed: float, most: int) -> int:
    return ceil(max(1, min(most, needed)))


def _furthest_travel(camera: Camera, timeline: Timeline, span: float) -> float:
    """Of any point of the sample, along its path, in design units."""
    probe = min(span, LONGEST_PROBE)
    mechanism = timeline.simulation.scene.mechanism
    rows = timeline.sample_rows
    moved = rows.copy()
    coordinates(moved)[:] += probe * rates(rows)
    travel = mechanism.points(moved, timeline.time + probe) - mechanism.points(rows, timeline.time)
    fastest = float(np.hypot(travel[:, 0], travel[:, 1]).max()) / probe
    # A point that is slow now may fall before the shutter closes.
    g, reach = abs(mechanism.g), mechanism.reach
    gained = min(g * span / 2, 2 * sqrt(g * reach))
    return (fastest + gained) * span * camera.scale / camera.unit
