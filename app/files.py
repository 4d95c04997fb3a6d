"""Writing files so that neither a failure nor another writer destroys any work.

An output is written as NAME-partial, and takes its name when it is complete. Every name is taken in one
step that fails if the name is in use, so two writers never get the same one.
"""

import os
import re
import shutil
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from io import FileIO
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

from swinglab_language import N_, tr

PARTIAL = "-partial"
LONGEST_NAME = 255  # bytes
TAKEN = N_("{path} was written by something else in the meantime")

# Windows takes these names for devices, with any extension.
WINDOWS_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|(COM|LPT)[1-9¹²³]) *(\.|$)", re.IGNORECASE)
# Trying is no test of these: a colon hides the output inside another file, and a last dot is dropped.
WINDOWS_FORBIDDEN = re.compile(r'[<>:"|?*]|[. ]$')


class FileVersion(NamedTuple):
    """A file as it was at one moment."""

    inode: int
    size: int
    modified: int


# The files that --force allows to be replaced: those that were there when the command began.
Replaceable = Collection[FileVersion]


class Saved(NamedTuple):
    path: Path
    wanted: Path
    obstacle: str = ""  # why it could not have the name that was wanted
    outcome: str = N_("this output is in {path}")

    @property
    def explanation(self) -> str:
        return tr(
            "{obstacle}, so {outcome}", obstacle=self.obstacle, outcome=tr(self.outcome, path=self.path)
        )


class Draft:
    """An output under its partial name. On exit it is deleted, unless it was published or kept.

    A `live` one, such as a recording, is of use all along. It has its name from the start, unless it
    is to replace a file.
    """

    def __init__(self, path: Path, replaceable: Replaceable = (), live: bool = False) -> None:
        self.wanted = path
        self._target = _linked_file(path)
        self._replaceable = replaceable
        self._has_name = live and not self._may_replace()
        self._kept = False
        with errors_naming(path):
            first_choice = self._target if self._has_name else tagged(self._target, PARTIAL)
            self.path = take_name(first_choice, _create_file)
            self.file = self.path.open("r+b")

    def keep(self) -> None:
        """Leave the file under the name that it has now."""
        self._kept = True

    def publish(self) -> Saved:
        """Give the complete file its name, or else the first free one of NAME-2, NAME-3 ..."""
        with errors_naming(self.wanted):
            self.file.flush()
            os.fsync(self.file.fileno())
            self.file.close()
            self.keep()
            obstacle = self._rename()
        return Saved(self.path if obstacle else self.wanted, self.wanted, obstacle)

    def close(self) -> None:
        with suppress(OSError):  # closing flushes, which fails again on a full disk
            self.file.close()
        if not self._kept:
            with suppress(OSError):
                self.path.unlink()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        if isinstance(error, OSError) and error.filename in (None, str(self.path)):
            error.filename = str(self.wanted)

    def _rename(self) -> str:
        """Returns what kept the file from its own name, if anything did."""
        if self._has_name:
            return "" if self.path == self._target else tr(TAKEN, path=self.wanted)
        try:
            if self._may_replace():
                self._replace()
            else:
                self._move_to(self._target)
            return ""
        except FileExistsError:
            obstacle = tr(TAKEN, path=self.wanted)
        except OSError as error:
            obstacle = _write_fault(self.wanted, error)
        try:
            take_name(self._target, self._move_to, first_number=2)
        except OSError:
            self.path.stat()  # it stays under its partial name, unless that is gone too
        return obstacle

    def _replace(self) -> None:
        # Only one writer at a time can have this name, so no other comes between the check and the replacing.
        self._move_to(tagged(self._target, f"{PARTIAL}-replacing"))
        if not self._may_replace():
            raise FileExistsError
        with suppress(OSError):
            shutil.copymode(self._target, self.path)
        self.path = self.path.replace(self._target)

    def _may_replace(self) -> bool:
        return any(version in self._replaceable for version in versions_of(self._target))

    def _move_to(self, path: Path) -> None:
        _rename_if_free(self.path, path)
        self.path = path


def write_atomically(path: Path, content: bytes, replaceable: Replaceable = ()) -> Saved:
    with Draft(path, replaceable) as draft:
        draft.file.write(content)
        return draft.publish()


