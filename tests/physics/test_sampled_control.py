"""PID and sampled controllers, against SciPy on equations that are written out here."""

import threading
from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.stats import kstest

import physics
from physics import Controller, InvalidValue, NotApplicable, Runaway, simulate
from physics.arrays import ensemble_of
from physics.integrate.methods import RK4
from physics.integrate.solver import Solver
from physics.integrate.stepper import Stepper

PENDULUM = physics.DoublePendulum()
ARM = physics.TwoLinkArm()
TARGET = np.array([1.0, -0.5])
START = np.array([0.3, 0.1])
JOINTS = np.array([[1.0, 0.0], [-1.0, 1.0]])  # of the pendulum, whose angles are absolute


def accelerations(q, v, torque, m2=1.0):
    c, s = np.cos(q[0] - q[1]), np.sin(q[0] - q[1])
    mass = [[1 + m2, m2 * c], [m2 * c, m2]]
    bias = m2 * s * np.array([v[1] ** 2, -(v[0] ** 2)]) + PENDULUM.g * np.sin(q) * [1 + m2, m2]
    return np.linalg.solve(mass, JOINTS.T @ torque - bias)


def solved(slope, state, start, end):
    return solve_ivp(slope, (start, end), state, "DOP853", rtol=1e-12, atol=1e-12).y[:, -1]


def sampled_by_scipy(law, rate, until, latency=0.0, t0=0.0, m2=1.0):
    samples = np.arange(np.ceil(t0 * rate), until * rate) / rate
    events = sorted([(t, False) for t in samples] + [(t + latency, True) for t in samples])
    events = [(t0, None), *(each for each in events if each[0] < until), (until, None)]
    state, torque, queue = np.array([*START, 0, 0]), np.zeros(2), []
    for (t, arrives), (end, _) in pairwise(events):
        if arrives:
            torque = queue.pop(0)
        elif arrives is not None:
            queue.append(law(t, state[:2], state[2:]))
        state = solved(
            lambda t, y, held=torque: [*y[2:], *accelerations(y[:2], y[2:], held, m2)], state, t, end
        )
    return state


def pd(t, q, v):
    return JOINTS @ (30 * (TARGET - q) - 3 * v)


class DiscretePid:
    def __init__(self, rate):
        self.period = 1 / rate
        self.sum = np.zeros(2)

    def __call__(self, t, q, v):
        torque = pd(t, q, v) + 50 * self.sum
        self.sum += JOINTS @ (TARGET - q) * self.period
        return torque


def last_state(run):
    return np.concatenate([run.q[-1], run.v[-1]], axis=-1)


def imbalance(run):
    return np.ptp(run.energy - run.work + run.heat, axis=0).max()


def pid_by_scipy(until):
    def slope(t, y):
        q, v, integral = y.reshape(3, 2)
        return [*v, *accelerations(q, v, pd(t, q, v) + 50 * integral), *JOINTS @ (TARGET - q)]

    return solved(slope, [*START, 0, 0, 0, 0], 0, until)[:4]


def test_pid_agrees_with_scipy_and_closes_the_ledger():
    run = simulate(PENDULUM, START, times=[0, 0.4137, 1], control=Controller("pid", TARGET, 30, 3, ki=50))
    assert last_state(run) == pytest.approx(pid_by_scipy(1), abs=1e-8)
    assert imbalance(run) < 1e-8


@pytest.mark.filterwarnings("ignore:the energy went wrong")
@pytest.mark.parametrize(("method", "dt", "order"), [("euler", 2e-4, 1), ("rk4", 5e-3, 4), ("rk8", 0.05, 8)])
def test_the_integral_keeps_the_order_of_the_method(method, dt, order):
    control = Controller("pid", TARGET, 30, 3, ki=50)
    runs = [
        simulate(PENDULUM, START, times=[0.5], control=control, method=method, dt=h) for h in (dt, dt / 2)
    ]
    coarse, fine = (np.abs(last_state(run) - pid_by_scipy(0.5)).max() for run in runs)
    assert np.log2(coarse / fine) > order - 0.5


