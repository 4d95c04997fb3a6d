"""Writing files so that a failure half way never damages what was already there."""

import os
import secrets
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Self
from weakref import finalize


class Draft:
    """A hidden file beside `path`. It takes its name on `publish`, and is otherwise deleted on exit."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(os.path.realpath(path))  # a link keeps pointing at the new file
        self._hidden = self.path.with_name(f".swinglab-{secrets.token_hex(6)}.tmp")
        # Set up first, since Ctrl-C can land between making the file and entering the `with`.
        self._remove = finalize(self, _remove, self._hidden)
        try:
            self.file = self._hidden.open("xb")
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None

    def publish(self, instead: Path | None = None) -> None:
        target = instead or self.path
        self.file.flush()
        os.fsync(self.file.fileno())
        self.file.close()
        with suppress(OSError):
            shutil.copymode(target, self._hidden)
        self._hidden.replace(target)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # closing flushes, which fails again on a full disk
            self.file.close()
        self._remove()


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def write_atomically(path: Path | str, content: bytes) -> None:
    with Draft(path) as draft:
        draft.file.write(content)
        draft.publish()


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    """The first of stem, stem-2, stem-3 ... that nothing in the folder has."""
    path = folder / f"{stem}{suffix}"
    number = 1
    while os.path.lexists(path):
        number += 1
        path = folder / f"{stem}-{number}{suffix}"
    return path


def timestamped_path(suffix: str) -> Path:
    """Such as swinglab-20300131-142500.png, in the current folder and not yet taken."""
    return unused_path(Path(), f"swinglab-{datetime.now():%Y%m%d-%H%M%S}", suffix)
