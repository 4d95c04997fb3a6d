"""Reading and writing [[compare]], and the labels of the runs."""

import tomllib
from dataclasses import replace
from math import radians

import pytest

from app.scene.caption import caption_of
from app.scene.compared_scenes import compared_scene, pinned
from app.scene.document import from_document, scene_text
from app.scene.errors import SceneError
from app.scene.run_labels import run_labels
from app.scene.storage import load_scene


def compared(name, *sets, overrides=(), warn=pytest.fail):
    tables = ", ".join(f"{{set = {{{each}}}}}" for each in sets)
    return load_scene(name, [f"compare=[{tables}]", *overrides], warn)


def scenes_of(scene):
    return [compared_scene(scene, each) for each in scene.compare]


def reopened(scene):
    return from_document(tomllib.loads(scene_text(scene)))


def motion(scene):
    """But for the target, which a pinned run shares."""
    return scene.mechanism, scene.start, scene.solver, replace(scene.control, target=())


@pytest.mark.parametrize(
    ("name", "table", "overrides"),
    [
        (
            "classic",
            '"solver.method" = "euler", solver.dt = "1/30"',
            ["solver.method=euler", "solver.dt=1/30"],
        ),
        ("arm", 'Parameters = {L2 = "50 cm"}', ["parameters.l2=0.5"]),  # lg2 and i2 follow it
        ("triple", "parameters.m3 = 4", ["parameters.m3=4"]),
        ("euler", 'solver.dt = "default"', ["solver.dt=default"]),
        ("reach", 'control.law = "pd", start.q1 = "10deg"', ["control.law=pd", "start.q1=10deg"]),
        ("kapitza", "parameters.A = 0.01", ["parameters.A=0.01"]),
        ("classic", 'system = "two-link-arm"', ["system=two-link-arm"]),
    ],
)
def test_a_set_does_what_the_option_does_and_is_saved(name, table, overrides):
    scene = compared(name, table)
    expected = load_scene(name, overrides)
    assert motion(scenes_of(scene)[0])[:3] == motion(expected)[:3]
    assert scenes_of(scene)[0].control.law == expected.control.law
    assert reopened(scene).compare == scene.compare


@pytest.mark.parametrize(
    ("name", "sets", "labels"),
    [
        ("classic", ['solver.method = "euler"'], ["RK4", "Euler"]),
        ("classic", ['solver.dt = "1/30"'], ["automatic step", "step 1/30 s"]),
        ("arm", ["parameters.m2 = 1200"], ["m2 = 1 kg", "m2 = 1200 kg"]),
        ("classic", ['start.q1 = "120.001deg"'], ["q1 = 120°", "q1 = 120.001°"]),
        ("reach", ['control.law = "pd"', 'control.law = "none"'], ["computed-torque", "pd", "motors off"]),
        ("reach", ["control.kp = [4, 9]"], ["kp = 16", "kp = [4, 9]"]),
        ("classic", ['system = "two-link-arm"'], ["Double pendulum", "Two-link arm"]),
        (
            "classic",
            ['solver.method = "rk8"', "parameters.g = 1.62"],
            ["RK4, g = 9.81 m/s²", "RK8", "g = 1.62 m/s²"],
        ),
        ("slow-mode", ["start.mode = 2"], ["mode 1", "mode 2"]),
        ("slow-mode", ["parameters.m2 = 3"], ["m2 = 1 kg", "m2 = 3 kg"]),
        ("classic", [""], ["this run", "run 2"]),
    ],
)
def test_a_label_says_what_differs(name, sets, labels):
    scene = compared(name, *sets)
    assert run_labels(scene, scenes_of(scene)) == labels


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'label = "Poor"\nset = {"solver.method" = "eulr"}',
            r'compare.2 \(Poor\): solver.method = "eulr": .*euler',
        ),
        ("set = {parameters.m2 = -1}", "compare.2: parameters.m2 = -1: .*greater than 0"),
        ("set = {parameters.mass = 1}", "compare.2: parameters.mass: unknown key"),
        ('set = {parameters.dt = "1/30"}', r"compare.2: parameters.dt: belongs under \[solver\]"),
        ("set = {m2 = 2}", "compare.2: m2 = 2: .*such as parameters.m2"),
        ('set = {view.theme = "light"}', "compare.2: view.theme = .*can differ only under"),
        ("set = {ensemble.count = 5}", "compare.2: ensemble.count"),
        ("set = {start.t = 2}", "compare.2: start.t = 2.0: all the runs share one clock"),
        ('set = {system = "telescopic-arm"}', "compare.2: set: gives coordinates in rad, m"),
        ("set = {a.b.c.d.e.f = 1}", "compare.2: a.b.c.d"),
        ("set = {solver.dt = 1979-05-27}", "compare.2: solver.dt"),
        ('set = "solver.method=euler"', "compare.2: set = .*must be a table"),
        ('label = "Euler"', r"compare.2 \(Euler\): set: is missing"),
        ('method = "euler"', "compare.2: method: unknown key; a compared run has only"),
        (f'label = "{"x" * 41}"\nset = {{}}', "compare.2: label = .*longer than 40"),
        ("set = {}" + "\n[[compare]]\nset = {}" * 4, "at most 5 compared runs, not 6"),
    ],
)
def test_an_error_names_the_file_the_run_and_the_key(tmp_path, text, message):
    path = tmp_path / "a.toml"
    path.write_text(f'system = "double-pendulum"\n[[compare]]\nset = {{}}\n[[compare]]\n{text}', "utf-8")
    with pytest.raises(SceneError, match=rf"a\.toml: .*{message}"):
        load_scene(path)


