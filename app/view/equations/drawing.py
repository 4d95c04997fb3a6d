"""Drawing a typeset piece at any size."""

import zlib
from functools import lru_cache

import numpy as np
import pygame

from app.view.canvas import Canvas
from app.view.equations.page import Piece
from app.view.theme import Colour


def draw_piece(canvas: Canvas, piece: Piece, x: float, y: float, scale: float, colour: Colour) -> None:
    """By its top left corner, with `scale` design units for each of its pixels."""
    # Pictures go at whole pixels, so the rest of the way is drawn into each, to keep the baseline.
    row, shift = divmod(y * canvas.unit, 1)
    canvas.picture(_picture(piece, scale * canvas.unit, round(shift, 1), colour), x, row / canvas.unit)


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
