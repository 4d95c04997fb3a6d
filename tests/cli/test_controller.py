import pickle
from fractions import Fraction
from io import StringIO

import numpy as np
import pytest
from PIL import Image

import physics
from app.cli.controller import record_torques
from app.film.plan import FilmPlan
from app.film.renderer import Renderer
from app.scene.controller_file import controlled
from app.scene.storage import load_scene
from app.world.take.take import Take
from tests.cli.invoke import swinglab
from tests.own_controllers import function_in, written

PD = "def control(t, q, v):\n    return 30 * (0.5 - q) - 2 * v"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written(tmp_path / "my.py")
    written(tmp_path / "pd.py", PD)


def table(line):
    result = swinglab(line)
    assert result.exit_code == 0, result.stderr
    return np.loadtxt(StringIO(result.stdout), delimiter=",", skiprows=1)


def test_the_command_agrees_with_the_python_function_and_the_ledger_closes():
    rows = table("simulate arm --controller my.py --until 1 --every 0.013 --set control.rate=250")
    scene = load_scene("arm")
    run = physics.simulate(scene.mechanism, scene.q, scene.v, [1], control=function_in(), rate=250)
    assert rows[-1, 2:6] == pytest.approx([*run.q[-1].ravel(), *run.v[-1].ravel()], abs=1e-8)
    assert np.ptp(rows[:, 8] - rows[:, 9] + rows[:, 10]) < 1e-6


def test_the_manuals_example_lifts_the_arm_until_it_is_level():
    assert table("simulate arm --controller my.py --until 6 --every 6")[-1, 2:6] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(
    "settings",
    [
        ["latency=0.013", "limit=9", "delay=0.105"],
        ["passive=[2]", "latency=0.01"],
        ["noise=0.02"],
        ["noise=[0.01,0,0.1,0.3]", "seed=4000000", "delay=0.105", "latency=0.013"],
    ],
)
def test_the_motors_settings_act_as_they_do_on_a_built_in_law(settings):
    line = "simulate arm --until 0.5 --set control.rate=100 " + " ".join(
        f"--set control.{each}" for each in settings
    )
    law = "--set control.law=pd --set control.target=[0.5,0.5] --set control.kp=30 --set control.kd=2"
    assert table(f"{line} --controller pd.py") == pytest.approx(table(f"{line} {law}"), abs=1e-7)


def test_it_is_called_once_a_sample_in_order_with_seeded_noise(tmp_path, capfd):
    written(tmp_path / "my.py", "def control(t, q, v):\n    print(t, *q, *v)\n    return [0, 0]")
    line = "simulate arm --controller my.py --until 1 --set control.noise=0.01 --set control.rate=200"
    seen = []
    for every in (0.005, 0.3):
        rows = table(f"{line} --every {every}")
        seen.append(np.loadtxt(StringIO(capfd.readouterr().err)))
        if every == 0.005:
            assert np.std(seen[0][:, 1:] - rows[:, 2:6]) == pytest.approx(0.01, rel=0.1)
    assert seen[0][:, 0].tolist() == [k / 200 for k in range(201)]
    assert np.array_equal(*seen)


def test_a_file_has_no_error_column_even_if_the_scene_had_a_target():
    result = swinglab("simulate reach --controller pd.py --until 1 --extra error")
    assert result.exit_code == 2 and "controller file gives only torques" in result.stderr


def test_copies_get_the_leads_torques_with_a_warning():
    line = "simulate arm --controller pd.py --until 0.2 --every 0.2"
    result = swinglab(f"{line} --set ensemble.count=40")
    assert "copies get the lead's torques" in result.stderr
    assert result.stdout.splitlines()[41] == swinglab(line).stdout.splitlines()[2]


def test_a_picture_shows_the_controlled_run():
    line = "render arm --until 0.5 --size 160x90 --set film.caption=false"
    law = "--set control.law=pd --set control.target=[0.5,0.5] --set control.kp=30 --set control.kd=2"
    for name, options in {
        "file": "--controller pd.py",
        "off": "",
        "law": f"{law} --set control.rate=100",
    }.items():
        assert swinglab(f"{line} -o {name}.png {options}").exit_code == 0
    file, off, law = (np.asarray(Image.open(f"{name}.png"), float) for name in ("file", "off", "law"))
    assert np.abs(file - law).mean() < np.abs(file - off).mean() / 2


def test_a_fault_ends_a_command_with_its_line_and_leaves_no_file(tmp_path):
    written(tmp_path / "my.py", "def control(t, q, v):\n    return [0, 1 / (t - 0.25)]")
    result = swinglab("render arm --controller my.py --until 1 -o a.mp4")
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: my.py, line 2, at t = 0.25 s: ZeroDivisionError")
    assert not list(tmp_path.glob("*.mp4"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate arm --until 1 --controller missing.py", "no such file"),
        ("play arm --controller my.txt", "ends in .py"),
        ("play a.take --controller my.py", "needs a scene"),
        ("render thousand -o a.mp4 --controller my.py --burst-at 5", "--burst-at"),
        ("simulate arm --until 50000 --every 10 --controller my.py --set control.rate=1000", "the limit is"),
    ],
)
def test_bad_input_is_refused(line, message):
    result = swinglab(line)
    assert result.exit_code == 2
    assert message in result.stderr


def test_another_process_draws_the_same_frame_from_the_stored_torques():
    scene = controlled(load_scene("arm", ["ensemble.count=100", "ensemble.spread=0.01"]), "my.py")
    record_torques(scene, "my.py", 0.2)
    plan = FilmPlan(Take(scene), 0, 0.2, (96, 54), Fraction(30))
    worker = Renderer(pickle.loads(pickle.dumps(plan)))
    handed_over = worker.take_over(5, Renderer(plan).hand_over(5))
    assert np.array_equal(handed_over, Renderer(plan).take_over(5, None))
