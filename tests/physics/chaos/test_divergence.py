from math import inf, log, pi

import numpy as np
import pytest

import physics
from physics.arrays import ensemble_of
from physics.chaos.divergence import Divergence, follow_divergence, separations
from physics.chaos.dynamics import Dynamics, finished

PENDULUM = physics.DoublePendulum()
CLASSIC = np.full(2, 2 * pi / 3)


@pytest.mark.parametrize(("gap", "known"), [(1e-3, 4.7), (1e-6, 10.2), (1e-9, 14.1)])
def test_twins_burst_at_the_known_times(gap, known):
    found = physics.divergence(PENDULUM, [CLASSIC, CLASSIC + np.array([gap, 0])], until=16)
    assert found.burst == pytest.approx(known, abs=0.1)
    assert found.separation[0] == pytest.approx(gap, rel=1e-6)
    assert found.exponential


def test_the_fit_ignores_what_follows_the_burst():
    t = np.linspace(3, 23, 2001)
    found = Divergence(t, np.minimum(1e-8 * np.exp(1.5 * (t - 3)), 2))
    assert (found.slope, found.doubling_time) == pytest.approx((1.5, log(2) / 1.5))
    assert found.burst == pytest.approx(3 + log(1e7) / 1.5, abs=1e-3)
    assert found.fitted(t[:9]) == pytest.approx(found.separation[:9])


@pytest.mark.parametrize("separation", [[], [1e-3], [0, 0, 0], [1e-3, 1e-4, 1e-5]])
def test_samples_that_show_no_growth_have_no_burst_and_no_doubling(separation):
    found = Divergence(np.arange(len(separation), dtype=float), np.array(separation, float))
    assert (found.burst, found.doubling_time) == (inf, inf)


def test_rows_sampled_elsewhere_give_the_same_curve_and_are_left_alone():
    starts = CLASSIC + 1e-8 * np.arange(32)[:, None]
    rows = ensemble_of(starts)
    found = finished(follow_divergence(Dynamics(PENDULUM), rows, 3))
    run = physics.simulate(PENDULUM, starts, times=found.t)
    assert found.separation.tolist() == [separations(PENDULUM, ensemble_of(q)).max() for q in run.q]
    assert np.array_equal(rows, ensemble_of(starts))


@pytest.mark.parametrize("at", [6, 12])
def test_the_spread_that_is_found_bursts_when_asked(at):
    spread, time = physics.spread_for_burst(PENDULUM, CLASSIC, at=at)
    t = np.arange(0, at + 2, 0.01)
    q = physics.simulate(PENDULUM, CLASSIC + np.linspace(0, spread, 64)[:, None], times=t).q
    apart = np.abs(q - q[:, :1]).max(axis=(1, 2)) >= 0.1
    assert t[apart.argmax()] == pytest.approx(time, abs=0.03)
    assert time == pytest.approx(at, abs=0.5)


def test_what_cannot_diverge_or_cannot_wait_says_why():
    with pytest.raises(physics.NotApplicable, match="none that differs"):
        physics.divergence(PENDULUM, CLASSIC, until=1)
    with pytest.raises(physics.NotApplicable, match="too regular"):
        physics.spread_for_burst(PENDULUM, [0.01, 0.01], at=2)
    with pytest.raises(physics.NotApplicable, match="rounding errors alone"):
        physics.spread_for_burst(PENDULUM, CLASSIC, at=60, dt=1 / 480)


@pytest.mark.parametrize("until", [5, 100, 1000])
def test_copies_that_only_drift_out_of_phase_have_no_doubling_time(until):
    found = physics.divergence(physics.Chain([physics.Link()]), [[0], [1e-9]], until=until, dt=0.02)
    assert found.slope > 0
    assert (found.doubling_time, found.exponential) == (inf, False)
