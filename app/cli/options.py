"""The arguments that several commands share, and their readers."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.status import warn
from app.files import Draft, Replaceable, is_same_output, name_fault, versions_of
from app.interruptions import uninterrupted
from app.scene.errors import SceneError, one_line
from app.scene.limits import LARGEST_PICTURE, LONGEST_DURATION, SMALLEST_PICTURE
from swinglab_language import alternatives, tr

if TYPE_CHECKING:
    from app.scene.scene import Scene

Size = tuple[int, int]

NAMED_SIZES = {
    "360p": "640x360", "480p": "854x480", "720p": "1280x720", "1080p": "1920x1080", "1440p": "2560x1440",
    "2160p": "3840x2160", "4k": "3840x2160", "4320p": "7680x4320", "8k": "7680x4320",
}  # fmt: skip
FIGURE_FORMATS = ("png", "svg", "pdf")
SIZE = re.compile(r"(\d{1,9}) ?[x*] ?(\d{1,9})(?: ?px)?")
CLOCK_TIME = re.compile(r"(?:(\d{1,9}):(?=[0-5]\d:))?(\d{1,9}):([0-5]\d(?:\.\d+)?)")

SceneArgument = Annotated[
    str,
    typer.Argument(
        metavar="SCENE", help="Give the name of a preset (see `swinglab scenes`), or a TOML file."
    ),
]
Overrides = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change one key of the scene, as in --set parameters.m2=2 or --set start.q1=90deg. "
        "You can repeat this option.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON, with every digit.")]
Force = Annotated[bool, typer.Option("--force", help="Replace an output file that already exists.")]
FigureFormat = Annotated[str, typer.Option("--format", metavar="FORMAT", help="Choose png, svg or pdf.")]
Degrees = Annotated[bool, typer.Option("--degrees", help="Show angles in degrees, not radians.")]
UseGpu = Annotated[
    bool | None,
    typer.Option(
        "--gpu/--no-gpu",
        envvar="SWINGLAB_GPU",
        show_default=False,
        help="With --gpu, an ensemble must be drawn on a GPU. With --no-gpu, no GPU is used. "
        "By default, a GPU is used if there is one.",
    ),
]


def open_scene(name: str, overrides: Sequence[str] | None, shows_compared: bool = False) -> "Scene":
    from app.scene.storage import load_scene

    scene = load_scene(name, overrides or (), warn)
    if scene.compare and not shows_compared:
        warn(tr("this command uses only the scene's own run. [[compare]] is for play, render and plot."))
    return scene


@contextmanager
def reading_option(key: str) -> Iterator[None]:
    """Name this option in any error of a reader that is called inside."""
    try:
        yield
    except SceneError as error:
        raise error.under(key) from None


def read_whole(text: str, key: str, least: int, most: int) -> int:
    from app.scene.readers import whole

    with reading_option(key):
        return whole(least, most)(text)


def read_choice(text: str, key: str, choices: Collection[str]) -> str:
    from app.scene.readers import one_of

    with reading_option(key):
        return one_of(choices)(text)


def read_figure_suffix(text: str) -> str:
    extension = text.strip().lower().removeprefix(".")
    if extension not in FIGURE_FORMATS:
        raise SceneError("--format", tr("must be one of {choices}", choices=", ".join(FIGURE_FORMATS)), text)
    return f".{extension}"


def read_seconds(text: str, key: str, least: float = 0.0) -> float:
    from app.scene.readers import quantity
    from app.scene.text.numerals import in_plain_signs

    plain = in_plain_signs(text)
    given: str | float = text
    if clock := CLOCK_TIME.fullmatch(plain):
        hours, minutes, seconds = clock.groups("0")
        given = 3600 * int(hours) + 60 * int(minutes) + float(seconds)
    elif ":" in plain:
        raise SceneError(key, tr("write minutes and seconds as 1:05, or with hours as 1:02:05"), text)
    try:
        return quantity("s", least, LONGEST_DURATION)(given) + 0.0  # which turns -0 into 0
    except SceneError as error:
        raise SceneError(key, error.reason, text) from None


def seconds_after(start: float, t: float, key: str, text: str | None, least: float = 0.0) -> float:
    """How long after the scene's start an option's time is. It must be `least` or more."""
    if t - start < least:
        if t:
            reason = tr(
                "the scene starts at start.t = {start:g} s; for {t:g} s after that, write {total!r}",
                start=start,
                t=t,
                total=start + t,
            )
        else:
            reason = tr("the scene starts at start.t = {start:g} s; write a later time", start=start)
        raise SceneError(key, reason, text)
    return t - start


def read_size(text: str, key: str, least: Size = SMALLEST_PICTURE, most: Size = LARGEST_PICTURE) -> Size:
    from app.scene.text.numerals import in_plain_signs

    plain = in_plain_signs(text).lower()
    match = SIZE.fullmatch(NAMED_SIZES.get(plain, plain))
    if not match:
        advice = tr("write the width and height in pixels, as in 1280x720, or 720p, 1080p or 4k")
        raise SceneError(key, advice, text)
    width, height = int(match[1]), int(match[2])
    # An upright picture has the same limits, turned on their side.
    short, long = sorted((width, height))
    if short < min(least) or long > max(most) or short > min(most):
        smallest, largest = ("{}x{}".format(*size) for size in (least, most))
        raise SceneError(key, tr("must be from {least} to {most}", least=smallest, most=largest), text)
    return width, height


def check_output(path: Path | str, extensions: Collection[str], force: bool, key: str = "") -> Path:
    """Refuse, before any work, a file that could not or should not be written.

    `extensions` are like ".csv"; with none, any name will do. Returns the path with ~ expanded.
    """
    target = Path(os.path.expanduser(path))  # noqa: PTH111 - which never raises
    try:
        fault = _output_fault(target, extensions, force)
    except OSError as error:
        fault = tr("cannot be written: {reason}", reason=error.strerror)
    if fault:
        raise SceneError("", fault, source=f"{key} {path}".lstrip())
    return target


@contextmanager
def output_folder(name: str) -> Iterator[Path]:
    """Made if it is missing, and removed again if nothing was put in it."""
    if not name:
        raise SceneError("-o", tr("give a folder's name, or . for this one"), name)
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 - which never raises
    missing = [each for each in (folder, *folder.parents) if not os.path.lexists(each)]
    try:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            if isinstance(error, FileExistsError) and folder not in missing:
                fault = tr("is a file; give a folder's name")
            else:
                fault = tr("cannot be made: {reason}", reason=error.strerror)
            raise SceneError("", fault, source=f"-o {name}") from None
        yield folder
    finally:
        for each in missing:
            with suppress(OSError):
                each.rmdir()


def check_distinct(outputs: Mapping[str, Path | None]) -> None:
    """Refuse two options that name one file. Each has passed `check_output`."""
    given = [(key, path) for key, path in outputs.items() if path]
    for (first_key, first), (key, path) in combinations(given, 2):
        if uninterrupted(partial(is_same_output, first, path)):
            reason = tr(
                "is the same file as {option} {path}; give each its own name", option=first_key, path=first
            )
            raise SceneError("", reason, source=f"{key} {path}")


def replaceable_files(force: bool, *paths: Path | None) -> Replaceable:
    """Call this before the work. What is written under these names later is somebody's new work."""
    return versions_of(*paths) if force else ()


def warn_of_radians(key: str, text: str, low: float, high: float) -> None:
    """For a range of angles that was probably meant in degrees."""
    message = tr(
        "{option} {text} is read as radians; for degrees write {low:g}deg:{high:g}deg",
        option=key,
        text=text,
        low=low,
        high=high,
    )
    warn(one_line(message))


def _output_fault(path: Path, extensions: Collection[str], force: bool) -> str | None:
    if path.exists() and not path.is_file():
        return tr("is a folder or a device; give a file's name")
    if fault := name_fault(path.name):
        return fault
    if extensions and path.suffix.lower() not in extensions:
        return tr("the name must end in {endings}", endings=alternatives(extensions))
    if path.exists() and not force:
        return tr("already exists; add --force to replace it")
    if not path.parent.is_dir():
        return tr("there is no folder {folder}; create it first", folder=path.parent)
    with suppress(FileNotFoundError):
        path.stat()  # fails for a name that is too long, which `exists` hides since Python 3.14
    uninterrupted(lambda: Draft(path).close())  # only trying tells whether a folder takes a new file
    return None
