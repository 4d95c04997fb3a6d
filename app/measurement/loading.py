"""From a file and a scene to a measurement, and a line that says how the file was read."""

import os
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from app.measurement.angles import own_coordinates
from app.measurement.files import open_sheet
from app.measurement.found_roles import found_roles
from app.measurement.limits import FEWEST_SAMPLES
from app.measurement.mixups import warn_of_mixups
from app.measurement.offsets import less_offsets
from app.measurement.points import angles_of_points
from app.measurement.rates import own_rates, torque_size
from app.measurement.remarks import Remarks
from app.measurement.roles import REVERSE, Roles, given_roles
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
from swinglab_language import paragraph, tr

GAP_MARKS = (-999, -9999, 999, 9999)  # as scripts write where they lost the pendulum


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
            error.reason = paragraph(error.reason, *remarks.warnings)
        raise
    count = tr(
        "Read {count:,} samples over {duration:.4g} s from {name}.",
        count=len(measurement.t),
        duration=measurement.duration,
        name=path.name,
    )
    summary = one_line(paragraph(count, *remarks.notes))
    return LoadedMeasurement(path, measurement, summary, tuple(map(one_line, remarks.warnings)))


def _measurement(sheet: Sheet, scene: Scene, remarks: Remarks) -> Measurement:
    mechanism = scene.mechanism
    if scene.data.columns:
        roles = given_roles(scene.data.columns, sheet, mechanism)
    else:
        roles = found_roles(sheet, mechanism, remarks)
    _check_columns(sheet, roles)
    _blank_gap_marks(sheet, roles, remarks)
    sheet.numbers[list(roles.reversed_columns)] *= -1
    remarks.notes.append(_roles_note(sheet, roles))
    timed = timed_rows(sheet, roles, scene.data.fps, remarks)
    torque = _torques(sheet, roles, timed, mechanism, remarks)
    if len(roles.of("q")) == mechanism.size:
        measurement = _from_coordinates(sheet, roles, timed, scene, torque, remarks)
    else:
        q, errors = angles_of_points(sheet, roles, timed, mechanism, remarks)
        measurement = Measurement(timed.t, q, torque=torque, tilt=True, systematic=errors)
    return _trimmed(less_offsets(measurement, scene, remarks), remarks)


def _check_columns(sheet: Sheet, roles: Roles) -> None:
    for role, index in roles.columns.items():
        values = sheet.numbers[index]
        values = values[np.isfinite(values)]
        if len(values) == 0:
            sheet.column(index, np.arange(len(sheet.row_numbers)))  # which names any text
        place = tr("column {column}", column=index + 1)
        if len(values) == 0 or (index in sheet.clocks and role != "t"):
            raise SceneError(
                place, tr("This column has no numbers that could be {role}. Check data.columns.", role=role)
            )
        if np.abs(values).max() > LARGEST:
            raise SceneError(
                place, tr("This column has a number above {most:g}. Leave such a cell empty.", most=LARGEST)
            )


def _blank_gap_marks(sheet: Sheet, roles: Roles, remarks: Remarks) -> None:
    measured = [index for role, index in roles.columns.items() if role not in ("t", "frame")]
    found = set()
    for index, mark in product(measured, GAP_MARKS):
        values = sheet.numbers[index]
        if _stands_apart(mark, values):
            values[values == mark] = np.nan
            found.add(mark)
    remarks.notes += [tr("The number {mark} is taken as a gap.", mark=mark) for mark in sorted(found)]


def _stands_apart(mark: int, values: Array) -> bool:
    """A pixel or an angle can have the same value, but then others come near it."""
    if mark not in values:
        return False
    others = values[np.isfinite(values) & (values != mark)]
    return len(others) > 0 and bool(np.abs(others - mark).min() > 0.2 * abs(mark))


def _roles_note(sheet: Sheet, roles: Roles) -> str:
    def described(role: str, index: int) -> str:
        text = sheet.headings[index].text
        if role[0] in "xy" and not roles.ordered:
            return text  # the geometry numbers the points
        if index in roles.reversed_columns:
            role = REVERSE + role
        return role if text in ("", role) else f'{role} = "{text}"'

    in_order = sorted(roles.columns, key=lambda role: roles.columns[role])
    columns = ", ".join(described(role, roles.columns[role]) for role in in_order)
    return tr("The columns are {columns}.", columns=columns)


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
    if is_free:
        warn_of_mixups(timed.t, given, convention, roles, scene.mechanism, remarks)
    v = None
    headings = [sheet.headings[index] for index in roles.of("v")]
    if len(headings) == scene.mechanism.size:
        v = own_rates(timed.t, q, values("v"), headings, scene.mechanism, convention, remarks)
    elif headings:
        remarks.notes.append(tr("The rates are not used, because some coordinates have none."))
    return Measurement(timed.t, q, v, torque, offsets=True)  # no sensor is set to 0 exactly


def _torques(
    sheet: Sheet, roles: Roles, timed: TimedRows, mechanism: Mechanism, remarks: Remarks
) -> Array | None:
    if not roles.of("tau"):
        if any(each.kind == "tau" for each in sheet.headings):
            remarks.warnings.append(
                tr("The file's torques are not used. To use them, name each in data.columns.")
            )
        return None
    torque = np.zeros((len(timed.t), mechanism.size))
    for k, coordinate in enumerate(mechanism.coordinates):
        index = roles.columns.get(f"tau{k + 1}")
        if index is None:
            remarks.notes.append(
                tr("Joint {joint} has no column of torques, so it is taken to have no motor.", joint=k + 1)
            )
        else:
            torque[:, k] = sheet.column(index, timed.rows) * torque_size(
                sheet.headings[index], coordinate.is_angle
            )
    return torque


def _check_enough(q: Array) -> None:
    if np.count_nonzero(np.isfinite(q).all(axis=1)) < FEWEST_SAMPLES:
        reason = tr(
            "The table has fewer than {fewest} rows in which every link is measured.", fewest=FEWEST_SAMPLES
        )
        raise SceneError("", reason)


def _trimmed(measurement: Measurement, remarks: Remarks) -> Measurement:
    """From the first whole sample to the last."""
    _check_enough(measurement.q)
    whole = measurement.t[np.isfinite(measurement.q).all(axis=1)]
    trimmed = measurement.between(whole[0], whole[-1])
    if gaps := len(trimmed.t) - len(whole):
        remarks.notes.append(tr("Samples with a gap: {count:,}.", count=gaps))
    return trimmed
