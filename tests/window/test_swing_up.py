"""A swing-up in the window: planning in the background, planning again, and takes."""

import json
import time
from pathlib import Path

import numpy as np
import pytest

from app.run import planning
from app.run.planning import with_plans
from app.run.simulation import Simulation
from app.scene.errors import SceneError
from app.scene.storage import load_scene
from app.view.balance_text import balance_readout
from app.view.thumbnail import thumbnail
from app.world import commands as do
from app.world.commands import Pin
from app.world.intents import OpenNamed
from app.world.take.replay import Replay
from app.world.take.take import load_take
from physics.errors import NotApplicable

VARIED = "ensemble.count=200", "ensemble.vary=m2", "ensemble.shape=cloud", "ensemble.spread=0.8"


def plan_of(timeline):
    return timeline.simulation.motor_state.plan_state.plan


def wait_for_plans(d):
    """It draws nothing, which would take time from the planner."""
    deadline = time.monotonic() + 300
    d.loop.handle([])
    while not d.session.planner.idle:
        assert time.monotonic() < deadline
        time.sleep(0.02)
        d.loop.handle([])


def play(d, seconds):
    """As a computer would that plans in no time."""
    for _ in range(round(4 * seconds)):
        wait_for_plans(d)
        d.loop.clock.ticks = 60
        d.loop.advance()
        d.session.catch_up(60)
    d.run(0)


def tip_heights(timeline, rows=None):
    rows = timeline.sample_rows if rows is None else rows
    return timeline.simulation.scene.mechanism.points(rows, timeline.time)[-1, 1]


def is_up(timeline):
    return tip_heights(timeline)[0] > 0.98 * timeline.simulation.scene.mechanism.reach


@pytest.fixture
def no_planning(monkeypatch):
    def forbid():
        monkeypatch.setattr(planning, "_remembered", {})
        monkeypatch.setattr(planning, "search", lambda *_: pytest.fail("it planned"))

    return forbid


@pytest.mark.parametrize("overrides", [(), ("start.t=1", "control.delay=1.3", "start.v1=1")])
def test_time_waits_for_the_first_plan_so_the_run_is_that_of_a_command(desk, overrides):
    d = desk("pendubot", *overrides, size=(480, 360))
    scene = d.world.scene
    while not plan_of(d.world.timeline):
        assert (d.world.time, d.world.tick) == (scene.t, 0)
        d.loop.clock.ticks = 4
        d.loop.advance()
        time.sleep(0.02)
        d.loop.handle([])
    play(d, 5)
    assert is_up(d.world.timeline)
    assert np.array_equal(d.world.lead, Simulation(with_plans(scene)).rows_at(scene.t + 5))


def test_it_gets_up_again_after_a_drag_and_the_take_replays_with_no_planning(desk, no_planning):
    d = desk("pendubot", size=(480, 360))
    take = Path("up.take")
    d.session.outputs.start_take(take)
    play(d, 4)
    first = plan_of(d.world.timeline)
    x, y = d.tip
    d.drag((x, y), (x + 60, y + 60), (x + 100, y + 200), ticks=60)
    play(d, 1)
    assert not is_up(d.world.timeline) and plan_of(d.world.timeline).begin > d.world.time
    play(d, 8)
    assert is_up(d.world.timeline)
    last = d.world.lead
    d.session.perform(do.Seek(1.0))
    assert plan_of(d.world.timeline) is first
    d.session.perform(do.Seek(d.world.timeline.end))
    assert np.array_equal(d.world.lead, last)
    d.session.outputs.stop_take(take)

    no_planning()
    replay = Replay(load_take(take))
    replay.go(replay.take.seconds)
    assert np.array_equal(replay.world.lead, last) and not replay.corrections

    header, record, *rest = [line for line in take.read_text().splitlines() if '"Begin"' not in line]
    for damage in (lambda plan: plan["gains"].pop(), lambda plan: plan["motion"][3].__setitem__(0, np.nan)):
        tick, name, values = json.loads(record)
        damage(values["plan"])
        take.write_text("\n".join([header, json.dumps([tick, name, values]), *rest]))
        with pytest.raises(SceneError, match="damaged plan"):
            load_take(take)


