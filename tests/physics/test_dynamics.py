from math import pi

import pytest
from numpy.testing import assert_allclose

from physics import InvalidValue, TwoLinkArm, terms


def test_the_arms_terms_match_pinocchio():
    """From Pinocchio 4.1."""
    arm = TwoLinkArm(m1=2.0, l1=0.8, lg1=0.3, i1=0.11, m2=1.5, l2=0.6, lg2=0.35, i2=0.3)
    found = terms(arm, [pi / 6, pi / 3], [1, 2])
    assert_allclose(found.M, [[2.15375, 0.69375], [0.69375, 0.48375]], rtol=1e-13)
    assert_allclose(found.h, [-2.90984535671571, 0.36373066958946426], rtol=1e-13)
    assert_allclose(found.g, [15.292276580025622, 0], rtol=0, atol=1e-13)
    assert_allclose(found.acceleration, [-10.23508899547078, 13.92633037936618], rtol=1e-13)


@pytest.mark.parametrize(
    ("key", "value"), [("mechanism", "arm"), ("q", [1]), ("q", [[1, 2]]), ("v", [1e200, 0]), ("t", "0")]
)
def test_a_bad_argument_is_named(key, value):
    with pytest.raises(InvalidValue, match=f"^{key} = "):
        terms(**{"mechanism": TwoLinkArm(), "q": [1, 2], key: value})
