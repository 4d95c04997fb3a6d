import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.integrate import solve_ivp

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


def test_the_fan_widens_when_the_model_lacks_something():
    """The model has no term for the slow change of this pendulum's length."""

    def slope(t, state):
        return state[1], -30 * (1 + 0.01 * np.sin(0.7 * t)) * np.sin(state[0])

    t = np.arange(900) / 30
    q = solve_ivp(slope, (0, 30), (1.0, 0.0), "DOP853", t, rtol=1e-9).y[0]
    q += np.random.default_rng(0).normal(0, 0.001, q.shape)
    fit = physics.fit(physics.Chain([physics.Link(l=0.3)]), t, q - np.pi / 2)

    def covered(fit):
        trials = trials_between(fit, 0, 30, 0.1)
        return np.mean([(each.errors <= np.percentile(each.fan, 95, axis=1)).mean() for each in trials])

    assert covered(fit) > 0.9 > covered(replace(fit, variation=0 * fit.variation))


def test_a_prediction_follows_the_recorded_torques():
    def torque(t):
        return np.array([0.05 * np.sin(3 * t), 0.01 * np.sin(5 * t + 1)])

    swing = made_up.swing(seconds=6, q=(0.3, 0.1), torque=torque)
    angles = made_up.measured_angles(swing, noise=0.001)
    found = predict(physics.fit(physics.DoublePendulum(), swing.t, angles, torque=torque(swing.t).T))
    assert not found.failed.any()
    assert found.typical_error.max() < 0.02
    assert found.coverage > 0.8


def test_a_slider_is_predicted():
    """A point mass on a spring, with the angle measured from the right."""

    def slope(t, state):
        angle, r, turning, sliding = state
        return (
            turning,
            sliding,
            -(0.3 * 9.81 * r * np.cos(angle) + 0.6 * r * turning * sliding) / (0.3 * r**2 + 0.01),
            r * turning**2 - 9.81 * np.sin(angle) - 20 / 0.3 * (r - 0.4),
        )

    t = np.arange(360) / 60
    q = solve_ivp(slope, (0, 6), (-1.0, 0.45, 0, 0), "DOP853", t, rtol=1e-9).y[:2].T
    q += np.random.default_rng(0).normal(0, 0.001, q.shape)
    found = predict(physics.fit(physics.TelescopicArm(k=30, rest=0.5), t, q))
    assert not found.failed.any()
    assert found.coverage > 0.8
