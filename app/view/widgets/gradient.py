"""A strip of the members' colours."""

import numpy as np

from app.view.rect import Rect
from app.view.stage.members import member_palette
from app.view.widgets.ui import Ui
from physics.arrays import even_sample

THICKNESS = 6.0
STEPS = 64


def draw_gradient(ui: Ui, rect: Rect) -> None:
    palette = member_palette(ui.world)
    colours = palette[even_sample(len(palette), STEPS), :3]
    x = np.linspace(rect.x + THICKNESS / 2, rect.right - THICKNESS / 2, STEPS)
    ui.canvas.polyline(x, np.full(STEPS, rect.centre[1]), THICKNESS, colours)