def test_a_gentle_push_and_a_visit_to_the_past_keep_the_plan(desk):
    d = desk("pendubot", size=(480, 360))
    play(d, 4)
    plan = plan_of(d.world.timeline)
    x, y = d.world.mechanism.points(d.world.lead)[-1, :, 0]
    for command in (do.Grab(1, 1.0), do.Move(x + 0.002, y)):
        d.session.perform(command)
    d.run(12)
    d.session.perform(do.Release())
    play(d, 3)
    assert plan_of(d.world.timeline) is plan and is_up(d.world.timeline)


def test_a_search_is_dropped_when_the_scene_changes(desk):
    d = desk("pendubot", "parameters.m2=0.61", size=(480, 360))
    d.session.perform(do.Set("parameters.m2", 0.62))
    d.run(0)
    d.session.perform(OpenNamed("classic"))
    d.run(4)
    assert d.session.planner.idle and d.world.time > 0
    d.session.perform(OpenNamed("pendubot"))
    wait_for_plans(d)
    assert plan_of(d.world.timeline) == with_plans(load_scene("pendubot")).plans[0]


def test_a_pinned_run_keeps_its_plan_while_the_own_run_gets_another(desk):
    d = desk("pendubot", size=(480, 360))
    play(d, 0.25)
    for command in (Pin(), do.Set("control.limit", 3), do.Restart()):
        d.session.perform(command)
    play(d, 5)
    (pinned,) = d.world.compared.runs
    assert is_up(d.world.timeline) and is_up(pinned.timeline)
    assert (plan_of(d.world.timeline), plan_of(pinned.timeline)) == with_plans(d.world.scene).plans
    assert plan_of(pinned.timeline) == with_plans(load_scene("pendubot")).plans[0]


def test_with_no_motion_it_says_so_and_time_goes_on(desk, monkeypatch):
    def search(*_):
        yield
        raise NotApplicable("No motion.")

    monkeypatch.setattr(planning, "search", search)
    d = desk("pendubot", "control.limit=0.01", size=(480, 360))
    play(d, 0.5)
    assert d.world.time == 0.5 and d.world.simulation.motor_state.plan_state.failure == "No motion."
    d.key("K")
    play(d, 1)
    assert d.world.time == 1.5 and d.world.simulation.motor_state.plan_state.failure == "No motion."


def test_the_readout_counts_the_copies_that_stay_up_and_gives_their_range(desk):
    d = desk("pendubot", *VARIED, size=(480, 360))
    play(d, 0.25)
    assert balance_readout(d.world).headline.endswith("of 200 on track")
    play(d, 8)
    timeline = d.world.timeline
    up = tip_heights(timeline, timeline.ensemble.rows) > 0.49
    readout = balance_readout(d.world)
    assert 0 < up.sum() < 200 and readout.headline == f"{up.sum()} of 200 stay up"
    masses = d.world.mechanism.variation.values(np.arange(200))["m2"]
    low, high = masses[list(readout.outcomes.safe)]
    assert low < masses[0] < high and up[(low <= masses) & (masses <= high)].all()
    beyond = [
        masses[side][np.abs(masses[side] - masses[0]).argmin()]
        for side in (masses < low, masses > high)
        if side.any()
    ]
    assert beyond and not up[np.isin(masses, beyond)].any()
    assert readout.safe_range == f"All with m₂ from {low:.3g} to {high:.3g} kg"


def test_under_lqr_e_makes_copies_of_which_only_some_stay_up(desk):
    d = desk("pendubot", "control.law=lqr", "start.q1=90deg", "control.limit=0.4", size=(480, 360))
    d.session.perform(do.Set("ensemble.count", 100))
    d.key("E")
    d.run(720)
    timeline = d.world.timeline
    up = (tip_heights(timeline, timeline.ensemble.rows) > 0.499).sum()
    counted = int(balance_readout(d.world).headline.split()[0])
    assert 0 < counted < 100 and counted == pytest.approx(up, abs=5)  # a fallen one may pass the top


def test_a_thumbnail_does_not_plan(no_planning):
    no_planning()
    assert thumbnail(load_scene("acrobot")).get_size() == (280, 280)
