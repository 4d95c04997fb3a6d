from math import pi

import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import (
    Chain,
    DoublePendulum,
    InvalidValue,
    Link,
    TelescopicArm,
    TwoLinkArm,
    inverse_kinematics,
    terms,
)
from physics.kinematics import dragged
from tests.physics.custom.specimens import PENDULUM


@pytest.mark.parametrize(
    ("mechanism", "up", "down"),
    [
        (TwoLinkArm(), [pi / 2, -pi / 2], [0, pi / 2]),
        (Chain([Link(), Link()]), [pi / 2, -pi / 2], [0, pi / 2]),
        (DoublePendulum(), [pi, pi / 2], [pi / 2, pi]),
    ],
)
def test_elbow_up_and_down(mechanism, up, down):
    assert_allclose(inverse_kinematics(mechanism, [1, 1], down, elbow="up").q, up, atol=1e-12)
    assert_allclose(inverse_kinematics(mechanism, [1, 1], up, elbow="down").q, down, atol=1e-12)
    for pose in (up, down):
        wound = np.add(pose, [4 * pi, -2 * pi])
        assert_allclose(inverse_kinematics(mechanism, [1, 1], wound + 0.3).q, wound, atol=1e-12)


@pytest.mark.parametrize(
    ("mechanism", "target", "nearest"),
    [
        (TwoLinkArm(), [3, 4], 2),
        (TwoLinkArm(), [-3e200, 4e200], 2),
        (TwoLinkArm(l2=0.4), [0.03, -0.04], 0.6),
        (TelescopicArm(travel=1), [-3, 4], 1.5),
        (Chain(), [-3, 4], 3),
        (Chain([Link(l=0.2)] * 10), [3, 4], 2),
    ],
)
def test_an_unreachable_target_is_reported_and_approached(mechanism, target, nearest):
    found = inverse_kinematics(mechanism, target)
    distance = np.hypot(*target)
    assert not found.reached
    assert found.miss == pytest.approx(abs(distance - nearest), rel=1e-5)
    assert_allclose(terms(mechanism, found.q).tip, np.divide(target, distance) * nearest, atol=5e-3)


def test_a_straight_chain_folds_towards_a_target_along_itself():
    assert inverse_kinematics(Chain(), [1.5, 0], [0, 0, 0]).reached


def test_a_target_on_the_pivot_leaves_the_shoulder_where_it_is():
    assert_allclose(inverse_kinematics(TwoLinkArm(), [0, 0], [2, 3]).q, [2, pi])


def test_the_telescopic_arm_runs_back_through_its_pivot():
    assert_allclose(inverse_kinematics(TelescopicArm(), [-0.1, 0], [0, -0.4]).q, [0, -0.6], atol=1e-12)


def test_posing_keeps_within_the_stops():
    found = inverse_kinematics(TelescopicArm(travel=1), [0, 3], [1, 0.5], fraction=0.5)
    assert_allclose(found.q, [pi / 2, 1], atol=1e-3)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("target", [1]),
        ("target", [np.nan, 0]),
        ("near", [0]),
        ("elbow", "left"),
        ("part", 2),
        ("fraction", "1"),
    ],
)
def test_a_bad_argument_is_named(key, value):
    with pytest.raises(InvalidValue, match=f"^{key} = "):
        inverse_kinematics(TwoLinkArm(), **{"target": [1, 1], key: value})


@pytest.mark.parametrize("distance", [3, 4, 1000])
@pytest.mark.parametrize("links", [1, 3, 10])
def test_a_straight_chain_turns_round_to_a_target_behind_it(links, distance):
    found = inverse_kinematics(Chain([Link(l=3 / links)] * links), [0, distance])
    assert found.miss == pytest.approx(distance - 3, abs=1e-3)


@pytest.mark.parametrize("solve", [inverse_kinematics, dragged])
def test_any_folded_chain_leaves_a_level_pose_for_the_nearest(solve):
    """A point of a chain reaches a ring, whose radii follow from the lengths."""
    rng = np.random.default_rng(1)
    for _ in range(30):
        lengths = rng.uniform(0.2, 2, 4)
        part = rng.integers(4)
        fraction = rng.choice([0.4, 1])
        x = rng.choice([-1, 1]) * rng.choice([0.05, 1, 3, 9])
        near = pi * rng.integers(2, size=4)
        found = solve(Chain([Link(l=each) for each in lengths]), [x, 0], near, part=part, fraction=fraction)
        arms = [*lengths[:part], fraction * lengths[part]]
        nearest = np.clip(abs(x), 2 * max(arms) - sum(arms), sum(arms))
        assert found.miss == pytest.approx(abs(abs(x) - nearest), abs=2e-3)
        assert found.q[part + 1 :].tolist() == near[part + 1 :].tolist()


@pytest.mark.parametrize(("part", "fraction", "miss"), [(0, 1, 4), (1, 0.5, 3.5), (1, 1, 3)])
def test_a_custom_system_turns_round_too(part, fraction, miss):
    found = inverse_kinematics(PENDULUM, [0, 5], [0, 0], part=part, fraction=fraction)
    assert found.miss == pytest.approx(miss, abs=1e-3)


def test_a_drag_stays_by_a_local_best_that_the_function_leaves():
    arm = TelescopicArm(stop=-0.5, travel=1.5)
    assert dragged(arm, [-3, 0], [0, -0.5], fraction=0.5).miss == pytest.approx(2.5)
    found = inverse_kinematics(arm, [-3, 0], [0, -0.5], fraction=0.5)
    assert_allclose(np.abs(found.q), [pi, 1], atol=1e-3)


def test_a_drag_round_a_chain_and_out_of_its_reach_is_continuous():
    chain = Chain([Link()] * 3)
    q = np.zeros(3)
    for k in range(100):
        radius = 2.8 + 0.6 * np.cos(k / 8)
        before = q
        q = dragged(chain, radius * np.array([np.cos(k / 15), np.sin(k / 15)]), q).q
        assert np.abs(q - before).max() < 0.7
