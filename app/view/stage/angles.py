"""Where on the stage each angle among the coordinates can be seen."""

from collections.abc import Iterator
from math import atan2
from typing import NamedTuple

import numpy as np

from app.view.stage.bodies import PlacedBody
from app.view.stage.custom_bodies import CustomBody
from physics.arrays import Array, ensemble_of
from physics.mechanisms.mechanism import Mechanism


class Angle(NamedTuple):
    coordinate: int
    vertex: Array
    zero: float  # the direction that it is measured from
    sense: float = 1.0  # -1 if it grows clockwise


def angles_of(mechanism: Mechanism, q: Array, t: float, bodies: list[PlacedBody]) -> Iterator[Angle]:
    if isinstance(bodies[0], CustomBody):
        return _custom_angles(q, t, bodies[0])
    return _joint_angles(mechanism, q, bodies)


def _joint_angles(mechanism: Mechanism, q: Array, bodies: list[PlacedBody]) -> Iterator[Angle]:
    heading = 0.0
    for k, (coordinate, body) in enumerate(zip(mechanism.coordinates, bodies, strict=False)):
        if coordinate.is_angle:
            zero = coordinate.zero + (heading if coordinate.relative else 0)
            heading = zero + q[k]
            yield Angle(k, body.start, zero)


def _custom_angles(q: Array, t: float, body: CustomBody) -> Iterator[Angle]:
    """Each is at the first link, or else block, that turns exactly as it does. There may be none."""
    system = body.system
    points = system.points(ensemble_of(q), t)[..., 0]
    jacobians = system.point_jacobians(q[None], t)
    links = [(part.start, part.end) for part in system.parts]
    blocks = [(system.parts[k].end, ahead) for k, ahead in system.parsed.heading_points.items()]
    for k, coordinate in enumerate(system.coordinates):
        if not coordinate.is_angle:
            continue
        for start, end in links + blocks:
            line = complex(*points[end] - points[start])
            if not line:
                continue
            # The real part is how fast the line lengthens, and the imaginary part how fast it turns.
            change = complex(*(jacobians[end] - jacobians[start])[0, :, k]) / line
            sense = float(np.sign(change.imag))
            if sense and abs(change - 1j * sense) < 1e-6:
                yield Angle(k, body.points[start], atan2(line.imag, line.real) - sense * q[k], sense)
                break
