"""Finding a lesson's files: in a folder of the user's, or in a lesson that comes with Swinglab."""

import os
import re
from importlib.resources import files
from pathlib import Path

from app.files import PARTIAL
from app.scene.errors import SceneError
from app.scene.limits import MOST_SLIDES
from app.scene.presets import presets
from app.scene.text.names import matching
from swinglab_language import tr

SHIPPED_LESSON = "chaos-lesson"
ENDINGS = (".toml", ".take", ".toml.txt")  # Notepad adds the .txt, and Windows hides it


def shipped_lesson() -> Path:
    return Path(str(files("app.assets.lesson")))


def lesson_folder(name: str) -> Path | None:
    """A preset's name means the preset in every folder, but a copy of the shipped lesson replaces that."""
    if not name or matching(name, presets()):
        return None
    path = os.path.expanduser(name)  # noqa: PTH111 - which never raises
    if os.path.isdir(path):  # noqa: PTH112
        return Path(path)
    return shipped_lesson() if matching(name, [SHIPPED_LESSON]) else None


def slide_files(folder: Path) -> list[Path]:
    """Its scenes and takes, in the natural order of their names."""
    try:
        found = [each for each in folder.iterdir() if _is_slide(each)]
    except OSError as error:
        raise SceneError(
            "", tr("cannot be read as a lesson: {reason}", reason=error.strerror), source=str(folder)
        ) from None
    if not found:
        raise SceneError("", tr("holds no .toml or .take file, so it is not a lesson"), source=str(folder))
    if len(found) > MOST_SLIDES:
        reason = tr(
            "holds {count:,} scenes and takes, and a lesson may have {most} at most",
            count=len(found),
            most=MOST_SLIDES,
        )
        raise SceneError("", reason, source=str(folder))
    return sorted(found, key=_natural_order)


def _is_slide(path: Path) -> bool:
    is_hidden = path.name.startswith((".", "~"))  # such as the ._ files of a Mac, and editors' locks
    is_unfinished = path.stem.endswith(PARTIAL)
    return path.name.lower().endswith(ENDINGS) and not (is_hidden or is_unfinished or path.is_dir())


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    """2 comes before 10, and letter case does not matter."""
    pieces = re.split(r"(\d+)", path.stem.casefold())
    return [int(piece) if piece.isdecimal() else piece for piece in pieces], path.name
