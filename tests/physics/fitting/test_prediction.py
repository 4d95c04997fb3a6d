import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import physics
from physics.fitting import prediction
from physics.fitting.prediction import predict
from physics.fitting.trials import trials_between
from tests import made_up


def fitted(swing, **faults):
    angles = made_up.measured_angles(swing, **faults)
    return physics.fit(physics.DoublePendulum(**made_up.RIG), swing.t, angles)


@cache
def chaotic_fit():
    return fitted(made_up.swing(seconds=12), gaps=4, slips=8)


def test_chaos_ends_a_prediction_when_the_uncertainty_says_so(monkeypatch):
    refits = []

    def noting(refit, first, last, threshold):
        refits.append((refit, first, last))
        return trials_between(refit, first, last, threshold)

    monkeypatch.setattr(prediction, "trials_between", noting)
    found = predict(chaotic_fit())
    assert found.threshold == np.radians(10)
    assert 1 < found.horizon < 4
    assert found.horizons.min() > 0.3  # no slip counts as a failure
    assert found.fan_horizon == pytest.approx(found.horizon, rel=0.35)
    assert found.coverage > 0.8
    assert found.typical_error[0] < 0.01 < found.threshold < found.typical_error[-1]
    assert "until it is 10° off" in found.summary[0]
    assert json.loads(json.dumps(found.as_dict(), allow_nan=False))["horizon"] == found.horizon

    assert len(refits) == 2
    for refit, first, last in refits:
        assert refit.span[0] >= last or refit.span[1] <= first


def test_a_start_sees_no_later_sample():
    fit = chaotic_fit()
    honest = trials_between(fit, 0, 4, 0.1)[-1]
    later = fit.measurement.t[:, None] > honest.start
    measurement = replace(fit.measurement, q=fit.measurement.q + later)
    spoiled = trials_between(replace(fit, measurement=measurement), 0, 4, 0.1)[-1]
    np.testing.assert_array_equal(spoiled.fan, honest.fan)
    assert spoiled.errors[:10] == pytest.approx(1, abs=0.03)


def test_a_small_regular_swing_never_fails_even_at_a_lower_threshold():
    swing = made_up.swing(seconds=6, q=(0.3, 0.1))
    found = predict(fitted(swing, noise=0.001))
    assert found.threshold < np.abs(swing.q).max() / 4 < np.radians(10)
    assert found.horizon is None
    assert not found.failed.any()
    assert "the motion is regular" in found.summary[1]


def test_a_short_record_is_not_tested():
    fit = replace(chaotic_fit(), span=(0.0, 0.4))
    with pytest.raises(physics.NotApplicable, match="too short"):
        predict(fit)
