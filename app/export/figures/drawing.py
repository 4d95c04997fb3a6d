"""The figures of a run."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import ceil, pi, sqrt
from pathlib import Path

import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from app.export.figures.control import error, torque
from app.export.figures.energy import energy
from app.export.figures.labels import axis_label, display_scale
from app.export.figures.page import FigurePage
from app.export.figures.style import MUTED, save_figures, styled
from app.export.figures.ticks import tick_in_degrees, tick_in_pi
from app.export.figures.traces import TIP_X, TIP_Y, Traces, TraceSegment
from app.files import Replaceable, Saved
from app.scene.text.writing import capitalised
from app.view.symbols import described
from physics.arrays import Array
from swinglab_language import tr


def write_figures(
    traces: Traces,
    folder: Path,
    suffix: str,
    reached: Callable[[float], None] = lambda count: None,
    replaceable: Replaceable = (),
) -> list[Saved]:
    size = len(traces.coordinates)
    makers: list[Callable[[Traces], Figure]] = [partial(against_time, row=row) for row in range(2 * size)]
    makers += [tip_path, phase_portrait, energy, torque, error]

    def figures() -> Iterator[tuple[Path, Figure]]:
        for count, (name, make) in enumerate(zip(traces.names, makers, strict=False)):
            reached(count)
            yield folder / f"{name}{suffix}", make(traces)

    labels = "".join(coordinate.name + coordinate.label for coordinate in traces.coordinates)
    labels += traces.varied + traces.label + "".join(run.label for run in traces.compared)
    labels += traces.measured.name if traces.measured else ""
    with styled(traces.title + labels):
        return save_figures(figures(), replaceable)


def against_time(traces: Traces, row: int) -> Figure:
    is_rate, j = divmod(row, len(traces.coordinates))
    coordinate = traces.coordinates[j]
    name = described(coordinate)
    subject = tr("Rate of the {coordinate}", coordinate=name) if is_rate else capitalised(name)
    page = FigurePage(traces, subject, height=3.9)
    axes = page.figure.add_subplot(xlabel="t (s)", ylabel=axis_label(traces, row), xmargin=0)
    scale = display_scale(traces, j)

    def curves(segment: TraceSegment) -> tuple[Array, Array]:
        return segment.t[:, None], scale * segment.values[:, row]

    page.draw_members(axes, curves, width=1.2)
    page.draw_measured(axes, curves)
    if not is_rate:
        page.draw_reference(axes, lambda segment: (segment.t, scale * segment.references[:, j, 0]))
    axes.set_xlim(traces.time_range)
    if coordinate.is_angle and not is_rate:
        _tick_angles(traces, axes.yaxis)
    return page.finished()


def coordinates_path(traces: Traces) -> Figure:
    """The first two coordinates against each other, or a lone one against its rate."""
    page = FigurePage(traces, tr("Path of the coordinates"), height=5.9)
    axes = page.figure.add_subplot(xlabel=axis_label(traces, 0), ylabel=axis_label(traces, 1))
    across, up = (display_scale(traces, row % len(traces.coordinates)) for row in range(2))

    def curves(segment: TraceSegment) -> tuple[Array, Array]:
        return across * segment.values[:, 0], up * segment.values[:, 1]

    page.draw_members(axes, curves, width=1, opacity=0.15)
    page.draw_measured(axes, curves)
    if [each.unit for each in traces.coordinates[:2]] == ["m", "m"]:
        axes.set_aspect("equal", "datalim")
    return page.finished()


def tip_path(traces: Traces) -> Figure:
    if not len(traces.pose):
        return coordinates_path(traces)
    subject = tr("Path of the tip, and the pose at {t:.5g} s", t=traces.until)
    page = FigurePage(traces, subject, height=5.9)
    axes = page.figure.add_subplot(xlabel="x (m)", ylabel="y (m)")
    page.draw_members(axes, _tip_curves, width=1, opacity=0.15)
    page.draw_measured(axes, _tip_curves)
    page.draw_reference(axes, _tip_reference)
    for run, colour in page.runs():
        if run.until == traces.until:
            x, y = run.pose.T
            ink = tuple(colour) if traces.compared else MUTED
            axes.plot(x, y, color="white", linewidth=3.6)
            axes.plot(x, y, "o-", color=ink, linewidth=2, markersize=6, markerfacecolor="white", mew=1.5)
    axes.set_aspect("equal", "datalim")
    return page.finished()


def phase_portrait(traces: Traces) -> Figure:
    size = len(traces.coordinates)
    columns = min(size, ceil(sqrt(size)), 4)
    rows = ceil(size / columns)
    page = FigurePage(traces, tr("Phase portrait"), height=0.9 + rows * min(4.0, 5.6 / columns))
    for j, coordinate in enumerate(traces.coordinates):
        axes = page.figure.add_subplot(rows, columns, j + 1)
        axes.set(xlabel=axis_label(traces, j), ylabel=axis_label(traces, size + j))
        middle = _middle(traces, j)
        page.draw_members(axes, partial(_phase_curves, traces, j, middle), width=0.8, opacity=0.08)
        page.draw_measured(axes, partial(_phase_curves, replace(traces, joined=False), j, middle))
        if coordinate.is_angle:
            low, high = axes.get_xlim()
            least, most = display_scale(traces, j) * (middle + np.array([-pi, pi]))
            axes.set_xlim(max(low, least), min(high, most))
            _tick_angles(traces, axes.xaxis)
        if columns > 2:
            axes.tick_params(labelsize=6)
    return page.finished()


def _tick_angles(traces: Traces, axis: Axis) -> None:
    tick = tick_in_degrees if traces.degrees else tick_in_pi
    tick(axis)


def _tip_curves(segment: TraceSegment) -> tuple[Array, Array]:
    return segment.values[:, TIP_X], segment.values[:, TIP_Y]


def _tip_reference(segment: TraceSegment) -> tuple[Array, Array]:
    return segment.references[:, TIP_X, 0], segment.references[:, TIP_Y, 0]


def _middle(traces: Traces, j: int) -> float:
    """Of an angle's axis. It is the hanging angle, unless that would cut a swing in two."""
    angles = [segment.values[:, j] for segment in traces.every_segment]
    low = min(np.fmin.reduce(each, axis=None) for each in angles)
    high = max(np.fmax.reduce(each, axis=None) for each in angles)
    hanging = traces.hanging[j]
    low_turns, high_turns = np.round((np.array([low, high]) - hanging) / (2 * pi))
    if low_turns == high_turns or not high - low < 2 * pi:
        return hanging
    return float(hanging + ((low + high) / 2 - hanging + pi / 2) % (2 * pi) - pi / 2)


