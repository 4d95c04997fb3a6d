"""A figure as wide as a printed page's text, under a title and a line that says what it shows."""

from typing import Literal

import numpy as np
from matplotlib.figure import Figure

from app.export.figures.style import INK, MUTED
from app.view.letters import drawable

# In inches.
WIDTH = 6.5
MARGIN = 0.1
HEADING_HEIGHT = 0.56


def blank_figure(height: float) -> Figure:
    """With room for the headings."""
    figure = Figure((WIDTH, height))
    below_heading = (0, 0, 1, 1 - HEADING_HEIGHT / height)
    figure.set_layout_engine("constrained", rect=below_heading, w_pad=MARGIN, h_pad=0.06)
    return figure


def add_headings(figure: Figure, title: str, subtitle: str) -> None:
    _add_line(figure, title, from_top=0.26, size=12, colour=INK, weight="bold")
    _add_line(figure, subtitle, from_top=0.47, size=8.5, colour=MUTED, weight="normal")


def _add_line(
    figure: Figure, text: str, from_top: float, size: float, colour: str, weight: Literal["bold", "normal"]
) -> None:
    """It shrinks to fit, and is cut short once that would make it too small."""
    text = drawable(text)
    heading = figure.text(MARGIN / WIDTH, 1 - from_top / figure.get_figheight(), text, size=size)
    heading.set(color=colour, weight=weight)

    def share_that_fits() -> float:
        return (WIDTH - 3 * MARGIN) * figure.dpi / max(1.0, heading.get_window_extent().width)

    fitted_size = size * np.clip(share_that_fits(), 0.7, 1)
    heading.set_fontsize(fitted_size // 0.5 * 0.5)  # in half points
    while (share := share_that_fits()) < 1:
        text = text[: int(len(text) * share) - 1]
        heading.set_text(text.rstrip() + "…")