@pytest.mark.parametrize("rate", [None, 200])
def test_the_integral_does_not_wind_up_under_a_limit(rate):
    def torque_after(seconds):
        """Of a motor that is too weak to get there, once the arm is put at its target."""
        control = Controller("pid", [1.5], 10, 2, ki=20, limit=4, rate=rate)
        solver = Solver(
            Stepper(physics.Chain([physics.Link("revolute")]), RK4, [control]), ensemble_of([0.0]), 1e-3
        )
        solver.advance(seconds)
        solver.rows[:2, 0] = 1.5, 0.0
        return solver.torques_at(seconds)[0, 0]

    assert abs(torque_after(10)) < 0.5  # it would be at the limit, with an integral of over 200


@pytest.mark.parametrize(
    ("rate", "latency", "t0", "dt"),
    [(50, 0, 0, "auto"), (70, 0.0123, 0, "auto"), (50, 0.02, 0.107, "auto"), (333, 0.01, -0.2, 1e-3)],
)
def test_a_sampled_law_agrees_with_scipy(rate, latency, t0, dt):
    control = Controller("pid", TARGET, 30, 3, ki=50, rate=rate, latency=latency)
    run = simulate(PENDULUM, START, times=t0 + np.array([0, 0.1, 0.3]), t0=t0, dt=dt, control=control)
    expected = sampled_by_scipy(DiscretePid(rate), rate, t0 + 0.3, latency, t0)
    assert last_state(run) == pytest.approx(expected, abs=1e-7)
    assert imbalance(run) < 1e-7


def test_members_that_differ_in_a_parameter_each_have_their_own_memory():
    control = Controller("pid", TARGET, 30, 3, ki=50, latency=0.005, rate=50)
    run = simulate(PENDULUM, START, times=[0.3], control=control, vary={"m2": np.linspace(1, 2, 41)})
    expected = sampled_by_scipy(DiscretePid(50), 50, 0.3, 0.005, m2=2.0)
    assert last_state(run)[-1] == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("as_function", [False, True])
def test_samples_and_a_mass_that_jumps_cut_the_same_steps(as_function):
    """The momentum carries on across the jump, and grows by the impulse of each held force."""
    cart = physics.Custom(["x"], lagrangian="(1 + step(t - 0.33)) * x'^2 / 2")
    control = (lambda t, q, v: -2 * v) if as_function else Controller("pd", [0], 0, 2)
    run = simulate(cart, [0], [1], times=[0.5], control=control, rate=10)
    assert run.v[0, 0] == pytest.approx(0.8**4 * 0.9 / 2, abs=1e-10)


def test_the_times_that_are_asked_for_change_no_bit():
    control = Controller("pid", TARGET, 30, 3, rate=130, latency=0.011, noise=0.01)
    few, many = (simulate(PENDULUM, START, times=np.linspace(0, 1, n), control=control) for n in (2, 391))
    assert np.array_equal(last_state(few), last_state(many))


def test_the_torque_at_a_sample_is_the_one_held_from_then_on():
    control = Controller("pd", TARGET, 30, 3, rate=50)
    solver = Solver(Stepper(PENDULUM, RK4, [control]), ensemble_of(START))
    for k in range(8):
        q, v = solver.rows_at(k * 0.02)[:4, 0].reshape(2, 2).copy()
        for t in (k * 0.02, k * 0.02 + 0.0199):
            assert solver.torques_at(t)[:, 0] == pytest.approx(pd(t, q, v), abs=1e-9)


def first_noise(members, noise, seed=0, t=0.0, kp=1, kd=0):
    """A law with unit gains at its target gives minus the noise."""
    control = Controller("pd", [0, 0], kp, kd, rate=10, noise=noise, seed=seed)
    return -Solver(Stepper(ARM, RK4, [control]), ensemble_of(np.zeros((members, 2))), start=t).torques_at(t)


def test_noise_is_normal_and_independent():
    noise = [0.1, 0.2, 0.3, 0.4]
    draw = partial(first_noise, 4000, noise)
    drawn = np.vstack([draw(), draw(kp=0, kd=1), draw(seed=1), draw(t=0.1)])
    drawn /= np.array([*noise, 0.1, 0.2, 0.1, 0.2])[:, None]
    assert all(kstest(row, "norm").pvalue > 1e-3 for row in drawn)
    assert np.abs(np.corrcoef([*drawn, np.roll(drawn[0], 1)]) - np.eye(9)).max() < 0.06
    assert np.array_equal(first_noise(3, noise), draw()[:, :3])


