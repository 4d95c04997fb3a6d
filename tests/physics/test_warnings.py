"""What is allowed but probably not meant gets a warning at the caller's line, and keeps its result."""

import pickle
import threading
from functools import partial

import numpy as np
import pytest

import physics
from physics import Body, Circle, Controller, Custom, PhysicsWarning, Quintic
from physics.forces.stateful import StateWatch
from physics.integrate.function_stepper import FunctionStepper

pytestmark = pytest.mark.filterwarnings("error::physics.PhysicsWarning")

ARM = physics.TwoLinkArm()
REST = [0, 0]
DEGREES = [120, 120]


@pytest.mark.parametrize(
    "call",
    [
        lambda: physics.simulate(ARM, DEGREES, times=[0]),
        lambda: physics.simulate(ARM, [REST, [0, -120]], times=[0]),
        lambda: physics.simulate(ARM, REST, times=[0], control=Controller("pd", DEGREES)),
        lambda: physics.simulate(ARM, REST, times=[0], control=Controller("pd", Quintic(REST, DEGREES))),
        lambda: physics.terms(ARM, DEGREES),
        lambda: physics.inverse_kinematics(ARM, [1, 1], DEGREES),
        lambda: physics.divergence(ARM, [DEGREES, REST], until=0.01),
        lambda: physics.spread_for_burst(ARM, DEGREES, at=1, dt=0.01),
        lambda: physics.trust_horizon(ARM, DEGREES, until=0.01, distance=1),
        lambda: physics.lyapunov_spectrum(ARM, REST, until=0.01, control=Controller("pd", DEGREES)),
        lambda: physics.poincare_section(ARM, DEGREES, until=0.01),
        lambda: physics.flip_map(ARM, (2, 2), until=0.01, q1=(-120, 120)),
        lambda: physics.divergence_map(ARM, (2, 2), until=0.01, q2=(0, 120)),
        lambda: Controller("pd", Circle([1, 0], 0.2, near=DEGREES)).reference(ARM, [0]),
        lambda: Controller("pd", REST).torques(ARM, DEGREES, REST),
        lambda: Controller("pd", REST).ideal_error(ARM, DEGREES, REST, [0]),
        lambda: Custom(["a"], [Body(1, "sin(a)", "-cos(a)")], home=[120]),
        lambda: Custom(["s"], [Body(1, "s*cos(slope)", "s*sin(slope)")], {"slope": 120}),
        lambda: Custom(["s"], [Body(1, "s*cos(120)", "s*sin(120)")]),
    ],
)
def test_an_angle_that_seems_to_be_in_degrees(call):
    with pytest.warns(PhysicsWarning, match=r"numpy\.radians\(-?120\)") as caught:
        call()
    assert {(each.filename, each.lineno) for each in caught} == {(__file__, call.__code__.co_firstlineno)}


def test_it_is_still_read_as_radians():
    with pytest.warns(PhysicsWarning):
        assert physics.simulate(ARM, DEGREES, times=[0]).q.tolist() == [DEGREES]


def test_lengths_rates_and_computed_angles_pass():
    physics.simulate(ARM, [6, 40 * np.pi], v=DEGREES, times=[0])
    slider = physics.TelescopicArm()
    physics.simulate(slider, [0, 120], times=[0], control=Controller("pd", [0, 120]))


BOB = [Body("m", "l*sin(a)", "-l*cos(a)")]
TWO = [*BOB, Body(3, "l*sin(a) + sin(b)", "-l*cos(a) - cos(b)")]
SPRUNG = [Body("m", "b*sin(a)", "-b*cos(a)")]


def system(bodies, potential, **changes):
    names = ["a"] if bodies is BOB else ["a", "b"]
    parameters = {"m": 2, "l": 0.7, "k": 30, "G": 9.8, "weight": 19.62, **changes}
    return Custom(names, bodies, parameters, potential=potential, home=[0.1, 1][: len(names)])


