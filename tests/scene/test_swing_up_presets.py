"""The presets that swing up, against the published benchmark and their descriptions."""

import numpy as np
import pytest

import physics
from app.scene.storage import load_scene
from tests.benchmarks.swing_up import LEADERBOARD, criteria, planned, score


@pytest.mark.parametrize("name", LEADERBOARD)
def test_it_beats_the_leaderboard_on_the_published_rig(name):
    scene, control = planned(name)
    arm = scene.mechanism
    inertias = [arm.i1 + arm.m1 * arm.lg1**2, arm.i2 + arm.m2 * arm.lg2**2]
    assert inertias == pytest.approx([0.031887199591513114, 0.05086984812807257], rel=1e-12)
    assert (control.rate, control.limit) == (500, 6)
    found = criteria(scene, control)
    lift = 2 * 9.81 * (arm.m1 * arm.lg1 + arm.m2 * (arm.l1 + arm.lg2))
    assert found["energy"] > lift
    assert score(found) > LEADERBOARD[name]


def test_the_cart_keeps_off_the_ends_of_its_rail_and_balances_its_pole():
    scene, control = planned("cart-swing-up")
    run = physics.simulate(scene.mechanism, scene.q, times=np.linspace(0, 12, 61), control=control)
    x, angle = run.q.T
    assert np.abs(x).max() < 0.9 * scene.mechanism.w
    assert np.cos(angle[[0, -1]]) == pytest.approx([-1, 1])
    assert abs(x[-1]) < 1e-3


def test_a_swing_up_with_no_target_gets_a_warning():
    warnings = []
    load_scene("acrobot", [], warnings.append)
    assert not warnings
    load_scene("acrobot", ["control.target=default"], warnings.append)
    assert "no target yet" in warnings[0]
