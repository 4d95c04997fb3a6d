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
