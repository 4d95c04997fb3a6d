"""Rows of cells, parted into the words above a table and the numbers in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from math import isfinite
from typing import NamedTuple

import numpy as np

from app.measurement.cells import TEXT, check_no_thousands, decimal_mark, number_in, numbers_in, seconds_in
from app.measurement.headings import ColumnHeading
from app.measurement.limits import FEWEST_SAMPLES, MOST_CELLS, MOST_COLUMNS, MOST_TABLE_ROWS, check_size
from app.measurement.top_rows import Row, find_headings
from app.scene.errors import SceneError
from physics.arrays import Array, Indices
from swinglab_language import N_, tr

JUDGED_ROWS = 300
BLOCK = 500  # rows that are converted at once
TEXTS_KEPT = 20  # of each column, for messages

NUMBER_ADVICE = {
    ".": N_("Write a plain number with a decimal point and no other marks, or leave the cell empty."),
    ",": N_("Write a plain number with a decimal comma and no other marks, or leave the cell empty."),
}


class NoNumbers(SceneError):
    """Told apart so that a workbook's next sheet can be tried."""


@dataclass(frozen=True)
class Sheet:
    headings: list[ColumnHeading]  # one for each column
    numbers: Array  # shape (columns, rows). A gap is NaN, and other text is TEXT.
    row_numbers: Indices  # as an editor or a spreadsheet counts them
    texts: list[dict[int, str]]  # each column's first cells that are not numbers, by row number
    clocks: list[int]  # the columns that hold times of day, which `numbers` has in seconds
    decimal: str

    def column(self, index: int, rows: Indices) -> Array:
        """Raises SceneError if one of those rows holds text there."""
        values: Array = self.numbers[index, rows]
        wrong = self.row_numbers[rows[np.isinf(values)]]
        if len(wrong):
            row = int(wrong.min())
            text = self.texts[index].get(row)
            what = tr("`{text}` is not a number.", text=text[:40]) if text else tr("This is not a number.")
            place = tr("row {row}, column {column}", row=row, column=index + 1)
            raise SceneError(place, f"{what} {tr(NUMBER_ADVICE[self.decimal])}")
        return values


class _Layout(NamedTuple):
    """What the first rows show."""

    first: int  # the index of the first row of numbers
    headings: list[ColumnHeading]
    clocks: list[int]
    decimal: str


def read_sheet(rows: Iterator[Row], row_count: int = 0, spaced: bool = False) -> Sheet:
    """`row_count` lets too large a table be refused at once. Between `spaced` cells, none can be empty."""
    top = list(islice(rows, JUDGED_ROWS))
    first, headings, clocks, decimal = _layout(top, spaced)
    width = len(headings)
    check_size(row_count * width, MOST_CELLS, "cells")

    rows = chain(top[first:], rows)
    texts: list[dict[int, str]] = [{} for _ in headings]
    blocks = []
    lengths = []
    count = first
    while block := list(islice(rows, BLOCK)):
        check_size(count + len(block), MOST_TABLE_ROWS, "rows")
        check_size((count + len(block)) * width, MOST_CELLS, "cells")
        block = _without_comments(block)
        lengths.append(np.fromiter(map(len, block), np.int32))
        blocks.append(_converted(block, count + 1, clocks, decimal, texts))
        count += len(block)
    numbers = np.concatenate(blocks, axis=1)
    del blocks
    kept = _whole_rows(np.concatenate(lengths), numbers, first + 1, spaced)
    if len(kept) < numbers.shape[1]:
        numbers = numbers[:, kept]
    return Sheet(headings, numbers, kept + first + 1, texts, clocks, decimal)


def _without_comments(block: list[Row]) -> list[Row]:
    """They become blank lines, as do lines of spaces, so that the other rows keep their numbers."""
    starts = next(zip_longest(*block, fillvalue="#"), ())
    if all(starts) and "#" not in "".join(starts):
        return block
    return [[] if row == [""] or _is_comment(row) else row for row in block]


def _is_comment(row: Row) -> bool:
    return bool(row) and row[0][:1] == "#" and number_in(row[0], ".") == TEXT


