"""Laying out text in a terminal, where a Japanese character is two columns wide."""

from rich.cells import cell_len

from swinglab_language.line_breaks import broken_keeping_words


def padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def right_aligned(text: str, width: int) -> str:
    return " " * (width - cell_len(text)) + text


def wrapped(text: str, width: int) -> list[str]:
    return list(broken_keeping_words(text, cell_len, width))
