"""Noticing that the open scene file has been saved."""

import os
from stat import S_ISREG
from time import monotonic

from app.scene.presets import presets
from app.scene.text.names import matching

INTERVAL = 0.15  # seconds between looks


class Watch:
    """Of the scene that was loaded under this name. A preset is never saved."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._loaded = self._seen = self._file_state()
        self._due = float("inf") if matching(name, presets()) else 0.0

    def saved(self) -> bool:
        """True once for each save, when the file has stood still from one look to the next."""
        if monotonic() < self._due:
            return False
        self._due = monotonic() + INTERVAL
        before = self._seen
        self._seen = self._file_state()
        if self._seen is None or self._seen != before or self._seen == self._loaded:
            return False
        self._loaded = self._seen
        return True

    def _file_state(self) -> tuple[int, ...] | None:
        """None while it is missing, as it is for a moment when some editors save."""
        try:
            status = os.stat(os.path.expanduser(self.name))  # noqa: PTH111, PTH116 - as `load_scene` finds it
        except (OSError, ValueError):
            return None
        return (status.st_mtime_ns, status.st_size, status.st_ino) if S_ISREG(status.st_mode) else None
