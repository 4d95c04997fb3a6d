"""The figures of a run."""

from collections.abc import Callable, Iterator
from functools import partial
from math import ceil, pi, sqrt
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from app.export.figures.page import FigurePage
from app.export.figures.style import INK, MUTED, save_figures, styled
from app.export.figures.ticks import tick_in_pi
from app.export.figures.traces import TIP_X, TIP_Y, Traces, TraceSegment, figure_names
from app.files import Replaceable, Saved
from app.scene.text.quantities import rate_of
from app.view.numbers import subscripted
from app.view.theme import theme_named
from physics.arrays import Array


def write_figures(
    traces: Traces,
    folder: Path,
    suffix: str,
    reached: Callable[[float], None] = lambda count: None,
    replaceable: Replaceable = (),
) -> list[Saved]:
    size = len(traces.coordinates)
    makers: list[Callable[[Traces], Figure]] = [partial(against_time, row=row) for row in range(2 * size)]
    makers += [tip_path, phase_portrait, energy]

    def figures() -> Iterator[tuple[Path, Figure]]:
        for count, (name, make) in enumerate(zip(figure_names(size), makers, strict=True)):
            reached(count)
            yield folder / f"{name}{suffix}", make(traces)

    labels = "".join(coordinate.name + coordinate.label for coordinate in traces.coordinates)
    with styled(traces.title + labels):
        return save_figures(figures(), replaceable)


def against_time(traces: Traces, row: int) -> Figure:
    is_rate, j = divmod(row, len(traces.coordinates))
    coordinate = traces.coordinates[j]
    subject = f"rate of the {coordinate.label}" if is_rate else coordinate.label
    page = FigurePage(traces, subject[:1].upper() + subject[1:], height=3.9)
    axes = page.figure.add_subplot(xlabel="t (s)", ylabel=_label(traces, row), xmargin=0)
    page.draw_members(axes, lambda segment: (segment.t[:, None], segment.values[:, row]), width=1.2)
    axes.set_xlim(_time_range(traces))
    if coordinate.is_angle and not is_rate:
        tick_in_pi(axes.yaxis)
    return page.finished()


def coordinates_path(traces: Traces) -> Figure:
    """The first two coordinates against each other, or a lone one against its rate."""
    page = FigurePage(traces, "Path of the coordinates", height=5.9)
    axes = page.figure.add_subplot(xlabel=_label(traces, 0), ylabel=_label(traces, 1))
    page.draw_members(
        axes, lambda segment: (segment.values[:, 0], segment.values[:, 1]), width=1, opacity=0.15
    )
    if [each.unit for each in traces.coordinates[:2]] == ["m", "m"]:
        axes.set_aspect("equal", "datalim")
    return page.finished()


def tip_path(traces: Traces) -> Figure:
    if not len(traces.pose):
        return coordinates_path(traces)
    page = FigurePage(traces, f"Path of the tip, and the pose at {traces.until:.5g} s", height=5.9)
    axes = page.figure.add_subplot(xlabel="x (m)", ylabel="y (m)")
    page.draw_members(axes, _tip_curves, width=1, opacity=0.15)
    x, y = traces.pose.T
    axes.plot(x, y, color="white", linewidth=3.6)
    axes.plot(x, y, "o-", color=MUTED, linewidth=2, markersize=6, markerfacecolor="white", mew=1.5)
    axes.set_aspect("equal", "datalim")
    return page.finished()


def phase_portrait(traces: Traces) -> Figure:
    size = len(traces.coordinates)
    columns = min(size, ceil(sqrt(size)), 4)
    rows = ceil(size / columns)
    page = FigurePage(traces, "Phase portrait", height=0.9 + rows * min(4.0, 5.6 / columns))
    for j, coordinate in enumerate(traces.coordinates):
        axes = page.figure.add_subplot(rows, columns, j + 1)
        axes.set(xlabel=_label(traces, j), ylabel=_label(traces, size + j))
        page.draw_members(axes, partial(_phase_curves, traces, j), width=0.8, opacity=0.08)
        if coordinate.is_angle:
            low, high = axes.get_xlim()
            axes.set_xlim(max(low, traces.hanging[j] - pi), min(high, traces.hanging[j] + pi))
            tick_in_pi(axes.xaxis)
        if columns > 2:
            axes.tick_params(labelsize=6)
    return page.finished()


def energy(traces: Traces) -> Figure:
    page = FigurePage(traces, "Energy", height=4.9, lead_only=True)
    above, below = page.figure.subplots(2, sharex=True, height_ratios=(3, 1))
    # A NaN after each segment breaks the lines there.
    t = np.concatenate([np.append(segment.t, np.nan) for segment in traces.segments])
    energies = [np.vstack([segment.energies, np.full(4, np.nan)]) for segment in traces.segments]
    kinetic, potential, work, heat = np.concatenate(energies).T
    blue, orange, purple, green, *_ = np.array(theme_named("light").series) / 255
    style: dict[str, object] = {"linewidth": 1.1}
    if not traces.joined:
        style = {
            "linestyle": "",
            "marker": "o",
            "mew": 0,
            "ms": 1 if traces.seconds else 5,
            "rasterized": True,
        }

    above.plot(t, kinetic, color=blue, label="kinetic", **style)
    above.plot(t, potential, color=orange, label="potential", **style)
    if np.nansum(abs(work)):
        above.plot(t, work, color=green, label="work", **style)
    if np.nansum(abs(heat)):
        above.plot(t, heat, color=purple, label="heat", **style)
    above.plot(t, kinetic + potential, color=INK, label="total", **style)
    _add_legend(above)
    above.set_ylabel("energy (J)")

    balance = kinetic + potential - work + heat
    below.plot(t, balance - balance[0], color=INK, **style)
    below.set(xlabel="t (s)", ylabel="error (J)", xlim=_time_range(traces))
    below.set_title("Solver's error: the change in total − work + heat", loc="right", size=8, color=MUTED)
    page.figure.align_ylabels()
    return page.finished()


def _add_legend(axes: Axes) -> None:
    """Above the axes, with solid lines even for curves that are drawn as dots."""
    legend = axes.legend(ncols=5, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    for line in legend.get_lines():
        line.set(linestyle="-", linewidth=2)


def _time_range(traces: Traces) -> tuple[float, float]:
    margin = 0 if traces.seconds else 1
    return traces.start - margin, traces.until + margin


def _label(traces: Traces, row: int) -> str:
    is_rate, j = divmod(row, len(traces.coordinates))
    coordinate = traces.coordinates[j]
    if is_rate:
        return f"{subscripted(f'v{j + 1}')} ({rate_of(coordinate.unit)})"
    return f"{subscripted(coordinate.name)} ({coordinate.unit})"


def _tip_curves(segment: TraceSegment) -> tuple[Array, Array]:
    return segment.values[:, TIP_X], segment.values[:, TIP_Y]


def _phase_curves(traces: Traces, j: int, segment: TraceSegment) -> tuple[Array, Array]:
    """An angle is drawn within half a turn of hanging."""
    q = segment.values[:, j]
    v = segment.values[:, len(traces.coordinates) + j]
    if not traces.coordinates[j].is_angle:
        return q, v
    turns = 2 * pi * np.round((q - traces.hanging[j]) / (2 * pi))
    if not traces.joined:
        return q - turns, v
    return _wrapped_curves(q, v, turns)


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
