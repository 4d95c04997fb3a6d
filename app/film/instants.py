"""The instants that a film's frame is made of."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from app.scene.scene import Scene
from app.view.stage.camera import Camera
from app.view.stage.exposure import LightBlur
from app.view.stage.members import drawn_as_light
from app.view.stage.stage import Instant
from app.world.world import World
from physics.arrays import coordinates, rates

# It takes the world to a share of the shutter's span: with every member if told to, or else the sample alone.
Move = Callable[[float, bool], None]

# Design units that anything may move:
MOST_TRAVEL = 1.8  # from one instant to the next, and still blur evenly
MOST_STRAIGHT_TRAVEL = 16.0  # along a straight line, and stay within a quarter of a unit of its curved path

MOST_SOLID_INSTANTS = 24
MOST_LIGHT_INSTANTS = 9  # fewer, since an ensemble is slow to draw

# Each member's rods are drawn at a time of their own. So many members blur as well as one more instant would.
MEMBERS_PER_INSTANT = 300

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
    travel = _furthest_travel(camera, world, span)
    if not drawn_as_light(world):
        count = _pieces(travel / MOST_TRAVEL, MOST_SOLID_INSTANTS)
        return Instants(_visit(move, [((k + 1) / count, True) for k in range(count)]), LightBlur())
    needed = _pieces(travel / MOST_TRAVEL, MOST_LIGHT_INSTANTS)
    spans = _pieces(travel / MOST_STRAIGHT_TRAVEL, _most_spans(world.simulation.count))
    tip_samples = ceil(needed / spans)
    rod_samples = ceil(needed / max(1, world.simulation.count // MEMBERS_PER_INSTANT))
    count = spans * tip_samples
    stops = [(k / count, k % tip_samples == 0) for k in range(count + 1)]
    return Instants(_visit(move, stops), LightBlur(spans, tip_samples, rod_samples))


def light_bytes(scene: Scene) -> int:
    """The most that a frame's dots and lines take, with one tip for each member."""
    count = scene.ensemble.count
    return BYTES_PER_MARK * count * (len(scene.mechanism.parts) + _most_spans(count))


def _most_spans(members: int) -> int:
    return _pieces(MOST_TIP_MARKS // members, MOST_LIGHT_INSTANTS)


def _visit(move: Move, stops: list[tuple[float, bool]]) -> Iterator[Instant]:
    for share, lit in stops:
        move(share, lit)
        yield Instant(lit)


def _pieces(needed: float, most: int) -> int:
    return ceil(max(1, min(most, needed)))


def _furthest_travel(camera: Camera, world: World, span: float) -> float:
    """Of any point of the sample, in design units."""
    rows = world.timeline.sample_rows
    moved = rows.copy()
    coordinates(moved)[:] += span * rates(rows)
    travel = world.mechanism.points(moved, world.time + span) - world.mechanism.points(rows, world.time)
    return float(np.hypot(travel[:, 0], travel[:, 1]).max()) * camera.scale / camera.unit
