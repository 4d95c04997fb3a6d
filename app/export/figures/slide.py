"""A figure for a screen, in the scene's theme, under its title and a few lines of explanation."""

import io
from collections.abc import Callable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from rich.cells import cell_len, set_cell_size

from app.export.figures.style import styled
from app.scene.caption import caption_of
from app.scene.scene import Scene
from app.view.letters import drawable
from app.view.theme import Colour, Theme, theme_named

SIZE_IN_INCHES = (10, 7.5)
DOTS_PER_INCH = 160
LEFT = 0.11  # the margin, as a share of the width
LONGEST_TITLE = 60  # a Japanese character counts twice


def slide_png(
    scene: Scene, lines: Sequence[str], draw: Callable[[list[Axes], Theme], None], plots: int = 1
) -> bytes:
    """`draw` is given the axes of the plots, which stand one above another."""
    theme = theme_named(scene.view.theme)
    title = drawable(caption_of(scene).title)
    if cell_len(title) > LONGEST_TITLE:
        title = set_cell_size(title, LONGEST_TITLE - 1).rstrip() + "…"
    file = io.BytesIO()
    with styled(" ".join([title, *lines]), _style(theme)):
        figure = Figure(SIZE_IN_INCHES)
        grid = figure.add_gridspec(plots, left=LEFT, right=0.965, bottom=0.09, top=0.865, hspace=0.15 * plots)
        draw([figure.add_subplot(grid[k]) for k in range(plots)], theme)
        figure.text(LEFT, 0.945, title, size=18)
        for line, height in zip(lines, (0.912, 0.885), strict=True):
            figure.text(LEFT, height, line, size=11, color=rgb(theme.muted))
        figure.savefig(file, format="png", dpi=DOTS_PER_INCH)
    return file.getvalue()


def rgb(colour: Colour) -> tuple[float, ...]:
    return tuple(each / 255 for each in colour)


def _style(theme: Theme) -> dict[str, Any]:
    return {
        "font.size": 11,
        "axes.grid": False,
        "axes.xmargin": 0.02,
        "axes.ymargin": 0.03,
        "axes.labelpad": 8,
        "text.color": rgb(theme.text),
        **dict.fromkeys(["figure.facecolor", "axes.facecolor"], rgb(theme.background)),
        **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], rgb(theme.line)),
        **dict.fromkeys(["axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"], rgb(theme.muted)),
    }
