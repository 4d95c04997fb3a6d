"""A derivation as terminal text, Markdown, a LaTeX document or a Python module."""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from physics.mechanisms.mechanism import Mechanism
from physics.symbolic.derivation import Derivation
from physics.symbolic.explanation import Explanation
from physics.symbolic.line_breaks import lines_of
from physics.symbolic.module import as_python
from physics.symbolic.notation import COMMANDS, Math, joined
from physics.symbolic.simplifications import Simplifications
from physics.symbolic.steps import BalancedEquation, Equation, Heading, Matrix, Sentence, Step
from physics.symbolic.textbook import Textbook

COLUMNS = 96  # of the terminal
MARKDOWN_COLUMNS = 70  # of the plain text that about fills a typeset line

PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[utf8]{inputenc}
\usepackage[margin=22mm]{geometry}
\usepackage{amsmath}
\setcounter{MaxMatrixCols}{20}
\setlength{\parindent}{0pt}
\setlength{\parskip}{7pt}
\raggedright
% An equation that breaks across lines by itself.
\newcommand{\eq}[1]{{\leftskip=2em\hangindent=3em\lineskip=5pt\lineskiplimit=5pt$\displaystyle #1$\par}}"""

# As commands, so that no two make a ligature and none needs a further font.
ESCAPES = {each: f"\\{each}" for each in "#$%&_"} | {
    "\\": r"$\backslash$", "{": r"$\{$", "}": r"$\}$", "<": "$<$", ">": "$>$", "|": "$|$", "~": r"\~{}",
    "^": r"\^{}", '"': r"\texttt{\char34}", "`": r"\`{}", "-": "-{}", "·": r"$\cdot$", "²": "$^2$",
    "³": "$^3$", "°": r"$^\circ$", "×": r"$\times$", "−": "$-$", "\xa0": "~",
} | {letter: f"${command}$" for letter, command in COMMANDS.items()}  # fmt: skip
ACCENTS = frozenset("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327")


def derive(mechanism: Mechanism, form: str = "text", title: str = "") -> str:
    """The whole derivation, in one of the FORMATS or as "python"."""
    derivation = Derivation(mechanism)
    if form == "python":
        return as_python(derivation)
    lines = FORMATS[form](title or mechanism.title, Explanation(derivation).steps())
    return "\n".join(lines) + "\n"


def derive_textbook(mechanism: Mechanism, form: str = "text", title: str = "", motors: bool = False) -> str:
    """The blackboard's derivation, in one of the FORMATS."""
    textbook = Textbook(mechanism, Simplifications.of(mechanism, motors))
    lines = FORMATS[form](title or mechanism.title, textbook.steps())
    return "\n".join(lines) + "\n"


def as_text(title: str, steps: Sequence[Step]) -> Iterator[str]:
    yield from (title, "=" * min(_width(title), COLUMNS))
    numbers = count(1)
    for step in steps:
        match step:
            case Heading(text):
                heading = f"{next(numbers)}. {text}"
                yield from ("", "", heading, "-" * len(heading))
            case Sentence(pieces):
                # No line breaks inside a formula.
                text = "".join(p if isinstance(p, str) else p.text.replace(" ", "\xa0") for p in pieces)
                lines = textwrap.fill(text, COLUMNS, break_on_hyphens=False)
                yield from ("", lines.replace("\xa0", " "))
            case Equation():
                first, *rest = (line.text for line in _lines(step, COLUMNS - 8))
                yield from ("", f"    {first}", *(f"        {line}" for line in rest))
            case Matrix():
                yield from ("", *_text_matrix(step))


def as_markdown(title: str, steps: Sequence[Step]) -> Iterator[str]:
    yield f"# {_markdown_escaped(title)}"
    for step in steps:
        yield ""
        match step:
            case Heading(text):
                yield f"## {text}"
            case Sentence():
                yield _sentence(step, _markdown_escaped)
            case Equation():
                lines = [line.latex for line in _lines(step, MARKDOWN_COLUMNS)]
                if len(lines) > 1:
                    body = "& " + " \\\\\n& \\qquad {} ".join(lines)
                    lines = [r"\begin{aligned}", body, r"\end{aligned}"]
                yield from ("$$", *lines, "$$")
            case Matrix():
                yield from ("$$", _latex_matrix(step), "$$")


def as_latex(title: str, steps: Sequence[Step]) -> Iterator[str]:
    yield from (PREAMBLE, r"\begin{document}", rf"{{\LARGE\bfseries {_latex_escaped(title)}\par}}")
    for step in steps:
        yield ""
        match step:
            case Heading(text):
                yield rf"\section{{{text}}}"
            case Sentence():
                yield _sentence(step, _latex_escaped)
            case Equation():
                # TeX cannot break a line between \left and \right.
                whole = "\n  ".join(line.latex for line in _lines(step, MARKDOWN_COLUMNS))
                yield r"\eq{" + re.sub(r"\\(left|right)(?=[()])", "", whole) + "}"
            case Matrix():
                yield rf"\eq{{{_latex_matrix(step)}}}"
    yield from ("", r"\end{document}")


FORMATS = {"text": as_text, "latex": as_latex, "markdown": as_markdown}


def _lines(equation: Equation, columns: int) -> list[Math]:
    terms = [
        Math(f"{sign.replace('-', '−')} {piece.text}".lstrip(), f"{sign} {piece.latex}".lstrip())
        for sign, piece in equation.pieces
    ]
    if isinstance(equation, BalancedEquation):
        signs = [sign for sign, _ in equation.pieces]
        spans = lines_of(signs, [_width(each.text) + 1 for each in terms], columns, indent=4)
        return [joined(" ", terms[span.start : span.stop]) for span in spans]
    lines: list[Math] = []
    for text, latex in terms:
        if lines and _width(f"{lines[-1].text} {text}") <= columns:
            lines[-1] = Math(f"{lines[-1].text} {text}", f"{lines[-1].latex} {latex}")
        else:
            lines.append(Math(text, latex))
    return lines


def _text_matrix(matrix: Matrix) -> Iterator[str]:
    widths = [max(_width(each.text) for each in column) for column in zip(*matrix.rows, strict=True)]
    height = len(matrix.rows)
    name = f"{matrix.name.text} = "
    for i, row in enumerate(matrix.rows):
        cells = "   ".join(_padded(each.text, width) for each, width in zip(row, widths, strict=True))
        label = name if i == (height - 1) // 2 else " " * len(name)
        left, right = _brackets(i, height)
        yield f"    {label}{left} {cells} {right}"


def _brackets(row: int, height: int) -> tuple[str, str]:
    if height == 1:
        return "[", "]"
    if row == 0:
        return "⎡", "⎤"
    if row == height - 1:
        return "⎣", "⎦"
    return "⎢", "⎥"


def _latex_matrix(matrix: Matrix) -> str:
    rows = " \\\\\n".join(" & ".join(each.latex for each in row) for row in matrix.rows)
    return f"{matrix.name.latex} = \\begin{{bmatrix}}\n{rows}\n\\end{{bmatrix}}"


def _sentence(sentence: Sentence, escape: Callable[[str], str]) -> str:
    return "".join(escape(each) if isinstance(each, str) else f"${each.latex}$" for each in sentence.pieces)


def _markdown_escaped(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]<>#$|~&!]", r"\\\g<0>", text)


def _latex_escaped(text: str) -> str:
    """What plain LaTeX has no letter for is given by its code."""

    def letter(each: str) -> str:
        base, *marks = list(unicodedata.normalize("NFD", each))
        accented = base.isascii() and len(marks) == 1 and marks[0] in ACCENTS and ord(each) < 0x180
        if each.isascii() or accented or each in "ßæÆøØœŒłŁ–—‘’“”":
            return ESCAPES.get(each, each)
        return ESCAPES.get(each, f"[U+{ord(each):04X}]")

    return "".join(map(letter, unicodedata.normalize("NFC", text)))


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))


def _width(text: str) -> int:
    """In a terminal's columns."""
    letters = (each for each in text if not unicodedata.combining(each))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in letters)
