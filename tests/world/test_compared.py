"""What the performer's commands do to compared runs."""

import random
import tomllib

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from app.run.compared.parts import compared_parts
from app.run.compared.runs import ComparedRuns
from app.run.resumable import stopping_when
from app.run.simulation import Simulation
from app.scene.document import from_document, scene_text
from app.scene.errors import SceneError
from app.scene.storage import load_scene
from app.world import commands as do
from app.world.commands import Aim, Pin, SwitchMotors, Twist, Unpin
from app.world.snapshot import present_scene
from app.world.take.log import Log
from app.world.take.replay import Replay
from app.world.take.take import load_take
from app.world.world import World

DRAG = do.Grab(1, 1.0), 10, do.Move(1.0, 0.5), 30, do.Release()


def world_of(name, *sets, overrides=()):
    tables = ", ".join(f"{{set = {{{each}}}}}" for each in sets)
    return World(load_scene(name, [f"compare=[{tables}]", *overrides]))


def perform(world, *script):
    """The script holds commands, and numbers of ticks."""
    for each in script:
        if isinstance(each, int):
            world.run(each)
        else:
            world.apply(each)
        world.compared.follow()
    return world


def state(world, run):
    """q and v. Run 0 is the scene's own."""
    rows = world.compared.runs[run - 1].pose.rows if run else world.lead
    return rows[:4, 0]


def pendulum(_, y, m2):
    """The textbook's equations, for unit lengths and m1 = 1."""
    a, b, u, w = y
    mass = [[1 + m2, m2 * np.cos(a - b)], [np.cos(a - b), 1]]
    force = [
        -m2 * w**2 * np.sin(a - b) - (1 + m2) * 9.81 * np.sin(a),
        u**2 * np.sin(a - b) - 9.81 * np.sin(b),
    ]
    return [u, w, *np.linalg.solve(mass, force)]


def later(start, seconds, m2):
    return solve_ivp(pendulum, (0, seconds), start, "DOP853", args=(m2,), rtol=1e-12, atol=1e-12).y[:, -1]


def test_each_run_is_that_of_its_own_scene_to_the_bit_and_changes_no_other():
    world = perform(World(load_scene("methods")), 77, 163)
    for run, method in enumerate(["rk8", "rk4", "euler"]):
        alone = Simulation(load_scene("methods", ["compare=default", f"solver.method={method}"]))
        assert np.array_equal(state(world, run), alone.rows_at(1.0)[:4, 0])


def test_a_drag_starts_every_run_from_the_leads_state_with_its_own_difference():
    world = perform(world_of("classic", "parameters.m2 = 3", 'start.q1 = "121deg"'), 100, *DRAG[:-1])
    assert np.array_equal(state(world, 1), state(world, 0))  # while it is held
    released = state(perform(world, do.Release()), 0).copy()
    perform(world, 120)
    assert state(world, 1) == pytest.approx(later(released, 0.5, m2=3), abs=1e-8)
    assert state(world, 2) == pytest.approx(later(released + np.radians([1, 0, 0, 0]), 0.5, m2=1), abs=1e-8)


def test_runs_in_one_mode_start_in_their_own_shapes_but_are_dragged_to_one_pose():
    world = perform(world_of("slow-mode", "parameters.m2 = 3"), 0)
    assert [state(world, run)[1] / state(world, run)[0] for run in (0, 1)] == pytest.approx(
        np.sqrt([2, 4 / 3])
    )
    assert np.array_equal(state(perform(world, *DRAG), 1), state(world, 0))


def test_copies_that_differ_in_a_parameter_leave_a_compared_run_single():
    varied = "ensemble.count=5", "ensemble.vary=m2", "ensemble.step=0.5"
    world = perform(
        world_of("classic", 'solver.method = "rk8"', overrides=varied), 30, Pin(), do.Kick(), *DRAG
    )
    start = state(world, 1).copy()
    perform(world, 120)
    for run in (1, 2):
        assert state(world, run) == pytest.approx(later(start, 0.5, m2=1), abs=1e-8)


