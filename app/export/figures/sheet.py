"""A titled figure on which members are drawn in their colours."""

from collections.abc import Callable
from math import pi
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from app.export.figures.style import INK, MUTED
from app.export.figures.traces import Traces, TraceSegment
from app.view.numbers import short
from app.view.palette import SHADES, palette_named, shade
from physics.arrays import Array

WIDTH, MARGIN, HEADING = 6.5, 0.1, 0.56  # inches; the width of a page's text
FEW = 8  # up to this many members each have a swatch of their own
MOST_VECTOR_POINTS = 200_000  # more go into an SVG or a PDF as a picture, under vector axes
MOST_LENGTH = 40_000  # of lines, in widths of the plot; more are slow to draw and merge into a blot
MOST_DOTS = 150_000

Curves = Callable[[TraceSegment], tuple[Array, Array]]  # x and y, each of shape (samples, members)


class FigurePage:
    def __init__(self, traces: Traces, subject: str, height: float, lead_only: bool = False) -> None:
        self.traces, self.count = traces, traces.largest.count
        self.figure = Figure((WIDTH, height))
        room = (0, 0, 1, 1 - HEADING / height)
        self.figure.set_layout_engine("constrained", rect=room, w_pad=MARGIN, h_pad=0.06)
        self._palette = palette_named(traces.palette, ink=True)
        self._subject, self._lead_only, self._dotted = subject, lead_only, False

    def finished(self) -> Figure:
        self._heading(self.traces.title, 0.26, 12, INK, "bold")
        self._heading(" · ".join([self._subject, *self._notes()]), 0.47, 8.5, MUTED, "normal")
        if self.count > 1 and not self._lead_only:
            self._add_colour_bar()
        return self.figure

    def draw_members(self, axes: Axes, curves: Curves, width: float = 1.0, opacity: float = 0.35) -> None:
        """Every drawn member, the lead on top. `opacity` is that of one among a thousand."""
        for segment in self.traces.segments:
            x, y = np.broadcast_arrays(*curves(segment))
            colours, drawn = self._colours(segment), len(segment.members)
            copies = np.arange(drawn - 1, 0, -1)
            if drawn > FEW:
                copies = np.random.default_rng(0).permutation(copies)  # so that no colour buries the rest
                seen = slice(_parting(x, y) if self.traces.joined else 0, None), copies
                self._draw(axes, x[seen], y[seen], colours[copies], 0.35, opacity * (1000 / drawn) ** 0.5)
            elif drawn > 1:
                self._draw(axes, x[:, copies], y[:, copies], colours[copies], width)
            self._draw(axes, x[:, :1], y[:, :1], self.lead_colour[None], width * (0.8 if drawn > FEW else 1))

    @property
    def lead_colour(self) -> Array:
        return np.array(shade(self._palette, 0)) / 255 if self.count == 1 else np.full(3, 0.08)

    def _add_colour_bar(self) -> None:
        last, few = self.count - 1, self.count <= FEW
        if few:
            colours = np.vstack([self.lead_colour, self._colours(self.traces.largest)[1:]])
        else:
            colours = self._palette[:, :3] / 255
        scale = ScalarMappable(Normalize(-0.5 * few, last + 0.5 * few), ListedColormap(colours))
        bar = self.figure.colorbar(scale, ax=self.figure.axes, aspect=32, pad=0.025, label="member")
        ticks = range(self.count) if few else [self.count * k // 4 for k in range(4)] + [last]
        labels, offsets = [f"{each:,}" for each in ticks], self.traces.offsets
        if few and len(offsets) == last:
            labels = ["lead", *(short(each).replace("-", "−") for each in offsets)]
            bar.set_label("member, by its offset at the start")
        bar.set_ticks(list(ticks), labels=labels)
        bar.ax.spines["outline"].set_visible(False)

    def _colours(self, segment: TraceSegment) -> Array:
        shades = (segment.members / max(1, self.count - 1) * (SHADES - 1)).round().astype(int)
        if self.count <= FEW:
            shades = SHADES - 1 - shades  # as twins are in the window
        return self._palette[shades, :3].astype(float) / 255

    def _draw(self, axes: Axes, x: Array, y: Array, colours: Array, width: float, alpha: float = 1.0) -> None:
        alpha, length = min(alpha, 1.0), _length(x, y)
        if self.traces.joined and length <= MOST_LENGTH:
            width = max(0.3, width * min(1, 50 * len(colours) / (length or 1)) ** 0.5)  # finer when tangled
            lines = LineCollection(list(np.stack([x.T, y.T], axis=-1)), colors=colours, linewidths=width)
            lines.set(alpha=alpha, rasterized=x.size > MOST_VECTOR_POINTS, joinstyle="bevel")
            axes.add_collection(lines)
        else:
            self._dotted, alpha = True, max(alpha, 0.5)
            some = np.random.default_rng(0).choice(x.size, min(x.size, MOST_DOTS), replace=False)
            area = max(0.8, width) ** 2 if self.traces.until else 25
            paint = colours[some % len(colours)] if len(colours) > 1 else colours
            axes.scatter(x.flat[some], y.flat[some], area, paint, linewidths=0, alpha=alpha, rasterized=True)
        axes.autoscale_view()

    def _notes(self) -> list[str]:
        traces, notes = self.traces, []
        drawn, varies = len(traces.largest.members), len(traces.segments) > 1
        members = f"{'up to ' * varies}{self.count:,} members"
        if self.count > 1 and self._lead_only:
            notes.append(f"the lead of {members}")
        elif self.count > 1:
            sample = f"an even sample of {drawn:,} of " * (drawn < self.count)
            notes.append(f"{sample}{members}, the lead in black")
        if traces.until and (self._dotted or not traces.joined):
            notes.append("dots: too long a run for lines")
        return notes

    def _heading(
        self, words: str, down: float, size: float, colour: str, weight: Literal["bold", "normal"]
    ) -> None:
        """A line that shrinks to fit, and is cut short once that would make it too small."""
        figure = self.figure
        text = figure.text(MARGIN / WIDTH, 1 - down / figure.get_figheight(), words, size=size)
        text.set(color=colour, weight=weight)

        def fit() -> float:
            return (WIDTH - 3 * MARGIN) * figure.dpi / max(1.0, text.get_window_extent().width)

        text.set_fontsize(size * np.clip(fit(), 0.7, 1) // 0.5 * 0.5)
        while (share := fit()) < 1:
            words = words[: int(len(words) * share) - 1]
            text.set_text(words.rstrip() + "…")


def _length(x: Array, y: Array) -> float:
    steps = (np.diff(each, axis=0) / (np.nanmax(each) - np.nanmin(each) or 1) for each in (x, y))
    return float(np.nansum(np.hypot(*steps)))


def _parting(x: Array, y: Array) -> int:
    """The last sample up to which the lead's line covers all the copies, which need no drawing there."""
    hidden = np.ones(len(x), bool)
    for values in (x, y):
        widths = np.fmax.reduce(values, axis=1) - np.fmin.reduce(values, axis=1)
        hidden &= ~(widths > 2e-4 * (np.nanmax(values) - np.nanmin(values)))
    return len(x) - 1 if hidden.all() else max(0, int(hidden.argmin()) - 2)


def mark_in_pi(axis: Axis) -> None:
    """Ticks at multiples of π, for an angle that ranges widely enough."""
    low, high = axis.get_view_interval()
    halves = next((each for each in (1, 2, 4, 8, 20, 40, 100) if high - low <= 4.5 * pi * each), None)
    if halves and high - low > 1.2 * pi and max(-low, high) < 1e4:
        axis.set_major_locator(MultipleLocator(halves * pi / 2))
        axis.set_major_formatter(lambda angle, _: _in_pi(round(2 * angle / pi)))


def _in_pi(halves: int) -> str:
    times, under = (abs(halves), "/2") if halves % 2 else (abs(halves) // 2, "")
    return f"{'−' * (halves < 0)}{times if times > 1 else ''}π{under}" if halves else "0"
