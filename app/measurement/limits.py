"""The stated limits of a measured table. An hour at 1 kHz has 3,600,000 rows."""

from app.scene.errors import SceneError
from swinglab_language import N_, tr

LARGEST_TABLE = 1_000_000_000  # bytes of text
LARGEST_WORKBOOK = 400_000_000  # bytes, once it is unpacked
MOST_TABLE_ROWS = 10_000_000
MOST_COLUMNS = 500
MOST_CELLS = 100_000_000
LONGEST_LINE = 100_000  # characters
FEWEST_SAMPLES = 5

TOO_MANY = {
    "bytes": N_("The file has more than the {most:,} bytes that a table may have. Save a part of it."),
    "unpacked": N_(
        "The file has more than the {most:,} unpacked bytes that a table may have. Save a part of it."
    ),
    "rows": N_("The file has more than the {most:,} rows that a table may have. Save a part of it."),
    "columns": N_(
        "The file has more than the {most:,} columns that a table may have. "
        "Give each sample a row, or save fewer columns."
    ),
    "cells": N_("The file has more than the {most:,} cells that a table may have. Save a part of it."),
}


def check_size(count: int, most: int, what: str) -> None:
    """`what` is a key of TOO_MANY."""
    if count > most:
        raise SceneError("", tr(TOO_MANY[what], most=most))