def _phase_curves(traces: Traces, j: int, middle: float, segment: TraceSegment) -> tuple[Array, Array]:
    """An angle is drawn within half a turn of the middle."""
    q = segment.values[:, j]
    v = segment.values[:, len(traces.coordinates) + j]
    if not traces.coordinates[j].is_angle:
        return q, v
    turns = 2 * pi * np.round((q - middle) / (2 * pi))
    x, y = _wrapped_curves(q, v, turns) if traces.joined else (q - turns, v)
    return display_scale(traces, j) * x, display_scale(traces, j) * y


def _wrapped_curves(q: Array, v: Array, turns: Array) -> tuple[Array, Array]:
    """The curves of (q - turns, v), which run off one edge and come in at the other.

    Three points go in before each sample that wraps: that sample beyond the old edge, a gap, and the
    previous sample beyond the new edge.
    """
    samples, members = q.shape
    wraps = np.zeros(q.shape, bool)
    wraps[1:] = np.abs(np.diff(turns, axis=0)) > 0
    places = np.arange(samples)[:, None] + 3 * wraps.cumsum(axis=0)
    x, y = np.full((2, places.max() + 1, members), np.nan)
    x[places, range(members)] = q - turns
    y[places, range(members)] = v

    k, member = np.nonzero(wraps)
    leaving = places[k, member] - 3
    x[leaving, member] = q[k, member] - turns[k - 1, member]
    y[leaving, member] = v[k, member]
    entering = places[k, member] - 1
    x[entering, member] = q[k - 1, member] - turns[k, member]
    y[entering, member] = v[k - 1, member]
    return x, y
