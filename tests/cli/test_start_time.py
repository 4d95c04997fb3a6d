"""Every command keeps to the clock of a scene that starts later than 0."""

import io
import json
from math import cos, sin
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from app.export.figures.tracing import trace
from app.film.burst import burst_time
from app.instruments.angle_map import AngleMap, angle_cells
from app.run.build import SceneDynamics
from app.run.scripted import ScriptedRun
from app.run.simulation import Simulation
from app.scene.storage import load_scene
from physics.chaos.dynamics import finished
from physics.chaos.patch import Patch
from tests.cli.invoke import swinglab


def table(line):
    return np.loadtxt(io.StringIO(swinglab(line).stdout), delimiter=",", skiprows=1)


@pytest.mark.parametrize("name", ["circle", "kapitza"])
def test_a_table_from_a_later_start_is_the_rest_of_the_unbroken_one(name):
    whole = table(f"simulate {name} --until 1 --every 0.1")[3:]
    size = load_scene(name).mechanism.size
    q, v = whole[0, 2 : 2 + 2 * size].reshape(2, size).tolist()
    rest = table(f"simulate {name} --until 1 --every 0.1 --set 'start={{t=0.3, q={q}, v={v}}}'")
    assert rest[:, 0].tolist() == whole[:, 0].tolist()
    assert rest[:, :-2] == pytest.approx(whole[:, :-2], abs=1e-5)


@pytest.mark.parametrize(
    "line",
    [
        "simulate classic --until 5",
        "plot classic --until 5 -o figures",
        "lyapunov classic --until 5",
        "poincare classic --until 5 -o a.csv",
        "map classic --size 4x4 --until 5 -o a.npz",
        "render classic --until 5 -o a.png",
        "render classic --from 5 -o a.mp4",
        "render classic --burst-at 5 -o a.mp4",
    ],
)
def test_a_time_before_the_start_is_refused_with_the_one_that_was_meant(line):
    result = swinglab(f"{line} --set start.t=12")
    assert result.exit_code == 2
    assert "start.t = 12 s; for 5 s after that, write 17" in result.stderr
    assert not list(Path().iterdir())


def test_terms_are_those_of_the_start_time():
    terms = json.loads(swinglab("terms kapitza --json --set start.t=0.01").stdout)
    assert terms["tip"] == pytest.approx([-sin(np.pi / 6), 0.08 * cos(0.8) + cos(np.pi / 6)])


def test_a_motion_that_ignores_the_time_is_only_moved_along_the_clock():
    for start in 0, 100:
        swinglab(f"poincare classic --until {start + 8} --set start.t={start} -o {start}.csv")
    early, late = (np.loadtxt(f"{start}.csv", delimiter=",", skiprows=1) for start in (0, 100))
    assert late - [0, 100, 0, 0, 0, 0] == pytest.approx(early, abs=1e-9)

    early, late = (load_scene("thousand", [f"start.t={start}"]) for start in (0, 100))
    assert burst_time(late, 130) == pytest.approx(100 + burst_time(early, 30))
    early_trace, late_trace = (trace(ScriptedRun(scene, scene.t + 0.1)) for scene in (early, late))
    assert (late_trace.start, late_trace.until) == (100, 100.1)
    assert np.abs(late_trace.segments[0].values - early_trace.segments[0].values).max() < 1e-9


def test_maps_and_exponents_of_a_circle_repeat_after_a_lap_and_not_before():
    def measured(start):
        options = f"circle --set start.t={start} --until {start + 1} --set control.kd=1"
        exponents = json.loads(swinglab(f"lyapunov {options} --json").stdout)["exponents"]
        swinglab(f"map {options} --size 6x6 -o flips.npz --force")
        swinglab(f"map {options} --size 2x2 --colour divergence -o rates.npz --force")
        return exponents, np.load("flips.npz")["flip_time"], np.load("rates.npz")["divergence"]

    for first, half, lap in zip(*map(measured, (0, 1.5, 3)), strict=True):
        assert lap == pytest.approx(first, abs=1e-3)
        assert half != pytest.approx(first, abs=1e-3)


def test_the_animated_map_is_released_at_the_start_time():
    scene = load_scene("circle", ["start.t=1.2", "start.q=[0.5, -1]"])
    angles = AngleMap(SceneDynamics.of(scene), Patch((1, 1), scene.q))
    finished(angles.go(1.6))
    assert angles.cells[0] == angle_cells(*Simulation(scene).rows_at(1.6)[:2])


def test_a_film_and_its_keyframes_keep_to_the_clock():
    for start in 0, 50:
        keyframes = f"[{{at={start}, zoom=1}}, {{at={start + 1}, zoom=2, speed=0.5}}]"
        options = f"--set start.t={start} --set film.readout=false --set 'film.keyframes={keyframes}'"
        result = swinglab(
            f"render classic --until {start + 0.5} --fps 3 --size 160x90 {options} -o {start}-%d.png"
        )
        assert f"Saved {start}-0.png to {start}-2.png" in result.stderr
    early, late = ([np.array(Image.open(f"{start}-{k}.png"), int) for k in range(3)] for start in (0, 50))
    assert np.abs(np.subtract(late, early)).max() <= 1 < np.abs(early[2] - early[0]).max()
