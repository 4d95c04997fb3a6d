"""Commands plan a swing-up before they run it."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import physics
from app.run import planning
from app.scene.storage import load_scene
from tests.cli.invoke import swinglab


def test_simulate_gives_the_run_of_python():
    assert swinglab("simulate pendubot --until 5 --every 0.5 -o run.csv").exit_code == 0
    table = np.genfromtxt("run.csv", delimiter=",", names=True)
    scene = load_scene("pendubot")
    (controller,) = scene.control.forces(0.0, scene.q)
    run = physics.simulate(scene.mechanism, scene.q, times=table["t"], control=controller)
    assert np.column_stack([table["q1"], table["q2"]]) == pytest.approx(run.q, abs=1e-6)
    assert np.sin(table["q1"][-1]) == pytest.approx(1, abs=1e-4)


def test_a_picture_shows_the_robot_up():
    line = (
        "render pendubot --until 5 --size 320x320 -o up.png --set film.caption=false --set film.readout=false"
    )
    assert swinglab(line).exit_code == 0
    pixels = np.asarray(Image.open("up.png").convert("L"))
    assert np.ptp(pixels[40:120]) > 100 > np.ptp(pixels[200:280])


@pytest.mark.parametrize("line", ["simulate -o a.csv", "plot -o figures", "render -o a.mp4"])
def test_with_no_motion_a_command_fails_and_writes_nothing(line, monkeypatch):
    def search(*_):
        yield
        raise physics.NotApplicable("No motion.")

    monkeypatch.setattr(planning, "search", search)
    result = swinglab(f"{line} pendubot --until 1 --set control.limit=0.01")
    assert (result.exit_code, result.stderr) == (1, "Error: No motion.\n")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("line", ["lyapunov --until 5", "map --size 64x64 --until 1 -o a.png"])
def test_the_chaos_commands_refuse_it(line):
    result = swinglab(f"{line} pendubot")
    assert result.exit_code == 2 and "made for one start" in result.stderr
