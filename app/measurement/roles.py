"""Which column is the time, an angle, a rate, a torque or a position."""

import re
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from app.measurement.headings import ColumnHeading
from app.measurement.remarks import Remarks
from app.measurement.sheet import Sheet
from app.scene.errors import SceneError
from app.scene.table import numbered
from app.scene.text.names import matching, suggestion
from physics.mechanisms.linkage import Linkage
from physics.mechanisms.mechanism import Mechanism

SKIP = "-"
Columns: TypeAlias = dict[str, int]  # the index of each role's column


@dataclass(frozen=True)
class Roles:
    """Each role is one of t, frame, q1, v1, tau1, x0, y0 and so on."""

    columns: Columns
    ordered: bool = True  # whether the points are known to be numbered from the pivot outwards

    def of(self, stem: str) -> list[int]:
        """The columns of a numbered role, in the order of their numbers."""
        found = [role for role in self.columns if re.fullmatch(rf"{stem}\d+", role)]
        return [self.columns[role] for role in sorted(found, key=lambda role: int(role[len(stem) :]))]


def has_points(mechanism: Mechanism) -> bool:
    """Whether its coordinates follow from the positions of its joints."""
    return isinstance(mechanism, Linkage) and all(each.is_angle for each in mechanism.coordinates)


def columns_option(columns: Columns) -> str:
    roles = {index: role for role, index in columns.items()}
    listed = ",".join(roles.get(index, SKIP) for index in range(max(roles) + 1))
    return f'--set "data.columns={listed}"'


def given_roles(names: tuple[str, ...], sheet: Sheet, mechanism: Mechanism) -> Roles:
    """From data.columns. The columns after the last one named are skipped."""
    meanings = _meanings(mechanism)
    columns: Columns = {}
    for index, name in enumerate(names):
        if name == SKIP:
            continue
        known = matching(name, meanings)
        if known is None:
            raise SceneError("data.columns", f"{name} is not a role; {suggestion(name, [*meanings, SKIP])}")
        if meanings[known] in columns:
            raise SceneError("data.columns", f"{name} is given twice; write {SKIP} for a column to skip")
        if index >= len(sheet.headings):
            raise SceneError(
                "data.columns", f"names {len(names)} columns, but the table has {len(sheet.headings)}"
            )
        columns[meanings[known]] = index
    if missing := _missing(columns, mechanism):
        raise SceneError("data.columns", f"lacks {', '.join(missing)}; {_needs(mechanism)}")
    return Roles(columns)


def found_roles(sheet: Sheet, mechanism: Mechanism, remarks: Remarks) -> Roles:
    """From the headings."""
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
            f'The file holds {len(runs)} runs, and only the first, "{name}", is read. '
            f"For the next, add {option}."
        )
    return roles


def _meanings(mechanism: Mechanism) -> dict[str, str]:
    """Each name that data.columns takes, and the role that it stands for."""
    size = mechanism.size
    roles = ["t", "frame", *numbered("q", size), *numbered("v", size), *numbered("tau", size)]
    if has_points(mechanism):
        roles += [f"{axis}{k}" for k in range(size + 1) for axis in "xy"]
    return {role: role for role in roles} | _own_names(mechanism)


def _own_names(mechanism: Mechanism) -> dict[str, str]:
    names = {}
    for k, coordinate in enumerate(mechanism.coordinates, 1):
        names[coordinate.name] = f"q{k}"
        if not isinstance(mechanism, Linkage):
            names[f"{coordinate.name}'"] = f"v{k}"
    return names


def _missing(columns: Columns, mechanism: Mechanism) -> list[str]:
    needed = numbered("q", mechanism.size)
    if "q1" not in columns and any(role[0] in "xy" for role in columns):
        first = 0 if "x0" in columns or "y0" in columns else 1
        needed = [f"{axis}{k}" for k in range(first, mechanism.size + 1) for axis in "xy"]
    return [role for role in needed if role not in columns]


def _needs(mechanism: Mechanism) -> str:
    coordinates = ", ".join(each.name for each in mechanism.coordinates)
    if not has_points(mechanism):
        return f"this scene needs {coordinates}"
    points = ", ".join(f"x{k}, y{k}" for k in range(1, mechanism.size + 1))
    return f"this scene needs the angles {coordinates}, or the positions {points}"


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
    own = _own_names(mechanism)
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
    if not _missing(angles, mechanism) and (are_numbered or not points):
        roles = Roles(timing | _by_link("v", of_kind("v"), size) | angles | torques)
        if size > 1 and not named and not any(each.link for each in of_kind("q").values()):
            remarks.warnings.append(
                "The headings do not number the links, so the first angle is taken as that of link 1. "
                "If it is not, set data.columns."
            )
    elif points:
        roles = Roles(timing | points | torques, ordered=False)
    else:
        raise _unsettled(headings, timing, mechanism)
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
            reason = f"the times in columns {times[0] + 1} and {other + 1} differ"
            raise SceneError(
                f"row {row}", f"{reason}; export all the tracks together, with one column of times"
            )


def _unsettled(headings: dict[int, ColumnHeading], timing: Columns, mechanism: Mechanism) -> SceneError:
    kinds = [each.kind for each in headings.values()]
    free = [
        k for k, each in headings.items() if k not in timing.values() and each.kind in ("", "q", "x", "y")
    ]
    size = mechanism.size
    example = numbered("q", size)
    if has_points(mechanism) and len(free) >= 2 * size and "q" not in kinds:
        first = 0 if len(free) >= 2 * size + 2 else 1
        example = [f"{axis}{k}" for k in range(first, size + 1) for axis in "xy"]
    if not timing and len(free) != len(example):
        example = ["t", *example]
    places = free + [max(headings) + 1 + k for k in range(len(example))]
    option = columns_option(timing | dict(zip(example, places, strict=False)))
    advice = f"give each column's role in order, as in {option}"

    texts = ", ".join(each.text[:30] for each in list(headings.values())[:12] if each.text)
    if not texts:
        return SceneError("", f"has {len(headings)} columns and no headings; {advice}")
    if size > 1 and (kinds.count("q") or kinds.count("x")) and len(free) < size + 2 * ("x" in kinds):
        advice = "measure every link, or use a scene with fewer links"
    elif not free:
        advice = "rates and accelerations alone cannot be fitted"
    return SceneError("", f"has the headings {texts}, but {_needs(mechanism)}; {advice}")
