import json
from dataclasses import fields
from importlib import import_module
from math import inf, nan
from pathlib import Path
from pkgutil import walk_packages

import numpy as np
import pytest

import app
from app.scene.errors import SceneError
from app.world import commands as do
from app.world.take.records import EVENTS, Begin, Checkpoint, read_event, record_line
from app.world.world import Command

RELEASED_TAKE = Path(__file__).parents[2] / "released" / "format-1" / "performance.take"

# Saved takes hold these names and fields. Add to the list, but never change what is in it.
RELEASED_FIELDS = {
    "Aim": ["x", "y"],
    "Begin": [],
    "Checkpoint": ["time", "lead"],
    "ChooseJoint": ["joint"],
    "ClearCopies": [],
    "Grab": ["part", "fraction"],
    "Kick": ["sign"],
    "Launch": ["q", "v"],
    "Move": ["x", "y", "snap"],
    "NextFrame": [],
    "Open": ["scene"],
    "Pan": ["x", "y"],
    "Pause": ["paused"],
    "Perturb": [],
    "PointAt": ["at"],
    "Release": [],
    "ResetCamera": [],
    "Restart": [],
    "Seek": ["t", "fault"],
    "Set": ["key", "value"],
    "SetSpeed": ["speed"],
    "Spawn": [],
    "StopAt": ["t"],
    "SwitchMotors": [],
    "Twist": ["way"],
    "Zoom": ["factor", "x", "y"],
}


def subclasses(kind):
    for each in kind.__subclasses__():
        yield each
        yield from subclasses(each)


def test_every_command_is_in_the_table_once():
    for module in walk_packages(app.__path__, "app."):
        if module.name != "app.view.light.device":  # which needs the extra `gpu`
            import_module(module.name)
    assert set(EVENTS.values()) == {Begin, Checkpoint, *subclasses(Command)}
    assert len(set(EVENTS.values())) == len(EVENTS)


def test_the_table_has_the_released_names_and_fields():
    table = {name: [each.name for each in fields(kind)] for name, kind in EVENTS.items()}
    assert table == RELEASED_FIELDS | {
        "DropPlan": ["run", "failure"],
        "FollowPlan": ["plan", "run"],
        "ControllerFailed": ["fault"],
        "RestartController": [],
        "Torques": ["first", "values"],
        "LaunchMode": ["number"],
        "Pin": [],
        "Unpin": [],
        "SkipTo": ["t"],
        "Relaunch": ["changes"],
        "MarkKnown": ["name", "value"],
        "Predict": ["start", "parameters", "vary", "distances"],
        "RemoveMeasurement": [],
        "ShowFit": ["fit"],
        "ShowMeasurement": ["motion"],
        "StartAt": ["start"],
    }


def test_each_released_record_is_written_back_to_the_byte():
    for line in RELEASED_TAKE.read_bytes().splitlines(keepends=True)[1:]:
        tick, name, values = json.loads(line)
        assert record_line(tick, read_event(name, values)) == line


@pytest.mark.parametrize(
    "command", [do.Launch((np.float64(0.1), 2.0), (3.0, 1e-300)), do.Seek(1.0, "振り子"), do.PointAt(None)]
)
def test_a_command_comes_back_as_it_was_written(command):
    _, name, values = json.loads(record_line(7, command))
    assert read_event(name, values) == command


def test_a_field_may_keep_its_default_and_a_whole_number_is_a_float():
    assert repr(read_event("Move", {"x": 1, "y": 2})) == repr(do.Move(1.0, 2.0, False))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Aim", {"x": nan, "y": 0}),
        ("Aim", {"x": 10**400, "y": 0}),
        ("Aim", {"x": True, "y": 0}),
        ("Aim", {"x": 0}),
        ("Aim", {"x": 0, "y": 0, "z": 0}),
        ("Aim", [0, 0]),
        ("Checkpoint", {"time": 0, "lead": [0, inf]}),
        ("Kick", {"sign": 1.0}),
        ("Open", {}),
        ("Pause", {"paused": 1}),
        ("PointAt", {"at": [1, 2, 3]}),
        ("Release", {"x": 0}),
        ("StopAt", {"t": -inf}),
    ],
)
def test_wrong_fields_are_refused_with_a_list_of_the_right_ones(name, values):
    listed = ", ".join(RELEASED_FIELDS[name]) or "nothing"
    with pytest.raises(SceneError, match=f"^{name} = .*: takes {listed}$"):
        read_event(name, values)