def test_an_angle_stays_an_angle_in_a_small_angle_approximation():
    exact = {"coordinates": ["a"], "lagrangian": "a'^2/2 + g*cos(a)"}
    linear = {"set": {"custom.lagrangian": "a'^2/2 - g*a^2/2"}}
    scene = from_document({"system": "custom", "custom": exact, "compare": [linear]})
    assert scenes_of(scene)[0].mechanism.coordinates[0].is_angle
    assert run_labels(scene, scenes_of(scene)) == ["original", "other formulas"]


def test_runs_with_no_bodies_must_share_their_axes():
    with pytest.raises(SceneError, match=r"compare\.1: set: changes the axes"):
        compared("charge", "custom.ranges.x = [-50, 50]")


def test_single_brackets_are_explained():
    with pytest.raises(SceneError, match="double brackets"):
        from_document({"system": "double-pendulum", "compare": {"set": {}}})


def test_an_angle_that_looks_like_degrees_is_queried_once_with_its_run():
    warnings = []
    compared("classic", "start.q1 = 90", warn=warnings.append)
    assert len(warnings) == 1
    assert "compare.1: start.q1 = 90" in warnings[0]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("arm", {"parameters.l2": 2, "solver.dt": 0.01, "start.q1": radians(7), "control.law": "pd"}),
        ("reach", {"control.law": "none", "control.kp": 3}),
        ("triple", {"parameters.m2": 3, "parameters.g": 1}),
        ("kapitza", {"parameters.A": 0.01}),
        ("classic", {"start.mode": 2}),
        ("slow-mode", {"parameters.m2": 3, "start.q": [1, 1]}),
    ],
)
def test_a_pinned_run_keeps_its_settings_through_edits_and_saving(name, changes):
    original = load_scene(name)
    scene = replace(original, compare=(pinned(original),))
    for key, value in changes.items():
        scene = scene.edited(key, value)
    for each in (scene, reopened(scene)):
        assert motion(scenes_of(each)[0]) == motion(original)


def test_words_about_a_comparison_go_with_it_and_other_words_outlast_a_pin():
    assert caption_of(load_scene("methods", ["compare=default"])).title == "Double pendulum"
    euler = load_scene("euler")
    assert caption_of(replace(euler, compare=(pinned(euler),))) == caption_of(euler)