def test_a_kick_adds_the_same_rates_to_every_run():
    world = perform(world_of("classic", "parameters.l2 = 3"), 100)
    before = [state(world, run).copy() for run in (0, 1)]
    perform(world, do.Kick())
    assert state(world, 1) - before[1] == pytest.approx(state(world, 0) - before[0])
    assert state(world, 1)[2] > before[1][2] + 1


def test_an_edit_reaches_the_runs_that_do_not_set_that_key_and_not_a_pinned_one():
    world = perform(world_of("classic", 'solver.method = "rk8"', "parameters.m2 = 3"), 60, Pin(), 60)
    assert np.array_equal(state(world, 3), state(world, 0))
    before = [state(world, run).copy() for run in range(4)]
    perform(world, do.Set("parameters.m2", 2), 120)
    for run, m2 in enumerate([2, 2, 3, 1]):
        assert state(world, run) == pytest.approx(later(before[run], 0.5, m2), abs=1e-8)
    perform(world, do.Restart(), 120)
    for run, m2 in enumerate([2, 2, 3, 1]):
        assert state(world, run) == pytest.approx(later([*world.scene.q, 0, 0], 0.5, m2), abs=1e-8)


def test_a_new_start_restarts_all_and_a_pinned_run_keeps_the_old_one():
    world = perform(world_of("classic", "parameters.m2 = 3"), 30, Pin(), 30, do.Set("start.q1", 1.0))
    assert [state(world, run)[0] for run in range(3)] == [1.0, 1.0, load_scene("classic").q[0]]
    assert not state(world, 2)[2:].any()


def test_copies_belong_to_the_scenes_own_run():
    quiet = perform(world_of("classic", "parameters.m2 = 3"), 90)
    busy = perform(world_of("classic", "parameters.m2 = 3"), 30, do.Spawn(), 30, do.Perturb(), 30)
    assert np.array_equal(busy.compared.runs[0].pose.rows, quiet.compared.runs[0].pose.rows)


@pytest.mark.parametrize("path", ["step", "quintic", "circle"])
def test_a_pinned_arm_follows_the_same_path_target_and_keys(path):
    world = perform(World(load_scene("reach", [f"control.path={path}"])), 50, Pin())
    for script in ([50], [Aim(0.9, 0.3), 50], [Twist(1), 20, *DRAG, 20, Twist(0), 50]):
        assert state(perform(world, *script), 1) == pytest.approx(state(world, 0), abs=1e-9)


def test_pinning_has_a_limit_and_is_undone_by_a_key_or_a_rewind():
    world = perform(World(load_scene("classic")), 60, Pin())
    assert "already pinned" in world.apply(Pin())
    for mass in range(2, 7):
        world.apply(do.Set("parameters.m2", mass))
        message = world.apply(Pin())
    assert "at most 5 compared runs" in message
    labels = [run.label for run in perform(world, Unpin(), 60).compared.runs]
    assert labels == [f"m2 = {mass} kg (pinned)" for mass in range(1, 5)]
    assert world.compared.own_label == "m2 = 6 kg"
    assert not perform(world, do.Seek(0.1)).compared.runs
    assert "no compared run" in world.apply(Unpin())


def test_an_edit_that_a_compared_run_cannot_take_is_refused_by_its_name():
    world = world_of("circle", "parameters.l2 = 0.7")
    with pytest.raises(SceneError, match=r"compare\.1: control\."):
        world.apply(do.Set("control.radius", 0.7))
    assert world.timeline.edit_count == 0


