"""Laying out text in a terminal, where a Japanese character is two columns wide."""

import re

from rich.cells import cell_len

from swinglab_language.line_breaks import NEVER_FIRST

# After a space, after Japanese punctuation, or between a Japanese word's ending and the next word.
# A particle and closing punctuation stay with what comes before them.
LINE_BREAK = re.compile(rf"(?:(?<=[、。])|(?<=[ ぁ-ん])(?![ぁ-ん]))(?![ {NEVER_FIRST}])")


def padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def right_aligned(text: str, width: int) -> str:
    return " " * (width - cell_len(text)) + text


def wrapped(text: str, width: int) -> list[str]:
    """A word that is wider than a line stays whole."""
    first, *words = LINE_BREAK.split(text)
    lines = [first]
    for word in words:
        if cell_len((lines[-1] + word).rstrip()) > width:
            lines.append(word)
        else:
            lines[-1] += word
    return [line.rstrip() for line in lines]
