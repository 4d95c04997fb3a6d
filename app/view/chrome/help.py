"""The help: every key and gesture, from the table of bindings."""

from dataclasses import dataclass

from app.view.chrome.dialog import DialogButton, dialog
from app.view.rect import Rect
from app.view.theme import BODY, SMALL
from app.view.ui_state import UiState
from app.view.widgets.scroller import scrolling
from app.view.widgets.ui import Ui
from app.world.bindings import GROUPS, Binding
from app.world.intents import Action, Intent
from swinglab_language import tr

ROW_HEIGHT = 20.0
HEADING_HEIGHT = 1.7 * ROW_HEIGHT
COLUMN_WIDTH = 290.0


@dataclass(kw_only=True)
class HelpRow(DialogButton):
    """Clicking it does what its key does."""

    binding: Binding

    def draw(self, ui: Ui) -> None:
        x, _, width, _ = self.rect
        y = self.rect.centre[1]
        if ui.hovering(self) and self.intent:
            ui.canvas.box(self.rect, ui.theme.raised, 5)
        ui.canvas.text(self.binding.label, x + 6, y, ui.theme.accent, BODY - 1, fit=94)
        ui.canvas.text(tr(self.binding.text), x + 102, y, ui.theme.text, BODY - 1, fit=width - 104)

    def activate(self, state: UiState) -> Intent:
        intent = super().activate(state)
        return None if intent is Action.HELP else intent


def draw_help(ui: Ui, area: Rect) -> None:
    count = min(4, max(1, int((area.width - 64) / COLUMN_WIDTH)))
    columns: list[list[str]] = [[] for _ in range(count)]
    for title in GROUPS:
        min(columns, key=_height).append(title)
    height = max(map(_height, columns))
    size = count * COLUMN_WIDTH, height
    room = dialog(ui, area, size, tr("Keys and mouse"), tr("Click a row to do it"), Action.HELP)
    with scrolling(ui, "help.scroll", room, height) as content:
        for titles, column in zip(columns, content.columns(count), strict=True):
            for title in titles:
                cell, column = column.cut_top(_height([title]))
                _draw_group(ui, cell, title)


def _height(titles: list[str]) -> float:
    return sum(HEADING_HEIGHT + ROW_HEIGHT * len(GROUPS[title]) for title in titles)


def _draw_group(ui: Ui, room: Rect, title: str) -> None:
    heading, room = room.cut_top(HEADING_HEIGHT)
    text = tr(title).upper()
    ui.canvas.text(text, heading.x + 6, heading.bottom - 11, ui.theme.muted, SMALL - 1, bold=True)
    for binding in GROUPS[title]:
        row, room = room.cut_top(ROW_HEIGHT)
        ui.add(
            HelpRow(f"help.{binding.keys[0]}", row, binding.text, binding.intent(ui.world), binding=binding)
        )
