"""A derivation as terminal text, Markdown, a LaTeX document or a Python module."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from rich.cells import cell_len

from physics.mechanisms.mechanism import Mechanism
from physics.symbolic.derivation import Derivation
from physics.symbolic.explanation import Explanation
from physics.symbolic.latex_text import latex_escaped, preamble
from physics.symbolic.line_breaks import lines_of
from physics.symbolic.module import as_python
from physics.symbolic.notation import joined
from physics.symbolic.prose import Heading, Math, Sentence
from physics.symbolic.simplifications import Simplifications
from physics.symbolic.steps import BalancedEquation, Equation, Matrix, Step
from physics.symbolic.textbook import Textbook
from swinglab_language import tr
from swinglab_language.columns import padded, wrapped
from swinglab_language.japanese import has_japanese

COLUMNS = 96  # of the terminal
MARKDOWN_COLUMNS = 70  # of the plain text that about fills a typeset line


def derive(mechanism: Mechanism, form: str = "text", title: str = "") -> str:
    """The whole derivation, in one of the FORMATS or as "python"."""
    derivation = Derivation(mechanism)
    if form == "python":
        return as_python(derivation)
    lines = FORMATS[form](title or tr(mechanism.title), Explanation(derivation).steps())
    return "\n".join(lines) + "\n"


def derive_textbook(mechanism: Mechanism, form: str = "text", title: str = "", motors: bool = False) -> str:
    """The blackboard's derivation, in one of the FORMATS."""
    textbook = Textbook(mechanism, Simplifications.of(mechanism, motors))
    lines = FORMATS[form](title or tr(mechanism.title), textbook.steps())
    return "\n".join(lines) + "\n"


def as_text(title: str, steps: Sequence[Step]) -> Iterator[str]:
    yield from (title, "=" * min(cell_len(title), COLUMNS))
    numbers = count(1)
    for step in steps:
        match step:
            case Heading():
                heading = f"{next(numbers)}. {step.text}"
                yield from ("", "", heading, "-" * cell_len(heading))
            case Sentence():
                # No line breaks inside a formula.
                text = "".join(p if isinstance(p, str) else p.text.replace(" ", "\xa0") for p in step.pieces)
                lines = "\n".join(wrapped(text, COLUMNS))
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
            case Heading():
                yield f"## {_markdown_sentence(step)}"
            case Sentence():
                yield _markdown_sentence(step)
            case Equation():
                lines = [line.latex for line in _lines(step, MARKDOWN_COLUMNS)]
                if len(lines) > 1:
                    body = "& " + " \\\\\n& \\qquad {} ".join(lines)  # not translated
                    lines = [r"\begin{aligned}", body, r"\end{aligned}"]
                yield from ("$$", *lines, "$$")
            case Matrix():
                yield from ("$$", _latex_matrix(step), "$$")


def as_latex(title: str, steps: Sequence[Step]) -> Iterator[str]:
    body = "\n".join(_latex_body(title, steps))
    yield from (*preamble(body), r"\begin{document}", body, "", r"\end{document}")


FORMATS = {"text": as_text, "latex": as_latex, "markdown": as_markdown}


def _latex_body(title: str, steps: Sequence[Step]) -> Iterator[str]:
    yield rf"{{\LARGE\bfseries {latex_escaped(title)}\par}}"  # not translated
    for before, step in zip([None, *steps], steps, strict=False):
        yield ""
        if isinstance(before, Sentence) and not isinstance(step, Sentence):
            yield r"\nopagebreak"
        match step:
            case Heading():
                yield rf"\section{{{_latex_sentence(step)}}}"
            case Sentence():
                yield _latex_sentence(step)
            case Equation():
                # TeX cannot break a line between \left and \right.
                whole = "\n  ".join(line.latex for line in _lines(step, MARKDOWN_COLUMNS))
                yield r"\eq{" + re.sub(r"\\(left|right)(?=[()])", "", whole) + "}"
            case Matrix():
                yield rf"\eq{{{_latex_matrix(step)}}}"


def _lines(equation: Equation, columns: int) -> list[Math]:
    terms = [
        Math(f"{sign.replace('-', '−')} {piece.text}".lstrip(), f"{sign} {piece.latex}".lstrip())
        for sign, piece in equation.pieces
    ]
    if isinstance(equation, BalancedEquation):
        signs = [sign for sign, _ in equation.pieces]
        spans = lines_of(signs, [cell_len(each.text) + 1 for each in terms], columns, indent=4)
        return [joined(" ", terms[span.start : span.stop]) for span in spans]
    lines: list[Math] = []
    for text, latex in terms:
        if lines and cell_len(f"{lines[-1].text} {text}") <= columns:
            lines[-1] = Math(f"{lines[-1].text} {text}", f"{lines[-1].latex} {latex}")
        else:
            lines.append(Math(text, latex))
    return lines


def _text_matrix(matrix: Matrix) -> Iterator[str]:
    widths = [max(cell_len(each.text) for each in column) for column in zip(*matrix.rows, strict=True)]
    height = len(matrix.rows)
    name = f"{matrix.name.text} = "
    for i, row in enumerate(matrix.rows):
        cells = "   ".join(padded(each.text, width) for each, width in zip(row, widths, strict=True))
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


def _latex_sentence(sentence: Sentence) -> str:
    pieces = sentence.pieces
    return "".join(latex_escaped(each) if isinstance(each, str) else f"${each.latex}$" for each in pieces)


def _markdown_sentence(sentence: Sentence) -> str:
    """GitHub sees no formula that touches a Japanese character."""
    text = ""
    for piece in sentence.pieces:
        written = _markdown_escaped(piece) if isinstance(piece, str) else f"${piece.latex}$"
        touching = text[-1:] + written[:1]
        text += f" {written}" if "$" in touching and has_japanese(touching) else written
    return text


def _markdown_escaped(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]<>#$|~&!]", r"\\\g<0>", text)