def test_an_unstable_loop_is_named_as_the_cause():
    with pytest.raises(Runaway, match="sampled controller may be unstable"):
        simulate(ARM, [0, 0], times=np.arange(50), dt=1e-3, control=Controller("pd", TARGET, rate=20))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"latency": 0.01}, "latency.*a rate"),
        ({"noise": 0.01}, "noise.*a rate"),
        ({"rate": 0}, "rate.*from 0.001 to 10,000 Hz"),
        ({"rate": 500, "latency": 2.1}, "1,000 samples, which is 2 s"),
        ({"rate": 500, "latency": -1}, "negative"),
        ({"rate": 500, "noise": [1, 2]}, "one for each q, then one for each v"),
        ({"rate": 500, "seed": 0.5}, "whole number"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InvalidValue, match=message):
        simulate(ARM, [0, 0], times=[1], control=Controller("pd", TARGET, **settings))


@pytest.mark.parametrize("control", [Controller("pid", TARGET), Controller("pd", TARGET, rate=100)])
def test_chaos_instruments_refuse_a_controller_with_memory(control):
    with pytest.raises(NotApplicable, match="remembers the past"):
        physics.lyapunov_spectrum(ARM, [0, 0], until=1, control=control)


def test_a_function_is_called_once_a_sample_in_order_and_may_keep_state():
    calls, pid = [], DiscretePid(50)

    def control(t, q, v):
        calls.append(t)
        return pid(t, q, v)

    run = simulate(PENDULUM, START, times=np.linspace(0, 0.3, 14), control=control, rate=50)
    assert calls == [k / 50 for k in range(16)]
    assert last_state(run) == pytest.approx(sampled_by_scipy(DiscretePid(50), 50, 0.3), abs=1e-7)
    assert imbalance(run) < 1e-7


def test_a_rate_samples_a_controller_too():
    run = simulate(PENDULUM, START, times=[0.3], control=Controller("pd", TARGET, 30, 3), rate=50)
    assert last_state(run) == pytest.approx(sampled_by_scipy(pd, 50, 0.3), abs=1e-7)
    with pytest.raises(InvalidValue, match="own rate of 20 Hz"):
        simulate(PENDULUM, START, times=[0.3], control=Controller("pd", TARGET, rate=20), rate=50)
    with pytest.raises(InvalidValue, match="needs a control"):
        simulate(PENDULUM, START, times=[0.3], rate=50)


def with_a_global():
    source = "def add(t, q, v):\n return pid(t, q, v)\ndef control(t, q, v):\n return add(t, q, v)"
    variables = {"pid": DiscretePid(50)}
    exec(source, variables)
    return variables["control"]


def in_a_list():
    pid = DiscretePid(50)
    return partial(lambda laws, *state: laws[0](*state), [lambda t, q, v: pid(t, q, v)])


@pytest.mark.parametrize(
    "make", [partial(DiscretePid, 50), lambda: DiscretePid(50).__call__, with_a_global, in_a_list]
)
def test_each_member_has_its_own_copy_of_a_function(make):
    run = simulate(PENDULUM, [START + 0.2, START, START], times=[0.1], control=make(), rate=50)
    expected = sampled_by_scipy(DiscretePid(50), 50, 0.1)
    assert last_state(run)[1:] == pytest.approx(np.array([expected] * 2), abs=1e-7)


def test_state_that_cannot_be_copied_is_never_shared_silently():
    class Shared:
        calls = 0

        def __call__(self, t, q, v):
            Shared.calls += 1
            return [Shared.calls, 0]

    with pytest.warns(match="share such state"):
        simulate(PENDULUM, [START, START], times=[0.1], control=Shared(), rate=50)
    lock = threading.Lock()
    with pytest.raises(InvalidValue, match="variable lock cannot be copied"):
        simulate(PENDULUM, [START, START], times=[0.1], control=lambda t, q, v: [lock.locked(), 0], rate=50)


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda t, q, v: [1, 2, 3], InvalidValue, "at t = 0 s has shape"),
        (lambda t, q, v: [0, np.nan if t > 0.03 else 0], InvalidValue, "at t = 0.04 s must be finite"),
        (lambda t, q, v: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_function_that_fails_says_so(function, error, message):
    with pytest.raises(error, match=message):
        simulate(PENDULUM, START, times=[0.1], control=function, rate=50)
