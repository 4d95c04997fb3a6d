import json
import tomllib
from math import radians, sqrt

import numpy as np
import pytest

import physics
from app.scene.caption import caption_of
from app.scene.compared_scenes import compared_scene
from app.scene.document import from_document, scene_text
from app.scene.errors import SceneError
from app.scene.storage import load_scene
from app.world.commands import LaunchMode, Pin, Restart, Set
from app.world.snapshot import present_scene
from app.world.world import World
from tests.cli.invoke import swinglab


def ratio_in_mode(m2):
    """Of q2 to q1, with equal lengths."""
    return sqrt((1 + m2) / m2)


@pytest.mark.parametrize(
    ("name", "degrees"),
    [("slow-mode", [10, 10 * sqrt(2)]), ("fast-mode", [6, -6 * sqrt(2)]), ("beats", [4, 0])],
)
def test_the_presets_start_where_theory_says(name, degrees):
    assert load_scene(name).q == pytest.approx(np.radians(degrees), abs=1e-11)


@pytest.mark.parametrize(("name", "sign"), [("slow-mode", 1), ("fast-mode", -1)])
@pytest.mark.parametrize("m2", [0.2, 5])
def test_a_mode_preset_keeps_its_shape_and_true_words_under_another_mass(name, sign, m2):
    scene = load_scene(name, [f"parameters.m2={m2}"])
    run = physics.simulate(scene.mechanism, scene.q, times=np.linspace(0, 10, 500))
    assert np.abs(run.q[:, 1] - sign * ratio_in_mode(m2) * run.q[:, 0]).max() < 0.1 * np.abs(run.q).max()
    period = 2 * np.pi / sqrt(9.81 * (1 + m2 - sign * sqrt(m2 + m2**2)))
    title, description = caption_of(scene)
    assert title == load_scene(name).title
    assert f"A small swing takes {period:.3g} s" in description


def test_the_beats_say_their_new_period():
    scene = load_scene("beats", ["parameters.m2=0.25"])
    fast, slow = (sqrt((1.1 + sign * sqrt(0.11)) * 9.81) for sign in (1, -1))
    assert scene.q[1] == pytest.approx(0, abs=1e-11)
    assert f"beat every {2 * np.pi / (fast - slow):.3g} s" in caption_of(scene).description


def test_a_slider_launches_the_new_mode_and_friction_does_not():
    world = World(load_scene("slow-mode"))
    world.run(100)
    before = world.lead.copy()
    world.apply(Set("parameters.b1", 0.1))
    assert np.array_equal(world.lead, before)
    world.apply(Set("parameters.m2", 5))
    q1, q2, *v = world.lead[:4, 0]
    assert q2 / q1 == pytest.approx(ratio_in_mode(5)) and v == [0, 0]


def test_a_mode_and_a_pose_replace_each_other():
    assert load_scene("slow-mode", ["start.q=[1, 2]"]).q == (1, 2)
    nudged = load_scene("slow-mode", ["start.q1=0.5"])
    assert nudged.q == pytest.approx((0.5, radians(10 * sqrt(2)))) and not nudged.mode
    assert caption_of(nudged).title == "Double pendulum"
    assert load_scene("classic", ["start.mode=2", "start.amplitude=0.1"]).q == pytest.approx(
        (sqrt(0.005), -0.1)
    )


def test_a_scene_is_written_with_its_mode_but_a_later_moment_is_not():
    world = World(load_scene("beats"))
    assert from_document(tomllib.loads(scene_text(world.scene))) == world.scene
    world.run(100)
    saved = from_document(tomllib.loads(scene_text(present_scene(world))))
    assert saved.q == tuple(world.lead[:2, 0]) and saved.title == "Beats"
    assert caption_of(saved.edited("parameters.m2", 3)).title != "Beats"


def test_a_coordinate_called_mode_keeps_its_meaning():
    custom = {"coordinates": ["mode"], "bodies": [{"mass": 1, "x": "mode", "y": 0}]}
    assert from_document({"system": "custom", "custom": custom, "start": {"Mode": 2}}).q == (2,)


def test_an_edit_that_leaves_no_modes_keeps_the_pose():
    scene = load_scene("telescopic", ["parameters.travel=0", "start.mode=1"])
    loose = scene.edited("parameters.k", 0)
    assert loose.q == scene.q and not loose.mode


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({"mode": 3}, "from 1 to 2"),
        ({"mode": [1, 1]}, "different ones"),
        ({"mode": 1, "q": [1, 1]}, "remove one"),
        ({"amplitude": 1}, "give start.mode too"),
        ({"mode": 1, "amplitude": "2 kg"}, "start.amplitude"),
    ],
)
def test_a_faulty_mode_is_refused(start, message):
    with pytest.raises(SceneError, match=message):
        from_document({"system": "double-pendulum", "start": start})


def test_a_launch_is_about_the_equilibrium_nearest_the_start():
    world = World(load_scene("classic", ["start.q=[6, 0]"]), paused=True)
    world.apply(LaunchMode(2))
    world.apply(Restart())
    assert world.lead[:2, 0] == pytest.approx([2 * np.pi + 0.15 / sqrt(2), -0.15]) and not world.paused
    with pytest.raises(SceneError, match="from 1 to 2"):
        world.apply(LaunchMode(3))


def test_the_command_prints_a_table_or_json_or_why_there_is_none():
    found = json.loads(swinglab("modes circle --json").stdout)
    assert list(found) == ["q", "omega", "shapes", "rates", "notes"]
    assert found["q"] == pytest.approx([-np.pi / 2, 0]) and found["notes"][-1] == "The motors are left out."
    assert swinglab("modes classic").stdout.splitlines()[3].split() == [
        "1",
        "2.3972",
        "2.62105",
        "0.707107",
        "1",
    ]
    refused = swinglab("modes telescopic --set parameters.k=0 --set parameters.travel=0")
    assert refused.exit_code == 2 and "no stable equilibrium" in refused.stderr


def test_a_pinned_mode_stays_beside_another_start():
    world = World(load_scene("slow-mode"))
    slow = world.scene.q
    world.apply(Pin())
    world.apply(Set("start.q", [1, 1]))
    assert compared_scene(world.scene, world.scene.compare[0]).q == slow


def test_a_bead_on_a_spinning_hoop_swings_about_where_it_settles():
    found = json.loads(swinglab("modes hoop --json").stdout)
    assert found["q"] == pytest.approx([np.arccos(9.81 / 16)])
    assert found["omega"] == pytest.approx([sqrt(16 - 9.81**2 / 16)])


def test_polar_angles_are_refused_at_their_pole():
    assert "φ moves no mass at the equilibrium" in swinglab("modes spherical").stderr
