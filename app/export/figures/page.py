"""A titled figure on which members are drawn in their colours."""

from collections.abc import Callable
from typing import Final

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from rich.cells import cell_len

from app.export.figures.heading import add_headings, blank_figure
from app.export.figures.samples import draw_samples
from app.export.figures.style import MUTED
from app.export.figures.traces import FEW_MEMBERS, ComparedTraces, Traces, TraceSegment, marked_members
from app.scene.text.writing import short
from app.view.letters import drawable
from app.view.palette import SHADES, palette_named, shade
from app.view.theme import theme_named
from physics.arrays import Array
from swinglab_language import N_, tr

MOST_VECTOR_POINTS = 200_000  # more go into an SVG or a PDF as a picture, under vector axes
MOST_LENGTH = 40_000  # of lines, in widths of the plot; more are slow to draw and merge into one area
MOST_DOTS = 150_000
KEY_LETTERS = 84  # that fit across the page
KEY_PLACE: Final = "outside lower center"  # not translated

Curves = Callable[[TraceSegment], tuple[Array, Array]]  # x and y, each of shape (samples, members)


class FigurePage:
    def __init__(self, traces: Traces, subject: str, height: float, lead_only: bool = False) -> None:
        self.figure = blank_figure(height)
        self._traces = traces
        self._count = traces.largest.count
        self._palette = palette_named(traces.palette, ink=True)
        self._subject = subject
        self._lead_only = lead_only
        self._has_dots = False
        self._has_reference = False
        self._measured_name = ""

    def finished(self) -> Figure:
        add_headings(self.figure, self._traces.title, " · ".join([self._subject, *self._notes()]))
        if self._count > 1 and not self._lead_only:
            self._add_colour_bar()
        if self._traces.compared:
            self._add_key()
        return self.figure

    def runs(self) -> list[tuple[Traces, Array]]:
        """Each part of each compared run, and last the scene's own run, with their colours."""
        numbered = reversed(list(enumerate(self._traces.compared, 1)))
        compared = [(part, _run_colour(number)) for number, run in numbered for part in run.parts]
        return [*compared, (self._traces, self._lead_colour())]

    def draw_members(self, axes: Axes, curves: Curves, width: float = 1.0, opacity: float = 0.35) -> None:
        """Every drawn member and run, the lead on top. `opacity` is that of one among a thousand."""
        for segment in self._traces.segments:
            x, y = np.broadcast_arrays(*curves(segment))
            colours = self._colours(segment)
            drawn = len(segment.members)
            copies = np.arange(drawn - 1, 0, -1)
            lead_width = width
            if drawn > FEW_MEMBERS:
                copies = np.random.default_rng(0).permutation(copies)  # so that no colour hides the rest
                first = _first_visible_sample(x, y) if self._traces.joined else 0
                alpha = min(opacity * (1000 / drawn) ** 0.5, 1.0)
                self._draw(axes, x[first:, copies], y[first:, copies], colours[copies], 0.35, alpha)
                lead_width = width * 0.8
            elif drawn > 1:
                self._draw(axes, x[:, copies], y[:, copies], colours[copies], width)
            if not self._traces.compared:
                self._draw(axes, x[:, :1], y[:, :1], self._lead_colour()[None], lead_width)
        if self._traces.compared:
            self._draw_runs(axes, curves, width)

    def draw_measured(self, axes: Axes, curves: Curves) -> None:
        if measured := self._traces.measured:
            x, y = np.broadcast_arrays(*curves(measured.segment))
            draw_samples(axes, x.ravel(), y.ravel(), under_lines=True)
            self._measured_name = measured.name

    def draw_reference(self, axes: Axes, curve: Curves) -> None:
        """What the lead's motors follow, if anything."""
        for segment in self._traces.segments:
            x, y = curve(segment)
            if np.isfinite(y).any():
                axes.plot(x, y, color=MUTED, linewidth=0.9, linestyle=(0, (4, 2)))
                self._has_reference = True

    def _draw_runs(self, axes: Axes, curves: Curves, width: float) -> None:
        for traces, colour in self.runs():
            for segment in traces.segments:
                x, y = np.broadcast_arrays(*curves(segment))
                self._draw(axes, x[:, :1], y[:, :1], colour[None], width, run=traces)

    def _lead_colour(self) -> Array:
        if self._count > 1:
            return np.full(3, 0.08)
        return (
            _run_colour(0) if self._traces.compared else np.array(shade(self._palette, 0), np.float64) / 255
        )

    def _add_key(self) -> None:
        """Below the axes."""
        traces = self._traces
        labels = [traces.label, *(_label_of(run, traces.until) for run in traces.compared)]
        colours = [self._lead_colour(), *map(_run_colour, range(1, len(labels)))]
        lines = [Line2D([], [], color=tuple(colour), linewidth=2) for colour in colours]
        columns = max(1, KEY_LETTERS // (max(map(cell_len, labels)) + 8))
        self.figure.legend(lines, list(map(drawable, labels)), loc=KEY_PLACE, ncols=columns)

    def _colours(self, segment: TraceSegment) -> Array:
        shades = (segment.members / max(1, self._count - 1) * (SHADES - 1)).round().astype(int)
        if self._count <= FEW_MEMBERS:
            shades = SHADES - 1 - shades  # as twins are in the window
        colours: Array = self._palette[shades, :3] / 255
        return colours

    def _add_colour_bar(self) -> None:
        last = self._count - 1
        few = self._count <= FEW_MEMBERS
        if few:
            colours = np.vstack([self._lead_colour(), self._colours(self._traces.largest)[1:]])
            limits = Normalize(-0.5, last + 0.5)
        else:
            colours = self._palette[:, :3] / 255
            limits = Normalize(0, last)
        scale = ScalarMappable(limits, ListedColormap(colours))
        bar = self.figure.colorbar(scale, ax=self.figure.axes, aspect=32, pad=0.025, label=tr("member"))
        ticks = marked_members(self._count)
        labels = [f"{tick:,}" for tick in ticks]
        offsets = self._traces.offsets
        if few and len(offsets) == last:
            labels = [tr("lead"), *(short(offset).replace("-", "−") for offset in offsets)]
            bar.set_label(tr("member, by its offset at the start"))
        elif self._traces.varied:
            labels = [self._traces.member_values[tick] for tick in ticks]
            bar.set_label(drawable(tr("value of {name}", name=self._traces.varied)))
        bar.set_ticks(ticks, labels=labels)
        bar.ax.spines["outline"].set_visible(False)

    def _draw(
        self, axes: Axes, x: Array, y: Array, colours: Array, width: float,
        alpha: float = 1.0, run: Traces | None = None,
    ) -> None:  # fmt: skip
        """Curves of the scene's own run, unless another is given."""
        length = _total_length(x, y)
        if (run or self._traces).joined and length <= MOST_LENGTH:
            thinning = min(1, 50 * len(colours) / (length or 1)) ** 0.5  # long, tangled lines are finer
            _draw_lines(axes, x, y, colours, max(0.3, width * thinning), alpha)
        else:
            self._has_dots = True
            area = max(0.8, width) ** 2 if self._traces.seconds else 25
            _draw_dots(axes, x, y, colours, area, max(alpha, 0.5))
        axes.autoscale_view()

    def _notes(self) -> list[str]:
        notes = []
        if self._count > 1:
            notes.append(self._members_note())
        if self._measured_name:
            notes.append(tr("grey dots: {name}", name=self._measured_name))
        if self._has_reference:
            notes.append(tr("dashed: the reference"))
        if self._traces.seconds and (self._has_dots or not self._traces.joined):
            notes.append(tr("dots: the run is too long for lines"))
        return notes

    def _members_note(self) -> str:
        varies = len(self._traces.segments) > 1
        members = tr(N_("up to {count:,} members") if varies else N_("{count:,} members"), count=self._count)
        if self._lead_only:
            return tr("the lead of {members}", members=members)
        drawn = len(self._traces.largest.members)
        if drawn < self._count:
            return tr(
                "an even sample of {drawn:,} of {members}, the lead in black", drawn=drawn, members=members
            )
        return tr("{members}, the lead in black", members=members)


def _run_colour(number: int) -> Array:
    return np.array(theme_named("light").of_run(number), np.float64) / 255


def _label_of(run: ComparedTraces, until: float) -> str:
    """It says why the curve ends early, if it does."""
    if not run.parts:
        return tr("{run} (stopped at once)", run=run.label)
    end = run.parts[-1].until
    if end == until:
        return run.label
    if run.stopped:
        return tr("{run} (stopped at {t:.3g} s)", run=run.label, t=end)
    return tr("{run} (up to {t:.3g} s)", run=run.label, t=end)


def _draw_lines(axes: Axes, x: Array, y: Array, colours: Array, width: float, alpha: float) -> None:
    lines = LineCollection(list(np.stack([x.T, y.T], axis=-1)), colors=colours, linewidths=width)
    lines.set(alpha=alpha, rasterized=x.size > MOST_VECTOR_POINTS, joinstyle="bevel")
    axes.add_collection(lines)


def _draw_dots(axes: Axes, x: Array, y: Array, colours: Array, area: float, alpha: float) -> None:
    chosen = np.random.default_rng(0).choice(x.size, min(x.size, MOST_DOTS), replace=False)
    if len(colours) > 1:
        colours = colours[chosen % len(colours)]
    axes.scatter(x.flat[chosen], y.flat[chosen], area, colours, linewidths=0, alpha=alpha, rasterized=True)


def _total_length(x: Array, y: Array) -> float:
    """Of all the curves, in widths of the plot."""
    dx = np.diff(x, axis=0) / (_extent(x) or 1)
    dy = np.diff(y, axis=0) / (_extent(y) or 1)
    return float(np.nansum(np.hypot(dx, dy)))


def _first_visible_sample(x: Array, y: Array) -> int:
    """Before it the lead's line covers all the copies, so they need no drawing."""
    visible = np.zeros(len(x), bool)
    for values in (x, y):
        spread = np.fmax.reduce(values, axis=1) - np.fmin.reduce(values, axis=1)
        visible |= spread > 2e-4 * _extent(values)
    if not visible.any():
        return len(x) - 1
    return max(0, int(visible.argmax()) - 2)


def _extent(values: Array) -> float:
    return float(np.fmax.reduce(values, axis=None) - np.fmin.reduce(values, axis=None))
