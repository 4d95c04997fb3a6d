import json
from math import pi, sqrt

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from scipy.optimize import fsolve
from scipy.signal import cont2discrete

from app.scene.storage import load_scene
from physics import (
    Circle,
    Controller,
    Custom,
    DoublePendulum,
    InvalidValue,
    NotApplicable,
    PhysicsWarning,
    TwoLinkArm,
    linearise,
    simulate,
)
from physics.control.swing_up.tracking import balance_of
from tests.cli.invoke import swinglab
from tests.physics.lagrange import Derivation
from tests.physics.linear.reference import derived_state_space
from tests.physics.specimens import SPECIMENS

ARM = SPECIMENS["arm"]
TARGET = np.array([0.4, 1.0])


def assert_same_poles(found, wanted, rtol=1e-6):
    """As polynomials, which need no order and do not mind a double root."""
    size = np.abs(wanted).max()
    assert_allclose(np.poly(found / size), np.poly(np.divide(wanted, size)), rtol=rtol, atol=1e-9)


def oscillator(**parameters):
    """Its spring stiffens at the length a, about the place p, and F pushes it."""
    return Custom(
        ["x"],
        parameters={"m": 1, "k": 1, "a": 1, "p": 0, "c": 0, "F": 0, **parameters},
        lagrangian="m*x'^2/2 - k*a^2*cosh((x - p)/a)",
        forces={"x": "F - c*x'"},
        home=[parameters.get("p", 0)],
        quiet=True,
    )


@pytest.mark.parametrize("name", ["pendulum", "arm", "telescopic"])
@pytest.mark.parametrize("passive", [[], [1], [2]])
def test_a_and_b_are_those_of_sympys_equations(name, passive):
    mechanism = SPECIMENS[name]
    q = np.random.default_rng(len(name)).uniform(0.3, 0.55, 2)
    found = linearise(mechanism, q, control=Controller("none", passive=passive))
    a, b, holding = derived_state_space(mechanism, q, [k for k in range(2) if k + 1 not in passive])
    assert_allclose(found.A, a, rtol=1e-8, atol=1e-8)
    assert_allclose(found.B, b, rtol=1e-12)
    assert_allclose(found.torque, holding, rtol=1e-12)
    assert_same_poles(found.eigenvalues, np.linalg.eigvals(a))
    assert ("is passive" if passive else "no equilibrium by itself") in found.notes[0]


def test_a_hanging_pendulum_has_its_normal_frequencies():
    found = linearise(DoublePendulum())
    omega = [sqrt((2 + way * sqrt(2)) * 9.81) for way in (-1, 1)]
    assert_allclose(found.eigenvalues, np.outer(omega, [1j, -1j]).ravel(), rtol=1e-10)
    assert not found.eigenvalues.real.any() and found.notes == ()
    assert found.K is found.closed_loop_eigenvalues is None


def test_a_custom_system_has_its_forces_and_its_gyroscopic_terms():
    x, y, u, v = symbols = sp.symbols("x y u v")
    texts = "(x'^2 + (2 + sin(x))*y'^2)/2 + 3*x*y' - x^4 - x*y", "-y*x' - 0.3*sin(y')", "x^2 - y'*abs(y')"
    lagrangian, *forces = (sp.sympify(each.replace("x'", "u").replace("y'", "v")) for each in texts)
    forces[1] = x**2  # quadratic drag has no slope at rest
    momenta = sp.Matrix([lagrangian]).jacobian([u, v]).T
    bias = momenta.jacobian([x, y]) * sp.Matrix([u, v]) - sp.Matrix([lagrangian]).jacobian([x, y]).T
    at = dict(zip(symbols, [0.5, 0.7, 0, 0], strict=True))
    wanted = -momenta.jacobian([u, v]).subs(at).inv() * (bias - sp.Matrix(forces)).jacobian(symbols).subs(at)
    system = Custom(["x", "y"], lagrangian=texts[0], forces={"x": texts[1], "y": texts[2]}, quiet=True)
    assert_allclose(linearise(system, [0.5, 0.7]).A[2:], np.array(wanted, float), rtol=0, atol=1e-6)


