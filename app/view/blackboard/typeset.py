"""From a mechanism to a Board, with SymPy and Matplotlib. It takes seconds."""

import re
import zlib
from collections.abc import Iterator
from functools import cache

from PIL import Image, ImageFilter, ImageOps

from app.view.blackboard.arranging import arranged
from app.view.blackboard.board import Board, BoardStep, TypesetEquation, TypesetTerm
from app.view.equations.page import Piece
from app.view.equations.typeset import piece_of
from physics.errors import InvalidValue
from physics.mechanisms.mechanism import Mechanism
from physics.symbolic.derivation import TOO_LARGE
from physics.symbolic.prose import Sentence
from physics.symbolic.simplifications import Simplifications
from physics.symbolic.steps import Equation
from physics.symbolic.textbook import Textbook, TextbookSection
from swinglab_language import N_

# What one step may hold, in ems. No window counts here, so a take shows the same steps at any size.
WIDTH = 33.0
HEIGHT = 13.0


def typeset(mechanism: Mechanism, simplifications: Simplifications) -> Board:
    try:
        textbook = Textbook(mechanism, simplifications)
    except InvalidValue:
        note = Sentence(N_("For this system, {reason}."), reason=TOO_LARGE)
        return Board((BoardStep(Sentence(N_("Too long to show")), note),))
    steps = tuple(step for section in textbook.sections() for step in _steps(section))
    names = (each.name for each in mechanism.coordinates)
    symbols = dict(zip(names, textbook.coordinates, strict=True)) | textbook.parameters
    pieces = {name: chalked(symbol.latex) for name, symbol in symbols.items()}
    return Board(steps, pieces, simplifications.from_vertical)


def _steps(section: TextbookSection) -> Iterator[BoardStep]:
    """A section that is too long goes on in further steps."""
    step = BoardStep(section.heading, section.note)
    for equation in map(_equation, section.equations):
        equations = (*step.equations, equation)
        has_more_than_a_rule = any(len(each) > 1 for each in step.equations)
        if has_more_than_a_rule and arranged(equations, WIDTH).height > HEIGHT:
            yield step
            heading = Sentence(N_("{heading}, continued"), heading=section.heading)
            step = BoardStep(heading, Sentence(""), (equation,))
        else:
            step = step._replace(equations=equations)
    yield step


def _equation(equation: Equation) -> TypesetEquation:
    return tuple(
        TypesetTerm(sign, chalked(f"{{{sign}}}") if sign else None, chalked(term.latex))
        for sign, term in equation.pieces
    )


@cache
def chalked(latex: str) -> Piece:
    """With wider gaps and thicker strokes than in print, so that a dot is seen from the back of a hall."""
    latex = re.sub(r"(?<=[\w})]) ?(?=\\(?:sin|cos|tan|frac))", r"\\hspace{0.2}", latex)
    latex = re.sub(r"(\\(?:sin|cos|tan)h?) ", r"\1\\hspace{0.18}", latex)
    piece = piece_of(latex)
    ink = Image.frombytes("L", (piece.width, piece.height), zlib.decompress(piece.ink))
    thick = ImageOps.expand(ink, 1).filter(ImageFilter.MaxFilter(3))
    return Piece(thick.width, thick.height, piece.depth + 1, zlib.compress(thick.tobytes()))
