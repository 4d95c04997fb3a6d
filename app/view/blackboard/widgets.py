"""The blackboard in the window, where the mouse steps through it."""

from dataclasses import dataclass
from functools import partial

from app.view.blackboard.drawing import draw_blackboard
from app.view.blackboard.store import blackboard_step, board_of
from app.view.rect import Rect
from app.view.theme import MARGIN
from app.view.ui_state import UiState
from app.view.widgets.button import Button, key_button
from app.view.widgets.redrawing import draw_if_changed
from app.view.widgets.ui import Backdrop, Ui
from app.world.intents import Intent
from swinglab_language import tr, tr_in

BUTTON_WIDTH = 64.0


@dataclass
class BoardSurface(Backdrop):
    """A click anywhere on it shows the next step."""

    intent: Intent

    def press(self, state: UiState, x: float, y: float) -> Intent:
        return self.intent


def show_blackboard(ui: Ui, area: Rect) -> None:
    """Replace the canvas's picture."""
    scene = ui.world.simulation.scene
    ui.canvas.clear(ui.theme.background)
    draw = partial(draw_blackboard, ui.canvas, area, ui.world)
    draw_if_changed(ui, "blackboard", area, (scene, board_of(scene)), draw)
    ui.add(BoardSurface("blackboard", area, blackboard_step(ui.world, 1)))


def draw_board_buttons(ui: Ui, line: Rect) -> Rect:
    """At the left of the line above the toolbar. Returns the rest of the line."""
    buttons, rest = line.cut_left(3 * BUTTON_WIDTH + 2 * MARGIN)
    close, back, onwards = buttons.inset(MARGIN, 2).columns(3, 4)
    for key, name, cell, direction, tip in (
        ("back", tr_in("blackboard", "Back"), back, -1, tr("The step before  (PageUp)")),
        (
            "next",
            tr_in("blackboard", "Next"),
            onwards,
            1,
            tr("The next step  (PageDown, or a click on the board)"),
        ),
    ):
        if intent := blackboard_step(ui.world, direction):
            ui.add(Button(f"blackboard.{key}", cell, name, intent, tip=tip))
    key_button(ui, close, "D", tr("Close"), group="blackboard")
    return rest
