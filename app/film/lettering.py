"""Lines of a film's text, on a soft shadow of their own shape that keeps them legible over any picture.

The shadow has the background's colour, so it shows only where there is something under the text.
Sizes are in design units.
"""

import re
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np
import pygame
from numba import types
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from app.film.typeface import TextPiece, Typeface
from app.view import fonts
from app.view.canvas import SHARE_LEFT_OF_ANCHOR, Align, Canvas
from app.view.raster.shapes import Pixels, pixels_type
from app.view.rect import Rect
from app.view.theme import BLACK, WHITE, Colour, Transparent, contrast
from physics.compiled.kernel import kernel
from swinglab_language.line_breaks import broken

Coverage = NDArray[np.uint8]


class Shadow(NamedTuple):
    """The letters are blurred by `spread` and strengthened by `gain` into one shape, then softened."""

    spread: float
    gain: float
    softness: float
    opacity: float


CLOSE_SHADOW = Shadow(spread=2, gain=14, softness=2.5, opacity=0.8)
WIDE_SHADOW = Shadow(spread=14, gain=40, softness=32, opacity=0.8)
CELLS_PER_SPREAD = 2  # a shadow is worked out on a coarse grid


class TextLine(NamedTuple):
    text: str
    size: float
    colour: Colour
    typeface: Typeface
    bold: bool = False
    even_digits: bool = False

    @property
    def height(self) -> float:
        return 1.2 * self.size + 5

    def width(self, unit: float) -> float:
        return sum(piece.width for piece in _pieces(self, unit)) / unit

    def wrapped(self, width: float, unit: float, by_words: bool = True) -> tuple[str, ...]:
        return broken(self.text, lambda text: self._replace(text=text).width(unit), width, by_words)

    def shortened(self, width: float, unit: float) -> "TextLine":
        if self.width(unit) <= width:
            return self
        return self._replace(text=self.wrapped(width - self.size, unit, by_words=False)[0] + "…")


class TextBlock(NamedTuple):
    lines: tuple[TextLine, ...]
    rect: Rect
    align: Align


class Stencil(NamedTuple):
    """How much of each pixel is to be painted, from the pixel (left, top) on."""

    coverage: Coverage
    left: int
    top: int


def height_of(lines: tuple[TextLine, ...]) -> float:
    return sum(line.height for line in lines)


def draw_text(canvas: Canvas, blocks: list[TextBlock], background: Colour) -> None:
    unit = canvas.unit
    shadows = [_cast(CLOSE_SHADOW, block, unit) for block in blocks]
    if isinstance(background, Transparent):
        # This vanishes over plain black or white. A wide shadow would stain whatever the film is laid over.
        background = min(BLACK, WHITE, key=lambda each: contrast(each, background))
    else:
        shadows += [_cast(WIDE_SHADOW, _with_steady_digits(block), unit) for block in blocks]
    layers = [(shadow, background) for shadow in shadows]
    layers += [layer for block in blocks for layer in _lettering(block, unit)]
    for stencil, (red, green, blue) in layers:
        _paint(canvas.packed_pixels, *stencil, (blue, green, red, 255))


def _with_steady_digits(block: TextBlock) -> TextBlock:
    """Its shadow neither flickers as a number changes, nor has to be cast again."""
    lines = (line._replace(text=re.sub("[0-9]", "0", line.text)) for line in block.lines)
    return block._replace(lines=tuple(lines))


@lru_cache(maxsize=8)
def _lettering(block: TextBlock, unit: float) -> list[tuple[Stencil, Colour]]:
    rect = block.rect
    share = SHARE_LEFT_OF_ANCHOR[block.align]
    letters = []
    top = rect.y
    for whole in block.lines:
        line = whole.shortened(rect.width, unit)
        x = round((rect.x + share * (rect.width - line.width(unit))) * unit)
        y = (top + line.height / 2) * unit
        for piece in _pieces(line, unit):
            letters.append((_letters(piece, line, unit, x, y), line.colour))
            x += piece.width
        top += line.height
    return letters


def _pieces(line: TextLine, unit: float) -> list[TextPiece]:
    return line.typeface.pieces(line.text, round(line.size * unit), line.bold, line.even_digits)


def _letters(piece: TextPiece, line: TextLine, unit: float, x: int, y: float) -> Stencil:
    pixels = round(line.size * unit)
    surface, middle = fonts.rendered(piece.text, pixels, fonts.WHITE, line.bold, piece.font_file)
    coverage = pygame.surfarray.array_alpha(surface).T.copy()
    return Stencil(coverage, x + (piece.width - surface.get_width()) // 2, round(y - middle))


@lru_cache(maxsize=8)
def _cast(shadow: Shadow, block: TextBlock, unit: float) -> Stencil:
    area = block.rect.inset(-3 * (shadow.spread + shadow.softness)).scaled(unit)
    cell = ceil(shadow.spread * unit / CELLS_PER_SPREAD)
    left, top = round(area.x), round(area.y)
    size = ceil(area.width / cell) * cell, ceil(area.height / cell) * cell
    shape = Image.new("L", size)
    for each, _ in _lettering(block, unit):
        shape.paste(255, (each.left - left, each.top - top), Image.fromarray(each.coverage))
    shape = shape.reduce(cell).filter(ImageFilter.GaussianBlur(shadow.spread * unit / cell))
    shape = shape.point(lambda level: round(shadow.opacity * min(255, shadow.gain * level)))
    shape = shape.filter(ImageFilter.GaussianBlur(shadow.softness * unit / cell))
    return Stencil(np.array(shape.resize(size, Image.Resampling.BILINEAR)), left, top)


@kernel(types.void(pixels_type, types.uint8[:, ::1], types.intp, types.intp, types.UniTuple(types.intp, 4)))
def _paint(
    pixels: Pixels, coverage: Coverage, left: int, top: int, colour: tuple[int, int, int, int]
) -> None:
    """Alpha is mixed as the colours are, which keeps them premultiplied."""
    packed = np.uint32(colour[0] | colour[1] << 8 | colour[2] << 16 | colour[3] << 24)
    for y in range(max(0, top), min(len(pixels), top + len(coverage))):
        row = pixels[y, max(0, left) : max(0, left + coverage.shape[1])]
        shares = coverage[y - top, max(0, -left) :]
        differs = np.uint32(0)
        for x in range(len(row)):
            differs |= row[x] ^ packed
        if not differs:  # as under most of a shadow
            continue
        for x in range(len(row)):
            share = np.intp(shares[x])
            if share and row[x] != packed:
                mixed = np.intp(0)
                for channel in range(4):
                    under = (np.intp(row[x]) >> 8 * channel) & 255
                    mixed |= (under * (255 - share) + colour[channel] * share + 127) // 255 << 8 * channel
                row[x] = mixed
