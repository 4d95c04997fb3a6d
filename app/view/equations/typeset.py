"""From a mechanism to a Page, with SymPy and Matplotlib's mathtext. It takes seconds."""

import re
import zlib
from functools import cache

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import MathTextParser

from app.view import fonts
from app.view.equations.page import EM, Page, Piece, SignedPieces
from physics.errors import InvalidValue
from physics.mechanisms.mechanism import Mechanism
from physics.symbolic.derivation import Derivation
from physics.symbolic.explanation import Explanation
from physics.symbolic.notation import as_code
from physics.symbolic.prose import Heading
from physics.symbolic.steps import Equation
from swinglab_language import N_

LONGEST_TERM = 1500  # characters of LaTeX; scaled to fit a panel, a longer one would be a grey line
MOST_TERMS = 200
OMITTED = r"(\ldots)"
JAPANESE_LETTER = re.compile(r"\\text\{(.)\}")


def typeset(mechanism: Mechanism) -> Page:
    try:
        steps = Explanation(Derivation(mechanism)).summary(MOST_TERMS)
    except InvalidValue:
        return Page((N_("The equations are too long to show. Simplify the system's formulas."),))
    return Page(tuple(step.template if isinstance(step, Heading) else _equation(step) for step in steps))


def _equation(step: Equation) -> SignedPieces:
    return tuple((_sign(sign), piece_of(term.latex)) for sign, term in step.pieces)


def _sign(latex: str) -> Piece | None:
    return piece_of(f"{{{latex}}}") if latex else None


@cache
def piece_of(latex: str) -> Piece:
    if len(latex) > LONGEST_TERM:
        return piece_of(OMITTED)
    latex, font_file = _with_japanese(latex)
    font = FontProperties(size=EM, fname=font_file, math_fontfamily="stix")
    try:
        drawn = MathTextParser("agg").parse(f"${_spaced(latex)}$", 72, font)
    except (ValueError, RecursionError):  # also brackets nested more deeply than mathtext can follow
        return piece_of(OMITTED)
    inked = np.flatnonzero(np.any(drawn.image, axis=0))
    ink = np.asarray(drawn.image)[:, inked[0] : inked[-1] + 1]
    height, width = ink.shape
    return Piece(width, height, float(drawn.depth), zlib.compress(ink.tobytes()))


def _with_japanese(latex: str) -> tuple[str, str | None]:
    """For mathtext, with the file of a font for any Japanese names. With no font, they are given by codes."""
    letters = "".join(JAPANESE_LETTER.findall(latex))
    if letters and fonts.has_font_for(letters):
        return JAPANESE_LETTER.sub(r"\\mathregular{\1}", latex), fonts.font_file_for(letters)
    return JAPANESE_LETTER.sub(lambda letter: as_code(letter[1]), latex), None


def _spaced(latex: str) -> str:
    """Mathtext runs factors together, sets a function apart from its bracket, and makes fractions small."""
    latex = re.sub(r"\\(?:arc)?(?:sin|cos|tan)h?\b|\\ln\b", lambda name: rf"\mathrm{{{name[0][1:]}}}", latex)
    latex = re.sub(r"(?<=[\w})]) (?=[\w{]|\\(?!right))", r"\\hspace{0.08}", latex)
    return re.sub(r"\\frac(?!\{\d+\}\{\d+\})", r"\\dfrac", latex)
