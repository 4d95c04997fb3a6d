"""Setting one dotted key of a scene document, before it is checked."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress

from app.scene.errors import SceneError
from app.scene.readers import entries
from app.scene.start import start_keys
from app.scene.table import Document
from app.scene.text.names import folded, matching
from swinglab_language import tr

# Setting a key removes those that would contradict it.
CONFLICTS = {
    "ensemble.count": ("offsets",),
    "ensemble.step": ("spread", "offsets"),
    "ensemble.spread": ("step", "offsets"),
    "ensemble.shape": ("offsets",),
    "ensemble.offsets": ("count", "step", "spread", "shape"),
    "view.palette": ("colours",),
    "view.bifurcationvary": ("bifurcationrange",),
}


def edit(document: Mapping[str, object], key: str, value: object) -> Document:
    """A copy with `key` set to `value`. None stands for the key's default."""
    names = [name.strip() for name in key.split(".")]
    most_names = 4 if folded(names[0]) == "custom" else 2
    if not all(names) or len(names) > most_names:
        raise SceneError(key, tr("is not a key; write one such as title or parameters.m2"), value)
    head = matching(names[0], document) or names[0]
    if len(names) == 1:
        return {**document, head: value}
    table = document.get(head) or {}
    if not isinstance(table, Mapping):
        raise SceneError(key, tr("{head} is not a table, so it has no keys", head=head), value)

    section = folded(head)
    is_custom = folded(str(_lookup(document, "system"))) == "custom"
    coordinates = []
    if section == "start":
        coordinates = entries(_lookup(_lookup(document, "custom"), "coordinates") or []) if is_custom else []
        table = _without_other_start(table, names[1], value, coordinates)
    if section == "view" and folded(names[1]) == "layout" and not _lookup(document, "compare"):
        table = _without_other_camera(table, value)
    if is_custom and section in ("custom", "parameters"):
        edited = _set_nested(table, names[1:], value, key, keep_case=section == "parameters")
    elif is_custom and section == "start":
        edited = _set_custom_start(table, names[1], value, coordinates)
    else:
        kept = dict(table) if value is None else _without_conflicts(table, section, folded(names[1]))
        edited = kept | {matching(names[1], kept) or names[1]: value}
    return {**document, head: edited}


def read_overrides(texts: Sequence[str]) -> list[tuple[str, object]]:
    """In the order to set them. A new layout undoes the zoom, so it comes before a zoom that is given too."""
    overrides = list(map(read_override, texts))
    return sorted(overrides, key=lambda each: folded(each[0]) in ("view.zoom", "view.centre"))


def read_override(text: str) -> tuple[str, object]:
    """The key and value of a KEY=VALUE. A bare value stays text, which every key's reader takes."""
    key, _, value = (part.strip() for part in re.sub("[=＝]", "=", text, count=1).partition("="))
    if not (key and value):
        raise SceneError("", tr("write KEY=VALUE, such as parameters.m2=2, or KEY=default"), text, "--set")
    if value[0] in "\"'[{":
        line = " ".join(value.splitlines())
        with suppress(ValueError, RecursionError):
            return key, tomllib.loads(f"value = {line}")["value"]
    return key, None if value == "default" else value


def _lookup(table: object, key: str) -> object:
    """The value under any spelling of `key`, or None."""
    return table.get(matching(key, table) or "") if isinstance(table, Mapping) else None


def _set_nested(container: object, names: list[str], value: object, key: str, keep_case: bool) -> object:
    """In a custom system's tables and lists, as for custom.bodies.2.x. A user's own names keep their case."""
    if not names:
        return value
    name, *rest = names
    if isinstance(container, list):
        if name not in map(str, range(1, len(container) + 1)):
            raise SceneError(
                key, tr("{name} is not a number from 1 to {most}", name=name, most=len(container)), value
            )
        items = list(container)
        index = int(name) - 1
        items[index] = _set_nested(items[index], rest, value, key, keep_case=False)
        return items
    if not isinstance(container, Mapping | None):
        raise SceneError(key, tr("there is no {name} in it, as it is not a table", name=name), value)
    table = dict(container or {})
    if not keep_case:
        name = matching(name, table) or name
    holds_user_names = folded(name) in ("anchors", "forces", "units", "ranges")
    table[name] = _set_nested(table.get(name), rest, value, key, keep_case=holds_user_names)
    return table


def _without_other_start(
    table: Mapping[str, object], name: str, value: object, coordinates: list[object]
) -> Document:
    """A normal mode replaces the pose and the rates, and a whole pose replaces a mode."""
    keys = start_keys(len(coordinates), coordinates)
    meant = {each: keys.get(matching(each, keys) or "", folded(each)) for each in (*table, name)}
    if meant[name] != "mode" and (meant[name] != "q" or value is None):
        return dict(table)
    replaced = r"[qv]\d*" if meant[name] == "mode" and value is not None else "mode|amplitude"
    return {key: given for key, given in table.items() if not re.fullmatch(replaced, meant[key])}


def _without_other_camera(table: Mapping[str, object], layout: object) -> Document:
    """A zoom and a centre that frame one pivot would push most of a grid off the stage."""
    is_same = folded(str(layout or "overlay")) == folded(str(_lookup(table, "layout") or "overlay"))
    return {key: given for key, given in table.items() if is_same or folded(key) not in ("zoom", "centre")}


def _set_custom_start(
    table: Mapping[str, object], name: str, value: object, coordinates: list[object]
) -> Document:
    """An entry replaces itself under its other name, and a whole list replaces its entries."""
    keys = start_keys(len(coordinates), coordinates)
    meant = {each: keys.get(matching(each, keys) or "", each) for each in (*table, name)}
    replaced = re.escape(meant[name])
    if meant[name] in ("q", "v") and value is not None:
        replaced += r"\d*"
    kept = {key: given for key, given in table.items() if not re.fullmatch(replaced, meant[key])}
    return kept | {name: value}


def _without_conflicts(table: Mapping[str, object], section: str, name: str) -> Document:
    conflicts = CONFLICTS.get(f"{section}.{name}", ())
    kept = {key: value for key, value in table.items() if folded(key) not in conflicts}
    if section in ("start", "control"):
        # A whole list also replaces entries given singly: q replaces q1.
        entry = re.compile(rf"{re.escape(name)}\d+")
        kept = {key: value for key, value in kept.items() if not entry.fullmatch(folded(key))}
    offsets = _lookup(table, "offsets")
    if "offsets" in conflicts and isinstance(offsets, list) and not matching("count", kept):
        kept["count"] = len(offsets) + 1
    return kept
