"""The roles of columns: the time, an angle, a rate, a torque or a position. data.columns may give them."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from app.measurement.sheet import Sheet
from app.scene.errors import SceneError
from app.scene.table import numbered
from app.scene.text.names import matching, suggestion
from physics.mechanisms.linkage import Linkage
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

SKIP = "-"
REVERSE = "-"  # before a role, for a column with the opposite sign
Columns: TypeAlias = dict[str, int]  # the index of each role's column


@dataclass(frozen=True)
class Roles:
    """Each role is one of t, frame, q1, v1, tau1, x0, y0 and so on."""

    columns: Columns
    ordered: bool = True  # whether the points are known to be numbered from the pivot outwards
    reversed_columns: tuple[int, ...] = ()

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
    return f'--set "data.columns={listed}"'  # not translated


def given_roles(names: tuple[str, ...], sheet: Sheet, mechanism: Mechanism) -> Roles:
    """From data.columns. The columns after the last one named are skipped."""
    meanings = _meanings(mechanism)
    columns: Columns = {}
    reversed_columns = []
    for index, name in enumerate(names):
        if name == SKIP:
            continue
        known = matching(name, meanings)
        if known is None:
            advice = suggestion(name, [*meanings, SKIP])
            raise SceneError("data.columns", tr("{name} is not a role; {advice}.", name=name, advice=advice))
        if meanings[known] in columns:
            reason = tr("{name} is given twice. Write - for a column to skip.", name=name)
            raise SceneError("data.columns", reason)
        if index >= len(sheet.headings):
            reason = tr(
                "The list names {count} columns, but the table has {width}.",
                count=len(names),
                width=len(sheet.headings),
            )
            raise SceneError("data.columns", reason)
        columns[meanings[known]] = index
        if name.startswith((REVERSE, "−", "－")):
            reversed_columns.append(index)
    if missing := missing_roles(columns, mechanism):
        lack = tr("The list lacks {roles}.", roles=", ".join(missing))
        raise SceneError("data.columns", f"{lack} {needs(mechanism)}")
    return Roles(columns, reversed_columns=tuple(reversed_columns))


def _meanings(mechanism: Mechanism) -> dict[str, str]:
    """Each name that data.columns takes, and the role that it stands for."""
    size = mechanism.size
    roles = ["t", "frame", *numbered("q", size), *numbered("v", size), *numbered("tau", size)]
    if has_points(mechanism):
        roles += [f"{axis}{k}" for k in range(size + 1) for axis in "xy"]
    return {role: role for role in roles} | own_names(mechanism)


def own_names(mechanism: Mechanism) -> dict[str, str]:
    names = {}
    for k, coordinate in enumerate(mechanism.coordinates, 1):
        names[coordinate.name] = f"q{k}"
        if not isinstance(mechanism, Linkage):
            names[f"{coordinate.name}'"] = f"v{k}"
    return names


def missing_roles(columns: Columns, mechanism: Mechanism) -> list[str]:
    needed = numbered("q", mechanism.size)
    if "q1" not in columns and any(role[0] in "xy" for role in columns):
        first = 0 if "x0" in columns or "y0" in columns else 1
        needed = [f"{axis}{k}" for k in range(first, mechanism.size + 1) for axis in "xy"]
    return [role for role in needed if role not in columns]


def needs(mechanism: Mechanism) -> str:
    coordinates = ", ".join(each.name for each in mechanism.coordinates)
    if not has_points(mechanism):
        return tr("This scene needs {coordinates}.", coordinates=coordinates)
    points = ", ".join(f"x{k}, y{k}" for k in range(1, mechanism.size + 1))
    return tr(
        "This scene needs the angles {angles}, or the positions {points}.", angles=coordinates, points=points
    )
