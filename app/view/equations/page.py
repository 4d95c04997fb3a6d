"""Typeset equations, as pictures of their pieces."""

from dataclasses import dataclass
from typing import NamedTuple

EM = 96  # pixels: as large as the equations ever are on a 4K screen, so they are only scaled down


class Piece(NamedTuple):
    width: int
    height: int
    depth: float  # below the baseline
    ink: bytes  # its opacities, row by row, compressed


class PlacedPiece(NamedTuple):
    piece: Piece
    x: float
    y: float  # of its top
    scale: float  # design units for each of its pixels


SignedPieces = tuple[tuple[Piece | None, Piece], ...]  # an equation: each term follows a sign or none


@dataclass(frozen=True, eq=False)
class Page:
    rows: tuple[str | SignedPieces, ...]  # a text is marked, and is translated as it is drawn
