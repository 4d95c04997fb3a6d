"""Where on the stage each angle among the coordinates can be seen."""

from collections.abc import Iterator
from math import atan2
from typing import NamedTuple

import numpy as np

from app.view.stage.bodies import PlacedBody
from app.view.stage.rigging import CustomBody
from app.world.world import World
from physics.arrays import Array, coordinates


class Angle(NamedTuple):
    coordinate: int
    vertex: Array
    zero: float  # the direction that it is measured from
    sense: float = 1.0  # -1 if it grows clockwise


def angles_of(world: World, bodies: list[PlacedBody]) -> Iterator[Angle]:
    q = coordinates(world.lead)[:, 0]
    return _found(world, q, bodies) if isinstance(bodies[0], CustomBody) else _at_joints(world, q, bodies)


def _at_joints(world: World, q: Array, bodies: list[PlacedBody]) -> Iterator[Angle]:
    heading = 0.0
    for k, (coordinate, body) in enumerate(zip(world.mechanism.coordinates, bodies, strict=False)):
        if coordinate.is_angle:
            zero = coordinate.zero + (heading if coordinate.relative else 0)
            heading = zero + q[k]
            yield Angle(k, body.start, zero)


def _found(world: World, q: Array, bodies: list[PlacedBody]) -> Iterator[Angle]:
    """At the first link, or else block, that turns exactly as the coordinate does. There may be none."""
    mechanism = world.mechanism
    points, moves = (
        mechanism.points(world.lead, world.time)[..., 0],
        mechanism.point_jacobians(q[None], world.time),
    )
    links = [(body.part.start, body.part.end) for body in bodies]
    blocks = [(bodies[k].part.end, ahead) for k, ahead in mechanism.parsed.heading_points.items()]
    first = bodies[0]
    assert isinstance(first, CustomBody) and first.points is not None
    for k, coordinate in enumerate(mechanism.coordinates):
        for start, end in (*links, *blocks) if coordinate.is_angle else ():
            line, change = (
                complex(*points[end] - points[start]),
                complex(*(moves[end] - moves[start])[0, :, k]),
            )
            sense = float(np.sign((change / line).imag)) if line else 0.0
            if sense and abs(change / line - 1j * sense) < 1e-6:
                yield Angle(k, first.points[start], atan2(line.imag, line.real) - sense * q[k], sense)
                break
