"""Text in place of a picture."""

from app.scene.text.writing import capitalised
from app.view.rect import Rect
from app.view.theme import BODY
from app.view.widgets.ui import Ui
from swinglab_language import tr

LINE_HEIGHT = 17.0


def note(ui: Ui, room: Rect, text: str) -> None:
    width = max(min(room.width - 8, 380), 40)
    most = max(1, int(room.height / LINE_HEIGHT))
    lines = ui.canvas.wrap(capitalised(text), width, BODY - 1)[:most]
    x, middle = room.centre
    for k, line in enumerate(lines):
        y = middle + LINE_HEIGHT * (k + 0.5 - len(lines) / 2)
        ui.canvas.text(line, x, y, ui.theme.muted, BODY - 1, "centre")


def waiting_text(ui: Ui) -> str:
    """For an instrument that follows the run, and has no result yet."""
    return tr("Measured from the moment that you let go") if ui.world.simulation.hand else tr("Measuring…")
