"""A typeset derivation. Its words are translated as they are drawn, so it serves every language."""

from dataclasses import dataclass, field
from typing import NamedTuple

from app.view.equations.page import Piece
from physics.symbolic.prose import Sentence


class TypesetTerm(NamedTuple):
    sign: str  # =, + or -, or none for the first
    sign_piece: Piece | None
    piece: Piece


TypesetEquation = tuple[TypesetTerm, ...]


class BoardStep(NamedTuple):
    heading: Sentence
    note: Sentence
    equations: tuple[TypesetEquation, ...] = ()


@dataclass(frozen=True, eq=False)
class Board:
    """The first step has no equations. The parameters' values are shown with it."""

    steps: tuple[BoardStep, ...]
    symbols: dict[str, Piece] = field(default_factory=dict)  # of coordinates and parameters, by their names
    from_vertical: bool = False  # whether every angle is measured from straight down
