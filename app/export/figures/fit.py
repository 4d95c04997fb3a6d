"""The figures of a fit: the overlay, the residuals, the measured energy and the error of prediction."""

from dataclasses import dataclass
from math import pi
from typing import Any, Final

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from rich.cells import cell_len

from app.export.figures.heading import add_headings, blank_figure
from app.export.figures.samples import draw_samples
from app.export.figures.style import INK, MUTED
from app.export.figures.ticks import tick_in_degrees, tick_in_pi
from app.measurement.fit_curves import energy_curves, overlay_curves
from app.measurement.summary import rms_text, wrapped
from app.scene.text.writing import short
from app.view.numbers import subscripted
from app.view.theme import theme_named
from physics.arrays import Array
from physics.fitting.prediction import Prediction
from physics.fitting.result import Fit
from physics.mechanisms.linkage import Linkage
from swinglab_language import N_, tr, tr_count

BLUE, ORANGE = (tuple(each) for each in np.array(theme_named("light").series[:2]) / 255)
MOST_DOTS = 5000  # of residuals; more would merge, so their spread is drawn
BINS = 200
KEY_PLACE: Final = "outside lower center"  # not translated
MOST_STARTS = 25  # whose errors are drawn singly


@dataclass(frozen=True)
class FitFigures:
    fit: Fit
    prediction: Prediction | str  # or the reason why there is none
    title: str
    degrees: bool = False

    def overlay(self) -> Figure:
        curves = overlay_curves(self.fit)
        t = curves.t
        figure, plots = self._stacked()
        for j, axes in enumerate(plots):
            scale = self._scale(j)
            draw_samples(axes, t, scale * curves.measured[:, j], label=tr("measured"), under_lines=True)
            axes.plot(t, scale * curves.fitted[:, j], color=BLUE, lw=0.9, label=self._window_label)
            axes.set_ylim(axes.get_ylim())  # a run that has gone astray may flip far away
            run = scale * curves.run[:, j]
            axes.plot(curves.run_t, run, color=ORANGE, lw=0.9, label=tr("one run from the start"))
            axes.set(xlim=(t[0], t[-1]), ylabel=self._label(j))
            if self.fit.mechanism.coordinates[j].is_angle:
                (tick_in_degrees if self.degrees else tick_in_pi)(axes.yaxis)
        subject = tr("The measurement and the fitted model")
        if t[-1] < self.fit.span[1]:
            shown = short(t[-1] - t[0], 2)
            whole = short(self.fit.measurement.duration, 3)
            subject += " · " + tr("{shown} s of the record's {whole} s", shown=shown, whole=whole)
        return self._finished(figure, subject)

    def residuals(self) -> Figure:
        fit = self.fit
        t = fit.measurement.t
        inside = (fit.span[0] <= t) & (t <= fit.span[1])
        figure, plots = self._stacked()
        for j, axes in enumerate(plots):
            residuals = self._scale(j) * fit.residuals[:, j]
            used = np.isfinite(residuals)
            _draw_residuals(axes, t[used], residuals[used])
            unused = inside & ~used & np.isfinite(fit.measurement.q[:, j])
            _mark_times(axes, t[unused], tr("left out of the fit"))
            limit = 1.1 * np.abs(axes.get_ylim()).max()
            axes.set(ylim=(-limit, limit), ylabel=self._label(j, N_("residual of {name} ({unit})")))
            axes.margins(x=0)
        subject = tr("The measurement minus the fitted model · {rms} RMS", rms=rms_text(fit))
        return self._finished(figure, f"{subject} · {self._window_label}")

    def energy(self) -> Figure:
        curves = energy_curves(self.fit)
        figure = blank_figure(3.9)
        axes = figure.add_subplot(xlabel="t (s)", xmargin=0.01)
        draw_samples(axes, curves.t, curves.measured, label=tr("measured"))
        axes.plot(curves.expected_t, curves.expected, color=BLUE, lw=1.1, label=tr("as the model expects"))
        least_range = 0.01 * np.abs(curves.measured).max()  # or rounding would look like a misfit
        axes.update_datalim([(curves.t[0], curves.measured[0] + each * least_range) for each in (-1, 1)])
        axes.autoscale_view()
        is_linkage = isinstance(self.fit.mechanism, Linkage)
        subject = tr("Energy, with 0 for hanging at rest") if is_linkage else tr("Total energy")
        if curves.divisor:
            axes.set_ylabel(tr("energy / {divisor} ({unit})", divisor=curves.divisor, unit=curves.unit))
            subject += " · " + tr("only energy per {divisor} is known, not joules", divisor=curves.divisor)
        else:
            axes.set_ylabel(tr("energy (J)"))
        return self._finished(figure, subject)

    def prediction_error(self) -> Figure:
        prediction = self.prediction
        if isinstance(prediction, str):
            figure = blank_figure(1.8)
            figure.text(0.5, 0.35, wrapped(prediction), ha="center", va="center", size=8)
            return self._finished(figure, tr("No prediction was tested"))
        figure = blank_figure(4.2)
        axes = figure.add_subplot(xlabel=tr("time since the prediction began (s)"), yscale="log", xmargin=0)
        if all(each.is_angle for each in self.fit.mechanism.coordinates):
            axes.set_ylabel(self._label(0, N_("largest error in an angle ({unit})")))
            _draw_prediction(axes, prediction, self._scale(0))
        else:
            axes.set_ylabel(tr("largest error (rad, or share of the reach)"))
            _draw_prediction(axes, prediction, 1.0)
        subject = tr("Error in predicting data that the model was not fitted to")
        return self._finished(figure, subject)

    @property
    def _window_label(self) -> str:
        return tr("fitted {seconds} s at a time", seconds=short(self.fit.window, 2))

    def _in_degrees(self, j: int) -> bool:
        return self.degrees and self.fit.mechanism.coordinates[j].is_angle

    def _scale(self, j: int) -> float:
        return 180 / pi if self._in_degrees(j) else 1.0

    def _label(self, j: int, form: str = "{name} ({unit})") -> str:
        coordinate = self.fit.mechanism.coordinates[j]
        unit = "°" if self._in_degrees(j) else coordinate.unit
        return tr(form, name=subscripted(coordinate.name), unit=unit)

    def _stacked(self) -> tuple[Figure, list[Axes]]:
        """A plot against time for each coordinate."""
        size = self.fit.mechanism.size
        figure = blank_figure(1.4 + max(2.5, 1.8 * size))
        plots = list(figure.subplots(size, sharex=True, squeeze=False)[:, 0])
        plots[-1].set_xlabel("t (s)")
        return figure, plots

    def _finished(self, figure: Figure, subject: str) -> Figure:
        """Each figure warns by itself, since it may be shown alone."""
        title = self.title if self.fit.fits else tr("Do not trust this fit · {title}", title=self.title)
        add_headings(figure, title, subject)
        entries: dict[str, Any] = {}
        for axes in figure.axes:
            handles, labels = axes.get_legend_handles_labels()
            entries |= dict(zip(labels, handles, strict=True))
        if entries:
            columns = len(entries) if sum(map(cell_len, entries)) < 70 else 2
            key = figure.legend(entries.values(), entries, loc=KEY_PLACE, ncols=columns)
            for line in key.get_lines():
                line.set(alpha=1, markersize=max(4, line.get_markersize()))
        figure.align_ylabels()
        return figure


