"""Buttons along the top of the stage, for the open panels that have no room."""

from dataclasses import dataclass

from app.scene.panels import PANELS
from app.view.layout import PanelOrder
from app.view.rect import Rect
from app.view.theme import BODY, MARGIN, SMALL
from app.view.ui_state import UiState
from app.view.widgets.button import Button
from app.view.widgets.ui import Ui
from app.world.intents import Intent
from swinglab_language import N_, tr

HEIGHT = 22.0
GAP = 4.0
HEADING = N_("Also open")
TIP = N_("There is no room for every panel. Click to show this one")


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
    ui.canvas.text(tr(HEADING), room.x, room.y + HEIGHT / 2, ui.theme.muted, SMALL)
    for name, rect in zip(names, _places(ui, stage, names), strict=True):
        ui.add(WaitingPanel(f"waiting.{name}", rect, tr(PANELS[name].label), None, tip=tr(TIP), name=name))


def below_waiting(ui: Ui, stage: Rect, names: list[str]) -> Rect:
    """What the buttons leave of the stage."""
    return stage.trimmed(top=_places(ui, stage, names)[-1].bottom - stage.y) if names else stage


def _places(ui: Ui, stage: Rect, names: list[str]) -> list[Rect]:
    room = stage.inset(MARGIN / 2, MARGIN)
    x = room.x + ui.canvas.text_width(tr(HEADING), SMALL) + 2 * GAP
    y = room.y
    places = []
    for name in names:
        width = ui.canvas.text_width(tr(PANELS[name].label), BODY - 1) + 16
        if x + width > room.right:
            x = room.x
            y += HEIGHT + GAP
        places.append(Rect(x, y, width, HEIGHT))
        x += width + GAP
    return places
