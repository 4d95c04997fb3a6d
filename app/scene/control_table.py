"""Reading and writing the [control] table."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields, replace
from typing import cast

import numpy as np

from app.scene.control import PATHS, Control, PerJoint, torque_units
from app.scene.errors import SceneError, Warn, ignore
from app.scene.limits import LONGEST_DURATION
from app.scene.readers import (
    Reader,
    bounded,
    common_unit,
    entries,
    one_of,
    position,
    quantity,
    several,
    whole,
)
from app.scene.table import Document, Table, changed_settings, numbered
from app.scene.text.numerals import in_plain_list_signs
from app.scene.text.units import HERTZ
from physics.control.controller import Controller
from physics.control.paths import MOST_WAYPOINTS
from physics.control.settings import LAWS, LEAST_RATE, MOST_RATE, MOST_SEED, SETTINGS_USED
from physics.errors import InvalidValue
from physics.kinematics import ELBOWS, Elbow
from physics.linear.holding import balanced_pose
from physics.mechanisms.description import LARGEST
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import N_, tr

POINTS_EXAMPLE = "points = [[1, 0], [1, 0.5]]"
PAIR = r"\[[^\[\]]+\]"
GAINS_OF_JOINTS = N_("has a gain for each joint, but impedance needs one number, or two for x and y")
GAINS_OF_TIP = N_("has two gains, but the law {law} needs one number, or one for each of the {count} joints")
ANGULAR_GAIN_UNITS = {"kp": "N·m/rad", "ki": "N·m/rad/s", "kd": "N·m·s"}
LINEAR_GAIN_UNITS = {"kp": "N/m", "ki": "N/m/s", "kd": "N·s/m"}


def read_control(given: object, mechanism: Mechanism, start: Sequence[float], warn: Warn = ignore) -> Control:
    size = mechanism.size
    units = torque_units(mechanism)
    entry_keys = [*numbered("torque", size), *numbered("target", size)]
    table = Table("control", given, [*(each.name for each in fields(Control)), *entry_keys])
    torque = table.vector("torque", [bounded(unit) for unit in units], [0.0] * size)
    pose = [bounded(each.unit) for each in mechanism.coordinates]
    aims = zip(mechanism.coordinates, numbered("target", size), strict=True)
    target = [position(each.unit, table.path(key), warn) for each, key in aims]
    law = table.read("law", one_of(LAWS), _implied_law(table, torque))
    control = Control(
        law=law,
        torque=torque,
        target=table.vector("target", target, start),
        delay=table.read("delay", quantity("s", 0, LONGEST_DURATION), Control.delay),
        kp=table.read("kp", _gain("kp", law, mechanism), Control.kp),
        kd=table.read("kd", _gain("kd", law, mechanism), Control.kd),
        limit=table.read("limit", _per_joint(units), Control.limit),
        model_mass=table.read("model_mass", quantity("", 0, 1000), Control.model_mass),
        elbow=cast(Elbow, table.read("elbow", one_of(ELBOWS), Control.elbow)),
        path=table.read("path", one_of(PATHS), "waypoints" if "points" in table else Control.path),
        departure=table.vector("departure", pose, start) if "departure" in table else (),
        duration=table.read("duration", quantity("s", 1e-3, LONGEST_DURATION), Control.duration),
        centre=table.read("centre", several(bounded("m"), 2), Control.centre),
        radius=table.read("radius", quantity("m", 0, LARGEST), Control.radius),
        period=table.read("period", quantity("s", -LONGEST_DURATION, LONGEST_DURATION), Control.period),
        passive=table.read("passive", _joints(size), Control.passive),
        state_weights=table.read("state_weights", _weights(2 * size), Control.state_weights),
        torque_weights=table.read("torque_weights", _weights(None), Control.torque_weights),
        point=table.read("point", several(bounded("m"), 2), Control.point),
        points=table.read("points", _points, Control.points),
        ki=table.read("ki", _per_joint(_gain_units("ki", mechanism)), Control.ki),
        rate=table.read("rate", quantity(HERTZ, LEAST_RATE, MOST_RATE), Control.rate),
        latency=table.read("latency", quantity("s", 0, LONGEST_DURATION), Control.latency),
        noise=table.read("noise", _noise(mechanism), Control.noise),
        seed=table.read("seed", whole(0, MOST_SEED), Control.seed),
    )
    has_target = any(key in table for key in ("target", *numbered("target", size)))
    if control.needs_plan and not has_target:
        reason = tr(
            "the swing-up has no target yet, so it stays near the start. Set control.target to the top"
        )
        warn(SceneError(table.path("law"), reason, control.law))
    if control.follows and control.passive and not has_target:
        control = replace(control, target=_balanced_start(mechanism, start, control.passive))
    _check_law(control, table, mechanism, start, warn)
    _warn_of_unused(control, table, warn)
    return control


def write_control(control: Control, start: Sequence[float]) -> Document:
    table = changed_settings(control)
    if not any(control.torque):
        table.pop("torque", None)
    if control.target == tuple(start) and not control.aims:
        table.pop("target", None)
    if control.points:  # which would imply their own path
        table |= {"path": control.path, "points": list(map(list, control.points))}
    return {"law": control.law, **table} if table else {}


def _check_law(
    control: Control, table: Table, mechanism: Mechanism, start: Sequence[float], warn: Warn
) -> None:
    """Whether it can act on this mechanism. A refusal names the key of the table."""
    if control.path_in_force == "waypoints" and not control.points:
        raise SceneError(
            table.path("points"), tr("the path needs its points, as in {example}", example=POINTS_EXAMPLE)
        )
    try:
        for force in control.forces(0.0, control.departure or start):
            force.settings(mechanism)
            for caution in force.cautions(mechanism) if isinstance(force, Controller) else []:
                warn(SceneError(table.path("law"), caution, control.law))
    except InvalidValue as error:
        value = error.value if error.key == "points" else table.given.get(error.key, error.value)
        raise SceneError(table.path(error.key), error.reason, value) from None


def _warn_of_unused(control: Control, table: Table, warn: Warn) -> None:
    if control.follows and control.path != "step" and not control.uses("path"):
        reason = tr("the law {law} goes to control.target, and follows no path", law=control.law)
        warn(table.refusal("path", reason))
    if control.uses("point") and any(control.torque):
        reason = tr("the law impedance adds no constant torque")
        warn(SceneError(table.path("torque"), reason, list(control.torque)))


def _implied_law(table: Table, torque: Sequence[float]) -> str:
    """A target or a torque with no law named is meant to act."""
    if "point" in table:
        return "impedance"
    if any(key.startswith(("target", "path", "points")) and key in table for key in table.given):
        return "computed-torque"
    return "torque" if any(torque) else "none"


def _balanced_start(
    mechanism: Mechanism, start: Sequence[float], passive: Sequence[int]
) -> tuple[float, ...]:
    """The default target, since a passive joint cannot be held just anywhere."""
    pose = balanced_pose(mechanism.nominal, np.array(start), [joint - 1 for joint in passive])
    return tuple(start if pose is None else pose.tolist())


def _weights(length: int | None) -> Reader[PerJoint]:
    def read(given: object) -> PerJoint:
        if _is_list(given):
            return several(quantity("", 0), length)(given)
        return quantity("", 0)(given)

    return read


def _joints(size: int) -> Reader[tuple[int, ...]]:
    def read(given: object) -> tuple[int, ...]:
        return tuple(sorted({whole(1, size)(each) for each in entries(given)}))

    return read


def _points(given: object) -> tuple[tuple[float, ...], ...]:
    """Text such as `[[1, 0], [50 cm, 1]]` is what a shell or a typed field gives."""
    pairs = given
    if isinstance(given, str):
        text = in_plain_list_signs(given)
        if not re.sub(PAIR, "", text).strip("[],; \u3000"):
            pairs = re.findall(PAIR, text)
    if not isinstance(pairs, list | tuple) or any(isinstance(each, int | float) for each in pairs):
        raise SceneError("", tr("must be a list of points, as in {example}", example=POINTS_EXAMPLE), given)
    if len(pairs) > MOST_WAYPOINTS:
        raise SceneError(
            "", tr("has {count:,} points; the most is {most}", count=len(pairs), most=MOST_WAYPOINTS)
        )
    return tuple(map(several(bounded("m"), 2), pairs))


def _gain(key: str, law: str, mechanism: Mechanism) -> Reader[PerJoint]:
    """A spring at the tip has a gain for x and one for y. They are kept while the motors are off."""
    # The gains of computed torque give accelerations, so a motor's units would be wrong.
    at_joints = _per_joint([""] * mechanism.size if law == "computed-torque" else _gain_units(key, mechanism))
    at_tip = _per_joint([LINEAR_GAIN_UNITS[key]] * 2)

    def for_any_law(given: object) -> PerJoint:
        with suppress(SceneError):
            return at_tip(given)
        return at_joints(given)

    def for_law(given: object) -> PerJoint:
        is_at_tip = "point" in SETTINGS_USED[law]
        count = len(given) if isinstance(given, list | tuple) else None
        if is_at_tip and count == mechanism.size != 2:
            raise SceneError("", tr(GAINS_OF_JOINTS), given)
        if not is_at_tip and count == 2 != mechanism.size:
            raise SceneError("", tr(GAINS_OF_TIP, law=law, count=mechanism.size), given)
        return (at_tip if is_at_tip else at_joints)(given)

    return for_any_law if law == "none" else for_law


def _gain_units(key: str, mechanism: Mechanism) -> list[str]:
    return [
        (ANGULAR_GAIN_UNITS if each.is_angle else LINEAR_GAIN_UNITS)[key] for each in mechanism.coordinates
    ]


def _noise(mechanism: Mechanism) -> Reader[PerJoint]:
    """One number is in the coordinates' unit, and in that unit per second for their rates."""
    units: list[str] = [each.unit for each in mechanism.coordinates]
    each_own = _per_joint([*units, *(f"{unit}/s" for unit in units)])
    return lambda given: each_own(given) if _is_list(given) else _per_joint(units)(given)


def _is_list(given: object) -> bool:
    if isinstance(given, str):
        return any(sign in in_plain_list_signs(given) for sign in "[;")
    return isinstance(given, list | tuple)


def _per_joint(units: list[str]) -> Reader[PerJoint]:
    def read(given: object) -> PerJoint:
        if _is_list(given):
            listed = zip(units, entries(given, len(units)), strict=True)
            return tuple(quantity(unit, 0, LARGEST)(each) for unit, each in listed)
        return quantity(common_unit(units), 0, LARGEST)(given)

    return read