def _draw_residuals(axes: Axes, t: Array, residuals: Array) -> None:
    if not len(t):
        return
    if len(t) <= MOST_DOTS:
        draw_samples(axes, t, residuals, label=tr("residual"))
    else:
        middles = [each.mean() for each in np.array_split(t, BINS)]
        spreads = [np.percentile(each, [0, 5, 50, 95, 100]) for each in np.array_split(residuals, BINS)]
        least, low, median, high, most = np.transpose(spreads)
        axes.fill_between(middles, least, most, color=INK, alpha=0.1, lw=0, label=tr("all samples"))
        axes.fill_between(middles, low, high, color=INK, alpha=0.25, lw=0, label=tr("90% of them"))
        axes.plot(middles, median, color=INK, lw=0.8, label=tr("median"))
    rms = np.sqrt(np.mean(residuals**2))
    for level in (rms, -rms):
        axes.axhline(level, color=BLUE, lw=0.9, ls=(0, (4, 2)), label="± RMS")


def _mark_times(axes: Axes, t: Array, label: str) -> None:
    """Along the top edge."""
    if len(t):
        t = t[:: 1 + len(t) // MOST_DOTS]
        top = np.full(len(t), 0.98)
        axes.plot(t, top, "|", color=ORANGE, ms=5, mew=0.8, transform=axes.get_xaxis_transform(), label=label)


def _draw_prediction(axes: Axes, prediction: Prediction, scale: float) -> None:
    t = prediction.times
    low, _, high = scale * prediction.fan
    axes.fill_between(t, low, high, color=ORANGE, alpha=0.2, lw=0, label=tr("90% range that the fit expects"))
    errors = prediction.errors[:: 1 + len(prediction.errors) // MOST_STARTS]
    singles = axes.plot(t, scale * errors.T, color=MUTED, lw=0.4, alpha=0.35)
    singles[0].set_label(tr("from one start"))
    median = tr_count("median of {count} start", "median of {count} starts", len(prediction.starts))
    axes.plot(t, scale * prediction.typical_error, color=BLUE, lw=1.5, label=median)
    axes.axhline(scale * prediction.threshold, color=INK, lw=0.8, ls=(0, (4, 2)), label=tr("the limit"))
    if prediction.horizon is not None:
        typical = tr("typical time to the limit, {seconds} s", seconds=short(prediction.horizon, 2))
        axes.axvline(prediction.horizon, color=INK, lw=0.9, ls=":", label=typical)
    axes.set_ylim(bottom=0.3 * scale * np.nanquantile(prediction.typical_error, 0.02))
    axes.yaxis.set_major_formatter(lambda error, _: short(error).replace("-", "−"))
    axes.minorticks_off()
