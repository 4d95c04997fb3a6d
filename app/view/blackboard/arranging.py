"""Where each piece of a step's equations goes. Lengths are in ems, so one arrangement serves at any size."""

from functools import lru_cache
from typing import Literal, NamedTuple

from app.view.blackboard.board import TypesetEquation, TypesetTerm
from app.view.equations.page import EM, Piece
from physics.symbolic.line_breaks import lines_of

SIGN_GAP = 0.27
INDENT = 2.0  # of a later line, where there is no "=" to go by
LINE_GAP = 0.3
EQUATION_GAP = 0.65
ASCENT = 0.8  # the least that a line takes above its baseline
DESCENT = 0.25

Role = Literal["name", "term", "rule"]  # a name stands before "=", and a rule is a general formula


class ArrangedPiece(NamedTuple):
    piece: Piece
    role: Role
    x: float
    y: float  # of its top


class Arrangement(NamedTuple):
    pieces: tuple[ArrangedPiece, ...]
    width: float  # more than was offered, if one term is that wide
    height: float
    lines: int


@lru_cache(maxsize=512)
def arranged(equations: tuple[TypesetEquation, ...], width: float) -> Arrangement:
    """Where every equation gives a name, their equals signs stand one under another."""
    named = all(len(each) > 1 and each[1].sign == "=" for each in equations)
    names_width = max((_width(each[0]) for each in equations), default=0.0) if named else None
    pieces: list[ArrangedPiece] = []
    y = 0.0
    count = 0
    for equation in equations:
        for line in _lines(equation, width, names_width):
            y += max(ASCENT, *(-each.y for each in line))
            pieces += [each._replace(y=y + each.y) for each in line]
            y += max(DESCENT, *(each.piece.depth / EM for each in line)) + LINE_GAP
            count += 1
        y += EQUATION_GAP - LINE_GAP
    right = max((each.x + each.piece.width / EM for each in pieces), default=0.0)
    return Arrangement(tuple(pieces), right, y - EQUATION_GAP, count)


def _lines(equation: TypesetEquation, width: float, names_width: float | None) -> list[list[ArrangedPiece]]:
    """Each piece's y is from the baseline of its line."""
    widths = [_width(term) for term in equation]
    if names_width is None:
        first_x = 0.0
        equals_x = indent = INDENT
    else:
        first_x = names_width - widths[0]
        equals_x = widths[0] = names_width
        indent = names_width + _sign_width(equation[1])
    lines = []
    for span in lines_of([term.sign for term in equation], widths, width, indent):
        x = first_x if span.start == 0 else equals_x if equation[span.start].sign == "=" else indent
        line = []
        for k in span:
            term = equation[k]
            role: Role = "rule" if len(equation) == 1 else "name" if k == 0 and names_width else "term"
            if term.sign_piece:
                line.append(_on_baseline(term.sign_piece, role, x + SIGN_GAP))
            line.append(_on_baseline(term.piece, role, x + _sign_width(term)))
            x += _width(term)
        lines.append(line)
    return lines


def _on_baseline(piece: Piece, role: Role, x: float) -> ArrangedPiece:
    return ArrangedPiece(piece, role, x, (piece.depth - piece.height) / EM)


def _sign_width(term: TypesetTerm) -> float:
    return term.sign_piece.width / EM + 2 * SIGN_GAP if term.sign_piece else 0.0


def _width(term: TypesetTerm) -> float:
    return _sign_width(term) + term.piece.width / EM