@pytest.mark.parametrize(("m", "k", "a"), [(1, 4, 1), (1e-9, 5e2, 1e-8), (1e9, 1e-5, 1e6)])
def test_any_scale_gives_the_closed_form(m, k, a):
    c = 0.2 * sqrt(k * m)
    system = oscillator(m=m, k=k, a=a, p=3 * a, c=c)
    stiffness = k * np.cosh(0.5)
    weights = {"state_weights": [1 / a**2, 0], "torque_weights": 1 / (k * a) ** 2}
    found = linearise(system, control=Controller("lqr", [3.5 * a], **weights))
    assert_allclose(found.A, [[0, 1], [-stiffness / m, -c / m]], rtol=1e-8)
    assert_allclose(found.torque, k * a * np.sinh(0.5), rtol=1e-10)
    kp = np.hypot(stiffness, k) - stiffness
    kd = sqrt(c**2 + 2 * m * kp) - c
    assert_allclose(found.K, [[kp, kd]], rtol=1e-7)
    assert_same_poles(found.closed_loop_eigenvalues, np.roots([m, c + kd, stiffness + kp]))


def test_it_says_what_a_linear_system_cannot_show():
    assert "depends on time" in linearise(load_scene("kapitza").mechanism, [0]).notes[0]
    corner = Custom(["x"], lagrangian="x'^2/2 - abs(x)^1.5", quiet=True)
    with pytest.raises(NotApplicable, match="corner"):
        linearise(corner, [0])
    moving = linearise(ARM, control=Controller("pd", Circle([1, 0], 0.1)))
    assert moving.closed_loop_eigenvalues is None and "the target moves" in moving.notes[-1]
    assert "at its limit" in linearise(ARM, control=Controller("pd", TARGET, limit=1)).notes[-1]
    with pytest.raises(InvalidValue, match="target"):
        linearise(ARM, [0, 0], control=Controller("lqr", TARGET))


def test_computed_torque_puts_the_poles_where_its_gains_say():
    found = linearise(TwoLinkArm(), control=Controller("computed-torque", TARGET, kp=[100, 25], kd=[20, 6]))
    assert_allclose(found.closed_loop_eigenvalues, [-3 + 4j, -3 - 4j, -10, -10], rtol=1e-5)
    assert not found.closed_loop_eigenvalues.imag[2:].any()


def test_the_poles_of_pd_are_about_the_pose_to_which_it_sags():
    rest = fsolve(lambda q: 30 * (TARGET - q) - Derivation(ARM).dynamics(q, [0, 0])[1], TARGET, xtol=1e-13)
    a, b, _ = derived_state_space(ARM, rest, [0, 1])
    found = linearise(ARM, control=Controller("pd", TARGET, kp=30, kd=2))
    assert_same_poles(found.closed_loop_eigenvalues, np.linalg.eigvals(a - b @ np.kron([30, 2], np.eye(2))))
    assert f"q1 = {rest[0]:.3g} rad" in found.notes[-1]


def test_pid_has_a_pole_for_each_integral():
    found = linearise(oscillator(F=0.5), control=Controller("pid", [1], kp=5, ki=7, kd=2))
    assert_same_poles(found.closed_loop_eigenvalues, np.roots([1, 2, 5 + np.cosh(1), 7]))
    pendulum = SPECIMENS["pendulum"]
    a, b, _ = derived_state_space(pendulum, TARGET, [0, 1])
    joints = Derivation(pendulum).joints
    loop = np.block([[a - b @ np.kron([30, 2], joints), b], [np.kron([-50, 0], joints), np.zeros((2, 2))]])
    found = linearise(pendulum, control=Controller("pid", TARGET, kp=30, ki=50, kd=2))
    assert_same_poles(found.closed_loop_eigenvalues, np.linalg.eigvals(loop))


def test_a_sampled_loop_has_the_poles_of_scipys_discrete_system():
    found = linearise(ARM, control=Controller("lqr", TARGET, rate=20))
    step, push, *_ = cont2discrete((found.A, found.B, np.eye(4), np.zeros((4, 2))), 1 / 20)
    assert_same_poles(np.exp(found.closed_loop_eigenvalues / 20), np.linalg.eigvals(step - push @ found.K))