@pytest.mark.parametrize(
    "table", ['solver.method = "euler", solver.dt = 0.2', "solver.dt = 1", "parameters.g = 1e20"]
)
def test_a_run_that_blows_up_stops_alone_and_says_so(table):
    world = perform(world_of("classic", table, 'solver.method = "rk8"'), 1200)
    stopped, going = world.compared.runs
    assert (stopped.pose, going.pose.t, world.time, world.paused, world.fault) == (None, 5, 5, False, None)
    assert world.compared.warnings()[0].startswith(f"{stopped.label} has stopped: ")
    if stopped.timeline:
        assert perform(world, *DRAG).compared.runs[0].pose.t == world.time
        assert perform(world, do.Seek(0.05)).compared.runs[0].fault is None


def test_a_run_with_few_long_steps_is_soon_warned_of():
    world = perform(world_of("calm", "solver.dt = 0.2", overrides=["ensemble.count=1"]), 500)
    assert world.compared.warnings(brief=True)[0].startswith("the energy of step 1/5 s went wrong")


def test_saving_keeps_each_difference_from_the_present_state():
    world = world_of("classic", 'solver.method = "euler"', 'start.q2 = "121deg"')
    perform(world, 50, Pin(), do.Set("parameters.m2", 2), 50)
    saved = perform(World(from_document(tomllib.loads(scene_text(present_scene(world))))), 0)
    assert [each.settings for each in saved.scene.compare[::2]] == [
        {"solver.method": "euler"},
        {"parameters.m2": None},
    ]
    assert np.array_equal(state(saved, 1), state(world, 0))
    assert state(saved, 2) - state(world, 0) == pytest.approx(np.radians([0, 1, 0, 0]))


def test_saving_keeps_the_clock_that_only_a_compared_run_needs():
    world = perform(world_of("reach", "control.delay = 2"), 120)
    assert present_scene(world).t == 0.5


def random_step(world, dice):
    return dice.choice([
        [dice.randrange(1, 90)], [dice.randrange(1, 9)], [do.Kick()], DRAG, [Pin()], [Unpin(), Pin()],
        [do.Set("parameters.m1", dice.uniform(1, 2))], [do.Set("start.q1", dice.random())], [SwitchMotors()],
        [do.Seek(dice.uniform(0, world.timeline.end))], [do.Seek(world.time - 0.05), do.Pause(False), 30],
        [do.Seek(world.time + 0.4)], [do.Perturb()], [Twist(dice.choice([0, 1]))],
    ])  # fmt: skip


@pytest.mark.parametrize("seed", range(3))
def test_however_seldom_and_briefly_they_follow_they_end_as_a_take_and_an_export_do(seed, tmp_path):
    dice = random.Random(seed)
    world = world_of("classic", "parameters.m2 = 3", 'solver.method = "midpoint"', "start.v1 = 1")
    log = Log(world, pytest.fail)
    log.start(tmp_path / "a.take")
    for _ in range(30):
        for each in random_step(world, dice):
            if isinstance(each, int):
                log.apply(do.Pause(False))
                log.advance(each)
            else:
                log.apply(each)
            if dice.random() < 0.7:
                with stopping_when(lambda: dice.random() < 0.03):
                    world.compared.follow()
        if dice.random() < 0.3:
            world.compared.follow()
            afresh = ComparedRuns(world.timeline)
            afresh.follow()
            for run, other in zip(world.compared.runs, afresh.runs, strict=True):
                assert np.array_equal(run.pose.rows, other.pose.rows)
    log.apply(do.Pause(False))
    log.advance(10)
    log.stop(tmp_path / "a.take")
    replay = Replay(load_take(tmp_path / "a.take", warn=pytest.fail))
    replay.go(1e6)
    world.catch_up()
    replay.world.catch_up()
    exported = compared_parts(world.timeline.up_to_now)
    assert len(exported) >= 3
    for run, replayed, parts in zip(world.compared.runs, replay.world.compared.runs, exported, strict=True):
        ((t, simulation),) = parts.follow(parts.parts[-1], [world.time], lambda t: None)
        assert np.array_equal(run.pose.rows, replayed.pose.rows)
        assert np.array_equal(run.pose.rows, simulation.rows_at(t))
