"""The records of a take, each a line of JSON.

A command is written from its dataclass fields and read back by their types, so a new one needs no code here.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from functools import cache
from importlib import import_module
from math import isfinite
from pkgutil import iter_modules
from types import NoneType, UnionType
from typing import Any, Literal, TypeAlias, Union, get_args, get_origin, get_type_hints

import numpy as np

import app.world
from app.scene.document import from_document, to_document
from app.scene.errors import SceneError, shown
from app.scene.scene import Scene
from app.world.world import Command

FORMAT = 1
HEADER_START = b'{"swinglab":"take",'

# Defining a command registers it, in whichever of the world's modules that is.
for _module in iter_modules(app.world.__path__, "app.world."):
    import_module(_module.name)


@dataclass(frozen=True)
class Checkpoint:
    time: float  # simulated
    lead: tuple[float, ...]  # q, v, work, heat


@dataclass(frozen=True)
class Begin:
    """What comes before this only leads up to the part worth watching."""


Event: TypeAlias = Command | Checkpoint | Begin


def header_line(scene: Scene, paused: bool) -> bytes:
    return _line({"swinglab": "take", "format": FORMAT, "paused": paused, "scene": scene})


def record_line(tick: int, event: Event) -> bytes:
    return _line([tick, type(event).__name__, event])


def read_event(name: str, values: object) -> Event:
    """The name only picks among the classes that are already defined."""
    kind = _kinds().get(name)
    if kind is None:
        raise SceneError("", f"{shown(name)} is not a command of this Swinglab; a newer one may replay it")
    try:
        return _typed(values, kind)
    except SceneError:
        raise
    except (TypeError, ValueError, OverflowError):
        raise SceneError(name, f"takes {', '.join(_hints(kind)) or 'nothing'}", values) from None


def _line(record: object) -> bytes:
    return json.dumps(record, separators=(",", ":"), default=_plain).encode() + b"\n"


def _plain(value: Any) -> object:
    if isinstance(value, Scene):
        return to_document(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Enum):
        return value.value
    return {each.name: getattr(value, each.name) for each in fields(value)}


def _kinds() -> dict[str, type]:
    kinds: list[type] = [Checkpoint, Begin, *Command.__subclasses__()]
    for kind in kinds:
        kinds += kind.__subclasses__()
    return {kind.__name__: kind for kind in kinds if is_dataclass(kind)}


_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def _typed(value: Any, hint: Any) -> Any:
    """What JSON gave, as the type hinted. Raises TypeError or ValueError if it is not one."""
    origin, inner = get_origin(hint), get_args(hint)
    if hint in (Any, object) or (origin is Literal and value in inner):
        return value
    if hint is Scene:
        return from_document(value)
    if hint is float and type(value) in (int, float) and isfinite(value):
        return float(value)
    if hint in (int, bool, str, NoneType) and type(value) is hint:
        return value
    if origin in (Union, UnionType):
        try:
            return _typed(value, inner[0])
        except (TypeError, ValueError):
            return _typed(value, Union[inner[1:]])  # noqa: UP007 - built at run time
    if origin in (tuple, list) and isinstance(value, list):
        hints = inner[:1] * len(value) if origin is list or inner[-1] is ... else inner
        return origin(_typed(*pair) for pair in zip(value, hints, strict=True))
    if isinstance(hint, type) and issubclass(hint, Enum):
        return hint(value)
    if is_dataclass(hint) and isinstance(hint, type) and isinstance(value, dict):
        return hint(**{key: _typed(each, _hints(hint).get(key)) for key, each in value.items()})
    raise TypeError(hint)
