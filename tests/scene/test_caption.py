"""No title or description goes on claiming what an edit has made false."""

import tomllib

import pytest

from app.export.figures.tracing import trace
from app.scene.caption import caption_of
from app.scene.document import from_document, scene_text
from app.scene.presets import presets
from app.scene.storage import load_scene
from app.scene.topics import DESCRIPTION_TOPICS, TITLE_TOPICS
from app.world import commands as do
from app.world.commands import Aim, SwitchMotors
from app.world.snapshot import present_scene
from app.world.take.log import Log
from app.world.take.replay import Replay
from app.world.take.take import load_take
from app.world.world import World

KEPT = None
OWN = 'system = "double-pendulum"\ntitle = "Friction"\ndescription = "Equal bobs"\n'


@pytest.mark.parametrize(
    ("name", "key", "value", "title", "description"),
    [
        (
            "reach",
            "control.law",
            "pd",
            "Two-link arm",
            "Released from rest at -60 and -20 degrees. Driven by PD control",
        ),
        ("reach", "control.model_mass", 2, KEPT, KEPT),
        ("reach", "view.theme", "light", KEPT, KEPT),
        ("classic", "parameters.m2", 2, KEPT, "Released from rest at 120 degrees. With m2 = 2 kg"),
        ("classic", "start.q1", "90deg", KEPT, "Released from rest at 90 and 120 degrees"),
        ("classic", "start.v1", 1, KEPT, ""),
        ("classic", "ensemble.count", 50, KEPT, KEPT),
        ("classic", "system", "two-link-arm", "Two-link arm", "Released from rest at 120 degrees"),
        ("thousand", "ensemble.count", 5000, "Double pendulum", "5,000 starts, 1e-8 rad apart"),
        ("thousand", "ensemble.count", 1000, KEPT, KEPT),
        ("thousand", "ensemble.step", 1e-4, KEPT, "1,000 starts, 1e-4 rad apart"),
        ("thousand", "control.kp", 3, KEPT, KEPT),
        ("euler", "solver.method", "rk4", "Double pendulum", "Released from rest at 60 degrees. Method: RK4"),
        ("kapitza", "parameters.ω", 40, KEPT, KEPT),
        ("kapitza", "custom.potential", "θ^2", "Custom system", "Released from rest at 30 degrees"),
    ],
)
def test_a_preset_says_only_what_is_still_so(name, key, value, title, description):
    preset = load_scene(name)
    right = title or preset.title, preset.description if description is KEPT else description
    for scene in preset.edited(key, value), load_scene(name, [f"{key}={value}"]):
        assert caption_of(scene) == right
        assert caption_of(from_document(tomllib.loads(scene_text(scene)))) == right
        assert key == "system" or scene.title == preset.title  # by which the gallery finds its place


def test_every_topic_names_settings_of_its_preset():
    for table in TITLE_TOPICS, DESCRIPTION_TOPICS:
        assert set(table) <= set(presets())
        for name, topics in table.items():
            keys = load_scene(name).setting_values
            assert all(any(f"{key}.".startswith(topic) for key in keys) for topic in topics)


def test_a_users_title_is_marked_once_and_one_that_comes_with_the_change_is_kept(tmp_path):
    path = tmp_path / "own.toml"
    path.write_text(OWN)
    assert caption_of(load_scene(path, ["parameters.b1=2"])).title == "Friction (changed)"
    for overrides in ["title=Mine", "parameters.m2=2"], ["parameters.m2=2", "Title=Mine"]:
        scene = load_scene(path, overrides)
        assert caption_of(scene) == ("Mine", "Equal bobs (changed)")
    for mass in 3, 4:
        scene = from_document(tomllib.loads(scene_text(scene.edited("parameters.m2", mass))))
        assert scene.title == "Mine (changed)"
    longest = scene.edited("title", "x" * 500).edited("parameters.g", 1)
    assert from_document(tomllib.loads(scene_text(longest))).title == "x" * 500 + " (changed)"


def test_saving_in_mid_run_keeps_a_users_description(tmp_path):
    path = tmp_path / "own.toml"
    path.write_text(OWN + "start = { q = [1, 1] }")
    for _ in range(2):
        world = World(load_scene(path))
        world.run(10)
        path.write_text(scene_text(present_scene(world)))
        assert caption_of(load_scene(path)) == ("Friction", "Equal bobs (changed)")


def test_undoing_an_edit_restores_the_words_but_a_figure_of_the_whole_run_stays_true():
    world = World(load_scene("reach"))
    written = caption_of(world.scene)
    for command in Aim(1, 1), SwitchMotors(), SwitchMotors():
        world.apply(command)
    world.run(6)
    assert caption_of(world.scene) == written
    assert trace(world.timeline.up_to_now).title == "Computed torque"
    for law, title in ("pd", "Two-link arm"), ("computed-torque", "Computed torque"):
        world.apply(do.Set("control.law", law))
        world.run(6)
        assert caption_of(world.scene).title == title
        assert trace(world.timeline.up_to_now).title == "Two-link arm"


def test_a_scene_saved_in_mid_swing_no_longer_claims_a_release_from_rest():
    world = World(load_scene("classic"))
    assert "from rest" in scene_text(present_scene(world))
    world.run(10)
    assert "from rest" not in scene_text(present_scene(world))


def test_a_take_changes_its_words_as_the_performance_did_unless_they_are_given(tmp_path):
    path = tmp_path / "a.take"
    log = Log(World(load_scene("thousand")), pytest.fail)
    log.start(path)
    log.apply(do.ClearCopies())
    log.stop(path)
    for overrides, title in ([], "Double pendulum"), (["title=Mine"], "Mine"):
        replay = Replay(load_take(path, overrides))
        replay.go(1)
        assert caption_of(replay.world.scene) == (title, "Released from rest at 120 degrees")
