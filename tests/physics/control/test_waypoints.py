import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import Chain, Controller, InvalidValue, Link, TelescopicArm, TwoLinkArm, Waypoints, simulate
from tests.physics.lagrange import Derivation
from tests.physics.specimens import SPECIMENS, without_friction

ARM = TwoLinkArm()


def on_lines(points, moves):
    """Where the tip should be, so many moves after it reached the first point."""
    whole, u = np.divmod(moves, 1)
    along = whole + 10 * u**3 - 15 * u**4 + 6 * u**5
    return np.transpose([np.interp(along, range(len(points)), each) for each in np.transpose(points)])


def reference_tips(mechanism, path, times):
    q = Controller("pd", path).reference(mechanism, times)[0]
    return np.array([Derivation(mechanism).ends(each)[-1] for each in q])


@pytest.mark.parametrize("name", SPECIMENS)
def test_the_reference_is_straight_and_rests_at_each_point(name):
    mechanism = SPECIMENS[name]
    random = np.random.default_rng(1)
    points = random.uniform([0.6, -0.5], [1.0, 0.5], (6, 2))
    path = Waypoints(points, duration=0.5, begin=2, start=mechanism.hanging + 0.3)
    moves = random.uniform(0, 5.5, 400)
    tips = reference_tips(mechanism, path, 2.5 + moves / 2)
    assert np.abs(tips - on_lines(points, moves)).max() < 1e-6 * mechanism.reach
    corners = Controller("pd", path).reference(mechanism, 2 + np.arange(7) / 2)
    assert_allclose(corners[0, 0], path.start)
    assert_allclose(corners[1:], 0, atol=1e-7)


@pytest.mark.parametrize(
    "points",
    [[(1, 0.03), (-1, 0.03)], [(1, 0), (1.998, 0)], [(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1), (1, 1)]],
    ids=["past the shoulder", "almost stretched", "round the shoulder"],
)
def test_hard_lines_are_straight_too(points):
    moves = np.linspace(0, len(points) - 1, 2001)
    tips = reference_tips(ARM, Waypoints(points, elbow="down"), 1 + moves)
    assert np.abs(tips - on_lines(points, moves)).max() < 1e-6 * ARM.reach


@pytest.mark.parametrize("name", ["pendulum", "triple"])
def test_computed_torque_draws_the_lines(name):
    mechanism = without_friction(SPECIMENS[name])
    points = [(0.9, -0.3), (0.6, 0.5), (1.1, 0.2)]
    control = Controller("computed-torque", Waypoints(points, 0.5, start=mechanism.hanging))
    run = simulate(mechanism, mechanism.hanging, times=np.linspace(0.5, 2, 31), control=control)
    tips = [Derivation(mechanism).ends(each)[-1] for each in run.q]
    assert_allclose(tips, on_lines(points, 2 * run.t - 1), rtol=0, atol=1e-6)


@pytest.mark.parametrize(
    "mechanism, points, words",
    [
        (ARM, [(3, 0), (1, 0)], "point 1 is 1 m out"),
        (ARM, [(1, 0), (1, 1), (2, 1)], "line 2, from point 2 to point 3, leaves the tip's reach"),
        (TwoLinkArm(l2=0.5), [(1, 0.2), (-1, 0.2)], "line 1, .* leaves the tip's reach"),
        (ARM, [(1, 1), (1, 0), (-1, 0)], "line 2, .* singular"),
        (ARM, [(1, 0), (2, 0)], "line 1, .* singular"),
        (Chain([Link()]), [(1, 0), (0, 1)], "line 1, .* leaves"),
        (TelescopicArm(stop=0.2, travel=1), [(1, 0), (3, 0)], "line 1, .* limit"),
        (ARM, [(1, 0)] * 101, "the most is 100"),
        (ARM, [1, 0], "shape"),
    ],
)
def test_a_path_that_cannot_be_followed_is_refused(mechanism, points, words):
    with pytest.raises(InvalidValue, match=words):
        Controller("pd", Waypoints(points)).settings(mechanism)
