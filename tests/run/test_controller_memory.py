"""A controller's memory goes wherever the members' rows go."""

import tomllib

import numpy as np
import pytest

from app.run.build import dynamics_of, memory_rows
from app.run.centres import centre_motion
from app.run.force_balance import ForceBalance
from app.run.simulation import Simulation
from app.run.timeline import Timeline
from app.scene.document import from_document, scene_text
from app.scene.errors import SceneError
from app.world.commands import Grab, Release, Set
from app.world.snapshot import present_scene
from app.world.world import World
from physics.errors import NotApplicable

SAMPLED = {"rate": 130, "latency": 0.017, "noise": 0.002}
KINDS = pytest.mark.parametrize("kind", [{}, SAMPLED], ids=["continuous", "sampled"])


def scene_with(control, **tables):
    law = {"law": "pid", "target": [1, -0.5], "kp": 30, "kd": 1, "ki": 40}
    return from_document(
        {"system": "two-link-arm", "start": {"q": [0.9, -0.4]}, "control": law | control, **tables}
    )


def change(timeline, key, value):
    timeline.edit(Simulation.adopt, timeline.simulation.scene.edited(key, value))


def torque(timeline):
    return timeline.simulation.motor_readings(timeline.time).torque


@KINDS
@pytest.mark.parametrize("vary", [["q1"], ["m2"]])
def test_the_sample_the_ensemble_and_a_rewind_agree_to_the_bit(kind, vary):
    timeline = Timeline(
        scene_with(kind | {"delay": 0.05}, ensemble={"count": 70, "spread": 0.01, "vary": vary})
    )
    timeline.advance(0.21)
    timeline.edit(Simulation.kick, 1)
    timeline.advance(0.3)
    timeline.edit(Simulation.spawn, timeline.simulation.scene.ensemble)
    timeline.advance(0.37)
    timeline.edit(Simulation.perturb)
    change(timeline, "control.ki", 20)
    timeline.advance(1.3, every=60)
    expected = timeline.simulation.full_at(1.3).copy()
    for t in (0.1, 1.2, 1.3):
        timeline.seek(t)
        timeline.ensemble.catch_up()
    assert np.array_equal(timeline.simulation.full_at(1.3), expected)
    whole = timeline.ensemble.simulation
    assert np.array_equal(whole.full_at(1.3)[:, timeline.simulation.sample_members], expected)

    # A film's worker takes the ensemble over, and a long exposure follows a few members.
    handed = timeline.simulation.with_rows(timeline.ensemble.state().rows)
    few = whole.narrowed(lambda count: np.array([0, 1, 68]))
    assert np.array_equal(handed.full_at(1.4), whole.full_at(1.4))
    assert np.array_equal(few.chosen(1.4), whole.rows_at(1.4)[:, [0, 1, 68, 70]])
    timeline.check_energy()
    assert timeline.energy_fault is None


@KINDS
def test_edits_that_change_nothing_lose_nothing(kind):
    edited, untouched = Timeline(scene_with(kind)), Timeline(scene_with(kind))
    for t in (0.0, 0.1, 0.1234, 0.2 + 0.017):
        edited.advance(t)
        edited.edit(Simulation.perturb)
    edited.advance(0.5)
    untouched.advance(0.5)
    assert edited.sample_rows[:, 0] == pytest.approx(untouched.sample_rows[:, 0], abs=1e-7)


@pytest.mark.parametrize(
    ("kind", "key", "value"),
    [({}, "ki", 5), (SAMPLED, "kp", 1), (SAMPLED, "rate", 131), (SAMPLED, "law", "pd")],
)
def test_a_changed_setting_does_not_jolt_the_motors(kind, key, value):
    timeline = Timeline(scene_with(kind))
    timeline.advance(0.504)
    before = torque(timeline)
    change(timeline, f"control.{key}", value)
    assert np.abs(before).min() > 0.1
    assert torque(timeline) == pytest.approx(before, abs=1e-12)


def test_torques_on_their_way_still_arrive_after_the_latency_changes():
    plain, changed = (Timeline(scene_with({"rate": 100, "latency": 0.03})) for _ in range(2))
    changed.advance(0.105)
    change(changed, "control.latency", 0.05)
    plain.advance(0.125)
    changed.advance(0.145)
    assert torque(changed) == pytest.approx(torque(plain), abs=1e-7)


def test_a_new_start_begins_the_integral_again():
    timeline = Timeline(scene_with({}))
    first = torque(timeline)
    timeline.advance(0.5)
    timeline.edit(Simulation.start_from, timeline.simulation.scene)
    assert torque(timeline) == pytest.approx(first)


@KINDS
def test_the_panels_show_the_torque_that_moves_the_arm(kind):
    timeline = Timeline(scene_with(kind))
    timeline.advance(0.5)
    balance = ForceBalance.of(timeline)
    assert balance.parts["motor"] == pytest.approx(torque(timeline))
    assert timeline.history.between(0.5, 0.5)["motors"][0, 1] == pytest.approx(torque(timeline))
    assert timeline.simulation.torques_at(0.5)[:, 0] == pytest.approx(torque(timeline))
    assert np.isfinite(centre_motion(timeline).accelerations).all()
    change_of_v = timeline.simulation.rows_at(0.5 + 1e-7)[2:4, 0] - timeline.sample_rows[2:4, 0]
    assert change_of_v / 1e-7 == pytest.approx(balance.acceleration, abs=1e-3)


@KINDS
def test_a_compared_run_takes_over_the_memory_when_the_lead_is_let_go(kind):
    world = World(scene_with(kind, compare=[{"set": {"control.limit": 1e6}}]))
    for command in (Set("control.ki", 60), Grab(1, 1.0), Release()):
        world.apply(command)
        for _ in range(40):
            world.advance()
    world.catch_up()
    (compared,) = world.compared.runs
    assert compared.pose.rows[:4, 0] == pytest.approx(world.lead[:4, 0], abs=1e-6)


@KINDS
def test_a_saved_scene_keeps_the_settings_and_starts_the_memory_again(kind):
    world = World(scene_with(kind))
    world.run(100)
    saved = from_document(tomllib.loads(scene_text(present_scene(world))))
    assert saved.control == world.scene.control
    assert world.simulation.remembered.rows[:2].all()
    assert not Simulation(saved).remembered.rows[:2].any()


@KINDS
def test_instruments_refuse_it(kind):
    scene = scene_with(kind)
    for start in (lambda: dynamics_of(scene), Timeline(scene).segment.at_start):
        with pytest.raises(NotApplicable, match="remembers the past"):
            start()


@KINDS
def test_the_footprint_counts_it_before_the_motors_start(kind):
    scene = scene_with(kind | {"delay": 0.01})
    assert memory_rows(scene) == len(Simulation(scene).full_at(0.02)) - 6


def test_a_scene_takes_units_and_names_what_is_missing():
    control = scene_with({"rate": "50Hz", "latency": "4ms", "noise": ["1deg", 0, "2deg/s", 0]}).control
    assert (control.rate, control.latency) == (50, 0.004)
    assert control.noise == pytest.approx(np.radians([1, 0, 2, 0]))
    with pytest.raises(SceneError, match=r"control.latency.*a rate"):
        scene_with({"law": "torque", "latency": 0.01})
