from itertools import pairwise
from math import asin, cos, exp, log2, pi, sin, sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from physics import Body, Chain, Controller, Custom, Link, Quintic, Runaway, simulate
from physics.arrays import ensemble_of
from physics.chaos.crossings import CrossingStepper, Gate
from physics.integrate.methods import METHODS, RK4
from physics.integrate.solver import Solver
from physics.integrate.stepper import Stepper

ON = "(1 + sign(t - t0))/2"
PUSHES = "F*(sign(t - t0) - sign(t - t0 - s))/2 + A*sign(sin(w*t)) + B*abs(t - t0)"
CART = Custom(
    ["x"],
    [Body(mass=f"1 + dm*{ON}", x="x", y=0, force=[PUSHES, 0])],
    {"t0": 2, "s": 0.05, "F": 0, "A": 0, "w": 0, "B": 0, "k": 0, "dk": 0, "dm": 0},
    potential=f"(k + dk*{ON}) * x^2/2",
)
SLIDER = Chain([Link("prismatic", l=0)], g=0)


def switch_times(formula, until=3.0):
    switches = Custom(["x"], [Body(mass=1, x="x", y=0, force=[formula, 0])]).switches
    times = [1e-9]
    while switch := switches.first(times[-1] + 1e-11, until):
        times.append(switch.t)
    return times[1:]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("sign(sin(3*t))", [pi / 3, 2 * pi / 3]),
        ("sign(sin(t) - 0.999999)", [asin(0.999999), pi - asin(0.999999)]),
        ("sign(1e-12 - (t - 2)^2)", [2 - 1e-6, 2 + 1e-6]),
        ("sign(1e-6 - abs(t - 1))", [1 - 1e-6, 1, 1 + 1e-6]),
        ("sign(exp(-((t - 2)/1e-5)^2) - exp(-1))", [2 - 1e-5, 2 + 1e-5]),
        ("sign(t - 1.3 + abs(t - 1.3))", [1.3]),
        ("min(t^2, 2) + max(log(t + 1), 1)", [sqrt(2), np.e - 1]),
        ("max(sin(t/2), 1.000001*sin(t/2))", []),
        ("step(t - 1) - step(t - 1.000001)", [1, 1.000001]),
        ("mod(t^2, 4)", [2, sqrt(8)]),
        ("step(0.25 - mod(t, 1.1))", [0.25, 1.1, 1.35, 2.2, 2.45]),
        ("mod(7, t + 2)", [1 / 3, 1.5]),
        ("atan2(sin(2*t), cos(2*t))", [pi / 2]),
        ("atan(tan(t))", [pi / 2]),
        ("acos(cos(2*t))", [pi / 2]),
        ("sqrt((t - 1)^2)", [1]),
        ("sqrt((t - 1)^2 + 0.01)", []),
    ],
)
def test_every_switch_of_a_formula_is_found_and_no_other(formula, expected):
    assert_allclose(switch_times(formula), expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("dt", ["auto", 0.01, 0.7])
@pytest.mark.parametrize(("t0", "s"), [(2, 0.05), (2, 1e-3), (2, 1e-6), (0, 1e-6), (1.23456, 1e-6)])
def test_a_pulse_gives_its_impulse(t0, s, dt):
    run = simulate(CART.replace(t0=t0, s=s, F=1 / s), [[0], [1]], times=[3], dt=dt)
    assert_allclose(run.v[0, :, 0], 1, rtol=1e-8)
    assert_allclose(run.q[0, :, 0] - [0, 1], 3 - t0 - s / 2, rtol=1e-8)
    assert_allclose(run.work, 0.5, rtol=1e-8)


@pytest.mark.filterwarnings("ignore:the energy went wrong")
@pytest.mark.parametrize("method", METHODS)
def test_each_method_keeps_its_order_through_jumps_and_corners(method):
    t0, s, end = 0.618, 1.1, 4.0
    spring = CART.replace(k=1, t0=t0, s=s, F=3, B=2)
    # From rest: the responses to the two steps, to the ramp t0 - t, and to the ramp that turns it round.
    exact = 3 * (cos(end - t0 - s) - cos(end - t0))
    exact += 2 * (t0 * (1 - cos(end)) - (end - sin(end))) + 4 * (end - t0 - sin(end - t0))
    order = METHODS[method].order
    steps = (1.0, 0.25) if order == 8 else (0.04, 0.01)
    coarse, fine = (
        abs(simulate(spring, [0], times=[end], dt=dt, method=method).q[0, 0] - exact) for dt in steps
    )
    assert log2(coarse / fine) / 2 > order - (1 if order == 8 else 0.2)


@pytest.mark.parametrize("dt", ["auto", 1 / 300])
def test_a_jump_in_mass_or_stiffness_keeps_the_momentum_and_counts_as_work(dt):
    run = simulate(CART.replace(k=1, dk=11, dm=2), [1], times=np.linspace(0, 3, 31), dt=dt)
    x, v = cos(2), -sin(2) / 3
    assert run.q[-1, 0] == pytest.approx(x * cos(2) + v / 2 * sin(2), abs=1e-9)
    assert_allclose(run.energy - run.work, 0.5, atol=1e-9)  # the sample at the jump included


@pytest.mark.parametrize("dt", [None, 0.01])
def test_sampling_and_the_other_members_change_no_bit(dt):
    stepper = Stepper(CART.replace(k=4, dk=3, dm=1, t0=0.2, F=5, A=1, w=10 * pi), RK4)
    rng = np.random.default_rng(1)
    rows = ensemble_of(rng.normal(size=(70, 1)))
    whole = Solver(stepper, rows.copy(), dt)
    sample = Solver(stepper, rows[:, whole.sample_columns], dt, count=70)
    for t in sorted([0.1, 0.2, 0.25, *rng.uniform(0, 0.5, 20)]):
        while not sample.step_towards(t, 3000):
            pass
        sample.rows_at(t)
    assert_array_equal(sample.rows_at(0.5), whole.rows_at(0.5)[:, whole.sample_columns])


def test_crossings_are_timed_on_both_sides_of_a_pulse_within_a_step():
    stepper = CrossingStepper(CART.replace(t0=0.5, s=1e-3, F=-2000), RK4, gates=[Gate([1.0], -0.4, 0.0)])
    stepper.step(ensemble_of([[0.0], [0.1]], [1.0]), 0.35, 3)
    assert stepper.crossings.member.tolist() == [0, 0, 1, 1]
    assert_allclose(stepper.crossings.t, [0.4, 0.601, 0.3, 0.701], atol=1e-10)


def test_a_step_with_too_many_switches_is_refused():
    with pytest.raises(Runaway, match="switches over"):
        simulate(CART.replace(A=1, w=1e9), [0], times=[1], dt=0.01)


def test_the_ends_of_a_quintic_keep_the_order():
    path = Quintic([0], [1], duration=0.777, begin=0.1234)
    control = Controller("computed-torque", path, kp=0, kd=0)
    errors = [
        abs(simulate(SLIDER, [0], times=[2], dt=dt, control=control).q[0, 0] - 1)
        for dt in (0.02, 0.01, 0.005)
    ]
    assert all(log2(coarse / fine) > 3.7 for coarse, fine in pairwise(errors))


@pytest.mark.parametrize(("t0", "s"), [(1, 0.05), (0, 0.01), (0.31234, 0.05), (0.2, 1e-3), (0.7771, 2.6e-4)])
def test_the_automatic_step_finds_the_pulse_of_a_python_function(t0, s):
    run = simulate(SLIDER, [0], times=[1.1], control=lambda t, q, v: [sin(t) + (t0 <= t < t0 + s) / s])
    assert run.v[0, 0] == pytest.approx(2 - cos(1.1), abs=1e-6)


def braked(t0):
    """The speed at t = 4 ms under 100 N from rest, with a brake of 1000 /s for 1 ms from t0."""
    return 100 * (1e-3 + (t0 - 1e-3) / np.e + 0.003 - t0)


@pytest.mark.parametrize("method", ["rk4", "rk8"])
@pytest.mark.parametrize(
    ("torque", "v", "right"),
    [
        (lambda t, q, v: pi / 2e-3 * sin(pi * (t - 0.0012) / 1e-3) * (0.0012 < t < 0.0022), [0], [1]),
        (lambda t, q, v: exp(-(((t - 0.0017) / 1e-4) ** 2)) / (1e-4 * sqrt(pi)), [0], [1]),
        (lambda t, q, v: 100 - 1000 * v * (0.0015 < t < 0.0025), [0], [braked(0.0015)]),
        (lambda t, q, v: 100 * (q > 0.001 and 0.0011 <= t < 0.0014), [1], [1.03]),
        (lambda t, q, v: -100 * v * (0.0011 <= t < 0.0021), [0, 1], [0, exp(-0.1)]),
    ],
)
def test_a_pulse_is_found_whatever_its_shape_and_the_state_that_it_needs(torque, v, right, method):
    starts = np.array(v)[:, None]
    run = simulate(SLIDER, [0], starts, [0.004], method=method, control=lambda t, q, v: [torque(t, *q, *v)])
    assert_allclose(run.v[0, :, 0], right, rtol=1e-5)


def test_a_member_outside_the_sample_feels_its_pulse_at_any_sampling():
    starts = np.zeros((40, 1))
    starts[2] = -1
    starts[3] = 2  # which joins the sample, for it has most energy

    def push(t, q, v):
        return 1e3 * (q < 0) * (0.004 < t < 0.005)

    once = simulate(SLIDER, [0], starts, [0.01], control=push)
    often = simulate(SLIDER, [0], starts, [0.0031, 0.0047, 0.01], control=push)
    assert once.v[-1, 2, 0] == pytest.approx(0, abs=1e-5)
    assert_array_equal(often.v[-1], once.v[-1])
