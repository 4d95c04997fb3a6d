"""Telling a measured table from a scene."""

import re
from pathlib import Path

TABLE_SUFFIXES = (".csv", ".tsv", ".dat", ".xlsx", ".xlsm", ".xls", ".ods", ".zip")
ZIP_SIGNATURE = b"PK\x03\x04"  # which an .xlsx workbook is too
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
JUDGED_BYTES = 8192

_NUMBER = re.compile(rb"(?<![\w.])\d")
_SCENE_LINE = re.compile(rb"\s*(\[|[\w.\"-]+\s*=)")


def is_table(path: Path) -> bool:
    """Whether the file seems to be a measured table. Only its start is read."""
    if path.suffix.lower() in TABLE_SUFFIXES:
        return True
    try:
        with path.open("rb") as file:
            return path.suffix.lower() not in (".toml", ".take") and starts_like_table(
                file.read(JUDGED_BYTES)
            )
    except (OSError, ValueError):
        return False


def starts_like_table(content: bytes) -> bool:
    """A workbook, or lines that are mostly rows of numbers."""
    if content.startswith((ZIP_SIGNATURE, XLS_SIGNATURE)):
        return True
    # Without its zero bytes, UTF-16 shows the same digits and separators.
    lines = content[:JUDGED_BYTES].replace(b"\0", b"").splitlines()
    lines = [line for line in lines if line.strip() and not line.startswith(b"#")]
    rows = [line for line in lines if len(_NUMBER.findall(line)) >= 2 and not re.search(rb"[=\[{]", line)]
    return 2 * len(rows) > len(lines) and not starts_like_scene(content)


def starts_like_scene(content: bytes) -> bool:
    """Lines that are mostly keys and the names of tables, or a list that a key opens."""
    lines = content[:JUDGED_BYTES].splitlines()
    lines = [line for line in lines if line.strip() and not line.startswith(b"#")]
    opens_list = any(re.search(rb"= *\[\s*$", line) for line in lines)
    return opens_list or 2 * sum(bool(_SCENE_LINE.match(line)) for line in lines) > len(lines)