@pytest.mark.parametrize(
    ("bodies", "potential"),
    [
        (BOB, "m*g*l*(1 - cos(a))"),
        (BOB, "-m*9.81*l*cos(a)"),
        (BOB, "-m*10*l*cos(a)"),
        (BOB, "-weight*l*cos(a) + k*a^2"),
        (BOB, "2*weight*l*sin(a/2)^2"),
        (BOB, "G*(1 - cos(a))"),
        (BOB, "m*g*l*a^2/2"),
        (BOB, "m*g*l*cos(a)"),
        (BOB, "m*(g + sin(9*t))*l*(1 - cos(a))"),
        (TWO, "-(m + 3)*g*l*cos(a) - 3*g*cos(b)"),
        (TWO, "-34.3*cos(a) - 29.4*cos(b)"),
        (TWO, "-weight*l*cos(a)"),
        (SPRUNG, "k/2*(b - l)^2 - weight*b*cos(a)"),
    ],
)
def test_gravity_in_the_potential_however_it_is_spelt(bodies, potential):
    with pytest.warns(PhysicsWarning, match="gravity would count twice") as caught:
        doubled = system(bodies, potential)
    assert caught[0].filename == __file__
    assert pickle.loads(pickle.dumps(doubled)) == doubled
    system(bodies, potential, g=0)


@pytest.mark.parametrize(
    ("bodies", "potential"),
    [
        (BOB, "k*a^2/2"),
        (BOB, "k*(1 - cos(a))"),
        (BOB, "0.3*m*g*l*cos(a)"),  # buoyancy
        (BOB, "m*g*l*sin(a)*0"),
        (BOB, "weight*l*sin(a)"),  # a wind
        (BOB, "-weight*l*cos(a)*cos(5*t)"),
        (BOB, "k"),
        (BOB, "sin(t)"),
        (SPRUNG, "k/2*(b - l + m*g/k)^2"),
        (SPRUNG, "G/2*(b - l)^2"),
        (SPRUNG, "-k/b + log(b - 0.9)"),
        ([Body("m", "a", "l"), Body(1, "b", "sin(b)^2 + cos(b)^2")], "m*g*a^2 + g*b"),
    ],
)
def test_other_potentials_pass(bodies, potential):
    system(bodies, potential)


class Integrator:
    def __init__(self):
        self.total = np.zeros(2)

    def __call__(self, t, q, v):
        self.total += 0.001 * (1 - q)
        return self.total - 5 * v


def closure():
    total = 0.0

    def control(t, q, v):
        nonlocal total
        total += 0.001
        return [total, 0]

    return control


def latch():
    def control(t, q, v, passed=[]):  # noqa: B006
        if t > 0.1:
            passed.append(t)
        return [5.0 if passed else 0.0, 0]

    return control


@pytest.mark.parametrize(
    ("make", "dt"),
    [(Integrator, "auto"), (Integrator, 1 / 64), (closure, "auto"), (closure, 1 / 64), (latch, "auto")],
)
def test_a_control_function_that_keeps_state(make, dt, monkeypatch):
    """Two runs share the function, so a call too many in the first would show in the second."""

    def two_runs(control):
        return [physics.simulate(ARM, REST, times=[0.25], dt=dt, control=control).q.tolist() for _ in "12"]

    with pytest.warns(PhysicsWarning, match="keeps state") as caught:
        watched = two_runs(make())
    assert caught[0].filename == __file__
    monkeypatch.setattr(StateWatch, "__call__", lambda self, *state: self._function(*state))
    monkeypatch.setattr(
        "physics.simulation.SplittingStepper",
        lambda mechanism, method, force, watch: FunctionStepper(mechanism, method, [force]),
    )
    assert watched == two_runs(make())


@pytest.mark.parametrize("dt", ["auto", 1 / 64, 0.03])
def test_a_function_that_only_logs_passes(dt):
    log = []
    lock = threading.Lock()  # which cannot be copied
    reused = np.zeros(2)

    def control(t, q, v, gain=20):
        with lock:
            log.append(t)
        q *= -gain
        reused[:] = q - v + np.sin(t)
        return reused

    for function in (control, partial(control, gain=5)):
        physics.simulate(ARM, [[1, 0], [0, 1], [1, 0]], times=[0.1, 0.25], dt=dt, control=function)
    assert log


def test_a_torque_that_impedance_ignores():
    with pytest.warns(PhysicsWarning, match="impedance adds no constant torque") as caught:
        Controller("impedance", point=[1, 0], torque=[0, 2])
    assert caught[0].filename == __file__
    Controller("impedance", point=[1, 0], torque=[0, 0])
    Controller("pd", REST, torque=[0, 2])
