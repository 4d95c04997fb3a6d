"""Readers: each turns what was given for a key into its value, or raises SceneError.

All of them take text too, since `--set` and typed fields have nothing else to give.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from math import inf
from typing import TypeAlias, TypeVar

import numpy as np

from app.scene.errors import SceneError, Warn
from app.scene.limits import LARGEST_ANGLE, LONGEST_TEXT
from app.scene.text.names import folded, matching, suggestion
from app.scene.text.numerals import DOTTED_THOUSANDS, in_plain_list_signs, in_plain_signs
from app.scene.text.quantities import looks_like_degrees, radians_advice, read_quantity
from physics.mechanisms.description import LARGEST, SMALLEST
from swinglab_language import tr

T = TypeVar("T")
Reader: TypeAlias = Callable[[object], T]

SWITCH_STATES = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


def quantity(unit: str, least: float = -inf, most: float = inf) -> Reader[float]:
    def read(given: object) -> float:
        number = read_quantity(given, unit)
        if number < least:
            raise SceneError("", tr("must be at least {bound}", bound=f"{least:g} {unit}".rstrip()), given)
        if number > most:
            raise SceneError("", tr("must be at most {bound}", bound=f"{most:g} {unit}".rstrip()), given)
        return number

    return read


def or_infinite(read_finite: Reader[float]) -> Reader[float]:
    def read(given: object) -> float:
        if isinstance(given, str | float) and str(given).strip().casefold() in ("inf", "infinity", "∞"):
            return inf
        try:
            return read_finite(given)
        except SceneError as error:
            raise SceneError("", tr('{reason}, or "inf"', reason=error.reason), given) from None

    return read


def bounded(unit: str) -> Reader[float]:
    """Of either sign, and small enough to compute with."""
    most = LARGEST_ANGLE if unit == "rad" else LARGEST
    return quantity(unit, -most, most)


def position(unit: str, key: str, warn: Warn) -> Reader[float]:
    """As `bounded`, with a warning about an angle that seems to be in degrees."""

    def read(given: object) -> float:
        number = bounded(unit)(given)
        if unit == "rad" and looks_like_degrees(given):
            warn(SceneError(key, radians_advice(number), given))
        return number

    return read


def common_unit(units: Iterable[str]) -> str:
    """The unit of one number that stands for several quantities: theirs if they agree, or else none."""
    distinct = set(units)
    return distinct.pop() if len(distinct) == 1 else ""


def whole(least: int, most: int) -> Reader[int]:
    def read(given: object) -> int:
        if isinstance(given, str) and DOTTED_THOUSANDS.fullmatch(in_plain_signs(given)):
            raise SceneError("", tr("the point is ambiguous; write a whole number in digits alone"), given)
        number = read_quantity(given, "")
        if not (number.is_integer() and least <= number <= most):
            raise SceneError(
                "", tr("must be a whole number from {least:,} to {most:,}", least=least, most=most), given
            )
        return int(number)

    return read


def switch(given: object) -> bool:
    state = SWITCH_STATES.get(folded(str(given))) if isinstance(given, str | bool | np.bool_) else None
    if state is None:
        raise SceneError("", tr("must be true or false"), given)
    return state


# After a text that may have become false. It does not count towards the length.
MARK = " (changed)"  # not translated


def line_of_text(given: object) -> str:
    if not isinstance(given, str):
        raise SceneError("", tr("must be text, in quotes"), given)
    text = " ".join(given.split())
    if len(text.removesuffix(MARK)) > LONGEST_TEXT:
        raise SceneError("", tr("is longer than {most} characters", most=LONGEST_TEXT), given)
    if any(unicodedata.category(each) in ("Cc", "Cs") for each in text):  # not translated
        raise SceneError("", tr("holds a control character, or bytes that are not text"), given)
    return text


def one_of(names: Collection[str]) -> Reader[str]:
    def read(given: object) -> str:
        name = matching(given, names) if isinstance(given, str) else None
        if name is None:
            raise SceneError("", suggestion(given if isinstance(given, str) else "", names), given)
        return name

    return read


def some_of(names: Collection[str]) -> Reader[tuple[str, ...]]:
    def read(given: object) -> tuple[str, ...]:
        if isinstance(given, str) and folded(given) == "none":
            return ()
        return tuple(dict.fromkeys(map(one_of(names), entries(given))))

    return read


def several(read_entry: Reader[T], length: int | None = None) -> Reader[tuple[T, ...]]:
    return lambda given: tuple(map(read_entry, entries(given, length)))


def interval(given: object) -> tuple[float, ...]:
    """Two plain numbers, the lower first."""
    low, high = several(bounded(""), 2)(given)
    if high - low < SMALLEST:
        raise SceneError("", tr("must go from a lower value to a higher"), given)
    return low, high


def entries(given: object, length: int | None = None) -> list[object]:
    """A list, or text such as `[90deg, 0]`, which is what a shell leaves of one."""
    found: list[object]
    if isinstance(given, str):
        found = _split_list(given, length)
    elif isinstance(given, np.ndarray):
        found = np.atleast_1d(given).tolist()
    elif isinstance(given, list | tuple):
        found = list(given)
    else:
        found = [given]
    if length is not None and len(found) != length:
        reason = tr("needs a list of {length} values, not {count}", length=length, count=len(found))
        if len(found) > length:
            reason = tr('{reason}; with decimal commas, write a list as "0,5; 1,5"', reason=reason)
        raise SceneError("", reason, given)
    return found


def _split_list(given: str, length: int | None) -> list[object]:
    text = in_plain_list_signs(given).strip()
    text = re.sub(r"^\[(.*)\]$", r"\1", text).strip()
    if not text:
        return []
    separator = ";" if ";" in text else ","
    if separator == "," and length is None and re.search(r"(^|[, ])\W?\d+,\d", text):
        raise SceneError("", tr("a comma between digits is ambiguous; separate the entries with ;"), given)
    return [each.strip() for each in text.split(separator)]
