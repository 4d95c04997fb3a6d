"""The time of each row, in seconds and in order."""

from typing import NamedTuple

import numpy as np

from app.measurement.limits import FEWEST_SAMPLES
from app.measurement.remarks import Remarks
from app.measurement.roles import Roles
from app.measurement.sheet import Sheet
from app.scene.errors import SceneError
from physics.arrays import Array, Indices
from swinglab_language import tr

SLOWEST_STEP = 0.5  # seconds. A longer step with no unit is more likely to be in ms or frames.
LATEST_START = 1e6  # seconds. A later time was counted from a date.
LONGEST_FOOTER = 8  # rows
MOST_REPEATED = 0.05  # the share of rows that may repeat a time with other values


class TimedRows(NamedTuple):
    t: Array
    rows: Indices  # of the sheet


def timed_rows(sheet: Sheet, roles: Roles, fps: float | None, remarks: Remarks) -> TimedRows:
    column = roles.columns.get("t", roles.columns.get("frame"))
    values = [index for role, index in roles.columns.items() if role not in ("t", "frame")]
    if column is None:
        rows = np.arange(sheet.numbers.shape[1])
        ticks = rows.astype(float)
    else:
        rows = _rows_with_times(sheet, column, values, remarks)
        ticks = sheet.column(column, rows)
    if len(rows) < FEWEST_SAMPLES:
        raise SceneError("", tr("The table has fewer than {fewest} rows with a time.", fewest=FEWEST_SAMPLES))
    ticks, rows = _in_order(TimedRows(ticks, rows), sheet, values, remarks)

    if column is not None and "t" in roles.columns:
        t = ticks / _ticks_per_second(ticks, sheet, column, fps, remarks)
    elif fps:
        t = ticks / fps
        remarks.notes.append(tr("The times follow from {fps:g} frames a second.", fps=fps))
    else:
        reason = tr(
            "The table has no column of times. Say how many frames your camera films in a second, "
            "as in --set data.fps=60."
        )
        raise SceneError("", reason)
    if column in sheet.clocks or t[0] > LATEST_START:
        t = t - t[0]
        remarks.notes.append(tr("Time is counted from the first row."))
    return TimedRows(t, rows)


def _rows_with_times(sheet: Sheet, column: int, values: list[int], remarks: Remarks) -> Indices:
    """Without rows of words, and without what follows the last time, such as a row of averages."""
    ticks = sheet.numbers[column]
    has_values = np.any([np.isfinite(sheet.numbers[index]) for index in values], axis=0)
    has_time = np.isfinite(ticks)
    is_before_end = np.logical_or.accumulate(has_time[::-1])[::-1]
    has_text = np.isinf(ticks) & has_values
    if np.count_nonzero(has_text) <= LONGEST_FOOTER:
        has_text &= is_before_end
    kept = has_time | has_text  # such text is refused later
    if count := np.count_nonzero(has_values & ~kept):
        remarks.notes.append(tr("Rows with no time are left out: {count:,}.", count=count))
    return np.flatnonzero(kept)


def _in_order(timed: TimedRows, sheet: Sheet, values: list[int], remarks: Remarks) -> TimedRows:
    """Sorted, with the first row of each time."""
    steps = np.diff(timed.t)
    if (steps > 0).all():
        return timed
    backwards = np.flatnonzero(steps < 0) + 1
    order = np.argsort(timed.t, kind="stable")
    ticks = timed.t[order]
    rows = timed.rows[order]
    repeats = np.flatnonzero(np.diff(ticks) == 0) + 1
    earlier, later = (
        np.nan_to_num(sheet.numbers[np.ix_(np.array(values), rows[each])]) for each in (repeats - 1, repeats)
    )
    conflicts = repeats[(earlier != later).any(axis=0)]

    # A second run overlaps the first. Rows that are only out of order fit in between the others.
    is_restart = 0 < len(backwards) < 0.01 * len(rows) and np.mean(np.abs(np.diff(order)) > 1) > 0.2
    if len(backwards) and (is_restart or len(conflicts) > MOST_REPEATED * len(rows)):
        row = sheet.row_numbers[timed.rows[backwards[0]]]
        reason = tr("The time starts again here. Save each run in a file of its own.")
        raise SceneError(tr("row {row}", row=row), reason)
    if len(conflicts) > MOST_REPEATED * len(rows):
        reason = tr(
            "This row repeats a time with other values, as many rows do. Save more digits of the time. "
            "For evenly spaced rows, you can instead skip the times in data.columns and set data.fps."
        )
        raise SceneError(tr("row {row}", row=sheet.row_numbers[rows[conflicts[0]]]), reason)
    if len(backwards):
        remarks.notes.append(tr("The rows are sorted by time."))
    if len(repeats):
        remarks.notes.append(tr("Rows that repeat a time are left out: {count:,}.", count=len(repeats)))
    if len(rows) - len(repeats) < FEWEST_SAMPLES:
        raise SceneError("", tr("The table has fewer than {fewest} different times.", fewest=FEWEST_SAMPLES))
    return TimedRows(np.delete(ticks, repeats), np.delete(rows, repeats))


def _ticks_per_second(ticks: Array, sheet: Sheet, column: int, fps: float | None, remarks: Remarks) -> float:
    heading = sheet.headings[column]
    step = float(np.median(np.diff(ticks)))
    size = 1.0 if column in sheet.clocks else heading.size_in("s")
    if size is None and (heading.unit or step >= SLOWEST_STEP):
        if fps:
            remarks.notes.append(tr("The column of times counts {fps:g} in a second.", fps=fps))
            return fps
        reason = tr(
            "The times go up by {step:g} in each row, and their unit is not known. "
            "For milliseconds, add --set data.fps=1000. "
            "For the numbers of frames, set data.fps to the frames that your camera films in a second.",
            step=step,
        )
        raise SceneError(tr("column {column}", column=column + 1), reason)
    size = size or 1.0
    if size != 1:
        remarks.notes.append(tr("The times are in {unit}.", unit=heading.unit))
    if fps and abs(fps * step * size - 1) > 0.01:
        remarks.warnings.append(
            tr(
                "The file's times are used, with {rate:.4g} rows a second, and data.fps is not. "
                "To use data.fps, skip the column of times in data.columns.",
                rate=1 / (step * size),
            )
        )
    return 1 / size
