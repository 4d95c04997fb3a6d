"""Names for files that the user did not name."""

from datetime import datetime
from pathlib import Path

from app.files import unused_path


def fresh_name(suffix: str) -> Path:
    """Such as swinglab-20300131-142500.png, in the current folder and not yet taken."""
    return unused_path(Path(), f"swinglab-{datetime.now():%Y%m%d-%H%M%S}", suffix)
