"""What cannot fit in memory is refused before it is allocated, and what can is not."""

import subprocess
import sys
import tracemalloc
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

import physics
from app.run.footprint import Footprint
from app.run.simulation import Simulation
from app.scene.storage import load_scene
from app.world import commands as do
from app.world.world import World
from physics import InvalidValue, capacity
from tests.cli.invoke import swinglab

MB = 10**6
MOST = "ensemble.count=10000000"
REFUSAL = r"needs [\d.,]+ [GM]B of memory, and {} is available"


@pytest.fixture
def room(monkeypatch, tmp_path):
    """Sets how many bytes are available."""
    monkeypatch.chdir(tmp_path)
    return lambda size: monkeypatch.setattr(capacity, "available_bytes", lambda: size)


@contextmanager
def peak_bytes():
    """Gives a list, which holds the peak afterwards."""
    peak = []
    tracemalloc.start()
    try:
        yield peak
    finally:
        peak.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()


@pytest.mark.parametrize(
    "line", ["simulate rope --until 1 -o a.npz", "render rope -o a.mp4", "render rope -o a.png"]
)
def test_a_command_says_what_it_needs_and_writes_nothing(line, room):
    room(2000 * MB)
    result = swinglab(f"{line} --set {MOST}")
    assert result.exit_code == 2
    assert "ensemble.count = 10000000: needs " in result.stderr and "2.0 GB is available" in result.stderr
    assert not list(Path().iterdir())


def test_a_picture_that_cannot_fit_names_the_size(room):
    room(100 * MB)
    assert "--size = '7680x4320': needs" in swinglab("render classic --size 8k -o a.png").stderr


def test_python_refuses_without_allocating(room):
    room(2000 * MB)
    rope = physics.Chain([physics.Link()] * 20)
    pendulum = physics.DoublePendulum()
    starts = np.broadcast_to(0.0, (10**7, 20))
    calls = [
        lambda: physics.simulate(rope, starts, times=[1]),
        lambda: physics.simulate(rope, np.zeros(20), starts, times=[1]),
        lambda: physics.simulate(pendulum, [[1, 2]] * 10**4, times=np.arange(10**4)),
        lambda: physics.simulate(pendulum, [1, 2], times=np.broadcast_to(0.0, 10**10)),
        lambda: physics.divergence(rope, starts, until=1),
        lambda: physics.flip_map(pendulum, (16384, 16384), until=1),
        lambda: physics.divergence_map(pendulum, (16384, 16384), until=1),
    ]
    for call in calls:
        with peak_bytes() as peak, pytest.raises(InvalidValue, match=REFUSAL.format("2.0 GB")):
            call()
        assert peak[0] < 5 * MB


def test_the_world_runs_on_after_each_refusal(room):
    room(500 * MB)
    world = World(load_scene("classic"))
    world.apply(do.Set("ensemble.count", 10**7))  # which waits for a spawn
    with pytest.raises(InvalidValue, match=REFUSAL.format("500 MB")):
        world.apply(do.Spawn())
    world.apply(do.Set("ensemble.count", 50))
    world.apply(do.Spawn())
    for command in do.Set("ensemble.count", 10**7), do.Open(load_scene("rope", [MOST])):
        with pytest.raises(InvalidValue, match="of memory"):
            world.apply(command)
    world.run(4)
    assert (world.simulation.count, world.next_ensemble.count, world.mechanism.size) == (50, 50, 2)
    with pytest.raises(InvalidValue, match="of memory"):
        World(load_scene("rope", [MOST]))


def test_the_memory_of_the_present_ensemble_counts_as_free_for_the_next(room):
    room(2000 * MB)
    scene = load_scene("classic", [MOST])
    world = World(scene)
    room(0)
    world.apply(do.Spawn())
    world.apply(do.Open(scene))


def test_the_estimate_is_just_under_the_real_peak():
    scene = load_scene("classic", ["ensemble.count=100000", "solver.dt=0.01"])
    Simulation(load_scene("classic")).rows_at(0.001)  # so that no kernel is loaded meanwhile
    with peak_bytes() as peak:
        simulation = Simulation(scene)
        held = [simulation.rows_at(t) for t in (0.001, 0.002)]
    estimate = Footprint(1 + len(held)).peak_bytes(scene.mechanism, scene.ensemble)
    assert 0.9 * peak[0] < estimate <= peak[0]


@pytest.mark.parametrize(("text", "limited"), [("max\n", False), ("1000\n", True)])
def test_a_containers_limit_is_respected(text, limited, tmp_path, monkeypatch):
    (tmp_path / "memory.max").write_text(text)
    monkeypatch.setattr(capacity, "CONTAINER_LIMITS", [tmp_path / "memory.max", tmp_path / "missing"])
    monkeypatch.setattr(psutil, "swap_memory", lambda: SimpleNamespace(free=5000))
    assert (capacity.available_bytes() <= 5000) == limited


def test_memory_is_known_where_windows_will_not_tell_the_swap(monkeypatch):
    def refuse():
        raise RuntimeError("PdhAddEnglishCounterW failed. Performance counters may be disabled.")

    monkeypatch.setattr(psutil, "swap_memory", refuse)
    assert 0 < capacity.available_bytes() <= psutil.virtual_memory().total


@pytest.mark.skipif(sys.platform != "linux", reason="the limit is Linux's")
def test_a_limit_on_the_address_space_is_respected():
    code = (
        "import resource, psutil; from physics.capacity import available_bytes; "
        "limit = psutil.Process().memory_info().vms + 10**8; "
        "resource.setrlimit(resource.RLIMIT_AS, (limit, limit)); print(available_bytes())"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[1])
    assert 90 * MB < int(printed) <= 100 * MB
