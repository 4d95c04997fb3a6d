"""Setting one dotted key of a scene document, before it is checked."""

import re
import tomllib
from collections.abc import Mapping

from app.scene.errors import SceneError
from app.scene.readers import entries
from app.scene.start import start_keys
from app.scene.table import Document
from app.scene.text.names import folded, matching

# Setting a key removes those that would contradict it.
DISPLACES = {
    "ensemble.count": ("offsets",),
    "ensemble.step": ("spread", "offsets"),
    "ensemble.spread": ("step", "offsets"),
    "ensemble.shape": ("offsets",),
    "ensemble.offsets": ("count", "step", "spread", "shape"),
}


def edit(document: Mapping[str, object], key: str, value: object) -> Document:
    """A copy with `key` set to `value`. None stands for the key's default."""
    names = [name.strip() for name in key.split(".")]
    if not all(names) or len(names) > (4 if folded(names[0]) == "custom" else 2):
        raise SceneError(key, "is not a key; write one such as title or parameters.m2", value)
    edited, head = dict(document), matching(names[0], document) or names[0]
    if len(names) == 1:
        return edited | {head: value}
    table = edited.get(head) or {}
    if not isinstance(table, Mapping):
        raise SceneError(key, f"{head} is not a table, so it has no keys", value)
    system = document.get(matching("system", document) or "")
    if folded(head) in ("custom", "parameters") and folded(str(system)) == "custom":
        return edited | {head: _set_within(table, names[1:], value, key, folded(head) == "parameters")}
    if folded(head) == "start" and folded(str(system)) == "custom":
        return edited | {head: _set_start(table, names[1], value, _coordinates(document))}
    table = _without_rivals(table, folded(head), folded(names[1])) if value is not None else dict(table)
    return edited | {head: table | {matching(names[1], table) or names[1]: value}}


def read_override(text: str) -> tuple[str, object]:
    """The key and value of a KEY=VALUE. A bare value stays text, which every key's reader takes."""
    key, _, value = (part.strip() for part in text.partition("="))
    if not (key and value):
        raise SceneError("", "write KEY=VALUE, such as parameters.m2=2, or KEY=default", text, "--set")
    if value[0] in "\"'[{":
        try:
            return key, tomllib.loads(f"value = {' '.join(value.splitlines())}")["value"]
        except (ValueError, RecursionError):
            pass
    return key, None if value == "default" else value


def _set_within(holder: object, names: list[str], value: object, key: str, own_names: bool) -> object:
    """In a custom system's tables and lists, as for custom.bodies.2.x. A user's own names keep their case."""
    if not names:
        return value
    name, rest = names[0], names[1:]
    if isinstance(holder, list):
        if name not in map(str, range(1, len(holder) + 1)):
            raise SceneError(key, f"{name} is not a number from 1 to {len(holder)}", value)
        k = int(name) - 1
        return [*holder[:k], _set_within(holder[k], rest, value, key, False), *holder[k + 1 :]]
    if not isinstance(holder, Mapping | None):
        raise SceneError(key, f"there is no {name} in it, as it is not a table", value)
    table = dict(holder or {})
    name = name if own_names else matching(name, table) or name
    table[name] = _set_within(
        table.get(name), rest, value, key, folded(name) in ("anchors", "units", "ranges")
    )
    return table


def _coordinates(document: Mapping[str, object]) -> list[object]:
    custom = document.get(matching("custom", document) or "")
    given = custom.get(matching("coordinates", custom) or "") if isinstance(custom, Mapping) else None
    return entries(given or [])


def _set_start(table: Mapping[str, object], name: str, value: object, names: list[object]) -> Document:
    """An entry replaces itself under its other name, and a whole list replaces its entries."""
    keys = start_keys(len(names), names)
    meant = {each: keys.get(matching(each, keys) or "", each) for each in (*table, name)}
    rival = re.compile(re.escape(meant[name]) + r"\d*" * (meant[name] in ("q", "v") and value is not None))
    return {key: each for key, each in table.items() if not rival.fullmatch(meant[key])} | {name: value}


def _without_rivals(table: Mapping[str, object], section: str, name: str) -> Document:
    rivals = DISPLACES.get(f"{section}.{name}", ())
    # A whole list also replaces entries given singly: q replaces q1.
    single = re.compile(rf"{re.escape(name)}\d+") if section in ("start", "control") else None
    kept = {
        key: value
        for key, value in table.items()
        if folded(key) not in rivals and not (single and single.fullmatch(folded(key)))
    }
    offsets = table.get(matching("offsets", table) or "")
    if "offsets" in rivals and isinstance(offsets, list) and not matching("count", kept):
        kept["count"] = len(offsets) + 1
    return kept
