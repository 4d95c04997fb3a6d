"""The rows of a workbook's sheets, as text. A formula gives its saved value, and is never evaluated."""

import io
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from app.measurement.limits import MOST_COLUMNS, check_size
from app.scene.errors import SceneError
from swinglab_language import N_, tr

DAMAGED = N_("The file cannot be read as a workbook. Open it in a spreadsheet program, and save it as CSV.")


class Worksheet(NamedTuple):
    name: str
    rows: Iterator[list[str]]


def xlsx_sheets(content: bytes) -> list[Worksheet]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and other features that are not read
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
        sheets = [each for each in book.worksheets if each.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # which some programs write wrongly
    except Exception:  # a damaged file raises errors of many kinds
        raise SceneError("", tr(DAMAGED)) from None
    return [Worksheet(each.title, _as_text(each.iter_rows(values_only=True))) for each in sheets]


def xls_sheets(content: bytes) -> list[Worksheet]:
    import xlrd

    def values(sheet: Any) -> Iterator[list[object]]:
        for row in sheet.get_rows():  # the value of an error is its code, which must not pass for a number
            yield [None if cell.ctype == xlrd.XL_CELL_ERROR else cell.value for cell in row]

    try:
        book = xlrd.open_workbook(file_contents=content, logfile=io.StringIO(), ragged_rows=True)
    except Exception:
        raise SceneError("", tr(DAMAGED)) from None
    return [Worksheet(each.name, _as_text(values(each))) for each in book.sheets() if not each.visibility]


def _as_text(rows: Iterator[Any]) -> Iterator[list[str]]:
    while True:
        try:
            row = next(rows)
        except StopIteration:
            return
        except Exception:
            raise SceneError("", tr(DAMAGED)) from None
        check_size(len(row), MOST_COLUMNS, "columns")
        yield ["" if value is None else str(value) for value in row]