@pytest.mark.parametrize("latency", [0, 0.03, 0.1, 0.17])
def test_a_late_pid_moves_as_its_poles_say(latency):
    """The samples of a linear system satisfy the recurrence whose roots are its poles."""
    system = oscillator(c=0.3)
    control = Controller("pid", [0], kp=5, ki=3, kd=2, rate=10, latency=latency)
    z = np.exp(linearise(system, control=control).closed_loop_eigenvalues / 10)
    x = simulate(system, [1e-5], times=np.arange(5, 30) / 10, control=control, dt=1e-3).q[:, 0]
    assert np.abs(np.convolve(x, np.poly(z), "valid")).max() < 1e-8 * np.abs(x).max()


def test_lqr_warns_if_it_is_sampled_too_slowly():
    settings = {"law": "lqr", "target": [pi / 2, 0], "passive": [1]}
    run = simulate(ARM, [1.575, 0], times=[10], control=Controller(**settings, rate=200))
    assert_allclose(run.q, [[pi / 2, 0]], atol=1e-6)
    with pytest.warns(PhysicsWarning, match="unstable when it is sampled at 200 Hz with a latency of 0.2 s"):
        simulate(ARM, [1.575, 0], times=[0.1], control=Controller(**settings, rate=200, latency=0.2))
    result = swinglab("linearise cart-pole --set control.law=lqr --set control.rate=2")
    assert "unstable when it is sampled" in result.stderr


def test_the_command_gives_the_carts_textbook_system():
    found = json.loads(swinglab("linearise cart-pole --set control.law=lqr --json").stdout)
    assert (found["q"], found["driven"], found["notes"]) == ([0, 0], [1], [])
    assert_allclose(found["A"][2:], [[0, 9.81 / 2, 0, 0], [0, 9.81 * 3 / 2, 0, 0]], rtol=1e-10, atol=1e-12)
    assert_allclose(found["B"], [[0], [0], [0.5], [0.5]])
    fall = sqrt(9.81 * 3 / 2)
    assert_allclose(found["eigenvalues"], [[fall, 0], [0, 0], [0, 0], [-fall, 0]], rtol=1e-10)
    closed = np.linalg.eigvals(found["A"] - np.dot(found["B"], found["K"]))
    assert_same_poles(np.dot(found["closed_loop_eigenvalues"], [1, 1j]), closed)
    assert "no equilibrium: joint 2 is passive" in swinglab("linearise cart-pole").stdout


def test_impedance_is_a_spring_at_the_tip():
    derived = Derivation(ARM)
    tip = np.array(derived.jacobians(TARGET)[-1], float)
    mass = derived.dynamics(TARGET, [0, 0])[0]
    pulls = np.hstack([50 * tip.T @ tip, 4 * tip.T @ tip + np.diag(derived.friction)])
    wanted = np.linalg.eigvals(np.vstack([np.eye(2, 4, 2), -np.linalg.solve(mass, pulls)]))
    control = Controller("impedance", point=derived.ends(TARGET)[-1], kp=50, kd=4)
    assert_same_poles(linearise(ARM, [0, 0.5], control=control).closed_loop_eigenvalues, wanted)


def test_a_swing_up_has_the_poles_of_its_balance():
    control = Controller("swing-up", [pi / 2, 0], passive=[1], limit=20)
    found = linearise(ARM, control=control)
    assert_allclose(found.K, balance_of(control, control.law_for(ARM).rig).K)
    assert_same_poles(found.closed_loop_eigenvalues, np.linalg.eigvals(found.A - found.B @ found.K))


def test_a_payload_moves_the_poles_but_not_the_gain_and_dry_friction_is_left_out():
    control = Controller("lqr", [pi / 2, 0], passive=[1])
    bare = linearise(TwoLinkArm(), control=control)
    loaded = linearise(TwoLinkArm(payload=0.1, c1=0.5), control=control)
    assert_allclose(loaded.K, bare.K)
    # The same mass, as part of link 2.
    centre = 0.6 / 1.1
    same = TwoLinkArm(m2=1.1, lg2=centre, i2=1 / 3 + 0.1 - 1.1 * centre**2)
    a, b, _ = derived_state_space(same, control.target, [1])
    assert_same_poles(loaded.closed_loop_eigenvalues, np.linalg.eigvals(a - b @ bare.K))
    assert loaded.notes == ("Dry friction is left out.",)
