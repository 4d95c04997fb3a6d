"""The figure of the energy: the lead's in detail, or else each compared run's."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from app.export.figures.page import FigurePage
from app.export.figures.style import INK, MUTED
from app.export.figures.traces import Traces
from app.scene.text.writing import short
from app.view.theme import theme_named
from physics.arrays import Array
from swinglab_language import tr, tr_in


class EnergyCurves(NamedTuple):
    """A NaN after each segment breaks the lines there."""

    t: Array
    kinetic: Array
    potential: Array
    work: Array
    heat: Array

    @property
    def total(self) -> Array:
        return self.kinetic + self.potential

    @property
    def error(self) -> Array:
        balance = self.total - self.work + self.heat
        change: Array = balance - balance[0]
        return change


def energy(traces: Traces) -> Figure:
    page = FigurePage(traces, tr("Energy"), height=4.9, lead_only=True)
    heights = (1, 1) if traces.compared else (3, 1)
    above, below = page.figure.subplots(2, sharex=True, height_ratios=heights)
    if traces.compared:
        _draw_runs(above, below, page)
    else:
        _draw_lead(above, below, traces)
    below.set(xlabel="t (s)", xlim=traces.time_range)
    meaning = tr("Solver's error: the change in total − work + heat")
    below.set_title(meaning, loc="right", size=8, color=MUTED)
    page.figure.align_ylabels()
    return page.finished()


def _draw_lead(above: Axes, below: Axes, traces: Traces) -> None:
    curves = _curves(traces)
    style = _style(traces)
    blue, orange, purple, green, *_ = np.array(theme_named("light").series) / 255
    above.plot(curves.t, curves.kinetic, color=blue, label=tr_in("energy figure", "kinetic"), **style)
    above.plot(curves.t, curves.potential, color=orange, label=tr_in("energy figure", "potential"), **style)
    if np.nansum(abs(curves.work)):
        above.plot(curves.t, curves.work, color=green, label=tr_in("energy figure", "work"), **style)
    if np.nansum(abs(curves.heat)):
        above.plot(curves.t, curves.heat, color=purple, label=tr_in("energy figure", "heat"), **style)
    above.plot(curves.t, curves.total, color=INK, label=tr_in("energy figure", "total"), **style)
    _add_legend(above)
    above.set_ylabel(tr("energy (J)"))
    below.plot(curves.t, curves.error, color=INK, **style)
    below.set_ylabel(tr("error (J)"))


def _draw_runs(above: Axes, below: Axes, page: FigurePage) -> None:
    """The errors of different methods lie decades apart, so their axis is logarithmic."""
    largest_error = 0.0
    for traces, colour in page.runs():
        curves = _curves(traces)
        above.plot(curves.t, curves.total, color=colour, **_style(traces))
        below.plot(curves.t, abs(curves.error), color=colour, **_style(traces))
        largest_error = max(largest_error, np.nanmax(abs(curves.error)))
    above.set_ylabel(tr("total energy (J)"))
    below.set_ylabel(tr("size of the error (J)"))
    if largest_error:
        below.set_yscale("log", nonpositive="mask")
        below.yaxis.set_major_formatter(lambda error, _: short(error).replace("-", "−"))
        below.minorticks_off()


def _curves(traces: Traces) -> EnergyCurves:
    t = np.concatenate([np.append(segment.t, np.nan) for segment in traces.segments])
    energies = [np.vstack([segment.energies, np.full(4, np.nan)]) for segment in traces.segments]
    return EnergyCurves(t, *np.concatenate(energies).T)


def _style(traces: Traces) -> dict[str, Any]:
    if traces.joined:
        return {"linewidth": 1.1}
    return {"linestyle": "", "marker": "o", "mew": 0, "ms": 1 if traces.seconds else 5, "rasterized": True}


def _add_legend(axes: Axes) -> None:
    """Above the axes, with solid lines even for curves that are drawn as dots."""
    legend = axes.legend(ncols=5, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)  # not translated
    for line in legend.get_lines():
        line.set(linestyle="-", linewidth=2)
