"""Poses outside a joint's limits. A stop is so stiff that it would fling a start from there."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array, coordinates, ensemble_of
from physics.degrees import warn_of_degrees
from physics.errors import warn
from physics.forces.stops import JointStops
from physics.mechanisms.linkage import Linkage
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

# How deep a pose may be pressed into a stop, in units of its onset. A start may be saved during an impact.
START_DEPTH = 10.0
TARGET_DEPTH = 1.0


def move_within_limits(mechanism: Mechanism, rows: Array) -> None:
    """Put each joint that is outside its limits on the nearer one. The other joints keep their angles."""
    for joint, excess in _excesses(mechanism, rows, START_DEPTH):
        coordinates(rows)[:] -= np.outer(np.linalg.inv(mechanism.joints)[:, joint], excess)


def start_warning(mechanism: Mechanism, rows: Array) -> str | None:
    for joint, _ in _excesses(mechanism, rows, START_DEPTH):
        return tr("joint {k} is outside its limits, so it starts at the nearer one", k=joint + 1)
    return None


def target_warning(mechanism: Mechanism, target: ArrayLike) -> str | None:
    for joint, _ in _excesses(mechanism, ensemble_of(target), TARGET_DEPTH):
        return tr(
            "joint {k} is outside its limits there, so it will stop before it reaches the target", k=joint + 1
        )
    return None


def admit_starts(mechanism: Mechanism, rows: Array) -> None:
    """For starts from Python: `move_within_limits`, with a PhysicsWarning."""
    for each in mechanism.parameters:
        if each.optional and each.unit == "rad" and each.name in mechanism.given:
            warn_of_degrees(each.name, mechanism.values[each.name])
    if reason := start_warning(mechanism, rows):
        warn(f"q: {reason}")
        move_within_limits(mechanism, rows)


def _excesses(mechanism: Mechanism, rows: Array, depth: float) -> Iterator[tuple[int, Array]]:
    """Each joint that is too deep in a stop for some member, and by how much those members pass the limit."""
    if not isinstance(mechanism, Linkage):
        return
    for stops in mechanism.stops_with(mechanism.values_of(rows)):
        if isinstance(stops, JointStops):
            angles = mechanism.joints[stops.coordinate] @ coordinates(rows)
            excess = angles - np.clip(angles, stops.low, stops.high)
            too_deep = np.abs(excess) > depth * stops.onset
            if too_deep.any():
                yield stops.coordinate, excess * too_deep
