"""An edit reads only what its key affects, and must give what reading the whole document would."""

import random
from dataclasses import fields

import pytest

from app.scene.caption import captioned
from app.scene.custom import KEYS as CUSTOM_KEYS
from app.scene.document import from_document, to_document
from app.scene.edits import edit
from app.scene.errors import SceneError
from app.scene.keys import KEYS, SECTIONS
from app.scene.presets import presets
from app.scene.storage import load_scene
from physics.mechanisms.mechanism import Mechanism

ODD_KEYS = [
    "", ".", "view.", ".zoom", "zoom", "m1", "rockets.x", "view.zoom.x", "view.m1", "start.title", "title.x",
    "description.x", "format.x", "system.x", "links.1", "parameters.new", "view.center", "custom.bodies.1.x",
    "custom.bodies.1.mass", "custom.bodies.9.x", "custom.units.m", "custom.ranges.m",
]  # fmt: skip
VALUES = [
    None, None, None, 0, 0, 1, 2, 3, -1, 0.5, 0.05, -0.0, 1e30, True, "off", "", "0.3", "90deg", "20 cm",
    "x", "light", "rk8", "pd", "none", "torque", "circle", "quintic", "cloud", "down", "v1", "energy",
    "chain", "two-link-arm", "double-pendulum", "custom", "Two-link arm",
    [], [0, 0], [0.3, 1], "1; 2", [1, 2, 3], {},
    {"q": [1, 2]}, {"zoom": 2}, {"m1": 2}, {"count": 3}, [{"at": 1, "speed": 2}], [{}], [{}, {"l": 2}],
]  # fmt: skip


def spellings(key):
    spaced = f" {key} ".replace(".", " . ").replace("_", "-")
    return [key, key, key, key.upper(), key.title(), spaced]


def keys_by_table(scene):
    """Keys are drawn table by table, so that the small tables are tried as often as the large ones."""
    names = [each.name for each in scene.mechanism.coordinates]
    tables = {name: [each.name for each in fields(kind)] for name, kind in SECTIONS.items()}
    tables["control"] += ["torque1", "target2"]
    tables["start"] = ["q", "v", "q1", "q2", "v1", "v3", *names, f"{names[0]}'"]
    tables["parameters"] = list(scene.mechanism.values)
    tables["custom"] = CUSTOM_KEYS
    return [KEYS, ODD_KEYS, *([f"{table}.{key}" for key in keys] for table, keys in tables.items())]


def through_the_whole_document(scene, key, value):
    return from_document(edit(to_document(scene), key, value))


def outcome(route, scene, key, value):
    try:
        return route(scene, key, value)
    except SceneError as error:
        return str(error)


@pytest.mark.parametrize("name", presets())
def test_edits_in_a_row_equal_reading_the_whole_document(name):
    chance = random.Random(name)
    scene = load_scene(name)
    accepted = 0
    for _ in range(300):
        keys = chance.choice(keys_by_table(scene))
        key = chance.choice(spellings(chance.choice(keys)))
        value = chance.choice(VALUES)
        result = outcome(type(scene).edited, scene, key, value)
        assert result == outcome(through_the_whole_document, scene, key, value), (key, value)
        if not isinstance(result, str):
            scene = captioned(result)
            accepted += 1
    assert 20 < accepted < 280


@pytest.mark.parametrize("name", ["classic", "rope", "elastic"])
@pytest.mark.parametrize(
    "key", ["view.zoom", "film.shutter", "solver.dt", "ensemble.count", "start.q1", "control.kp"]
)
def test_an_edit_outside_the_system_builds_no_mechanism(name, key, monkeypatch):
    scene = load_scene(name)
    monkeypatch.setattr(Mechanism, "__init__", lambda *_, **__: pytest.fail("a mechanism was built"))
    assert scene.edited(key, 1).mechanism is scene.mechanism


def test_a_view_edit_neither_writes_nor_checks_the_mechanism(monkeypatch):
    scene = load_scene("circle")
    for function in ("write_mechanism", "read_start", "read_control"):
        monkeypatch.setattr(f"app.scene.scene.{function}", lambda *_: pytest.fail("another table was used"))
    assert scene.edited("view.zoom", 3).view.zoom == 3


def test_a_custom_parameter_keeps_the_parsed_formulas():
    scene = load_scene("elastic")
    assert scene.edited("parameters.k", 50).mechanism.parsed is scene.mechanism.parsed


def test_a_parameter_that_makes_the_start_singular_is_refused():
    scene = load_scene("telescopic", ["parameters.i1=0", "parameters.i2=0", "start.q2=0"])
    with pytest.raises(SceneError, match=r"start\.q.*singular"):
        scene.edited("parameters.lg1", 0)


def test_a_parameter_that_puts_the_path_out_of_reach_is_refused():
    with pytest.raises(SceneError, match=r"control\.radius"):
        load_scene("circle").edited("parameters.l1", 0.1)


def test_a_target_that_was_not_given_follows_the_start():
    assert load_scene("classic").edited("start.q", [1, 2]).control.target == (1, 2)


def test_an_edit_gets_the_warnings_that_it_causes_and_no_others():
    body = {"mass": 1, "x": "k * x", "y": "sin(α)"}
    custom = {"coordinates": ["x"], "bodies": [body]}
    scene = from_document({"system": "custom", "parameters": {"α": "30deg", "k": 1}, "custom": custom})
    warnings = []
    scene = scene.edited("parameters.α", "30", warnings.append)
    scene = scene.edited("parameters.k", "2", warnings.append)
    scene.edited("parameters.α", "400deg", warnings.append)
    load_scene("classic").edited("start.q1", "120", warnings.append)
    assert [each.key for each in warnings] == ["parameters.α", "start.q1"]
    assert '"30deg"' in str(warnings[0])
