"""Loading and saving scene files."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from app.files import Replaceable, Saved, write_atomically
from app.scene.document import from_document, scene_text
from app.scene.edits import edit, read_overrides
from app.scene.errors import SceneError, ignore
from app.scene.keys import TEXT_KEYS
from app.scene.limits import LARGEST_FILE
from app.scene.presets import presets
from app.scene.scene import Scene
from app.scene.text.names import folded, matching, suggestion
from app.scene.text.syntax import parse
from app.scene.text.table_files import starts_like_table
from swinglab_language import N_, tr

# How such files begin, whatever they are called.
VIDEO_SIGNATURE = re.compile(rb"\0...ftyp|\x1aE\xdf\xa3|RIFF....AVI ", re.DOTALL)
PICTURE_SIGNATURE = re.compile(rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|RIFF....WEBP", re.DOTALL)
MEDIA_REFUSALS = {
    VIDEO_SIGNATURE: N_("is a video, not a scene; give a preset's name or a TOML file"),
    PICTURE_SIGNATURE: N_("is a picture, not a scene; give a preset's name or a TOML file"),
}
NOT_A_SCENE = N_(
    "is a table of numbers, not a scene; to see it, put `--data` before its name; to fit a "
    "model to it, use `swinglab fit classic FILE`"
)


def load_scene(
    name_or_path: str | Path, overrides: Sequence[str] = (), warn: Callable[[str], None] = ignore
) -> Scene:
    """A preset or a file, with each KEY=VALUE of `overrides` applied before anything is checked."""
    name = str(name_or_path)
    overridden: set[str] = set()  # the keys that --set gave, and the tables that only it brought

    def located(error: SceneError) -> SceneError:
        key = folded(error.key)
        # An entry's key, start.q1, is also set through its list or its table.
        list_key = re.sub(r"\d+$", "", key)
        table_key = key.partition(".")[0]
        if not error.source:
            error.source = "--set" if overridden & {key, list_key, table_key} else name
        return error

    def warn_located(error: SceneError) -> None:
        warn(str(located(error)))

    try:
        document = original = parse(_content(name), warn_located)
        for key, value in read_overrides(overrides):
            overridden.add(folded(key))
            table_key = folded(key).partition(".")[0]
            if table_key not in map(folded, document):
                overridden.add(table_key)
            document = edit(document, key, value)
        scene = from_document(document, warn_located)
    except SceneError as error:
        raise located(error) from None
    if not overridden & {"film", "film.font"}:
        scene = _with_font_beside(scene, name)
    if overrides:
        with suppress(SceneError):  # a file that is only valid with them was written for them
            scene = scene.written_for(from_document(original).setting_values)
    return scene.written_for(scene.setting_values, texts_set_by(overrides))


def texts_set_by(overrides: Sequence[str]) -> list[str]:
    """Which of the title and the description they give."""
    keys = [key for key, _ in read_overrides(overrides)]
    return [name for name in TEXT_KEYS if matching(name, keys)]


def save_scene(scene: Scene, path: Path, replaceable: Replaceable = ()) -> Saved:
    return write_atomically(path, scene_text(scene).encode(), replaceable)


def _with_font_beside(scene: Scene, name: str) -> Scene:
    """A font file is looked for in the scene's own folder first."""
    font = scene.film.font
    if font and os.path.isfile(beside := Path(os.path.expanduser(name)).parent / font):  # noqa: PTH111, PTH113
        return replace(scene, film=replace(scene.film, font=str(beside)))
    return scene


def _content(name: str) -> bytes:
    """A preset's name means the preset in every folder; ./classic means a file."""
    known = presets()
    preset = matching(name, known)
    path = known[preset] if preset else Path(os.path.expanduser(name))  # noqa: PTH111 - which never raises
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except (FileNotFoundError, ValueError):
        raise SceneError("", _not_found(path, list(known))) from None
    except OSError as error:
        raise SceneError("", tr("cannot be read as a scene file: {reason}", reason=error.strerror)) from None
    for signature, refusal in MEDIA_REFUSALS.items():
        if signature.match(content):
            raise SceneError("", tr(refusal))
    if starts_like_table(content):
        raise SceneError("", tr(NOT_A_SCENE))
    if len(content) > LARGEST_FILE:
        raise SceneError(
            "", tr("is larger than the {most:,} bytes that a scene file may have", most=LARGEST_FILE)
        )
    return content


def _not_found(path: Path, known: list[str]) -> str:
    for suffix in (".toml", ".txt"):  # Windows hides the .txt that Notepad adds
        if Path(f"{path}{suffix}").is_file():
            return tr("no such file; did you mean {path}{suffix}?", path=path, suffix=suffix)
    if len(path.parts) > 1 or (path.suffix and not matching(path.stem, known)):
        return tr("no such file")
    return tr("no such preset or file; {advice}", advice=suggestion(path.stem, known))
