from dataclasses import replace

import numpy as np
import pytest

from app.run.energy_balance import EnergyBalance
from app.run.simulation import Simulation
from app.scene.caption import captioned
from app.scene.errors import SceneError
from app.scene.storage import load_scene, save_scene
from app.world import commands as do
from app.world.bindings import BY_KEY
from app.world.intents import Say
from app.world.snapshot import present_scene
from app.world.world import World
from physics.arrays import WORK_ROW


def world_of(name="classic", *overrides, paused=False):
    return World(load_scene(name, overrides), paused)


def play(world, ticks):
    for _ in range(ticks):
        world.advance()
    world.catch_up()


def drag(world, part=1, fraction=1.0, radius=1.5, frames=45):
    world.apply(do.Grab(part, fraction))
    for k in range(frames):
        world.apply(do.Move(radius * np.sin(k / 9), -radius * np.cos(k / 9)))
        play(world, 4)
    world.apply(do.Release())


def tip(world):
    return world.mechanism.points(world.lead)[-1, :, 0]


@pytest.mark.parametrize("name", ["classic", "thousand", "arm"])
@pytest.mark.parametrize("friction", [0, 0.3])
@pytest.mark.parametrize("speed", [0.05, 1, 10])
def test_an_untouched_window_has_the_states_of_simulate(name, friction, speed):
    world = world_of(name, f"parameters.b2={friction}")
    world.apply(do.SetSpeed(speed))
    play(world, 37)
    world.apply(do.Pause(True))
    world.apply(do.NextFrame())
    world.apply(do.Pause(False))
    play(world, 20)
    assert world.time == pytest.approx(61 * speed / 240, abs=1e-12)
    assert np.array_equal(world.timeline.ensemble.rows, Simulation(world.scene).rows_at(world.time))


@pytest.mark.parametrize("name", ["classic", "arm", "arm-horizontal"])
@pytest.mark.parametrize("part, fraction, radius", [(1, 1.0, 1.5), (0, 0.15, 1.0), (1, 0.5, 1e9)])
def test_the_energy_balance_closes_under_a_drag(name, part, fraction, radius):
    world = world_of(name, "parameters.b1=0.2")
    drag(world, part, fraction, radius)
    play(world, 120)
    balance = EnergyBalance.of(world.timeline)
    assert abs(balance.work) > 0.1 and balance.heat > 0.001 and world.fault is None
    assert balance.relative_error < 1e-8


@pytest.mark.parametrize("length", [0.01, 1, 200])
def test_the_hand_holds_any_size_at_the_pointer(length):
    world = world_of("classic", f"parameters.l1={length}", f"parameters.l2={length}")
    world.apply(do.Grab(1, 1.0))
    world.apply(do.Move(0.9 * length, 0.8 * length))
    play(world, 480)
    assert tip(world) / length == pytest.approx([0.9, 0.8], abs=0.03)


def test_letting_go_throws():
    world = world_of("arm-horizontal", "start.v=[0, 0]")
    drag(world, frames=60)
    assert EnergyBalance.of(world.timeline).kinetic > 20


def test_grabbing_moves_nothing_and_gathers_the_copies():
    world = world_of("thousand")
    play(world, 100)
    before = world.lead.copy()
    world.apply(do.Grab(1, 0.6))
    assert np.array_equal(world.lead, before) and world.simulation.count == 1
    world.apply(do.Release())
    world.catch_up()
    assert world.timeline.ensemble.rows[0] - before[0] == pytest.approx(1e-8 * np.arange(1000), abs=1e-14)


@pytest.mark.parametrize("name", ["classic", "arm"])
def test_posing_reaches_the_pointer_at_rest_and_counts_as_work(name):
    world = world_of(name, "start.v=[1, 2]", paused=True)
    world.apply(do.Grab(1, 1.0))
    world.apply(do.Move(-0.4, 1.1))
    assert tip(world) == pytest.approx([-0.4, 1.1], abs=1e-6)
    world.apply(do.Move(30, -40))
    assert tip(world) == pytest.approx([1.2, -1.6], abs=0.01)
    world.apply(do.Move(0.77, 0.31, snap=True))
    fives = np.degrees(world.lead[:2, 0]) / 5
    assert fives == pytest.approx(fives.round(), abs=1e-9)
    assert not world.lead[2:4].any() and EnergyBalance.of(world.timeline).relative_error < 1e-14


