"""The present mechanism's energies and equations of motion, typeset."""

import zlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from app.view.equations.page import EM, Page, Piece, page_of
from app.view.panels.panel import Panel, card
from app.view.rect import Rect
from app.view.theme import PADDING, SMALL, Colour
from app.view.widgets.ui import Ui

SIZE = 17.0  # of the type, in design units, as are these:
SPACE, INDENT, LEADING, GAP, WORDS = 5.0, 14.0, 4.0, 7.0, 16.0
ROUND_THE_ROOM = 2 * PADDING + 12  # the card's title and margins


class Placed(NamedTuple):
    piece: Piece
    x: float
    y: float  # of its top
    scale: float  # design units a pixel


def _draw(ui: Ui, rect: Rect) -> None:
    room, canvas = card(ui, rect, "Equations"), ui.canvas
    pieces, words, _ = _laid_out(ui, room.width)
    for text, y in words:
        canvas.text(text, room.x, room.y + y + WORDS / 2, ui.theme.muted, SMALL)
    top, bottom = canvas.visible.y - room.y, canvas.visible.bottom - room.y
    for piece, x, y, scale in pieces:
        if top - scale * piece.height < y < bottom:
            # Pictures go at whole pixels, so the rest of the way is drawn into each, to keep the baseline.
            row, shift = divmod((room.y + y) * canvas.unit, 1)
            picture = _picture(piece, scale * canvas.unit, round(shift, 1), ui.theme.text)
            canvas.picture(picture, room.x + x, row / canvas.unit)


def _laid_out(ui: Ui, width: float) -> tuple[list[Placed], list[tuple[str, float]], float]:
    """The pieces, the lines of words, and the height of it all."""
    pieces, words, y = list[Placed](), list[tuple[str, float]](), 0.0
    page: Page = page_of(ui.world.mechanism)
    for row in page.rows:
        if isinstance(row, str):
            for line in ui.canvas.wrap(row, width, SMALL):
                words.append((line, y))
                y += WORDS + LEADING
        else:
            placed, height = _broken(row, width)
            pieces += [each._replace(y=each.y + y) for each in placed]
            y += height + GAP
    return pieces, words, y


@lru_cache(maxsize=128)
def _broken(terms: tuple[tuple[Piece | None, Piece], ...], width: float) -> tuple[list[Placed], float]:
    """One equation in lines, and their height. A term too wide for a line of its own is made smaller."""
    lines, x, usual = [list[Placed]()], 0.0, SIZE / EM
    for sign, term in terms:
        before = usual * sign.width + SPACE if sign else 0.0
        if lines[-1] and x + before + usual * term.width > width:
            lines, x = [*lines, []], INDENT
        scale = min(usual, max(width - x - before, 1.0) / term.width)
        lines[-1] += [Placed(sign, x, 0, usual)] if sign else []
        lines[-1].append(Placed(term, x + before, 0, scale))
        x += before + scale * term.width + SPACE
    placed, y = [], 0.0
    for line in lines:
        rises = [each.scale * (each.piece.height - each.piece.depth) for each in line]
        y += max(0.75 * SIZE, *rises)
        placed += [each._replace(y=y - rise) for each, rise in zip(line, rises, strict=True)]
        y += max(0.25 * SIZE, *(each.scale * each.piece.depth for each in line)) + LEADING
    return placed, y


@lru_cache(maxsize=512)
def _picture(piece: Piece, scale: float, shift: float, colour: Colour) -> pygame.Surface:
    """At `scale` pixels to each of its own, and `shift` of a pixel down."""
    size = int(piece.width * scale) + 1, int(piece.height * scale + shift) + 1
    ink = np.frombuffer(zlib.decompress(piece.ink), np.uint8).reshape(piece.height, piece.width)
    large = pygame.Surface([max(1, round(side / scale)) for side in size], pygame.SRCALPHA)
    large.fill((*colour, 0))
    room = pygame.surfarray.pixels_alpha(large)[:, round(shift / scale) :][: piece.width, : piece.height]
    room[:] = ink.T[: room.shape[0], : room.shape[1]]
    return pygame.transform.smoothscale(large, size)


# A panel that may stretch is also given a wider column.
EQUATIONS = Panel(
    "Equations", _draw, lambda ui, width: _laid_out(ui, width - 2 * PADDING)[2] + ROUND_THE_ROOM, stretch=1.01
)
