"""A derivation as terminal text, Markdown, a LaTeX document or a Python module."""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from physics.mechanisms.mechanism import Mechanism
from physics.symbolic.derivation import Derivation
from physics.symbolic.explanation import Explanation
from physics.symbolic.module import as_python
from physics.symbolic.notation import COMMANDS, Math
from physics.symbolic.steps import Equation, Heading, Matrix, Sentence, Step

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
    return "\n".join(FORMATS[form](title or mechanism.title, Explanation(derivation).steps())) + "\n"


def as_text(title: str, steps: Sequence[Step]) -> Iterator[str]:
    yield from (title, "=" * min(_width(title), COLUMNS))
    numbers = count(1)
    for step in steps:
        match step:
            case Heading(words):
                heading = f"{next(numbers)}. {words}"
                yield from ("", "", heading, "-" * len(heading))
            case Sentence(pieces):
                # No line breaks inside a formula.
                words = "".join(p if isinstance(p, str) else p.text.replace(" ", "\xa0") for p in pieces)
                lines = textwrap.fill(words, COLUMNS, break_on_hyphens=False)
                yield from ("", lines.replace("\xa0", " "))
            case Equation():
                first, *rest = (line.text for line in _lines(step, COLUMNS - 8))
                yield from ("", f"    {first}", *(f"        {line}" for line in rest))
            case Matrix():
                yield from ("", *_grid(step))


def as_markdown(title: str, steps: Sequence[Step]) -> Iterator[str]:
    def plain(words: str) -> str:
        return re.sub(r"[\\`*_{}\[\]<>#$|~&!]", r"\\\g<0>", words)

    yield f"# {plain(title)}"
    for step in steps:
        yield ""
        match step:
            case Heading(words):
                yield f"## {words}"
            case Sentence():
                yield _sentence(step, plain)
            case Equation():
                lines = [line.latex for line in _lines(step, MARKDOWN_COLUMNS)]
                broken = [r"\begin{aligned}", "& " + " \\\\\n& \\qquad {} ".join(lines), r"\end{aligned}"]
                yield from ("$$", *(broken if len(lines) > 1 else lines), "$$")
            case Matrix():
                yield from ("$$", _array(step), "$$")


def as_latex(title: str, steps: Sequence[Step]) -> Iterator[str]:
    yield from (PREAMBLE, r"\begin{document}", rf"{{\LARGE\bfseries {_escaped(title)}\par}}")
    for step in steps:
        yield ""
        match step:
            case Heading(words):
                yield rf"\section{{{words}}}"
            case Sentence():
                yield _sentence(step, _escaped)
            case Equation():
                # TeX cannot break a line between \left and \right.
                whole = "\n  ".join(line.latex for line in _lines(step, MARKDOWN_COLUMNS))
                yield r"\eq{" + re.sub(r"\\(left|right)(?=[()])", "", whole) + "}"
            case Matrix():
                yield rf"\eq{{{_array(step)}}}"
    yield from ("", r"\end{document}")


FORMATS = {"text": as_text, "latex": as_latex, "markdown": as_markdown}


def _lines(equation: Equation, columns: int) -> list[Math]:
    lines: list[Math] = []
    for sign, piece in equation.pieces:
        text, latex = f"{sign.replace('-', '−')} {piece.text}".lstrip(), f"{sign} {piece.latex}".lstrip()
        if lines and _width(f"{lines[-1].text} {text}") <= columns:
            last = lines.pop()
            text, latex = f"{last.text} {text}", f"{last.latex} {latex}"
        lines.append(Math(text, latex))
    return lines


def _grid(matrix: Matrix) -> Iterator[str]:
    widths = [max(_width(each.text) for each in column) for column in zip(*matrix.rows, strict=True)]
    last, name = len(matrix.rows) - 1, f"{matrix.name.text} = "
    for i, row in enumerate(matrix.rows):
        cells = (
            each.text + " " * (width - _width(each.text)) for each, width in zip(row, widths, strict=True)
        )
        left, right = "[]" if not last else "⎡⎤" if i == 0 else "⎣⎦" if i == last else "⎢⎥"
        yield f"    {name if i == last // 2 else ' ' * len(name)}{left} {'   '.join(cells)} {right}"


def _array(matrix: Matrix) -> str:
    rows = " \\\\\n".join(" & ".join(each.latex for each in row) for row in matrix.rows)
    return f"{matrix.name.latex} = \\begin{{bmatrix}}\n{rows}\n\\end{{bmatrix}}"


def _sentence(sentence: Sentence, plain: Callable[[str], str]) -> str:
    return "".join(plain(each) if isinstance(each, str) else f"${each.latex}$" for each in sentence.pieces)


def _escaped(words: str) -> str:
    """What plain LaTeX has no letter for is given by its code."""

    def letter(each: str) -> str:
        base, *marks = list(unicodedata.normalize("NFD", each))
        accented = base.isascii() and len(marks) == 1 and marks[0] in ACCENTS and ord(each) < 0x180
        if each.isascii() or accented or each in "ßæÆøØœŒłŁ–—‘’“”":
            return ESCAPES.get(each, each)
        return ESCAPES.get(each, f"[U+{ord(each):04X}]")

    return "".join(map(letter, unicodedata.normalize("NFC", words)))


def _width(text: str) -> int:
    return sum(
        1 + (unicodedata.east_asian_width(each) in "WF") for each in text if not unicodedata.combining(each)
    )