def test_edits_count_as_work_for_every_member():
    world = world_of("thousand", "ensemble.step=1e-3")
    world.catch_up()
    start = world.mechanism.energies(world.timeline.ensemble.rows).sum(axis=0)
    for command in (do.Kick(), do.Set("parameters.m2", 3), do.Set("parameters.l1", "40 cm"), do.Kick(-1)):
        play(world, 30)
        world.apply(command)
    world.catch_up()
    rows = world.timeline.ensemble.rows
    assert np.ptp(rows[WORK_ROW]) > 1
    assert world.mechanism.energies(rows).sum(axis=0) - rows[WORK_ROW] == pytest.approx(start, abs=1e-8)


def test_spawning_uses_the_present_state_and_leaves_the_lead():
    world = world_of()
    world.apply(do.Kick())
    play(world, 200)
    lead = world.lead.copy()
    world.apply(do.Spawn())
    world.apply(do.Perturb())
    world.catch_up()
    members = world.timeline.ensemble.rows
    assert members.shape == (6, 1001) and np.array_equal(members[:, :1], lead)
    assert members[:2, 999] - lead[:2, 0] == pytest.approx([999e-8] * 2, abs=1e-14)
    world.apply(do.ClearCopies())
    assert np.array_equal(world.timeline.ensemble.rows, lead)


def test_the_keys_for_members_and_spread_stop_at_their_limits():
    world = world_of()
    for key, presses in (("Up", 3), ("Shift+Up", 8)):
        for _ in range(presses):
            world.apply(BY_KEY[key].intent(world))
        assert isinstance(BY_KEY[key].intent(world), Say)
    assert (world.next_ensemble.count, world.next_ensemble.gap, world.simulation.count) == (1_000_000, 1.0, 1)


def test_a_refused_edit_changes_nothing():
    world = world_of()
    play(world, 10)
    scene = world.scene
    lead = world.lead.copy()
    with pytest.raises(SceneError, match="m2"):
        world.apply(do.Set("parameters.m2", -1))
    assert world.scene == scene and np.array_equal(world.lead, lead)


@pytest.mark.parametrize("name, dt", [("classic", 0.2), ("euler", 0.5)])
def test_a_state_that_stops_being_finite_pauses_and_is_never_shown(name, dt):
    world = world_of(name, "solver.method=euler", f"solver.dt={dt}")
    play(world, 240 * 30)
    assert world.paused and "finite" in world.fault and np.isfinite(world.timeline.sample_rows).all()
    assert np.abs(world.timeline.history.between(0, 99)["tips"][:, :, 0]).max() < 2.001


def test_stop_at_lands_exactly():
    world = world_of()
    world.apply(do.SetSpeed(10))
    world.apply(do.StopAt(1.2345))
    play(world, 100)
    assert (world.time, world.paused) == (1.2345, True)


def test_zoom_keeps_the_point_under_the_pointer():
    world = world_of()
    world.apply(do.Pan(0.3, -0.2))
    world.apply(do.Zoom(4, 1.0, 1.0))
    assert (np.array([1.0, 1.0]) - world.view.centre) * world.view.zoom == pytest.approx([0.7, 1.2])


def test_a_saved_scene_starts_from_the_present_to_the_bit(tmp_path):
    world = world_of("thousand")
    for key, value in {"parameters.m2": 0.7, "ensemble.shape": "cloud", "view.theme": "light"}.items():
        world.apply(do.Set(key, value))
    play(world, 333)
    save_scene(present_scene(world), tmp_path / "now.toml")
    again = World(load_scene(tmp_path / "now.toml"))
    assert np.array_equal(again.lead[:4], world.lead[:4])
    assert replace(again.scene, q=world.scene.q, v=world.scene.v) == captioned(world.scene)


def test_a_restart_brings_back_all_the_twins_in_one_edit():
    world = World(load_scene("classic"))
    for _ in range(5):
        world.apply(do.Perturb())
    rows = world.timeline.sample_rows.copy()
    world.apply(do.Restart())
    assert world.timeline.edit_count == 1
    assert np.array_equal(world.timeline.sample_rows, rows)
