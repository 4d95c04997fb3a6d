"""From a file and a scene to a measurement, and a line that says how the file was read."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from app.measurement.angles import own_coordinates
from app.measurement.files import open_sheet
from app.measurement.limits import FEWEST_SAMPLES
from app.measurement.points import angles_of_points
from app.measurement.rates import own_rates, torque_size
from app.measurement.remarks import Remarks
from app.measurement.roles import Roles, found_roles, given_roles
from app.measurement.sheet import Sheet
from app.measurement.times import TimedRows, timed_rows
from app.scene.errors import SceneError, one_line
from app.scene.presets import SHIPPED_MEASUREMENT, shipped_measurement
from app.scene.scene import Scene
from app.scene.text.names import matching
from physics.arrays import Array
from physics.fitting.measurement import Measurement
from physics.mechanisms.description import LARGEST
from physics.mechanisms.mechanism import Mechanism


@dataclass(frozen=True)
class LoadedMeasurement:
    path: Path
    measurement: Measurement
    summary: str  # how the file was read
    warnings: tuple[str, ...]  # what was assumed, and may be wrong


def load_measurement(name: str | Path, scene: Scene) -> LoadedMeasurement:
    """In the coordinates of the scene's mechanism, read as its [data] table says. Raises SceneError."""
    is_shipped = isinstance(name, str) and matching(name, [SHIPPED_MEASUREMENT])
    path = shipped_measurement() if is_shipped else Path(os.path.expanduser(name))  # noqa: PTH111 - never raises
    remarks = Remarks()
    try:
        with np.errstate(invalid="ignore"):  # gaps and text are NaN and infinity
            measurement = _measurement(open_sheet(path, remarks), scene, remarks)
    except SceneError as error:
        error.source = str(name)
        if remarks.warnings:  # which may be the cause
            error.reason = f"{error.reason.rstrip('.')}. {' '.join(remarks.warnings)}"
        raise
    count = f"Read {len(measurement.t):,} samples over {measurement.duration:.4g} s from {path.name}."
    summary = one_line(" ".join([count, *remarks.notes]))
    return LoadedMeasurement(path, measurement, summary, tuple(map(one_line, remarks.warnings)))


def _measurement(sheet: Sheet, scene: Scene, remarks: Remarks) -> Measurement:
    mechanism = scene.mechanism
    if scene.data.columns:
        roles = given_roles(scene.data.columns, sheet, mechanism)
    else:
        roles = found_roles(sheet, mechanism, remarks)
    _check_columns(sheet, roles)
    remarks.notes.append(_roles_note(sheet, roles))
    timed = timed_rows(sheet, roles, scene.data.fps, remarks)
    torque = _torques(sheet, roles, timed, mechanism, remarks)
    if len(roles.of("q")) == mechanism.size:
        measurement = _from_coordinates(sheet, roles, timed, scene, torque, remarks)
    else:
        q = angles_of_points(sheet, roles, timed, mechanism, remarks)
        measurement = Measurement(timed.t, q, torque=torque, tilt=True)
    return _trimmed(measurement, remarks)


def _check_columns(sheet: Sheet, roles: Roles) -> None:
    for role, index in roles.columns.items():
        values = sheet.numbers[index]
        values = values[np.isfinite(values)]
        if len(values) == 0:
            sheet.column(index, np.arange(len(sheet.row_numbers)))  # which names any text
        if len(values) == 0 or (index in sheet.clocks and role != "t"):
            raise SceneError(
                f"column {index + 1}", f"has no numbers that could be {role}; check data.columns"
            )
        if np.abs(values).max() > LARGEST:
            raise SceneError(
                f"column {index + 1}", f"has a number above {LARGEST:g}; leave such a cell empty"
            )


def _roles_note(sheet: Sheet, roles: Roles) -> str:
    def described(role: str, index: int) -> str:
        text = sheet.headings[index].text
        if role[0] in "xy" and not roles.ordered:
            return text  # the geometry numbers the points
        return role if text in ("", role) else f'{role} = "{text}"'

    in_order = sorted(roles.columns, key=lambda role: roles.columns[role])
    return f"The columns are {', '.join(described(role, roles.columns[role]) for role in in_order)}."


def _from_coordinates(
    sheet: Sheet, roles: Roles, timed: TimedRows, scene: Scene, torque: Array | None, remarks: Remarks
) -> Measurement:
    def values(stem: str) -> Array:
        return np.column_stack([sheet.column(index, timed.rows) for index in roles.of(stem)])

    is_free = torque is None and not scene.has_motors
    given = values("q")
    _check_enough(given)
    headings = [sheet.headings[index] for index in roles.of("q")]
    q, convention = own_coordinates(timed.t, given, headings, scene, is_free, remarks)
    v = None
    headings = [sheet.headings[index] for index in roles.of("v")]
    if len(headings) == scene.mechanism.size:
        v = own_rates(timed.t, q, values("v"), headings, scene.mechanism, convention, remarks)
    elif headings:
        remarks.notes.append("The rates are not used, because some coordinates have none.")
    return Measurement(timed.t, q, v, torque, offsets=True)  # no sensor is set to 0 exactly


def _torques(
    sheet: Sheet, roles: Roles, timed: TimedRows, mechanism: Mechanism, remarks: Remarks
) -> Array | None:
    if not roles.of("tau"):
        if any(each.kind == "tau" for each in sheet.headings):
            remarks.warnings.append(
                "The file's torques are not used. To use them, name each in data.columns."
            )
        return None
    torque = np.zeros((len(timed.t), mechanism.size))
    for k, coordinate in enumerate(mechanism.coordinates):
        index = roles.columns.get(f"tau{k + 1}")
        if index is None:
            remarks.notes.append(f"Joint {k + 1} has no column of torques, so it is taken to have no motor.")
        else:
            torque[:, k] = sheet.column(index, timed.rows) * torque_size(
                sheet.headings[index], coordinate.is_angle
            )
    return torque


def _check_enough(q: Array) -> None:
    if np.count_nonzero(np.isfinite(q).all(axis=1)) < FEWEST_SAMPLES:
        raise SceneError("", f"has fewer than {FEWEST_SAMPLES} rows in which every link is measured")


def _trimmed(measurement: Measurement, remarks: Remarks) -> Measurement:
    """From the first whole sample to the last."""
    _check_enough(measurement.q)
    whole = measurement.t[np.isfinite(measurement.q).all(axis=1)]
    trimmed = measurement.between(whole[0], whole[-1])
    if gaps := len(trimmed.t) - len(whole):
        remarks.notes.append(f"Samples with a gap: {gaps:,}.")
    return trimmed
