import json
import re
from pathlib import Path

import numpy as np
import pytest

import physics
from app.scene.custom import KEYS
from app.scene.document import from_document, to_document
from app.scene.errors import SceneError
from app.scene.storage import load_scene, save_scene
from physics.compiled.kernel import never_compiling
from physics.custom.definition import BODY_KEYS

PRESETS = ("coupled", "elastic", "cart-pole", "kapitza", "atwood", "spherical", "hoop", "charge")
SCENE = """
system = "custom"
[parameters]
m = "500 g"
M = 3
G = 20
L = "80 cm"
[start]
q = ["130 cm", "90deg"]
[custom]
coordinates = ["r", "a"]
potential = "G/2*(r - L)^2 + M"
[[custom.bodies]]
mass = "m"
x = "r*sin(a)"
y = "-r*cos(a)"
"""


@pytest.fixture
def load(tmp_path):
    def from_text(*overrides, text=SCENE, warn=pytest.fail):
        (tmp_path / "my.toml").write_text(text, "utf-8")
        with never_compiling():
            return load_scene(tmp_path / "my.toml", overrides, warn)

    return from_text


def run_of(name, times, *overrides):
    scene = load_scene(name, overrides)
    run = physics.simulate(scene.mechanism, scene.q, scene.v, times)
    assert np.ptp(run.energy - run.work + run.heat) < 1e-7
    return run


def test_names_keep_their_case_and_values_take_any_unit(load):
    scene = load("parameters.g=1.6", "parameters.M=4")
    assert scene.mechanism.values == {"m": 0.5, "M": 4, "G": 20, "L": 0.8, "g": 1.6}
    assert scene.q == (1.3, np.pi / 2)


def test_set_reaches_formulas_and_bodies(load):
    sets = "custom.potential=G*M*L*r^2", "custom.bodies.1.friction=0.1*abs(r')", "custom.ranges.L=[10cm, 2]"
    system = load(*sets).mechanism
    assert (system.definition.potential, system.definition.bodies[0].friction) == ("G*M*L*r^2", "0.1*abs(r')")
    assert system.parameters[3].usual == (0.1, 2)


@pytest.mark.parametrize("name", [*PRESETS, "bare", "moving"])
def test_a_scene_comes_back_from_a_document_and_from_a_file(name, load, tmp_path):
    with never_compiling():
        others = {"bare": "start=default", "moving": "start.v=[1, 2]"}
        scene = load(others[name]) if name in others else load_scene(name)
        save_scene(scene, tmp_path / "saved.toml")
        assert from_document(json.loads(json.dumps(to_document(scene)))) == scene
        assert load_scene(tmp_path / "saved.toml") == scene


def test_an_edit_moves_neither_the_sliders_ranges_nor_the_frame(load):
    scene = load()
    assert scene.edited("start.q1", 3).mechanism is scene.mechanism
    assert scene.edited("parameters.G", 90).mechanism.parameters[2].usual == (2, 100)


def test_the_manuals_example_loads_and_its_keys_are_all_there(load):
    manual = (Path(__file__).parents[2] / "docs" / "custom.md").read_text("utf-8")
    assert load(text=re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]).mechanism.m == 0.5
    assert [key for key in (*KEYS, *BODY_KEYS) if f"`{key}`" not in manual] == ["bodies"]


def test_a_parameter_that_nothing_uses_gets_a_warning(load):
    warnings = []
    load("parameters.l=2", warn=warnings.append)
    assert len(warnings) == 1
    assert "parameters.l" in warnings[0]


@pytest.mark.parametrize(
    ("override", "message"),
    {
        "custom.bodies.1.x=len*sin(a)": 'custom.bodies.1.x = "len*sin(a)": at character 1',
        "custom.bodies.2.x=1": "2 is not a number from 1 to 1", "custom.potential.x=1": "not a table",
        "custom.bodies.1.potential=0": "belongs under [custom]", "custom.bodies.1.mas=1": "did you mean mass",
        "custom.bodies=default": "custom.bodies: is missing", "custom=default": "is missing",
        "custom.bodies=3": "must be a list", 'custom.bodies=["a"]': "must be a table", "custom=1": "a table",
        'custom.coordinates=["r", "a", "spare"]': "spare moves no mass", "custom.coordinates=[]": "1 to 12",
        "start.q1=0": "start.q = [0.0, 1.5707963267948966]: the mass matrix is singular in this pose",
        "start.q1=3deg": "measures an angle", "start.q=[1]": "a list of 2", "custom.home=[1]": "custom.home",
        "parameters.m=-1": 'parameters.m = "-1": the mass of body 1', "parameters.G=default": "needs a value",
        "parameters.t=1": "t is the time", "parameters.L=2 furlongs": "not a known unit",
        "custom.units.L=cm": "must be an SI unit", "custom.units.L=kg": "measures a length",
        "custom.units.z=m": "z is neither", "parameters.2x=1": "is not a name", "parameters=1": "a table",
        "system=chain": 'is for system = "custom"', "parameters.m=3 s": "measures a time",
    }.items(),
)  # fmt: skip
def test_refusals_name_the_key(load, override, message):
    with pytest.raises(SceneError, match=re.escape(message)):
        load(override)


def test_the_elastic_pendulum_matches_heyoka_and_trades_bouncing_for_swinging():
    # From heyoka 7.13 in extended precision.
    sets = "parameters.m=0.5", "parameters.k=20", "parameters.r0=1", "start.q=[1.3, 1]"
    wanted = [0.8382642989221223, -0.7831747773959282]
    assert run_of("elastic", [0, 4], *sets).q[-1] == pytest.approx(wanted, abs=1e-9)
    swings = np.abs(run_of("elastic", np.linspace(0, 14, 700)).q[:, 1]).reshape(14, -1).max(axis=1)
    assert swings[0] < 0.1
    assert swings.max() > 0.5
    assert swings[swings.argmax() :].min() < 0.15