def _layout(top: list[Row], spaced: bool) -> _Layout:
    check_size(max(map(len, top), default=0), MOST_COLUMNS, "columns")
    filled = [row for row in top if any(row) and not _is_comment(row)]
    body = filled[len(filled) // 2 :]  # past the titles
    cells = [cell for row in body for cell in row]
    decimal = decimal_mark(cells)
    columns = list(zip_longest(*body, fillvalue=""))
    clocks = [k for k, column in enumerate(columns) if _mostly_numbers(list(map(seconds_in, column)))]
    numeric = [k for k, column in enumerate(columns) if _mostly_numbers(numbers_in(column, decimal).tolist())]
    # Columns of words say nothing about where the numbers start. Those that are empty so far may yet fill.
    judged = [k for k, column in enumerate(columns) if k in numeric or not any(column)]

    def is_numbers(row: Row) -> bool:
        values = [number_in(row[k], decimal) for k in judged if k < len(row)]
        return not _is_comment(row) and _mostly_numbers(values)

    marks = [(k, is_numbers(row)) for k, row in enumerate(top) if any(row)]
    if not numeric or sum(mark for _, mark in marks) < FEWEST_SAMPLES:
        reason = tr(
            "The table has fewer than {fewest} rows of plain numbers. "
            "Give each sample a row, and put any units in the headings.",
            fewest=FEWEST_SAMPLES,
        )
        raise NoNumbers("", reason)
    check_no_thousands(cells)
    # A title can hold numbers too, so the table starts where several rows of them follow each other.
    runs = [k for i, (k, _) in enumerate(marks) if all(mark for _, mark in marks[i : i + FEWEST_SAMPLES])]
    start = runs[0] if runs else next(k for k, mark in marks if mark)
    used = max(numeric + clocks) + 1
    headings, after = find_headings(top[:start], used, spaced)
    first = next(k for k, mark in marks if mark and k >= after) if headings else start
    if not headings and [each for each in top[first] if each] in (_counting(used), _counting(used - 1)):
        first += 1  # pandas names its columns 0, 1, 2 ... when it is given no names
    width = max(len(headings), len(columns))
    return _Layout(first, headings + [ColumnHeading()] * (width - len(headings)), clocks, decimal)


def _counting(count: int) -> list[str]:
    return [str(k) for k in range(max(count, 2))]


def _mostly_numbers(values: list[float]) -> bool:
    return sum(map(isfinite, values)) > values.count(TEXT)


def _converted(
    block: list[Row], first_row: int, clocks: list[int], decimal: str, texts: list[dict[int, str]]
) -> Array:
    numbers = np.full((len(texts), len(block)), np.nan)
    for k, cells in enumerate(zip_longest(*block, fillvalue="")):
        values = np.array(list(map(seconds_in, cells))) if k in clocks else numbers_in(cells, decimal)
        if k < len(texts):
            numbers[k] = values
            for i in np.flatnonzero(np.isinf(values))[: TEXTS_KEPT - len(texts[k])].tolist():
                texts[k][first_row + i] = cells[i]
        elif np.isfinite(values).any():
            row = first_row + np.isfinite(values).argmax()
            reason = tr("This row has more numbers than the first rows. Correct it or remove it.")
            raise SceneError(tr("row {row}", row=row), reason)
    return numbers


def _whole_rows(lengths: Indices, numbers: Array, first_row: int, spaced: bool) -> Indices:
    """All but blank lines, and a last row that was cut short, perhaps in the middle of a number."""
    kept = np.flatnonzero(lengths)
    if lengths[kept[-1]] < lengths[kept[:-1]].min():
        kept = kept[:-1]
    if spaced:
        has_numbers = np.isfinite(numbers[0])
        uneven = np.flatnonzero(has_numbers[kept] & (lengths[kept] != np.median(lengths[kept])))
        if len(uneven):
            reason = tr(
                "This row does not have as many cells as the others, "
                "and spaces do not show which is missing. "
                "Write NaN in each gap."
            )
            raise SceneError(tr("row {row}", row=first_row + kept[uneven[0]]), reason)
    return kept
