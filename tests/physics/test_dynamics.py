from math import pi

import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import InvalidValue, TwoLinkArm, simulate, terms
from tests.physics.custom.specimens import DRIVEN
from tests.physics.specimens import SPECIMENS, starts


def test_the_arms_terms_match_pinocchio():
    """From Pinocchio 4.1."""
    arm = TwoLinkArm(m1=2.0, l1=0.8, lg1=0.3, i1=0.11, m2=1.5, l2=0.6, lg2=0.35, i2=0.3)
    found = terms(arm, [pi / 6, pi / 3], [1, 2])
    assert_allclose(found.M, [[2.15375, 0.69375], [0.69375, 0.48375]], rtol=1e-13)
    assert_allclose(found.h, [-2.90984535671571, 0.36373066958946426], rtol=1e-13)
    assert_allclose(found.g, [15.292276580025622, 0], rtol=0, atol=1e-13)
    assert_allclose(found.acceleration, [-10.23508899547078, 13.92633037936618], rtol=1e-13)


@pytest.mark.parametrize(
    ("key", "value"), [("mechanism", "arm"), ("q", [1]), ("q", [[1, 2, 3]]), ("v", [1e200, 0]), ("t", "0")]
)
def test_a_bad_argument_is_named(key, value):
    with pytest.raises(InvalidValue, match=f"^{key} = "):
        terms(**{"mechanism": TwoLinkArm(), "q": [1, 2], key: value})


@pytest.mark.parametrize("mechanism", [*SPECIMENS.values(), DRIVEN], ids=[*SPECIMENS, "driven"])
@pytest.mark.parametrize("shape", [(1,), (6,), (3, 2)], ids=str)
def test_arrays_of_states_give_the_terms_of_each(mechanism, shape):
    q, v = (each.reshape(*shape, -1) for each in starts(mechanism, np.prod(shape)))
    v[0] = 0
    t = np.linspace(0.3, 2, shape[0])
    many = terms(mechanism, q, v, t)
    for index in np.ndindex(shape):
        one = terms(mechanism, q[index], v[index], t[index[0]])
        for key, wanted in one.as_dict().items():
            assert_allclose(getattr(many, key)[index], wanted, rtol=1e-12, atol=1e-12, err_msg=key)
        assert_allclose(many.forward(q)[index], one.forward(q[index]), rtol=1e-12)
        assert_allclose(many.inverse(q[index])[index], one.inverse(q[index]), rtol=1e-12)


def test_the_terms_along_a_run_give_its_energies_and_accelerations():
    arm = SPECIMENS["arm"]
    run = simulate(arm, [1, 2], times=np.linspace(0, 0.1, 2001))
    along = terms(arm, run.q, run.v, run.t)
    assert_allclose(along.kinetic + along.potential, run.energy, rtol=1e-12)
    assert_allclose(along.acceleration, np.gradient(run.v, run.t, axis=0, edge_order=2), atol=1e-5)


def test_one_pose_goes_with_many_rates_or_times():
    assert terms(TwoLinkArm(), [1, 2], np.ones((5, 2))).h.shape == (5, 2)
    assert terms(TwoLinkArm(), [1, 2], t=[0, 1, 2]).kinetic.shape == (3,)


@pytest.mark.parametrize(
    ("key", "value"), [("v", np.ones((4, 2))), ("t", [0, 1]), ("v", [[0, 0], [1e200, 0], [0, 0]])]
)
def test_arrays_that_do_not_go_together_are_named(key, value):
    with pytest.raises(InvalidValue, match=f"^{key} = "):
        terms(TwoLinkArm(), np.ones((3, 2)), **{key: value})