def write_all(file: FileIO, content: bytes) -> None:
    """An unbuffered file may take only a part at a time."""
    while content:
        content = content[file.write(content) :]


def versions_of(*paths: Path | None) -> set[FileVersion]:
    """Of those that exist."""
    versions = set()
    for path in filter(None, paths):
        with suppress(OSError):
            status = path.stat()
            versions.add(FileVersion(status.st_ino, status.st_size, status.st_mtime_ns))
    return versions


def take_name(path: Path, create: Callable[[Path], object], first_number: int = 1) -> Path:
    """The first of NAME, NAME-2, NAME-3 ... that `create` can make. It must fail on a name that is in use."""
    for number in count(first_number):
        candidate = path if number == 1 else tagged(path, f"-{number}")
        try:
            create(candidate)
        except OSError as error:
            # Windows reports a folder in the way as a matter of permission.
            if not isinstance(error, FileExistsError) and not os.path.lexists(candidate):
                raise
        else:
            break
    return candidate


def name_fault(name: str, platform: str = sys.platform) -> str:
    """Why this platform can have no file of this name. Empty if it can."""
    if platform != "win32":
        return ""
    if device := WINDOWS_DEVICE.match(name):
        return tr("Windows keeps the name {name} for a device; choose another", name=device[1])
    if WINDOWS_FORBIDDEN.search(name):
        return tr('on Windows, a name cannot hold < > : " | ? or *, or end in a dot or a space')
    if len(name) > LONGEST_NAME:  # Windows would only say that there is no such file
        return tr("cannot be written: a name has at most {most} characters", most=LONGEST_NAME)
    return ""


def tagged(path: Path, tag: str) -> Path:
    """With `tag` before the extension. A name that would become too long loses its beginning."""
    name = f"{path.stem}{tag}{path.suffix}"
    while len(os.fsencode(name)) > LONGEST_NAME:
        name = name[1:].lstrip(".")
    return path.with_name(name)


def partial_folder(path: Path) -> Path:
    """A new folder NAME-partial, for the parts of the output at `path`."""
    with errors_naming(path):
        name = tagged(_linked_file(path), PARTIAL)
        return take_name(name.with_name(name.stem), Path.mkdir)


def timestamped_path(suffix: str) -> Path:
    """Such as swinglab-20300131-142500.png, in the current folder. It may be in use."""
    return Path(f"swinglab-{datetime.now():%Y%m%d-%H%M%S}{suffix}")


def is_same_output(first: Path, second: Path) -> bool:
    """In any spelling. Only trying tells whether a disk ignores the case of letters."""
    if first.exists() and second.exists():
        return first.samefile(second)
    with Draft(first) as trial:
        tag = trial.path.name[trial.path.name.rfind(PARTIAL) :].removesuffix(_linked_file(first).suffix)
        twin = tagged(_linked_file(second), tag)
        return twin.exists() and twin.samefile(trial.path)


def kept_note(kept: str, path: Path) -> str:
    """Tells what is left of an output that stopped early. `kept` is empty if nothing is."""
    kept = kept or tr("Nothing was kept")
    if os.path.lexists(path):
        return tr("{kept}; {path} was not changed.", kept=kept, path=path)
    return tr("{kept}; {path} was not written.", kept=kept, path=path)


@contextmanager
def errors_naming(path: Path) -> Iterator[None]:
    """An OSError names the user's file, whichever file it came from."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


def _write_fault(path: Path, error: OSError) -> str:
    if sys.platform == "win32" and isinstance(error, PermissionError):
        return tr(
            "{path} could not be written ({reason}) and may be open in another program",
            path=path,
            reason=error.strerror,
        )
    return tr("{path} could not be written ({reason})", path=path, reason=error.strerror)


def _linked_file(path: Path) -> Path:
    """A symbolic link stays, and points at the new file."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def _create_file(path: Path) -> None:
    path.touch(exist_ok=False)


def _rename_if_free(source: Path, target: Path) -> None:
    """Raises FileExistsError, where a plain rename would replace the target."""
    try:
        target.hardlink_to(source)
    except FileExistsError:
        raise
    except (OSError, NotImplementedError):  # there are no hard links, as on most USB sticks
        _create_file(target)
        try:
            source.replace(target)
        except OSError:
            target.unlink()
            raise
    else:
        with suppress(OSError):
            source.unlink()
