"""A strip of the members' colours."""

import numpy as np

from app.view.rect import Rect
from app.view.stage.members import member_palette
from app.view.theme import SMALL
from app.view.widgets.ui import Ui
from physics.arrays import even_sample

THICKNESS = 6.0
GAP = 6.0
STEPS = 64


def draw_gradient(ui: Ui, rect: Rect, low: str = "", high: str = "") -> None:
    """Between the values that its ends stand for."""
    y = rect.centre[1]
    if low:
        _, rect = rect.cut_left(ui.canvas.text(low, rect.x, y, ui.theme.muted, SMALL), GAP)
        _, rect = rect.cut_right(ui.canvas.text(high, rect.right, y, ui.theme.muted, SMALL, "right"), GAP)
    palette = member_palette(ui.world)
    colours = palette[even_sample(len(palette), STEPS), :3]
    x = np.linspace(rect.x + THICKNESS / 2, rect.right - THICKNESS / 2, STEPS)
    ui.canvas.polyline(x, np.full(STEPS, y), THICKNESS, colours)
