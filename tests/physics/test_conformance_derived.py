"""What every mechanism must do, continued: agree with what `swinglab derive` makes of its geometry."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import physics
from physics.symbolic import derivation, module
from tests.physics.specimens import SPECIMENS, starts


@pytest.mark.parametrize("mechanism", SPECIMENS.values(), ids=SPECIMENS)
def test_the_printed_derivation_matches_the_kernels(mechanism):
    derived = derivation.Derivation(mechanism)
    (q,), (v,) = starts(mechanism, 1)
    printed = {}
    sketch = derived.sketch
    worked = derived.worked
    terms = physics.terms(mechanism, q, v)
    exec(module.as_python(derived), printed)
    for found, key in zip(printed["terms"](q, v), ("M", "h", "g", "friction"), strict=True):
        assert_allclose(found, getattr(terms, key), rtol=0, atol=1e-12, err_msg=key)
    state = zip([*sketch.q, *sketch.v, *sketch.a], [*q, *v, *terms.acceleration], strict=True)
    numbers = sketch.values | dict(state)
    equations = [left + g for left, g in zip(worked.inertial, worked.g, strict=True)]
    sums = [float(sum(each).xreplace(numbers)) for each in (worked.kinetic, worked.potential, *equations)]
    assert_allclose(sums, [terms.kinetic, terms.potential, *terms.friction], rtol=0, atol=1e-11)
    assert_allclose(np.array(derived.jacobian.xreplace(numbers), float), np.vstack(terms.J), atol=1e-11)
    assert_allclose(
        np.array([[each.diff(q) for q in sketch.q] for each in sketch.joints], float), mechanism.joints
    )
