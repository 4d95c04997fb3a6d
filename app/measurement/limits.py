"""The stated limits of a measured table. An hour at 1 kHz has 3,600,000 rows."""

from app.scene.errors import SceneError

LARGEST_TABLE = 1_000_000_000  # bytes of text
LARGEST_WORKBOOK = 400_000_000  # bytes, once it is unpacked
MOST_TABLE_ROWS = 10_000_000
MOST_COLUMNS = 500
MOST_CELLS = 100_000_000
LONGEST_LINE = 100_000  # characters
FEWEST_SAMPLES = 5


def check_size(count: int, most: int, what: str) -> None:
    """`what` is bytes, rows, columns or cells."""
    if count > most:
        raise SceneError("", f"has more than the {most:,} {what} that a table may have; save a part of it")
