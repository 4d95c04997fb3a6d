"""From a file's bytes to a sheet: text, a workbook, or a table in a zip file."""

import csv
import io
import zipfile
import zlib
from pathlib import Path

from app.measurement.delimited import SEPARATORS, count_lines, lines_of, rows_of, separator_of
from app.measurement.limits import LARGEST_TABLE, LARGEST_WORKBOOK, check_size
from app.measurement.remarks import Remarks
from app.measurement.sheet import NoNumbers, Sheet, read_sheet
from app.measurement.workbooks import DAMAGED, Worksheet, xls_sheets, xlsx_sheets
from app.scene.errors import SceneError
from app.scene.storage import PICTURE_SIGNATURE, VIDEO_SIGNATURE
from app.scene.text.encoding import decode
from app.scene.text.table_files import JUDGED_BYTES, XLS_SIGNATURE, ZIP_SIGNATURE, starts_like_scene
from swinglab_language import N_, tr

MEDIA_ADVICE = {
    VIDEO_SIGNATURE: N_(
        "This is a video, not a table. Follow the pendulum in it with a program such as Tracker, "
        "and export the positions."
    ),
    PICTURE_SIGNATURE: N_(
        "This is a picture, not a table. Give a CSV file or a workbook that holds the numbers."
    ),
}
NOT_UTF_8 = N_(
    "The file is not UTF-8, so it is read as Windows-1252. "
    'If a heading looks wrong, save it as UTF-8. In Excel, choose the type "CSV UTF-8".'
)
DECIMAL_NOTES = {".": N_("The numbers have decimal points."), ",": N_("The numbers have decimal commas.")}


def open_sheet(path: Path, remarks: Remarks) -> Sheet:
    content = _content(path)
    if content.startswith(XLS_SIGNATURE):
        check_size(len(content), LARGEST_WORKBOOK, "bytes")
        return _first_with_numbers(xls_sheets(content), remarks)
    if content.startswith(ZIP_SIGNATURE):
        try:
            return _from_zip(content, remarks)
        except SceneError:
            raise
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError):
            raise SceneError("", tr(DAMAGED)) from None
    return _from_text(content, remarks)


def _content(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            start = file.read(JUDGED_BYTES)
            _check_kind(start)
            check_size(size, LARGEST_TABLE, "bytes")
            content = start + file.read(size or LARGEST_TABLE)  # a pipe has no size
    except (FileNotFoundError, ValueError) as error:
        raise error if isinstance(error, SceneError) else SceneError("", tr("no such file")) from None
    except OSError as error:
        raise SceneError(
            "", tr("The file cannot be read as a table: {reason}", reason=error.strerror)
        ) from None
    check_size(len(content), LARGEST_TABLE, "bytes")
    return content


def _check_kind(start: bytes) -> None:
    for signature, advice in MEDIA_ADVICE.items():
        if signature.match(start):
            raise SceneError("", tr(advice))
    if start.startswith(b"<?xml"):
        raise SceneError(
            "", tr("This is a program's own file, not a table. Open it there, and export the data as CSV.")
        )
    if starts_like_scene(start):
        raise SceneError(
            "", tr("This is a scene, not a table. Give the scene first, and the measured table after it.")
        )


def _from_text(content: bytes, remarks: Remarks) -> Sheet:
    text = decode(content, lambda _: remarks.warnings.append(tr(NOT_UTF_8)), allow_shift_jis=True)
    if "\0" in text[:JUDGED_BYTES]:
        raise SceneError("", tr("This is not a text file or a workbook. Export the data as CSV."))
    line_count = count_lines(text)
    separator = separator_of(text)
    try:
        sheet = read_sheet(rows_of(lines_of(text), separator), line_count, spaced=separator == " ")
    except csv.Error:
        raise SceneError("", tr("The file has a quotation mark that is never closed. Remove it.")) from None
    remarks.notes += [tr(SEPARATORS[separator]), tr(DECIMAL_NOTES[sheet.decimal])]
    return sheet


def _from_zip(content: bytes, remarks: Remarks) -> Sheet:
    """A workbook, or phyphox's export, which has its details in a folder beside the table."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    names = archive.namelist()
    unpacked = sum(each.file_size for each in archive.infolist())
    if any(name.startswith("xl/") for name in names):
        check_size(unpacked, LARGEST_WORKBOOK, "unpacked")
        return _first_with_numbers(xlsx_sheets(content), remarks)
    tables = [name for name in names if name.lower().endswith(".csv") and "/" not in name]
    if len(tables) > 1:
        reason = tr(
            "The zip file holds {count} tables. Unpack it, and give the one with the motion.",
            count=len(tables),
        )
        raise SceneError("", reason)
    if not tables:
        raise SceneError(
            "", tr("The file holds no table that can be read. Open it in its program, and export it as CSV.")
        )
    check_size(unpacked, LARGEST_TABLE, "unpacked")
    remarks.notes.append(tr("The table is {name}.", name=tables[0]))
    return _from_text(archive.read(tables[0]), remarks)


def _first_with_numbers(worksheets: list[Worksheet], remarks: Remarks) -> Sheet:
    for name, rows in worksheets:
        try:
            sheet = read_sheet(rows)
        except NoNumbers:
            continue
        remarks.notes.append(
            tr('The table is the sheet "{name}", the first that holds rows of numbers.', name=name)
        )
        return sheet
    raise SceneError(
        "",
        tr("The workbook has no sheet with rows of numbers. If it has formulas, open it and save it again."),
    )
