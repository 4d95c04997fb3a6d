"""The figures of a run with motors: the torque, and the error with its overshoot and settling time."""

from functools import partial
from math import isfinite

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from app.export.figures.labels import display_scale, display_unit
from app.export.figures.page import FigurePage
from app.export.figures.style import GRID, MUTED
from app.export.figures.traces import TIP_X, TIP_Y, Traces, TraceSegment
from app.export.response_text import TOO_COARSE, response_text
from app.view.letters import drawable
from app.view.numbers import subscripted
from physics.arrays import Array
from physics.control.response import SETTLING_BAND, StepResponse, step_response
from swinglab_language import tr

MOST_IN_A_COLUMN = 4  # plots


def torque(traces: Traces) -> Figure:
    """A joint whose torque is 0 throughout is left out, unless all are."""
    torques = [segment.torques for segment in traces.every_segment]
    joints = range(len(traces.coordinates))
    driven = [j for j in joints if any(np.nansum(np.abs(each[:, j])) for each in torques)] or joints
    page, plots = _stacked(traces, tr("Torque of the motors"), len(driven))
    for axes, j in zip(plots, driven, strict=True):
        unit = "N·m" if traces.coordinates[j].is_angle else "N"
        axes.set_ylabel(f"{subscripted(f'τ{j + 1}')} ({unit})")
        page.draw_members(axes, partial(_torque_curves, j), width=1.2)
    return _finished(page, plots, traces)


def error(traces: Traces) -> Figure:
    size = len(traces.coordinates)
    references = [segment.references for segment in traces.every_segment]
    rows = [
        row for row in (*range(size), TIP_X, TIP_Y) if any(np.isfinite(r[:, row]).any() for r in references)
    ]
    rows = rows or list(range(size))
    subject = tr("Error: the reference minus the actual value")
    page, plots = _stacked(traces, subject, len(rows), len(traces.compared))
    for axes, row in zip(plots, rows, strict=True):
        if row < 0:
            name = "xy"[row]
            unit = "m"
            scale = 1.0
        else:
            name = subscripted(traces.coordinates[row].name)
            unit = display_unit(traces, row)
            scale = display_scale(traces, row)
        axes.set_ylabel(tr("error in {name} ({unit})", name=name, unit=unit))
        axes.axhline(0, color=MUTED, linewidth=0.6)
        page.draw_members(axes, partial(_error_curves, row, scale), width=1.2)
        _mark_responses(axes, traces, row, scale)
    return _finished(page, plots, traces)


def _stacked(traces: Traces, subject: str, count: int, extra_lines: int = 0) -> tuple[FigurePage, list[Axes]]:
    columns = min(3, -(-count // MOST_IN_A_COLUMN))
    rows = -(-count // columns)
    page = FigurePage(traces, subject, height=1.4 + rows * (max(1.7, 2.5 / rows) + 0.14 * extra_lines))
    plots = [page.figure.add_subplot(rows, columns, k + 1) for k in range(count)]
    for axes in plots[-columns:]:
        axes.set_xlabel("t (s)")
    return page, plots


def _finished(page: FigurePage, plots: list[Axes], traces: Traces) -> Figure:
    for axes in plots:
        axes.set_xlim(traces.time_range)
    page.figure.align_ylabels()
    return page.finished()


def _torque_curves(j: int, segment: TraceSegment) -> tuple[Array, Array]:
    return segment.t[:, None], segment.torques[:, j]


def _error_curves(row: int, scale: float, segment: TraceSegment) -> tuple[Array, Array]:
    return segment.t[:, None], scale * (segment.references[:, row] - segment.values[:, row])


def _mark_responses(axes: Axes, traces: Traces, row: int, scale: float) -> None:
    """Words for every run, and the band and the moment of settling for the scene's own."""
    runs = [(traces.label, traces), *((run.label, run.parts[-1]) for run in traces.compared if run.parts)]
    is_narrow = len(axes.figure.axes) > MOST_IN_A_COLUMN
    lines = []
    for label, run in runs:
        response = _lead_response(run, row)
        if response is None:
            continue
        text = tr(TOO_COARSE) if response.coarse else response_text(response, 0, in_lines=is_narrow)
        lines.append(f"{drawable(label)}: {text}" if label else text)
        if run is traces and run.step_start is not None and not response.coarse:
            _mark_settling(axes, response, run.step_start, scale)
    axes.set_title("\n".join(lines), loc="right", size=6 if is_narrow else 8, color=MUTED)


def _mark_settling(axes: Axes, response: StepResponse, start: float, scale: float) -> None:
    band = scale * SETTLING_BAND * abs(response.step[0])
    if isfinite(band):
        axes.axhspan(-band, band, color=GRID, zorder=0)
    if isfinite(response.settling_time[0]):
        axes.axvline(start + response.settling_time[0], color=MUTED, linewidth=0.8, linestyle=":")


def _lead_response(traces: Traces, row: int) -> StepResponse | None:
    """Of the last move, if the reference has come to rest."""
    goal = traces.segments[-1].references[-1, row, :1]
    if traces.step_start is None or np.isnan(goal).any():
        return None
    t = np.concatenate([segment.t for segment in traces.segments])
    values = np.concatenate([segment.values[:, row, :1] for segment in traces.segments])
    kept = (t >= traces.step_start) & np.isfinite(values[:, 0])
    return step_response(t[kept], values[kept], goal)
