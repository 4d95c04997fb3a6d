"""PackedPixels in place of a picture."""

from app.view.rect import Rect
from app.view.theme import BODY
from app.view.widgets.ui import Ui

LINE = 17.0
HELD = "Measured from the moment that you let go"


def note(ui: Ui, room: Rect, text: str) -> None:
    lines = ui.canvas.wrap(text[0].upper() + text[1:], max(min(room.width - 8, 380), 40), BODY - 1)
    lines, (x, y) = lines[: max(1, int(room.height / LINE))], room.centre
    for k, line in enumerate(lines):
        ui.canvas.text(line, x, y + LINE * (k + 0.5 - len(lines) / 2), ui.theme.muted, BODY - 1, "centre")


def waiting(ui: Ui) -> str:
    return HELD if ui.world.simulation.hand else "Measuring…"
