"""Buttons along the top of the stage, for the open panels that have no room."""

from dataclasses import dataclass

from app.scene.panels import PANELS
from app.view.layout import PanelOrder
from app.view.rect import Rect
from app.view.theme import BODY, MARGIN, SMALL
from app.view.ui_state import UiState
from app.view.widgets.button import Button
from app.view.widgets.ui import Ui
from app.world.bindings import Intent

HEIGHT = 22.0
GAP = 4.0
TIP = "There is no room for every panel. Click to show this one"


@dataclass(kw_only=True)
class WaitingPanel(Button):
    name: str

    def activate(self, state: UiState) -> Intent:
        state.own(PanelOrder).bring_forward(self.name)
        return None


def draw_waiting(ui: Ui, stage: Rect, names: list[str]) -> None:
    if not names:
        return
    room = stage.inset(MARGIN / 2, MARGIN)
    y = room.y
    x = room.x + ui.canvas.text("Also open", room.x, y + HEIGHT / 2, ui.theme.muted, SMALL) + 2 * GAP
    for name in names:
        label = PANELS[name].label
        width = ui.canvas.text_width(label, BODY - 1) + 16
        if x + width > room.right:
            x = room.x
            y += HEIGHT + GAP
        ui.add(WaitingPanel(f"waiting.{name}", Rect(x, y, width, HEIGHT), label, None, tip=TIP, name=name))
        x += width + GAP
