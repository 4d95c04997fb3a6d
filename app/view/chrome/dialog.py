"""A dialog, which covers the frame while it is open."""

from dataclasses import dataclass

from app.view.rect import Rect
from app.view.theme import BODY, LARGE
from app.view.ui_state import UiState
from app.view.widgets.button import Button
from app.view.widgets.form import KeyLabel
from app.view.widgets.ui import Backdrop, Ui
from app.world.bindings import BY_KEY
from app.world.intents import Action, Intent
from swinglab_language import tr


@dataclass
class DialogButton(Button):
    def activate(self, state: UiState) -> Intent:
        state.dialog = None
        return self.intent


def dialog(
    ui: Ui,
    area: Rect,
    size: tuple[float, float],
    title: str,
    hint: str,
    close: Action,
    button: KeyLabel | None = None,
) -> Rect:
    """Takes every widget's place. Returns the room for content of this size, or as much as fits."""
    canvas = ui.canvas
    theme = ui.theme
    ui.widgets.clear()
    ui.add(Backdrop("dialog", canvas.rect))
    canvas.box(area, theme.background)
    width = min(size[0] + 32, area.width - 24)
    height = min(size[1] + 68, area.height - 16)
    box = Rect(area.centre[0] - width / 2, area.centre[1] - height / 2, width, height)
    canvas.box(box, theme.card, 12)

    heading, room = box.inset(16, 14).cut_top(28, 8)
    corner, heading = heading.cut_right(64, 12)
    ui.add(Button("dialog.close", corner, tr("Close"), close, tip=tr("Close  (Esc)")))
    if button:
        cell, heading = heading.cut_right(canvas.text_width(button.label) + 20, 12)
        binding = BY_KEY[button.key]
        ui.add(
            DialogButton(
                f"dialog.{button.key}", cell, button.label, binding.intent(ui.world), tip=binding.tip
            )
        )
    y = heading.centre[1]
    taken = canvas.text(title, heading.x + 6, y, theme.text, LARGE, bold=True) + 24
    if taken + canvas.text_width(hint, BODY - 1) < heading.width:
        canvas.text(hint, heading.x + taken, y + 1, theme.muted, BODY - 1)
    return room
