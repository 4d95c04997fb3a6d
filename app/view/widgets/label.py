"""A label in a place of fixed width, which a translation may exceed."""

from app.view.rect import Rect
from app.view.theme import BODY
from app.view.widgets.ui import Backdrop, Ui

SIZE = BODY - 1


def draw_label_in(ui: Ui, rect: Rect, text: str, bold: bool = False) -> None:
    """One that is too wide is given in full by a tip."""
    ui.canvas.text(text, rect.x, rect.centre[1], ui.theme.text, SIZE, bold=bold, fit=rect.width)
    if ui.canvas.text_width(text, SIZE, bold) > rect.width:
        ui.add(Backdrop(f"label.{rect.x:.0f}.{rect.y:.0f}", rect, tip=text))
