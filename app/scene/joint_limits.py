"""What a scene is told about its joints' limits."""

from collections.abc import Sequence

from app.scene.control import Control
from app.scene.errors import SceneError, Warn
from app.scene.text.quantities import radians_advice
from physics.arrays import coordinates, ensemble_of
from physics.degrees import seems_degrees
from physics.mechanisms.joint_limits import move_within_limits, start_warning, target_warning
from physics.mechanisms.mechanism import Mechanism


def admitted_start(mechanism: Mechanism, q: Sequence[float], warn: Warn) -> tuple[float, ...]:
    rows = ensemble_of(q)
    if reason := start_warning(mechanism, rows):
        warn(SceneError("start.q", reason))
        move_within_limits(mechanism, rows)
    return tuple(coordinates(rows)[:, 0].tolist())


def warn_of_target(mechanism: Mechanism, control: Control, warn: Warn) -> None:
    aims_at_pose = control.uses("target") and (not control.moves_target or control.path == "quintic")
    if aims_at_pose and (reason := target_warning(mechanism, control.target)):
        warn(SceneError("control.target", reason))


def warn_of_degrees_in_limits(mechanism: Mechanism, warn: Warn) -> None:
    for each in mechanism.parameters:
        angle = mechanism.given.get(each.name, 0.0)
        if each.optional and each.unit == "rad" and seems_degrees(angle):
            warn(SceneError(f"parameters.{each.name}", radians_advice(angle), angle))
