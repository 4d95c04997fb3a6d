"""A take, and reading one from its file."""

import json
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from app.scene.controller_file import controlled
from app.scene.document import from_document
from app.scene.edits import read_overrides
from app.scene.errors import SceneError, one_line
from app.scene.keys import TEXT_KEYS
from app.scene.limits import LONGEST_DURATION
from app.scene.scene import Scene
from app.scene.storage import texts_set_by
from app.scene.text.encoding import decode
from app.scene.text.names import folded, matching
from app.scene.view import View
from app.world.commands import Open
from app.world.take.records import FORMAT, HEADER_START, Begin, Event, read_event
from app.world.world import TICKS_PER_SECOND
from swinglab_language import tr

SUFFIX = ".take"
LARGEST_TAKE = 200_000_000  # bytes: some six hours of unbroken dragging
LONGEST_NAME = 255  # of a controller file
LAST_TICK = LONGEST_DURATION * TICKS_PER_SECOND


class Record(NamedTuple):
    tick: int
    event: Event


class NumberedLine(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True)
class Take:
    """With no records it is the scene left alone, and its seconds are simulated ones."""

    scene: Scene
    paused: bool = False
    records: tuple[Record, ...] = ()
    pinned: dict[str, Any] = field(default_factory=dict)  # keys of the view that no command may change
    line_numbers: tuple[int, ...] = field(default=(), compare=False)  # of the records, in the file

    @property
    def first_tick(self) -> int:
        return next((tick for tick, event in self.records if isinstance(event, Begin)), 0)

    @property
    def last_tick(self) -> int:
        return self.records[-1].tick if self.records else 0

    @property
    def start(self) -> float:
        """The second at which it begins."""
        return 0.0 if self.records else self.scene.t

    @property
    def seconds(self) -> float:
        return (self.last_tick - self.first_tick) / TICKS_PER_SECOND


def is_take(name: str) -> bool:
    return name.lower().endswith(SUFFIX)


def load_take(
    path: str | Path, overrides: Sequence[str] = (), warn: Callable[[str], None] = lambda _: None
) -> Take:
    """Up to its last whole record, with each KEY=VALUE of `overrides` holding throughout."""
    try:
        content = _content(Path(os.path.expanduser(path)))  # noqa: PTH111 - which never raises
        take = _read(content, lambda message: warn(f"{path}: {message}"))
    except SceneError as error:
        error.source = f"{path}, {error.source}" if error.source else str(path)
        raise
    try:
        return _overridden(take, overrides)
    except SceneError as error:
        error.source = "--set"
        raise


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            if path.stat().st_size <= LARGEST_TAKE:
                return file.read(LARGEST_TAKE)
    except (FileNotFoundError, ValueError):
        raise SceneError("", tr("no such file")) from None
    except OSError as error:
        raise SceneError("", tr("cannot be read as a take: {reason}", reason=error.strerror)) from None
    raise SceneError("", tr("is larger than the {most:,} bytes that a take may have", most=LARGEST_TAKE))


def _read(content: bytes, warn: Callable[[str], None]) -> Take:
    warnings: list[SceneError] = []
    text = decode(content, warnings.append)
    lines = _filled_lines(text)
    header = _header(lines[0].text if lines else "")
    for warning in warnings:  # only now, since another kind of file is simply refused
        warn(warning.reason)
    scene = controlled(from_document(header.get("scene")), _controller_name(header))
    # A take has its own subject, speed and camera, which a film meant for the bare scene would override.
    scene = replace(scene, film=replace(scene.film, map=False, keyframes=()))
    records = _records(lines[1:], warn)
    numbers = tuple(line.number for line in lines[1 : 1 + len(records)])
    return Take(scene, header.get("paused") is True, records, line_numbers=numbers)


def _filled_lines(text: str) -> list[NumberedLine]:
    stripped = map(str.strip, re.split(r"\r\n|\r|\n", text))
    return [NumberedLine(number, line) for number, line in enumerate(stripped, 1) if line]


def _header(line: str) -> dict[str, object]:
    header = _parsed(line)
    if header is None and line.startswith(HEADER_START):
        raise SceneError("", tr("is cut short or damaged before its scene is complete"))
    if not isinstance(header, dict) or header.get("swinglab") != "take":
        raise SceneError("", tr("is not a take; `swinglab play --take FILE` makes one"))
    if header.get("format") != FORMAT:
        reason = tr("this Swinglab reads takes of format {format}; upgrade it", format=FORMAT)
        raise SceneError("format", reason, header.get("format"))
    return header


def _controller_name(header: dict[str, object]) -> str | None:
    """It is only shown. No file is opened for a take."""
    name = header.get("controller")
    if name is not None and not (isinstance(name, str) and 0 < len(name) <= LONGEST_NAME):
        raise SceneError("controller", tr("must be the name of a file"), name)
    return name and one_line(name)


def _records(lines: list[NumberedLine], warn: Callable[[str], None]) -> tuple[Record, ...]:
    """From the lines after the header."""
    records: list[Record] = []
    latest = 0
    for number, line in lines:
        match _parsed(line):
            case [int(tick), str(name), values] if name.isascii() and latest <= tick <= LAST_TICK:
                latest = tick
            case _:
                loss = _loss(lines[len(records) + 1 :], latest)
                warn(_damage(number, loss))
                break
        try:
            records.append(Record(tick, read_event(name, values)))
        except SceneError as error:
            error.source = tr("line {number}", number=number)
            raise
    return tuple(records)


def _damage(number: int, loss: str) -> str:
    return tr(
        "cut short or damaged at line {number}; the take ends at the record before it, {loss}",
        number=number,
        loss=loss,
    )


def _loss(later: list[NumberedLine], last_kept_tick: int) -> str:
    """What goes with a damaged line, given the lines after it."""
    if not later:
        return tr("and only that line is lost")
    loss = tr("and {count:,} lines are lost", count=1 + len(later))
    for _, line in reversed(later):
        match _parsed(line):
            case [int(tick), str(), _] if last_kept_tick <= tick <= LAST_TICK:
                seconds = (tick - last_kept_tick) / TICKS_PER_SECOND
                return tr(
                    "{loss}, with the last {seconds:.2f} s of the performance", loss=loss, seconds=seconds
                )
    return loss


def _parsed(line: str) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _overridden(take: Take, overrides: Sequence[str]) -> Take:
    def edited(scene: Scene) -> Scene:
        for key, value in edits:
            scene = scene.edited(key, value)
        return scene.written_for({}, texts)

    edits = read_overrides(overrides)
    texts = texts_set_by(overrides)
    pinned = [name for key, value in edits for name in _pinned_by(key, value)]
    scene = edited(take.scene)
    if scene.film.map:
        raise SceneError("film.map", tr("a take's film shows the performance; film the map of a scene"), True)
    records = tuple(
        Record(tick, Open(edited(event.scene)) if isinstance(event, Open) else event)
        for tick, event in take.records
    )
    view = {name: getattr(scene.view, name) for name in pinned}
    return replace(take, scene=scene, records=records, pinned=view)


def _pinned_by(key: str, value: object) -> list[str]:
    """The keys of the view that an override sets. Raises SceneError if it could change the motion."""
    section, _, name = key.partition(".")
    if not matching(section, ("view", "film", *TEXT_KEYS)):
        reason = tr("a take's motion is fixed; set only title, description, and keys under view and film")
        raise SceneError(key, reason, value)
    if folded(section) != "view":
        return []
    view_keys = [each.name for each in fields(View)]
    if not name:
        return view_keys
    found = matching(name, view_keys)
    return [found] if found else []
