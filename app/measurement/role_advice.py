"""What to tell the user when the headings do not show the roles of the columns."""

import numpy as np

from app.measurement.headings import ColumnHeading
from app.measurement.roles import Columns, columns_option, has_points, needs
from app.measurement.sheet import Sheet
from app.scene.errors import SceneError
from app.scene.table import numbered
from physics.arrays import Array
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr


def unknown_roles(
    sheet: Sheet, headings: dict[int, ColumnHeading], timing: Columns, mechanism: Mechanism
) -> SceneError:
    kinds = [each.kind for each in headings.values()]
    free = [
        k for k, each in headings.items() if k not in timing.values() and each.kind in ("", "q", "x", "y")
    ]
    size = mechanism.size
    if size > 1 and ("q" in kinds or "x" in kinds) and len(free) < size + 2 * ("x" in kinds):
        advice = tr("Measure every link, or use a scene with fewer links.")
    elif not free:
        advice = tr("A fit cannot use rates and accelerations alone.")
    else:
        advice = _column_advice(sheet, free, timing, mechanism, has_points(mechanism) and "q" not in kinds)

    texts = ", ".join(each.text[:30] for each in list(headings.values())[:12] if each.text)
    if not texts:
        found = tr("The table has {count} columns and no headings.", count=len(headings))
        return SceneError("", f"{found} {advice}")
    found = tr("The table has the headings {headings}.", headings=texts)
    return SceneError("", f"{found} {needs(mechanism)} {advice}")


def _column_advice(
    sheet: Sheet, free: list[int], timing: Columns, mechanism: Mechanism, may_be_points: bool
) -> str:
    """With examples that suit the numbers, since people copy them as they stand."""
    size = mechanism.size
    rising = [] if timing else _rising(sheet, free[: len(free) - size])
    timing = timing or _timing(sheet, rising)
    free = [k for k in free if k not in rising]

    def option(roles: list[str]) -> str:
        places = free + [len(sheet.headings) + k for k in range(len(roles))]
        return columns_option(timing | dict(zip(roles, places, strict=False)))

    angles = option(numbered("q", size))
    if not may_be_points or len(free) < 2 * size:
        return tr("Give each column's role in order, as in {option}.", option=angles)
    first = 0 if len(free) >= 2 * size + 2 else 1
    points = option([f"{axis}{k}" for k in range(first, size + 1) for axis in "xy"])
    return tr(
        "Give each column's role in order, as in {points} for positions, or {angles} for angles. "
        "Write - for a column to skip.",
        points=points,
        angles=angles,
    )


def _rising(sheet: Sheet, columns: list[int]) -> list[int]:
    """Those that could hold times, or the numbers of frames or rows."""
    return [k for k in columns if np.mean(_steps(sheet, k) > 0) > 0.95]


def _timing(sheet: Sheet, rising: list[int]) -> Columns:
    counting = [k for k in rising if np.mean(_steps(sheet, k) == 1) > 0.5]
    times = [k for k in rising if k not in counting]
    if times:
        return {"t": times[0]}
    return {"frame": counting[0]} if counting else {}


def _steps(sheet: Sheet, column: int) -> Array:
    return np.asarray(np.diff(sheet.numbers[column]))
