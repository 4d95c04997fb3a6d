"""Tooltips, and the reason why a field was refused."""

from app.view.rect import Rect
from app.view.theme import SMALL, Colour
from app.view.widgets.ui import Ui

WIDEST = 280.0
LINE_HEIGHT = 16.0
SIZE = SMALL + 1


def draw_tooltip(ui: Ui, stage: Rect) -> None:
    """A tip stands on the stage, as near to its widget as it can, so that it covers no panel's numbers."""
    editor = ui.state.editor
    if editor and editor.refusal:
        if field := ui.find(editor.field):
            _draw(ui, field.rect, ui.canvas.rect, editor.refusal, ui.theme.warning, ui.theme.warning)
        return
    widget = ui.find(ui.state.tooltip)
    if widget and widget.tip and widget.reachable.height > 0:
        _draw(ui, widget.rect, stage, widget.tip, ui.theme.text, ui.theme.faint)


def _draw(ui: Ui, owner: Rect, area: Rect, text: str, colour: Colour, border: Colour) -> None:
    canvas = ui.canvas
    room = area.inset(6)
    rows = canvas.wrap(text, min(WIDEST, room.width - 16), SIZE)[:8]
    width = max(canvas.text_width(row, SIZE) for row in rows) + 16
    box = _placed(owner, room, width, LINE_HEIGHT * len(rows) + 10)
    canvas.box(box, ui.theme.raised, 6)
    canvas.box(box, border, 6, stroke=1)
    for k, row in enumerate(rows):
        canvas.text(row, box.x + 8, box.y + 13 + LINE_HEIGHT * k, colour, SIZE)


def _placed(owner: Rect, room: Rect, width: float, height: float) -> Rect:
    """Within the room: level with an owner that is outside it, and otherwise under it or over it."""
    x, y = owner.centre
    top = y - height / 2
    if room.contains(x, y):
        below = owner.bottom + 5
        top = below if below + height < room.bottom else owner.y - 8 - height
    corners = room._replace(width=max(0.0, room.width - width), height=max(0.0, room.height - height))
    return Rect(*corners.nearest(x - width / 2, top), width, height)
