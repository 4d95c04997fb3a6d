"""The card that a panel stands on."""

from collections.abc import Sequence
from typing import NamedTuple

from app.view.rect import Rect
from app.view.theme import PADDING, SMALL, Colour
from app.view.widgets.label import draw_label_in
from app.view.widgets.ui import Backdrop, Ui

CARD_GAP = 8.0
CARD_HEIGHT = 2 * PADDING + 12  # of its title and margins


class LegendEntry(NamedTuple):
    text: str
    colour: Colour


def blank_card(ui: Ui, rect: Rect) -> None:
    ui.add(Backdrop(f"card.{rect.x:.0f}.{rect.y:.0f}", rect))
    ui.canvas.box(rect, ui.theme.card, 10)


def card(ui: Ui, rect: Rect, title: str, legend: Sequence[LegendEntry] = ()) -> Rect:
    """Returns the room under the title."""
    blank_card(ui, rect)
    heading, room = _heading_and_room(rect)
    x = heading.right
    y = heading.centre[1]
    for entry in reversed(legend):
        x -= ui.canvas.text(entry.text, x, y, entry.colour, SMALL, "right") + 9
    draw_label_in(ui, heading._replace(width=x - heading.x), title, bold=True)
    return room


def room_on_card(rect: Rect) -> Rect:
    """As `card` returns it, with nothing drawn."""
    return _heading_and_room(rect)[1]


def stacked(rect: Rect, count: int) -> list[Rect]:
    """Room for so many cards of equal height, one under another."""
    height = (rect.height + CARD_GAP) / count - CARD_GAP
    return [Rect(rect.x, rect.y + k * (height + CARD_GAP), rect.width, height) for k in range(count)]


def _heading_and_room(rect: Rect) -> tuple[Rect, Rect]:
    return rect.inset(PADDING, PADDING - 4).cut_top(18, 2)
