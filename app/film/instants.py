"""The instants that a film's frame is made of. `move` takes the world to a share of the shutter's span."""

from collections.abc import Callable, Iterator
from math import ceil

import numpy as np

from app.view.palette import GOLDEN
from app.view.stage.camera import Camera
from app.view.stage.members import drawn_as_light
from app.view.stage.stage import Instant
from app.world.world import World
from physics.arrays import coordinates, rates

MOST_TRAVEL = 1.8  # design units that anything may move from one instant to the next and still blur evenly
MOST_SOLID_INSTANTS = 24
MOST_LIGHT_INSTANTS = 9  # fewer, since an ensemble's rods are slow to draw

# An ensemble's rods are split into groups, and each instant draws one group. Every rod is still drawn in
# every frame, at a fraction of the cost of drawing it at every instant.
LEAST_GROUP_SIZE = 300
MOST_GROUPS = 16


def sharp_instants(move: Callable[[float], None], every_rod: bool) -> Iterator[Instant]:
    """Only the instant when the shutter closes."""
    move(1.0)
    yield Instant(rods=slice(None) if every_rod else None)


def blurred_instants(
    camera: Camera, world: World, span: float, move: Callable[[float], None]
) -> Iterator[Instant]:
    """Evenly spaced over the next `span` simulated seconds."""
    groups = min(max(world.simulation.count // LEAST_GROUP_SIZE, 1), MOST_GROUPS)
    count = groups * ceil(_instants_needed(camera, world, span) / groups)
    # Shuffled, since neighbours taken in order can move in step with the shutter, and show as stripes.
    order = np.argsort(np.arange(groups) * GOLDEN % 1).tolist()
    for k in range(count):
        move((k + 1) / count)
        yield Instant(share=1 / count, rods=slice(order[k % groups], None, groups))


def _instants_needed(camera: Camera, world: World, span: float) -> float:
    """As many as the fastest point of the sample calls for."""
    rows = world.timeline.sample_rows
    moved = rows.copy()
    coordinates(moved)[:] += span * rates(rows)
    travel = world.mechanism.points(moved, world.time + span) - world.mechanism.points(rows, world.time)
    furthest = float(np.hypot(travel[:, 0], travel[:, 1]).max()) * camera.scale / camera.unit
    most = MOST_LIGHT_INSTANTS if drawn_as_light(world) else MOST_SOLID_INSTANTS
    return max(1, min(most, furthest / MOST_TRAVEL))
