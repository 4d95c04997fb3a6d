"""Columns of x and y as a linkage's angles."""

from math import degrees

import numpy as np

from app.measurement.angles import within_first_turn
from app.measurement.conventions import Convention
from app.measurement.headings import ColumnHeading
from app.measurement.remarks import Remarks
from app.measurement.roles import Roles
from app.measurement.sheet import Sheet
from app.measurement.times import TimedRows
from app.scene.errors import SceneError
from physics.arrays import Array
from physics.errors import InvalidValue, NotApplicable
from physics.fitting.positions import TrackedAngles, angles_from_positions
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr


def angles_of_points(
    sheet: Sheet, roles: Roles, timed: TimedRows, mechanism: Mechanism, remarks: Remarks
) -> tuple[Array, Array]:
    """The angles, and their systematic errors."""
    pairs = list(zip(roles.of("x"), roles.of("y"), strict=True))
    sizes = {k: sheet.headings[k].size_in("m") for pair in pairs for k in pair}
    in_metres = all(sizes.values())
    scales = {k: size if size and in_metres else 1.0 for k, size in sizes.items()}
    tracks = [np.column_stack([sheet.column(k, timed.rows) * scales[k] for k in pair]) for pair in pairs]
    names = _names([sheet.headings[x] for x, _ in pairs], roles)
    try:
        tracked = angles_from_positions(
            timed.t, np.stack(tracks, axis=1), mechanism.size, roles.ordered, names
        )
    except (NotApplicable, InvalidValue) as error:
        raise SceneError("", str(error)) from None
    _describe(tracked, names, "m" if in_metres else "", remarks)
    convention = Convention.of(mechanism)
    errors = convention._replace(zero="down").to_angles(tracked.pivot_errors)
    return within_first_turn(convention.to_angles(tracked.angles)), errors


def _names(headings: list[ColumnHeading], roles: Roles) -> list[str]:
    """The first kind of name that tells the tracks apart."""
    if roles.ordered:
        first = 0 if "x0" in roles.columns else 1
        return [f"(x{k}, y{k})" for k in range(first, first + len(headings))]
    for names in ([each.track for each in headings], [each.name for each in headings]):
        if all(names) and len(set(names)) == len(names):
            return [f'"{name}"' for name in names]
    return [str(k + 1) for k in range(len(headings))]


def _describe(tracked: TrackedAngles, names: list[str], unit: str, remarks: Remarks) -> None:
    notes = remarks.notes
    if tracked.pivot_track is None:
        x, y = tracked.pivot.round(9) + 0.0  # with no -0 or 1e-17
        notes.append(tr("The pivot is found at ({x:.4g}, {y:.4g}).", x=x, y=y))
    else:
        notes.append(tr("The pivot is track {track}.", track=names[tracked.pivot_track]))
    for link, (track, length) in enumerate(zip(tracked.order, tracked.lengths, strict=True), 1):
        size = f"{length:.4g} {unit}".strip()
        notes.append(
            tr(
                "Link {link} ends at track {track}, and is {size} long.",
                link=link,
                track=names[track],
                size=size,
            )
        )
    tilt = abs(degrees(tracked.tilt))
    if tracked.y_down:
        notes.append(tr("The y axis points down, about {tilt:.1f}° from the vertical.", tilt=tilt))
    else:
        notes.append(tr("The y axis points up, about {tilt:.1f}° from the vertical.", tilt=tilt))
    if slips := np.count_nonzero(tracked.slips):
        notes.append(tr("Rows where the tracking slipped are set aside: {count:,}.", count=slips))
    remarks.warnings.extend(map(tr, tracked.warnings))
