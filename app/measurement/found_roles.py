"""The role of each column, as its heading shows it."""

import re

import numpy as np

from app.measurement.headings import ColumnHeading, is_from_origin
from app.measurement.remarks import Remarks
from app.measurement.role_advice import unknown_roles
from app.measurement.roles import Columns, Roles, columns_option, has_points, missing_roles, own_names
from app.measurement.sheet import Sheet
from app.scene.errors import SceneError
from app.scene.table import numbered
from app.scene.text.names import matching
from physics.mechanisms.linkage import Linkage
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr


def found_roles(sheet: Sheet, mechanism: Mechanism, remarks: Remarks) -> Roles:
    filled = [k for k, column in enumerate(sheet.numbers) if np.isfinite(column).any()]
    # A column of text that nothing can stand in for is kept, so that its text is what gets refused.
    kinds = {"", *(sheet.headings[k].kind for k in filled), *("t" for _ in sheet.clocks)}
    worded = [k for k, each in enumerate(sheet.headings) if sheet.texts[k] and each.kind not in kinds]
    runs = _runs(sheet, sorted(filled + worded))
    roles = _roles_among(runs[0], sheet, mechanism, remarks)
    if len(runs) > 1:
        name = next(sheet.headings[k].run for k in runs[0] if sheet.headings[k].run)
        shift = runs[1][0] - runs[0][0]
        option = columns_option({role: index + shift for role, index in roles.columns.items()})
        remarks.warnings.append(
            tr(
                'The file holds {count} runs, and only the first, "{name}", is read. '
                "For the next, add {option}.",
                count=len(runs),
                name=name,
                option=option,
            )
        )
    return roles


def _runs(sheet: Sheet, filled: list[int]) -> list[list[int]]:
    """The columns of each run. Runs that lie side by side each have a time, or repeat the same headings."""
    headings = [sheet.headings[k] for k in filled]
    timed = list(dict.fromkeys(each.run for each in headings if each.kind == "t" and each.run))
    numbered_runs = list(dict.fromkeys(each.run for each in headings if re.search(r"(?i)run|#", each.run)))
    names = max(timed, numbered_runs, key=len)
    if len(names) < 2:
        return [filled]
    shared = [k for k in filled if not sheet.headings[k].run]
    return [[k for k in filled if sheet.headings[k].run == name] + shared for name in names]


def _roles_among(indices: list[int], sheet: Sheet, mechanism: Mechanism, remarks: Remarks) -> Roles:
    headings = {k: sheet.headings[k] for k in indices}
    own = own_names(mechanism)
    named: Columns = {}
    for k, heading in headings.items():
        name = matching(heading.name, own)
        if name and not isinstance(mechanism, Linkage):
            named.setdefault(own[name], k)
    others = {k: heading for k, heading in headings.items() if k not in named.values()}

    def of_kind(kind: str) -> dict[int, ColumnHeading]:
        return {k: heading for k, heading in others.items() if heading.kind == kind}

    size = mechanism.size
    times = [k for k in of_kind("t") if k not in sheet.clocks] or [k for k in sheet.clocks if k in indices]
    timing = {role: found[0] for role, found in (("t", times), ("frame", list(of_kind("frame")))) if found}
    torques = _by_link("tau", of_kind("tau"), size)
    angles = _by_link("q", of_kind("q"), size) | named
    points = _points(of_kind("x"), of_kind("y"), size) if has_points(mechanism) else {}
    # Tracker's θ is a point's direction from the origin, which is not the angle of its link.
    are_numbered = all(each.link is not None for each in of_kind("q").values())
    if size > 1 and not points and any(map(is_from_origin, of_kind("q").values())):
        reason = tr(
            "Tracker's θr is the direction of a point from the origin, and not the angle of its link. "
            "Export x and y of every track. If the columns are the angles of the links, "
            "name them in data.columns."
        )
        raise SceneError("", reason)
    if not missing_roles(angles, mechanism) and (are_numbered or not points):
        roles = Roles(timing | _by_link("v", of_kind("v"), size) | angles | torques)
        if size > 1 and not named and not any(each.link for each in of_kind("q").values()):
            remarks.warnings.append(
                tr(
                    "The headings do not number the links, so the first angle is taken as that of link 1. "
                    "If it is not, set data.columns."
                )
            )
    elif points:
        roles = Roles(timing | points | torques, ordered=False)
    else:
        raise unknown_roles(sheet, headings, timing, mechanism)
    _check_one_time(times, roles, sheet)
    return roles


def _by_link(stem: str, headings: dict[int, ColumnHeading], size: int) -> Columns:
    """Empty unless each column's link is clear."""
    links = [each.link for each in headings.values()]
    if len(headings) == size and set(links) != set(range(1, size + 1)):
        # Numbered from 0, by channel, or not at all.
        order = sorted(headings, key=lambda k: headings[k].link or 0) if None not in links else list(headings)
        return dict(zip(numbered(stem, size), order, strict=True))
    if len(set(links)) == len(links) and set(links) <= set(range(1, size + 1)):
        return {f"{stem}{each.link}": k for k, each in headings.items()}
    return {}


def _points(xs: dict[int, ColumnHeading], ys: dict[int, ColumnHeading], size: int) -> Columns:
    """Numbered in the file's order. Their motion shows which is which."""

    def in_order(headings: dict[int, ColumnHeading]) -> list[int]:
        scaled = [k for k, each in headings.items() if not each.name.lower().startswith("pixel")]
        return sorted(scaled or headings, key=lambda k: headings[k].link or 0)  # Tracker may add pixelx

    x_columns = in_order(xs)
    y_columns = in_order(ys)
    if len(x_columns) != len(y_columns) or len(x_columns) not in (size, size + 1):
        return {}
    pairs = enumerate(zip(x_columns, y_columns, strict=True), size + 1 - len(x_columns))
    return {f"{axis}{k}": index for k, pair in pairs for axis, index in zip("xy", pair, strict=True)}


def _check_one_time(times: list[int], roles: Roles, sheet: Sheet) -> None:
    """Tables that were pasted side by side must have the same times in each row."""
    used = [index for role, index in roles.columns.items() if role not in ("t", "frame")]
    for other in times[1:]:
        differs = np.abs(sheet.numbers[other] - sheet.numbers[times[0]]) > 1e-6
        if min(used) < other < max(used) and differs.any():
            row = sheet.row_numbers[differs.argmax()]
            reason = tr(
                "The times in columns {first} and {other} differ. "
                "Export all the tracks together, with one column of times.",
                first=times[0] + 1,
                other=other + 1,
            )
            raise SceneError(tr("row {row}", row=row), reason)
