"""Sentences with formulas in them. They are translated as they are read, so a stored one suits any language.

This needs no SymPy, so the window can read them.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from string import Formatter
from typing import NamedTuple, TypeAlias

from swinglab_language import N_, tr, tr_in


class Math(NamedTuple):
    text: str
    latex: str  # with no matrix in it, Matplotlib can set it too


Filling: TypeAlias = "str | int | Math | Sentence | list[Filling]"


class Sentence:
    """A marked text, and what fills its places. A string there is never translated."""

    def __init__(self, template: str, /, **fillings: Filling) -> None:
        self.template = template
        self._fillings = fillings

    @property
    def pieces(self) -> Iterator[str | Math]:
        for words, place, form, _ in Formatter().parse(tr(self.template)):
            yield words
            if place:
                yield from _pieces(self._fillings[place], form or "")

    @property
    def text(self) -> str:
        return "".join(each.text if isinstance(each, Math) else each for each in self.pieces)


class Heading(Sentence):
    """The title of a section."""


def paragraph(sentences: Iterable[Sentence]) -> Sentence:
    """Japanese has no space between two sentences."""
    return reduce(lambda a, b: Sentence(N_("{sentence} {next}"), sentence=a, next=b), sentences)


def listing(items: Iterable[Math | Sentence]) -> Math | Sentence:
    """As in "a, b and c"."""
    *others, last = items
    return Sentence(N_("{others} and {last}"), others=[*others], last=last) if others else last


def with_value(symbol: Math, value: float, unit: str) -> Sentence:
    """No line breaks inside it."""
    quantity = f" = {value:.10g} {unit}".rstrip().replace(" ", "\xa0")
    return Sentence("{symbol}{quantity}", symbol=symbol, quantity=quantity)


def _pieces(filling: Filling, form: str) -> Iterator[str | Math]:
    if isinstance(filling, Sentence):
        yield from filling.pieces
    elif isinstance(filling, Math):
        yield filling
    elif isinstance(filling, list):
        for k, item in enumerate(filling):
            if k:
                yield tr_in("between items", ", ")
            yield from _pieces(item, form)
    else:
        yield format(filling, form)
