from math import log, pi

import numpy as np
import pytest

import physics
from physics.arrays import ensemble_of
from physics.chaos.dynamics import Dynamics, finished
from physics.chaos.trust import Trust, follow_trust
from tests.physics.chaos.reference import solved

PENDULUM = physics.DoublePendulum()
CLASSIC = [2 * pi / 3] * 2
PIXEL = 0.005  # metres


def trust(**options):
    return physics.trust_horizon(PENDULUM, CLASSIC, **{"until": 60, "distance": PIXEL, **options})


def test_the_horizon_is_where_the_run_leaves_scipys():
    t = np.arange(0, 14, 0.005)
    true = solved(PENDULUM, CLASSIC, [0, 0], 14, tolerance=1e-13, t_eval=t).y[:2].T
    for method, dt in ("euler", 1 / 960), ("midpoint", 1 / 960), ("rk4", 1 / 240), ("rk4", 1 / 960):
        q = physics.simulate(PENDULUM, CLASSIC, times=t, method=method, dt=dt).q
        off = np.abs(np.cumsum(np.exp(1j * q) - np.exp(1j * true), axis=1)).max(axis=1) > PIXEL
        found = trust(method=method, dt=dt)
        assert (found.horizon, found.limit) == (pytest.approx(t[off.argmax()], abs=0.03), "step")


def test_the_known_errors_lie_on_the_right_side_of_the_horizon():
    """The errors are 1e-5 and 5e-8 at 5 s for the first two steps, and 12, 0.9 and 4e-3 at 15 s."""
    assert trust(dt=1 / 240, distance=1e-7).horizon < 5 < trust(dt=1 / 960, distance=1e-6).horizon
    assert trust(dt=1 / 240).horizon < trust(dt=1 / 960).horizon < 15 < trust(dt=1 / 3840).horizon


def test_no_step_outlasts_rounding():
    # Twins 1e-9 apart burst at 14 s, and each further factor of 1000 buys about 5 s.
    found = trust(dt=1 / 15360)
    assert found.limit == "rounding"
    assert 15 < found.horizon < 24


def test_a_balance_that_rests_on_rounding_is_not_trusted():
    found = physics.trust_horizon(PENDULUM, [pi, pi], until=60, distance=PIXEL, dt=1 / 240)
    # The float nearest pi is 1.2e-16 off the top, and the fastest fall grows as exp(5.79 t).
    assert found.limit == "rounding"
    assert 4 < found.horizon < log(PIXEL / 1.2e-16) / 5.79


def test_small_swings_are_true_for_as_long_as_asked():
    assert physics.trust_horizon(PENDULUM, [0.1, 0.1], until=5, distance=PIXEL) == Trust(5, None)


def test_a_large_ensembles_looser_step_is_the_one_judged():
    large = finished(follow_trust(Dynamics(PENDULUM, count=100_000), ensemble_of(CLASSIC), PIXEL, 60))
    assert large == trust(dt=1 / 240)
