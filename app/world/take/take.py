"""A take, and reading one from its file."""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from app.scene.document import TEXT_KEYS, from_document
from app.scene.edits import read_override
from app.scene.errors import SceneError
from app.scene.limits import LONGEST_DURATION
from app.scene.scene import Scene
from app.scene.text.names import folded, matching
from app.scene.view import View
from app.world.commands import Open
from app.world.take.records import FORMAT, MAGIC, Begin, Event, read_event
from app.world.world import TICKS_PER_SECOND

SUFFIX = ".take"
LARGEST_TAKE = 200_000_000  # bytes: some six hours of unbroken dragging


class Record(NamedTuple):
    tick: int
    event: Event


@dataclass(frozen=True)
class Take:
    """With no records it is the scene left alone, and its seconds are simulated ones."""

    scene: Scene
    paused: bool = False
    records: tuple[Record, ...] = ()
    pinned: dict[str, Any] = field(default_factory=dict)  # keys of the view that no command may change

    @property
    def first_tick(self) -> int:
        return next((tick for tick, event in self.records if isinstance(event, Begin)), 0)

    @property
    def last_tick(self) -> int:
        return self.records[-1].tick if self.records else 0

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
        take = _read(_lines(Path(os.path.expanduser(path))), lambda words: warn(f"{path}: {words}"))  # noqa: PTH111
    except SceneError as error:
        error.source = f"{path}{error.source}"
        raise
    try:
        return _overridden(take, list(map(read_override, overrides)))
    except SceneError as error:
        error.source = "--set"
        raise


def _lines(path: Path) -> list[bytes]:
    try:
        with path.open("rb") as file:
            content = b"" if (too_large := path.stat().st_size > LARGEST_TAKE) else file.read(LARGEST_TAKE)
    except (FileNotFoundError, ValueError):
        raise SceneError("", "no such file") from None
    except OSError as error:
        raise SceneError("", f"cannot be read as a take: {error.strerror}") from None
    if too_large:
        raise SceneError("", f"is larger than the {LARGEST_TAKE:,} bytes that a take may have")
    return content.splitlines() or [b""]


def _read(lines: list[bytes], warn: Callable[[str], None]) -> Take:
    header = _parsed(lines[0])
    if header is None and lines[0].startswith(MAGIC):
        raise SceneError("", "is cut short or damaged before its scene is complete")
    if not isinstance(header, dict) or header.get("swinglab") != "take":
        raise SceneError("", "is not a take; `swinglab play --take FILE` makes one")
    if header.get("format") != FORMAT:
        reason = f"this Swinglab reads takes of format {FORMAT}; upgrade it"
        raise SceneError("format", reason, header.get("format"))
    scene, records, latest = from_document(header.get("scene")), list[Record](), 0
    for number, line in enumerate(lines[1:], 2):
        match _parsed(line):
            case [int(tick), str(name), values] if latest <= tick <= LONGEST_DURATION * TICKS_PER_SECOND:
                try:
                    records.append(Record(latest := tick, read_event(name, values)))
                except SceneError as error:
                    error.source = f", line {number}"
                    raise
            case _:
                warn(f"cut short or damaged at line {number}; the take ends at the record before it")
                break
    # A take has its own speed and camera, which keyframes meant for the bare scene would override.
    scene = replace(scene, film=replace(scene.film, keyframes=()))
    return Take(scene, header.get("paused") is True, tuple(records))


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _overridden(take: Take, edits: list[tuple[str, object]]) -> Take:
    view_keys, pinned = [each.name for each in fields(View)], set[str | None]()
    for key, value in edits:
        section, _, name = key.partition(".")
        if not matching(section, ("view", "film", *TEXT_KEYS)):
            reason = "a take's motion is fixed; set only title, description, and keys under view and film"
            raise SceneError(key, reason, value)
        if folded(section) == "view":
            pinned |= {matching(name, view_keys)} if name else set(view_keys)

    def dressed(scene: Scene) -> Scene:
        for key, value in edits:
            scene = scene.edited(key, value)
        return scene

    scene = dressed(take.scene)
    records = tuple(
        Record(tick, replace(event, scene=dressed(event.scene)) if isinstance(event, Open) else event)
        for tick, event in take.records
    )
    return Take(scene, take.paused, records, {key: getattr(scene.view, key) for key in pinned if key})
