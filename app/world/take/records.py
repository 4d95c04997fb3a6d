"""The records of a take, each a line of JSON. A command is stored as its name and its dataclass fields."""

import json
from base64 import b64encode
from dataclasses import dataclass, fields
from math import isfinite
from typing import TypeAlias, get_type_hints

import msgspec
import numpy as np

from app.scene.document import from_document, to_document
from app.scene.errors import SceneError, shown
from app.scene.scene import Scene
from app.world import commands
from app.world.measured import FitResult, MeasuredMotion
from app.world.world import Command
from physics.control.plan import Plan
from physics.errors import InvalidValue
from swinglab_language import tr

FORMAT = 1
HEADER_START = '{"swinglab":"take",'


@dataclass(frozen=True)
class Checkpoint:
    time: float  # simulated
    lead: tuple[float, ...]  # q, v, work, heat


@dataclass(frozen=True)
class Begin:
    """What comes before this only leads up to the part worth watching."""


Event: TypeAlias = Command | Checkpoint | Begin

# These names, and the fields of these classes, are the file format. Add to them, but never change them.
EVENTS: dict[str, type[Event]] = {  # not translated
    "Begin": Begin,
    "Checkpoint": Checkpoint,
    "Aim": commands.Aim,
    "ChooseJoint": commands.ChooseJoint,
    "ClearCopies": commands.ClearCopies,
    "ControllerFailed": commands.ControllerFailed,
    "DropPlan": commands.DropPlan,
    "FollowPlan": commands.FollowPlan,
    "Grab": commands.Grab,
    "Kick": commands.Kick,
    "Launch": commands.Launch,
    "LaunchMode": commands.LaunchMode,
    "MarkKnown": commands.MarkKnown,
    "Move": commands.Move,
    "NextFrame": commands.NextFrame,
    "Open": commands.Open,
    "Pan": commands.Pan,
    "Pause": commands.Pause,
    "Perturb": commands.Perturb,
    "Pin": commands.Pin,
    "PointAt": commands.PointAt,
    "Predict": commands.Predict,
    "Relaunch": commands.Relaunch,
    "Release": commands.Release,
    "RemoveMeasurement": commands.RemoveMeasurement,
    "ResetCamera": commands.ResetCamera,
    "Restart": commands.Restart,
    "RestartController": commands.RestartController,
    "Seek": commands.Seek,
    "Set": commands.Set,
    "SetSpeed": commands.SetSpeed,
    "ShowFit": commands.ShowFit,
    "ShowMeasurement": commands.ShowMeasurement,
    "SkipTo": commands.SkipTo,
    "Spawn": commands.Spawn,
    "StartAt": commands.StartAt,
    "StopAt": commands.StopAt,
    "SwitchMotors": commands.SwitchMotors,
    "Torques": commands.Torques,
    "Twist": commands.Twist,
    "Unpin": commands.Unpin,
    "Zoom": commands.Zoom,
}
_NAMES = {kind: name for name, kind in EVENTS.items()}
_FIELD_NAMES = {kind: tuple(get_type_hints(kind)) for kind in EVENTS.values()}


def header_line(scene: Scene, paused: bool) -> bytes:
    header = {"swinglab": "take", "format": FORMAT, "paused": paused, "scene": scene}
    return _line(header | {"controller": scene.controller.name} if scene.controller else header)


def record_line(tick: int, event: Event) -> bytes:
    return _line([tick, _NAMES[type(event)], vars(event)])


def read_event(name: str, values: object) -> Event:
    """From the name and the fields of a record, as JSON gave them."""
    kind = EVENTS.get(name)
    if kind is None:
        raise SceneError(
            "", tr("{name} is not a command of this Swinglab; a newer one may replay it", name=shown(name))
        )
    try:
        return _decoded(kind, values)
    except SceneError:
        raise
    except InvalidValue as error:
        raise SceneError(name, tr("holds a damaged plan: {error}", error=error)) from None
    except (TypeError, ValueError, OverflowError, msgspec.ValidationError):
        names = ", ".join(_FIELD_NAMES[kind])
        reason = tr("takes {fields}", fields=names) if names else tr("takes nothing")
        raise SceneError(name, reason, values) from None


def _decoded(kind: type[Event], values: object) -> Event:
    # By itself, msgspec would pass over a dataclass's unknown fields, and accept any float.
    if not isinstance(values, dict) or values.keys() - _FIELD_NAMES[kind]:
        raise TypeError("these are not its fields")  # not translated
    if kind is commands.Open:
        return commands.Open(**{key: from_document(document) for key, document in values.items()})
    if kind is commands.FollowPlan:  # a plan checks its own tables
        plan = Plan(**values.get("plan", {}))
        return commands.FollowPlan(plan, msgspec.convert(values.get("run", 0), int))
    # The value of a Set is left for the scene's readers to judge.
    if kind is not commands.Set and not all(map(_is_finite, values.values())):
        raise ValueError("a number is not finite")  # not translated
    event: Event = msgspec.convert(values, kind)
    return event


def _is_finite(value: object) -> bool:
    """Of a number or a flat list of them. Anything else passes. A huge integer raises OverflowError."""
    entries = value if isinstance(value, list) else [value]
    return all(isfinite(each) for each in entries if isinstance(each, int | float))


def _line(record: object) -> bytes:
    return json.dumps(record, separators=(",", ":"), default=_plain).encode() + b"\n"


def _plain(value: object) -> object:
    """For what JSON cannot write as it is."""
    if isinstance(value, Scene):
        return to_document(value)
    if isinstance(value, Plan | MeasuredMotion | FitResult):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a take cannot hold a {type(value).__name__}")  # not translated
