"""The figures of a run."""

from collections.abc import Callable, Iterator
from functools import partial
from math import ceil, pi, sqrt
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from app.export.figures.sheet import FigurePage, mark_in_pi
from app.export.figures.style import INK, MUTED, save_figures, styled
from app.export.figures.traces import TIP_X, TIP_Y, Traces, TraceSegment, figure_names
from app.scene.text.quantities import rate_of
from app.view.numbers import subscripted
from app.view.theme import theme_named
from physics.arrays import Array


def write_figures(
    traces: Traces, folder: Path, suffix: str, done: Callable[[float], None] = lambda count: None
) -> None:
    size = len(traces.coordinates)
    makers: list[Callable[[Traces], Figure]] = [partial(against_time, row=row) for row in range(2 * size)]
    makers += [tip_path, phase_portrait, energy]

    def figures() -> Iterator[tuple[Path, Figure]]:
        for count, (name, make) in enumerate(zip(figure_names(size), makers, strict=True)):
            done(count)
            yield folder / f"{name}{suffix}", make(traces)

    with styled(traces.title + "".join(each.name + each.label for each in traces.coordinates)):
        save_figures(figures())


def against_time(traces: Traces, row: int) -> Figure:
    is_rate, j = divmod(row, len(traces.coordinates))
    coordinate = traces.coordinates[j]
    subject = f"rate of the {coordinate.label}" if is_rate else coordinate.label
    sheet = FigurePage(traces, subject[:1].upper() + subject[1:], 3.9)
    axes = sheet.figure.add_subplot(xlabel="t (s)", ylabel=_label(traces, row), xmargin=0)
    sheet.draw_members(axes, lambda segment: (segment.t[:, None], segment.values[:, row]), 1.2)
    axes.set_xlim((0, traces.until) if traces.until else (-1, 1))
    if coordinate.is_angle and not is_rate:
        mark_in_pi(axes.yaxis)
    return sheet.finished()


def tip_path(traces: Traces) -> Figure:
    sheet = FigurePage(traces, f"Path of the tip, and the pose at {traces.until:.5g} s", 5.9)
    axes = sheet.figure.add_subplot(xlabel="x (m)", ylabel="y (m)")
    sheet.draw_members(axes, lambda segment: (segment.values[:, TIP_X], segment.values[:, TIP_Y]), 1, 0.15)
    x, y = traces.pose.T
    axes.plot(x, y, color="white", linewidth=3.6)
    axes.plot(x, y, "o-", color=MUTED, linewidth=2, markersize=6, markerfacecolor="white", mew=1.5)
    axes.set_aspect("equal", "datalim")
    return sheet.finished()


def phase_portrait(traces: Traces) -> Figure:
    size = len(traces.coordinates)
    columns = min(size, ceil(sqrt(size)), 4)
    rows = ceil(size / columns)
    sheet = FigurePage(traces, "Phase portrait", 0.9 + rows * min(4.0, 5.6 / columns))
    for j, coordinate in enumerate(traces.coordinates):
        axes = sheet.figure.add_subplot(rows, columns, j + 1)
        axes.set(xlabel=_label(traces, j), ylabel=_label(traces, size + j))
        sheet.draw_members(axes, partial(_phase_curves, traces, j), 0.8, 0.08)
        if coordinate.is_angle:
            low, high = axes.get_xlim()
            axes.set_xlim(max(low, traces.hanging[j] - pi), min(high, traces.hanging[j] + pi))
            mark_in_pi(axes.xaxis)
        if columns > 2:
            axes.tick_params(labelsize=6)
    return sheet.finished()


def energy(traces: Traces) -> Figure:
    sheet = FigurePage(traces, "Energy", 4.9, lead_only=True)
    above, below = sheet.figure.subplots(2, sharex=True, height_ratios=(3, 1))
    t = np.concatenate([np.append(each.t, np.nan) for each in traces.segments])
    ledgers = [np.vstack([each.ledger, np.full(4, np.nan)]) for each in traces.segments]
    kinetic, potential, work, heat = np.concatenate(ledgers).T
    blue, orange, purple, green, *_ = np.array(theme_named("light").series) / 255
    series = [("kinetic", kinetic, blue), ("potential", potential, orange)]
    series += [each for each in (("work", work, green), ("heat", heat, purple)) if np.nansum(abs(each[1]))]
    dots = {"linestyle": "", "marker": "o", "mew": 0, "ms": 1 if traces.until else 5, "rasterized": True}
    pen = {"linewidth": 1.1} if traces.joined else dots
    for name, values, colour in [*series, ("total", kinetic + potential, INK)]:
        above.plot(t, values, color=colour, label=name, **pen)
    legend = above.legend(ncols=5, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    for handle in legend.get_lines():
        handle.set(linestyle="-", linewidth=2)
    above.set_ylabel("energy (J)")

    balance = kinetic + potential - work + heat
    below.plot(t, balance - balance[0], color=INK, **pen)
    below.set(xlabel="t (s)", ylabel="error (J)", xlim=(0, traces.until) if traces.until else (-1, 1))
    below.set_title("Solver's error: the change in total − work + heat", loc="right", size=8, color=MUTED)
    sheet.figure.align_ylabels()
    return sheet.finished()


def _label(traces: Traces, row: int) -> str:
    is_rate, j = divmod(row, len(traces.coordinates))
    name, unit = traces.coordinates[j].name, traces.coordinates[j].unit
    return f"{subscripted(f'v{j + 1}')} ({rate_of(unit)})" if is_rate else f"{subscripted(name)} ({unit})"


def _phase_curves(traces: Traces, j: int, segment: TraceSegment) -> tuple[Array, Array]:
    """An angle lies within half a turn of hanging. A curve runs off one edge, and comes in at the other."""
    q, v = segment.values[:, j], segment.values[:, len(traces.coordinates) + j]
    if not traces.coordinates[j].is_angle:
        return q, v
    turns = 2 * pi * np.round((q - traces.hanging[j]) / (2 * pi))
    if not traces.joined:
        return q - turns, v
    wraps = np.zeros(q.shape, bool)
    wraps[1:] = np.abs(np.diff(turns, axis=0)) > 0
    # Before each sample that wraps go three more: it off the old edge, a gap, the one before off the new.
    places = np.arange(len(q))[:, None] + 3 * wraps.cumsum(axis=0)
    x, y = np.full((2, places.max() + 1, q.shape[1]), np.nan)
    x[places, range(q.shape[1])], y[places, range(q.shape[1])] = q - turns, v
    k, member = np.nonzero(wraps)
    for back, sample, turn in ((3, k, k - 1), (1, k - 1, k)):
        place = places[k, member] - back, member
        x[place], y[place] = q[sample, member] - turns[turn, member], v[sample, member]
    return x, y
