"""A strip along a parameter's values, which is lit where the members stay up."""

import numpy as np

from app.run.balancing import ParameterOutcomes
from app.view.rect import Rect
from app.view.theme import SMALL
from app.view.varied_text import value_texts
from app.view.widgets.gradient import GAP, STEPS, THICKNESS
from app.view.widgets.ui import Ui


def draw_outcome_strip(ui: Ui, rect: Rect, outcomes: ParameterOutcomes) -> None:
    """A tick marks the lead, whose value the controller believes in."""
    canvas = ui.canvas
    theme = ui.theme
    members = outcomes.members
    ((_, (low, high)),) = value_texts(ui.world.simulation.scene, members[[0, -1]].tolist())
    y = rect.centre[1]
    _, rect = rect.cut_left(canvas.text(low, rect.x, y, theme.muted, SMALL), GAP)
    _, rect = rect.cut_right(canvas.text(high, rect.right, y, theme.muted, SMALL, "right"), GAP)
    steps = min(STEPS, len(members))
    firsts = np.arange(steps) * len(members) // steps
    shares = np.add.reduceat(outcomes.succeed * 1.0, firsts) / np.diff(firsts, append=len(members))
    colours = theme.faint + shares[:, None] * np.subtract(theme.nth(3), theme.faint)
    left = rect.x + THICKNESS / 2
    width = rect.width - THICKNESS
    canvas.polyline(left + np.linspace(0, width, steps), np.full(steps, y), THICKNESS, colours)
    x = left + width * members.argmin() / (len(members) - 1)
    canvas.line((x, y - THICKNESS), (x, y + THICKNESS), 1.4, theme.text)
