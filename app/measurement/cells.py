"""The text of a cell as a number."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from math import inf, nan

import numpy as np

from app.scene.errors import SceneError
from physics.arrays import Array
from swinglab_language import tr

TEXT = inf  # stands for a cell that holds something other than a number
MISSING = {
    "", "-", "--", "---", "–", "—", "?", "na", "n/a", "<na>", "null", "none", "\ufffd", "\x1a",
    "#n/a", "#nv", "#n/d", "#div/0!", "#value!", "#wert!", "#num!",
}  # fmt: skip

# Digits in groups of three. A lone point or comma between groups could be a decimal mark, so it is not taken.
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:(?:,\d{3})+\.\d+|(?:[ '’]\d{3})+(?:\.\d+)?)"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:[ '’]\d{3})+(?:,\d+)?)"),
}
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)")


def number_in(cell: str, decimal: str) -> float:
    """NaN for a gap, and TEXT for anything else that is not a number."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").strip().removeprefix("'")
    if text.casefold() in MISSING:
        return nan
    if _GROUPED[decimal].fullmatch(text):
        text = re.sub(rf"[^-\d{decimal}]", "", text)
    if decimal == "," and ("." in text or text.endswith(",")):
        return TEXT
    try:
        return float(text.replace(decimal, "."))
    except ValueError:
        return TEXT


def numbers_in(cells: Sequence[str], decimal: str) -> Array:
    """As `number_in`, but quick for a column of plain numbers and empty cells."""
    plain = cells
    if decimal == ",":
        plain = "\0".join(cells).replace(".", "!").replace(",", ".").split("\0")
    with suppress(ValueError):
        if len(plain) == len(cells):
            filled = [each or "nan" for each in plain] if "" in plain else plain
            return np.fromiter(map(float, filled), float, len(cells))
    return np.array([number_in(each, decimal) for each in cells])


def seconds_in(cell: str) -> float:
    """As `number_in`, for a time on a clock, such as 14:05:09.25, with or without an ISO date."""
    text = cell.strip().replace(",", ".")
    if match := _CLOCK.fullmatch(text):
        hours, minutes, seconds = match.groups("0")
        return 3600 * float(hours) + 60 * float(minutes) + float(seconds)
    with suppress(ValueError):
        if ":" in text:
            moment = datetime.fromisoformat(text)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return nan if text.casefold() in MISSING else TEXT


def decimal_mark(cells: Sequence[str]) -> str:
    """The mark with which more of the cells are numbers."""
    marked = [each for each in cells if "." in each or "," in each]
    return max(".,", key=lambda mark: sum(number_in(each, mark) != TEXT for each in marked))


def check_no_thousands(cells: Sequence[str]) -> None:
    """Pixels such as 977 and 1.201 must not be read as 977 and a little over 1."""
    marked = [each.strip() for each in cells if re.search(r"\d[.,]\d", each)]
    has_hundreds = any(re.fullmatch(r"\s*-?\d{3}\s*", each) for each in cells)
    if marked and has_hundreds and all(map(_MAYBE_THOUSANDS.fullmatch, marked)):
        reason = tr(
            "The mark in {cell} may be a decimal mark, or it may separate thousands. "
            "Save the table with no thousands separators.",
            cell=marked[0],
        )
        raise SceneError("", reason)
