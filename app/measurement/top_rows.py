"""Finding the headings among the rows above a table: titles, names of tracks, headings and units."""

import re
from dataclasses import replace
from typing import TypeAlias

from app.measurement.cells import TEXT, number_in
from app.measurement.headings import ColumnHeading, is_unit, read_heading
from app.scene.errors import SceneError
from swinglab_language import tr

Row: TypeAlias = list[str]

# A word, with any number and any unit in brackets that follow it.
_SPACED_HEADING = re.compile(r"[^\s(\[]+(?: \d\b)?(?:\s*[(\[][^)\]]*[)\]])?|[(\[][^)\]]*[)\]]")
_RUN = re.compile(r"(?i)(run|trial|data set|latest)\b.*")  # not translated


def find_headings(top: list[Row], width: int, spaced: bool) -> tuple[list[ColumnHeading], int]:
    """The headings of `width` columns of numbers, if there are any, and the index of the row after them."""
    rows = {k: _cells(row, width, spaced) for k, row in enumerate(top) if any(row)}
    candidates = {k: row for k, row in rows.items() if _may_be_headings(row, width, spaced)}
    if not candidates:
        return [], 0

    def merit(k: int) -> tuple[bool, int, int]:
        """A title may have some of the same words, but seldom as many cells."""
        known = sum(bool(read_heading(cell).kind) for cell in rows[k])
        return len(rows[k]) >= width and known > 0, known, k

    chosen = max(candidates, key=merit)
    texts = rows[chosen]
    if len(texts) < width:
        if merit(chosen)[1] < len(texts):
            return [], 0
        reason = tr(
            "This row has {count} headings, but the rows below have {width} cells. "
            "Give each column a heading. "
            "If the numbers have decimal commas, separate the cells with semicolons.",
            count=len(texts),
            width=width,
        )
        raise SceneError(tr("row {row}", row=chosen + 1), reason)

    units = next((row for k, row in rows.items() if k > chosen and _is_units(row)), [])
    units = units + [""] * len(texts)
    headings = [read_heading(text, unit) for text, unit in zip(texts, units, strict=False)]
    above = [row for k, row in rows.items() if k < chosen]
    return _grouped(headings, above[-1] if above else []), chosen + 1


def _cells(row: Row, width: int, spaced: bool) -> Row:
    """A comment, such as the header of numpy.savetxt, may have a separator of its own."""
    cells = [row[0].lstrip("#% "), *row[1:]]
    if not spaced and any(cells[1:]):
        return cells
    line = " ".join(cells).strip()
    for parts in (re.split(r"\s*[,;\t]\s*", line), _SPACED_HEADING.findall(line), list(filter(None, cells))):
        if len(parts) == width:
            return parts
    return [line]


def _may_be_headings(row: Row, width: int, spaced: bool) -> bool:
    words = sum(number_in(cell, ".") == number_in(cell, ",") == TEXT for cell in row)
    filled = sum(map(bool, row))
    if words < min(2, width - (not row[0])) or 2 * words <= filled:
        return False
    return not _is_units(row) or any(read_heading(cell).kind not in ("", "t") for cell in row)


def _is_units(row: Row) -> bool:
    cells = [cell for cell in row if cell.strip(" -")]
    return 2 * sum(map(is_unit, cells)) > len(cells)


def _grouped(headings: list[ColumnHeading], names: Row) -> list[ColumnHeading]:
    """Where headings repeat, a name above them holds for the columns up to the next name."""
    texts = [each.text for each in headings if each.text]
    if len(set(texts)) == len(texts) or sum(map(bool, names)) < 2:
        return headings
    grouped = []
    name = ""
    for heading, cell in zip(headings, names + [""] * len(headings), strict=False):
        name = cell.strip() or name
        grouped.append(replace(heading, run=name) if _RUN.fullmatch(name) else replace(heading, track=name))
    return grouped
