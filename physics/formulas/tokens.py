"""Cutting a formula into numbers, names and signs, each with its place in the text."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from physics.formulas.signs import FRACTION, LOOKALIKES, SUPERSCRIPT

LONGEST_NAME = 40

_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+−]?\d+)?")
_SUPERSCRIPT = re.compile(SUPERSCRIPT)
_FRACTION = re.compile(FRACTION)


class Token(NamedTuple):
    kind: str  # number, name, sign or end
    text: str  # a name as it was typed; all else in plain signs
    at: int


def is_name(text: object) -> bool:
    """A letter of any script, then letters, digits, subscripts, accents and underscores."""
    return isinstance(text, str) and 0 < len(text) <= LONGEST_NAME and _name_end(text, 0) == len(text)


def tokens_of(text: str) -> Iterator[Token]:
    """Whatever is neither number nor name comes out as a sign, for the parser to accept or refuse."""
    at = 0
    while at < len(text):
        end = at + 1
        if found := _NUMBER.match(text, at):
            end = found.end()
            yield Token("number", found[0].replace("−", "-"), at)
        elif found := _SUPERSCRIPT.match(text, at) or _FRACTION.match(text, at):
            end = found.end()
            spelt = f"({_plain(found[0])})"
            if found.re is _SUPERSCRIPT:
                spelt = "^" + spelt
            yield from (each._replace(at=at) for each in tokens_of(spelt))
        elif _name_end(text, at) > at:
            end = _name_end(text, at)
            yield Token("name", text[at:end], at)
        elif text.startswith("**", at):
            end = at + 2
            yield Token("sign", "^", at)
        elif sign := _plain(text[at]).strip():
            yield Token("sign", sign, at)
        at = end


def _plain(signs: str) -> str:
    return unicodedata.normalize("NFKC", signs.translate(LOOKALIKES)).translate(LOOKALIKES)


def _name_end(text: str, start: int) -> int:
    for at in range(start, len(text)):
        each = text[at]
        letter = each.isalpha() and ord(each) not in LOOKALIKES and not _is_superscript(each)
        is_accent = unicodedata.category(each) in ("Mn", "Mc")  # not translated
        follows = each.isdecimal() or each in "_₀₁₂₃₄₅₆₇₈₉" or is_accent
        if not (letter or (follows and at > start)):
            return at
    return len(text)


def _is_superscript(letter: str) -> bool:
    """xⁿ looks like a power, so it must not pass for a name."""
    return unicodedata.decomposition(letter).startswith("<super>")