def test_the_carts_recoil_keeps_the_centre_of_mass_in_line():
    x, angle = run_of("cart-pole", np.linspace(0, 4, 50)).q.T
    assert np.ptp(x) > 0.6
    assert np.ptp(3 * x - np.sin(angle)) < 1e-8


def test_kapitzas_pendulum_stands_only_above_the_stated_frequency():
    times = np.linspace(0, 5, 200)
    assert np.sqrt(2 * 9.81) / 0.08 == pytest.approx(55.4, abs=0.1)
    assert np.abs(run_of("kapitza", times).q).max() < 0.7
    assert np.abs(run_of("kapitza", times, "parameters.ω=54", "start.q1=0.1").q).max() > np.pi / 2


def test_atwoods_bob_holds_up_the_weight():
    r = run_of("atwood", np.linspace(0, 10, 500)).q[:, 0]
    assert r.min() > 0.1
    assert r[-100:].max() > 0.9


def test_coupled_pendulums_hand_over_the_swing_in_eight_seconds():
    assert np.pi / (np.sqrt(9.81 + 2 * 1.3) - np.sqrt(9.81)) == pytest.approx(8, abs=0.1)
    first, second = np.abs(run_of("coupled", np.linspace(7.3, 8.9, 50)).q).max(axis=0)
    assert first > 0.3
    assert second < 0.05


@pytest.mark.parametrize(
    ("x", "units"),
    {
        "A*cos(w*t + b)": ("m", "rad/s", "rad"), "A*sin(2*pi*w*t) + b*t": ("m", "Hz", "m/s"),
        "A*cos(w*(t - b))": ("m", "rad/s", "s"), "sqrt(A^2 + w^2)*cos(2*pi*t/b)": ("m", "m", "s"),
        "A*w*cos(b*pi/180)": ("", "", ""), "A*cos(w*t) + A*w*t + b*cos(b)": ("m", "rad/s", ""),
        "(A - w)*sin(a) + b*t^2/2": ("m", "m", "m/s²"), "A*a + A*sin(w*a) + A*cos(b*t/A)": ("m", "", "m/s"),
    }.items(),
)  # fmt: skip
def test_the_formulas_settle_a_parameters_unit(x, units):
    system = physics.Custom(["a"], [physics.Body("m + n", x, "a")], dict.fromkeys("Awbmn", 1))
    assert tuple(each.unit for each in system.parameters[:5]) == (*units, "kg", "kg")


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["parameters.L=50 g"], "g measures a mass, but this is a length"),
        (["custom.ranges.L=[1 s, 2 s]"], "custom.ranges.L"),
        (["parameters.w=2 Hz", "custom.bodies.1.y=cos(w*t) - r*cos(a)"], "this is an angular rate"),
        (["parameters.G=2Hz"], "cycles or radians"),
        (["custom.bodies.1.y=r + abs(a)"], "at character 5, 'abs(a)': this has a corner"),
        (["custom.bodies.1.angle=max(t, 1)"], "a corner"),
        (["custom.bodies.1.x=sqrt((r - 1)^2)"], "a corner"),
        (["custom.bodies.1.x=asin(sin(t))"], "a corner"),
        (["custom.bodies.1.inertia=2"], "has no angle"),
        (["start.r=2 kg"], "--set: start.r"),
        (["start={q1 = 1, r = 2}"], "is also given as q1"),
    ],
)
def test_what_would_be_misread_is_refused(load, overrides, message):
    with pytest.raises(SceneError, match=re.escape(message)):
        load(*overrides)


@pytest.mark.parametrize(
    ("value", "angle", "warned"),
    [("30", "a + b", 1), ("30deg", "a + b - 30", 1), ("30 rad", "30*a + b + 30deg", 0)],
)
def test_a_bare_round_angle_gets_the_radians_warning(load, value, angle, warned):
    warnings = []
    load(f"parameters.b={value}", f"custom.bodies.1.x=r*sin({angle})", warn=warnings.append)
    assert len(warnings) == warned
    assert all('write "30deg"' in each for each in warnings)


def test_a_coordinate_is_started_by_its_name_and_the_last_word_wins(load):
    scene = load("start.r=2", "start.a'=3")
    assert (scene.q, scene.v) == ((2, np.pi / 2), (0, 3))
    assert load("start.q1=3", "start.r=2").q[0] == load("start.r=3", "start.q1=2").q[0] == 2
    assert load("start.r=3", "start.q=[2, 1]").q == (2, 1)


def test_a_coordinate_called_T_keeps_the_key_t_and_the_time_has_another():
    custom = {"coordinates": ["T"], "bodies": [{"mass": 1, "x": "T", "y": "t"}]}
    warnings = []
    scene = from_document({"system": "custom", "custom": custom, "start": {"t": 2}}, warnings.append)
    assert (scene.t, scene.q) == (0, (2,))
    assert "sets the coordinate T" in str(warnings[0])
    later = scene.edited("start.t (s)", 5).edited("start.T", 3)
    assert from_document(to_document(later), pytest.fail).start == (5, (3,), (0,))


def test_gravity_in_the_potential_is_pointed_out_unless_g_is_0():
    doubled = "custom.potential=k/2*(r - r0)^2 - m*9.81*r*cos(θ)"
    said = []
    load_scene("elastic", [doubled, "parameters.g=0"], said.append)
    assert not said
    load_scene("elastic", [doubled], said.append)
    assert len(said) == 1 and "custom.potential" in said[0] and "gravity" in said[0]
