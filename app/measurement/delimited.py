"""The rows of a text file, whatever separates its cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from math import isfinite

from app.measurement.cells import TEXT, decimal_mark, number_in, seconds_in
from app.measurement.limits import LONGEST_LINE, MOST_TABLE_ROWS, check_size
from app.scene.errors import SceneError
from swinglab_language import N_, tr

SEPARATORS = {
    "\t": N_("The cells are separated by tabs."),
    ";": N_("The cells are separated by semicolons."),
    "|": N_("The cells are separated by bars."),
    ",": N_("The cells are separated by commas."),
    " ": N_("The cells are separated by spaces."),
}
JUDGED_LINES = 300


def separator_of(text: str) -> str:
    """The one that makes the largest share of the cells numbers."""
    lines = [line for line in islice(lines_of(text), JUDGED_LINES) if line.strip()]
    body = lines[len(lines) // 2 :]  # past the titles
    present = [each for each in SEPARATORS if any(each in line.strip() for line in body)]
    return max(present, key=lambda each: _share_of_numbers(body, each), default=",")


def rows_of(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def count_lines(text: str) -> int:
    count = text.count("\n") or text.count("\r")
    check_size(count, MOST_TABLE_ROWS, "rows")
    return count


def lines_of(text: str) -> Iterator[str]:
    """A piece at a time, since a list of all the lines would take several times the text's memory."""
    return chain.from_iterable(piece.splitlines(keepends=True) for piece in _pieces(text))


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > LONGEST_LINE:
        limit = start + LONGEST_LINE
        end = text.rfind("\n", start, limit) + 1 or text.rfind("\r", start, limit) + 1
        if not end:
            reason = tr("A line has over {most:,} characters. Give each sample a row.", most=LONGEST_LINE)
            raise SceneError("", reason)
        yield text[start:end]
        start = end
    yield text[start:]


def _share_of_numbers(lines: list[str], separator: str) -> float:
    """Counted in digits, so that a column of words does not matter."""
    cells = []
    with suppress(csv.Error):
        cells = [cell for row in rows_of(lines, separator) for cell in row]
    decimal = decimal_mark(cells)
    numbers = [each for each in cells if number_in(each, decimal) != TEXT or isfinite(seconds_in(each))]
    share = _count_digits(numbers) / max(_count_digits(cells), 1)
    # Spaces also split titles and remarks, so another separator wins unless it does clearly worse.
    return 0.8 * share if separator == " " else share


def _count_digits(cells: list[str]) -> int:
    return len(re.findall(r"\d", "".join(cells)))
