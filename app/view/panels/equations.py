"""The present mechanism's energies and equations of motion, typeset."""

from functools import lru_cache
from typing import NamedTuple

from app.view.equations.drawing import draw_piece
from app.view.equations.page import EM, PlacedPiece, SignedPieces
from app.view.equations.store import page_of
from app.view.panels.panel import Panel
from app.view.rect import Rect
from app.view.theme import PADDING, SMALL
from app.view.widgets.button import key_button
from app.view.widgets.card import CARD_HEIGHT, card
from app.view.widgets.ui import Ui
from swinglab_language import tr

# In design units.
TYPE_SIZE = 17.0
TERM_GAP = 5.0
INDENT = 14.0
LINE_GAP = 4.0
EQUATION_GAP = 7.0
TEXT_HEIGHT = 16.0


class PlacedText(NamedTuple):
    text: str
    y: float


class PageLayout(NamedTuple):
    pieces: list[PlacedPiece]
    texts: list[PlacedText]
    height: float


def _draw(ui: Ui, rect: Rect) -> None:
    canvas = ui.canvas
    room = card(ui, rect, tr("Equations"))
    key_button(ui, Rect(rect.right - 96, rect.y + 7, 86, 19), "D", tr("Blackboard"), group="equations")
    layout = _layout(ui, room.width)
    for text, y in layout.texts:
        canvas.text(text, room.x, room.y + y + TEXT_HEIGHT / 2, ui.theme.muted, SMALL)
    top = canvas.visible.y - room.y
    bottom = canvas.visible.bottom - room.y
    for piece, x, y, scale in layout.pieces:
        if top - scale * piece.height < y < bottom:
            draw_piece(canvas, piece, room.x + x, room.y + y, scale, ui.theme.text)


def _layout(ui: Ui, width: float) -> PageLayout:
    pieces: list[PlacedPiece] = []
    texts: list[PlacedText] = []
    y = 0.0
    for row in page_of(ui.world.mechanism).rows:
        if isinstance(row, str):
            for line in ui.canvas.wrap(tr(row), width, SMALL):
                texts.append(PlacedText(line, y))
                y += TEXT_HEIGHT + LINE_GAP
        else:
            equation = _equation_layout(row, width)
            pieces += [placed._replace(y=placed.y + y) for placed in equation.pieces]
            y += equation.height + EQUATION_GAP
    return PageLayout(pieces, texts, y)


@lru_cache(maxsize=128)
def _equation_layout(terms: SignedPieces, width: float) -> PageLayout:
    pieces = []
    y = 0.0
    for line in _lines(terms, width):
        rises = [placed.scale * (placed.piece.height - placed.piece.depth) for placed in line]
        y += max(0.75 * TYPE_SIZE, *rises)
        pieces += [placed._replace(y=y - rise) for placed, rise in zip(line, rises, strict=True)]
        y += max(0.25 * TYPE_SIZE, *(placed.scale * placed.piece.depth for placed in line)) + LINE_GAP
    return PageLayout(pieces, [], y)


def _lines(terms: SignedPieces, width: float) -> list[list[PlacedPiece]]:
    """A term that is too wide for a line of its own is made smaller."""
    usual = TYPE_SIZE / EM
    lines: list[list[PlacedPiece]] = [[]]
    x = 0.0
    for sign, term in terms:
        sign_width = usual * sign.width + TERM_GAP if sign else 0.0
        if lines[-1] and x + sign_width + usual * term.width > width:
            lines.append([])
            x = INDENT
        if sign:
            lines[-1].append(PlacedPiece(sign, x, 0, usual))
        scale = min(usual, max(width - x - sign_width, 1.0) / term.width)
        lines[-1].append(PlacedPiece(term, x + sign_width, 0, scale))
        x += sign_width + scale * term.width + TERM_GAP
    return lines


def _height(ui: Ui, width: float) -> float:
    return _layout(ui, width - 2 * PADDING).height + CARD_HEIGHT


# A panel that may stretch is also given a wider column.
PANEL = Panel(_draw, least_height=_height, stretch=1.01)
