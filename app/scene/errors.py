"""The one error for anything a user typed."""

import json
from collections.abc import Callable
from typing import Self, TypeAlias

NOTHING = object()
LONGEST_SHOWN = 80


class SceneError(ValueError):
    """`key` names the field at fault, `reason` says what to do, and `source` is the file or option."""

    def __init__(self, key: str, reason: str, value: object = NOTHING, source: str = "") -> None:
        super().__init__(key, reason)
        self.key = key
        self.reason = reason
        self.value = value
        self.source = source

    def under(self, key: str) -> Self:
        """Name the key, unless a reader nearer to the fault already has."""
        self.key = self.key or key
        return self

    def __str__(self) -> str:
        given = "" if self.value is NOTHING else shown(self.value)
        subject = " = ".join(filter(None, [_clipped(self.key), given]))
        return one_line(": ".join(filter(None, [self.source, subject, self.reason])))


Warn: TypeAlias = Callable[[SceneError], None]  # told what is allowed but probably not meant


def ignore(warning: object) -> None:
    """The `warn` of a caller that has nobody to tell."""


def shown(value: object) -> str:
    """A value as it would stand in a scene file."""
    try:
        text = str(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False, default=str)
    except (ValueError, TypeError, RecursionError):
        return "..."
    return _clipped(text)


def one_line(text: str) -> str:
    """With line breaks, terminal escapes and invisible characters spelt out."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _clipped(text: str) -> str:
    return text if len(text) <= LONGEST_SHOWN else text[: LONGEST_SHOWN - 3] + "..."
