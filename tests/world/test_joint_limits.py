"""A payload, dry friction and limits in scenes, and while a run is edited."""

from math import pi, radians

import numpy as np
import pytest
from numpy.testing import assert_allclose

import physics
from app.run.force_balance import ForceBalance
from app.run.simulation import Simulation
from app.scene.document import from_document, to_document
from app.world.commands import Set
from app.world.world import World
from physics.arrays import coordinates
from physics.integrate.balance import balances


def arm(warnings=None, **tables):
    return from_document(
        {"system": "two-link-arm", **tables}, (warnings if warnings is not None else []).append
    )


def test_a_payload_that_the_controller_does_not_know_makes_the_arm_sag():
    control = physics.Controller("computed-torque", [1, -0.5])
    run = physics.simulate(physics.TwoLinkArm(payload=0.4), [0, 0], times=[8], control=control)
    model = physics.terms(physics.TwoLinkArm(), run.q[0])
    weight = model.tip_jacobian.T @ [0, 0.4 * 9.81]
    assert_allclose(100 * model.M @ ([1, -0.5] - run.q[0]), weight, atol=1e-6)


def test_a_chain_keeps_them_when_it_is_saved():
    links = [{"c": 0.5, "travel": "90deg"}, {"joint": "prismatic", "travel": "50 cm", "stop": 0}]
    scene = from_document({"system": "chain", "links": links, "parameters": {"payload": "200 g", "c2": 1}})
    assert_allclose(scene.mechanism.limits, [[-pi / 4, 0], [pi / 4, 0.5]])
    assert (scene.mechanism.payload, scene.mechanism.c2) == (0.2, 1)
    assert from_document(to_document(scene)) == scene


def test_a_custom_system_keeps_its_own_use_of_the_names():
    system = physics.Custom(
        ["x"], [physics.Body("payload", "x", 0)], {"payload": 2, "c1": 8}, potential="c1*x^2/2"
    )
    assert system.nominal is system
    assert physics.simulate(system, [1], times=[pi / 2]).q[0, 0] == pytest.approx(-1)


def test_a_start_outside_the_limits_is_moved_with_a_warning():
    warnings = []
    scene = arm(warnings, parameters={"travel2": "120deg"}, start={"q": [0.3, "100deg"]})
    assert_allclose(scene.q, [0.3, radians(60)])
    assert [str(each) for each in warnings] == [
        "start.q: joint 2 is outside its limits, so it starts at the nearer one"
    ]
    with pytest.warns(physics.PhysicsWarning, match="joint 1 is outside"):
        run = physics.simulate(physics.DoublePendulum(travel1=1), [[2, 2.2], [0.1, 0]], times=[0])
    assert_allclose(run.q[0], [[0.5, 0.7], [0.1, 0]])


def test_a_target_outside_the_limits_and_bare_degrees_get_warnings():
    warnings = []
    scene = arm(warnings, parameters={"travel1": 270, "travel2": 1}, control={"target": [0, 1]})
    assert [each.key for each in warnings] == ["parameters.travel1", "control.target"]
    with pytest.warns(physics.PhysicsWarning, match="joint 2 .* stop before it reaches"):
        physics.simulate(
            scene.mechanism.replace(travel1=None), [0, 0], times=[0], control=physics.Controller("pd", [0, 1])
        )


def test_copies_and_a_paused_drag_keep_within_the_limits():
    simulation = Simulation(arm(parameters={"travel1": 1, "travel2": 1}, ensemble={"count": 5, "step": 0.5}))
    assert np.abs(coordinates(simulation.rows_at(0))).max() == pytest.approx(0.5)
    simulation.edit(0, Simulation.grab, 1, 1.0)
    simulation.edit(0, Simulation.pose, (-0.3, 1.9), True)
    assert_allclose(coordinates(simulation.rows_at(0))[:, 0], [0.5, 0.5])


def test_narrowing_the_limits_during_a_run_moves_the_joint_and_books_the_work():
    world = World(arm(start={"q": [1, 1]}))
    before = balances(world.mechanism, world.lead, 0)
    world.apply(Set("parameters.travel1", 1))
    assert_allclose(coordinates(world.lead)[:, 0], [0.5, 1])
    assert_allclose(balances(world.mechanism, world.lead, 0), before)


def test_the_torques_shown_for_a_stuck_joint_balance():
    world = World(arm(parameters={"g": 0, "c1": 2, "c2": 2}, control={"torque": [1.5, -1]}))
    balance = ForceBalance.of(world.timeline)
    assert_allclose(balance.parts["friction"], [-1.5, 1])
    assert_allclose(balance.acceleration, 0, atol=1e-12)


def test_what_cannot_work_with_limits_says_so():
    with pytest.raises(physics.NotApplicable, match="limits"):
        physics.flip_map(physics.DoublePendulum(travel2=3), (4, 4), until=1)
    with pytest.raises(physics.NotApplicable, match="elbow rests against a stop"):
        physics.normal_modes(physics.DoublePendulum(stop2=0.3, travel2=1))
    resting = physics.normal_modes(physics.TwoLinkArm(stop1=0, travel1=1))
    assert resting.omega == pytest.approx([np.sqrt(1.5 * 9.81)])
