from itertools import islice
from math import inf, pi, sqrt

import numpy as np
import pytest

import physics
from physics.arrays import ensemble_of
from physics.chaos.dynamics import Dynamics, finished
from physics.chaos.lyapunov import MOST_RECORDS, Spectrum, follow_spectrum

PENDULUM = physics.DoublePendulum()
CLASSIC = [2 * pi / 3] * 2


def test_the_classic_spectrum_is_l_0_0_minus_l():
    found = physics.lyapunov_spectrum(PENDULUM, CLASSIC, until=500)
    largest = found.exponents[0]
    assert largest == pytest.approx(1.4, abs=0.2)
    assert found.exponents == pytest.approx([largest, 0, 0, -largest], abs=0.025)
    assert 0.01 < found.uncertainty[0] < 0.15
    assert found.t[-1] == 500


def test_small_swings_have_no_exponent_clear_of_zero():
    found = physics.lyapunov_spectrum(PENDULUM, [0.1, 0.1], until=500, dt=1 / 240)
    assert np.abs(found.exponents).max() < 0.01
    assert found.exponents[0] < 3 * found.uncertainty[0]


def test_the_exponents_scale_with_the_root_of_g_over_l():
    slow = physics.lyapunov_spectrum(PENDULUM, CLASSIC, until=8)
    fast = physics.lyapunov_spectrum(physics.DoublePendulum(l1=1e-4, l2=1e-4), CLASSIC, until=0.08)
    assert fast.exponents == pytest.approx(slow.exponents * sqrt(1e4), rel=1e-3, abs=0.1)


@pytest.mark.parametrize(("friction", "until"), [(0.5, 200), (100, 30)])
def test_at_rest_they_are_the_real_parts_of_the_linear_systems_roots(friction, until):
    inverse = np.linalg.inv([[2, 1], [1, 1]])
    stiffness = np.diag([2 * 9.81, 9.81])
    damping = friction * np.array([[2, -1], [-1, 1]])
    linear = np.block([[np.zeros((2, 2)), np.eye(2)], [-inverse @ stiffness, -inverse @ damping]])
    found = physics.lyapunov_spectrum(PENDULUM.replace(b1=friction, b2=friction), [0, 0], until=until)
    roots = np.sort(np.linalg.eigvals(linear).real)[::-1]
    assert found.exponents == pytest.approx(roots, rel=0.01, abs=4 / until)


def test_computed_torque_gives_a_chain_the_roots_of_its_gains():
    control = physics.Controller("computed-torque", target=[1, 0, -1], kp=6, kd=5)  # (s + 2)(s + 3)
    found = physics.lyapunov_spectrum(physics.Chain(), [0.5, 0.5, -0.5], until=60, dt=0.01, control=control)
    assert found.exponents == pytest.approx([-2, -2, -2, -3, -3, -3], abs=0.08)


def test_whole_turns_in_the_start_change_nothing():
    near = physics.lyapunov_spectrum(PENDULUM, [1, 1], until=3)
    far = physics.lyapunov_spectrum(PENDULUM, [1 + 2e8 * pi, 1], until=3)
    assert far.exponents == pytest.approx(near.exponents, abs=1e-4)


def test_an_endless_estimate_keeps_a_bounded_even_history():
    estimates = follow_spectrum(Dynamics(PENDULUM, dt=1 / 120), ensemble_of([0.1, 0.1]), inf)
    found = finished(islice(estimates, 3 * MOST_RECORDS))
    gaps = np.diff(found.t)[2:-1]
    assert MOST_RECORDS / 2 <= len(found.t) <= MOST_RECORDS
    assert 0 < gaps.max() < 2 * gaps.min()


SINGLE = physics.Chain([physics.Link()])


def verdicts(mechanism, q, v, until):
    """At every length of run up to `until`."""
    estimates = follow_spectrum(Dynamics(mechanism, dt=1 / 120), ensemble_of(q, v), until)
    return [each.verdict for each in estimates]


@pytest.mark.parametrize(
    ("mechanism", "q", "v"),
    [
        *((SINGLE, np.radians([swing - 90]), [0]) for swing in (10, 90, 179)),
        (SINGLE, [-pi / 2], [6.3]),  # it only just goes over the top
        (PENDULUM, [0.3, 0.4], [0, 0]),
        (PENDULUM.replace(g=0), [0, 1], [1, -2]),
    ],
)
def test_regular_motion_is_never_called_chaotic(mechanism, q, v):
    found = verdicts(mechanism, q, v, until=400)
    assert (found[0], found[-1]) == ("undecided", "regular")
    assert "chaotic" not in found


def test_the_classic_start_is_undecided_and_then_chaotic():
    found = verdicts(PENDULUM, CLASSIC, [0, 0], until=60)
    assert (found[0], found[-1]) == ("undecided", "chaotic")
    assert "regular" not in found


@pytest.mark.parametrize("q", [[1.4, 1.4], np.radians([60, 120]), np.radians([80, 80])])
def test_chaos_that_is_slow_to_show_is_not_called_regular(q):
    assert "regular" not in verdicts(PENDULUM, q, [0, 0], until=40)


SPRING = physics.Custom(
    ["x"], [physics.Body(mass=1, x="x", y=0)], {"k": 1, "a": 0}, potential="k*x^2/2*(1 + a*cos(2*t))"
)


@pytest.mark.parametrize(
    ("mechanism", "q", "until"),
    [
        (SINGLE, pi / 2, 12),
        (SPRING.replace(k=-1), 0.1, 25),
        (SPRING.replace(a=0.4), 0.1, 200),
        (SPRING.replace(a=0.4), 0, 200),
    ],
)
def test_instability_is_not_called_chaos(mechanism, q, until):
    found = verdicts(mechanism, [q], [0], until)
    assert found[-1] == "unstable"
    assert "chaotic" not in found


@pytest.mark.parametrize("until", [1, 30, 1e3, 1e5])
def test_a_power_of_t_is_told_from_an_exponential_at_any_length(until):
    t = np.linspace(0, until, 1001)[1:]
    for power in (1, 2):
        assert not Spectrum(t, (power * np.log1p(100 * t) / t)[:, None]).chaotic
    assert Spectrum(t, np.full((1000, 1), 20 / until)).chaotic
