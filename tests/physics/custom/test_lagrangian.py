"""A typed Lagrangian and generalised forces, against SymPy and SciPy."""

import pickle
import re

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp

import physics
from physics import Body, Custom
from physics.arrays import HEAT_ROW, WORK_ROW, ensemble_of
from physics.compiled.kernel import never_compiling
from physics.forces.hand import Hand
from physics.integrate.methods import RK4
from physics.integrate.solver import Solver
from physics.integrate.stepper import Stepper
from physics.symbolic.derivation import Derivation
from physics.symbolic.formats import derive
from tests.physics.custom.specimens import PENDULUM

t, k, jump = sp.symbols("t k jump")
a, s = sp.Function("a")(t), sp.Function("s")(t)
da, ds = a.diff(t), s.diff(t)

# Every kind of term: coupled rates, single rates, time in each, and a field that is switched on at t = 1.
SMOOTH = (2 + sp.sin(t) / 2) * ((da - s) ** 2 / 2 + ds**2 + da * ds * sp.cos(a) / 3) + 9 * sp.cos(a)
SMOOTH += ds * sp.sin(a + 2 * t) - k * s**2 / (2 + sp.cos(3 * t))
FIELD = jump * (s * da + a + da**2)
FORCES = {a: -0.3 * da * sp.Abs(da), s: sp.cos(5 * t) - 0.2 * ds}
TYPED = Custom([a, s], None, {k: 9, jump: 0}, lagrangian=SMOOTH + FIELD * sp.Heaviside(t - 1), forces=FORCES)
Q, V = [0.6, -0.3], [1.0, 0.5]


def lambdified(lagrangian):
    """Of (t, q and v): M, Q - h - g, the momenta and the Hamiltonian."""
    lagrangian = lagrangian.subs({k: 9, jump: 2})
    momenta = sp.Matrix([lagrangian.diff(da), lagrangian.diff(ds)])
    load = sp.Matrix([lagrangian.diff(q) + FORCES[q] for q in (a, s)]) - momenta.diff(t)
    load = load.xreplace({a.diff(t, 2): 0, s.diff(t, 2): 0})
    found = [
        momenta.jacobian([da, ds]).tolist(),
        list(load),
        list(momenta),
        momenta.dot([da, ds]) - lagrangian,
    ]
    return sp.lambdify([t, [a, s, da, ds]], found, "math")


@pytest.fixture(scope="module")
def before():
    return lambdified(SMOOTH)


def solved(terms, times, start):
    """The state, then the heat."""

    def slope(t, y):
        mass, load, *_ = terms(t, y[:4])
        return [*y[2:4], *np.linalg.solve(mass, load), 0.3 * abs(y[2]) ** 3 + 0.2 * y[3] ** 2]

    return solve_ivp(slope, times[[0, -1]], start, "DOP853", times, rtol=1e-12, atol=1e-12).y.T


def test_it_follows_lagranges_equation_and_its_energy_is_the_hamiltonian(before):
    times = np.linspace(0, 3, 7)
    wanted = solved(before, times, [*Q, *V, 0])
    run = physics.simulate(TYPED, Q, V, times)
    assert_allclose(np.column_stack([run.q, run.v, run.heat]), wanted, rtol=0, atol=1e-7)
    hamiltonian = [before(t, y[:4])[3] for t, y in zip(times, wanted, strict=True)]
    assert_allclose(run.energy, hamiltonian, rtol=0, atol=1e-7)
    assert np.ptp(run.work) > 0.5
    assert np.ptp(run.energy - run.work + run.heat) < 1e-7


def test_a_field_that_is_switched_on_keeps_the_momenta(before):
    after = lambdified(SMOOTH + FIELD)
    state = solved(before, np.array([0, 1.0]), [*Q, *V, 0])[-1]
    mass, _, momenta, _ = after(1, state[:4])
    state[2:4] += np.linalg.solve(mass, np.subtract(before(1, state[:4])[2], momenta))
    wanted = solved(after, np.array([1.0, 2]), state)[-1]
    run = physics.simulate(TYPED.replace(jump=2), Q, V, [0, 1, 2])
    assert_allclose([*run.q[-1], *run.v[-1]], wanted[:4], rtol=0, atol=1e-7)
    assert np.ptp(run.energy - run.work + run.heat) < 1e-7


def test_its_terms_control_and_derivation_agree(before):
    mass, load, *_ = before(1.7, [*Q, *V])
    terms = physics.terms(TYPED, Q, V, 1.7)
    assert_allclose(terms.M, mass, rtol=0, atol=1e-12)
    assert_allclose(terms.acceleration, np.linalg.solve(mass, load), rtol=0, atol=1e-11)
    assert terms.J.size == terms.tip.size == terms.tip_jacobian.size == 0

    control = physics.Controller("computed-torque", [0.1, 0.2])
    found = terms.forward(control.torques(TYPED, Q, V, 1.7) - terms.friction)
    assert_allclose(found, 100 * np.subtract([0.1, 0.2], Q) - 20 * np.array(V), rtol=0, atol=1e-10)

    module = {}
    exec(derive(TYPED, "python"), module)
    assert_allclose(module["acceleration"](Q, V, 1.7), terms.acceleration, rtol=1e-11)


def test_one_too_long_to_multiply_out_is_still_derived():
    system = Custom(["x", "y"], lagrangian="(1 + x/9 + y/7 + t/5)^9*(x'^2 + y'^2 + x*y') - mod(t, 0.3)*x^2")
    assert Derivation(system).worked is None
    assert "too long to write out" in derive(system)
    module = {}
    exec(derive(system, "python"), module)
    mass, h, g, _ = module["terms"](Q, V, 0.8)
    wanted = system.system_equations.terms(np.array([9.81]), Q, V, 0.8)[2:]
    assert_allclose([*h, *g, *mass.ravel()], wanted, rtol=1e-11)


def test_the_derivation_starts_from_the_lagrangian():
    lagrangian = "m/2*(x'^2 + y'^2) + B/2*(x*y' - y*x') + E*x"
    text = derive(Custom(["x", "y"], None, dict.fromkeys("mBE", 1), lagrangian=lagrangian, forces={"y": "t"}))
    text = text.replace("\u0307", "'").replace("\u0308", "''")
    for line in ("H = ½ m x'² + ½ m y'² − E x", "m x'' − B y' − E = 0", "m y'' + B x' = t"):
        assert line in text
    assert "ℒ = ½ m (x'² + y'²) + ½ B (x y' − y x') + E x" in text
    assert "Jacobian" not in text and "9.81" not in text


def test_the_double_pendulums_lagrangian_gives_its_terms():
    lagrangian = "a'^2 + b'^2/2 + a'*b'*cos(a - b) + g*(2*cos(a) + cos(b))"
    typed = Custom(["a", "b"], [Body(7, "sin(a)", "-cos(a)")], lagrangian=lagrangian)
    found = typed.system_equations.terms(np.array([9.81]), Q, V)
    assert_allclose(found, PENDULUM.term_rows(ensemble_of(Q, V))[:, 0], rtol=0, atol=1e-13)


@pytest.mark.parametrize("start", [0.3, np.pi])
def test_the_hand_holds_the_dot_even_where_its_angle_wraps_round(start):
    system = Custom(
        **TYPED.arguments | {"ranges": {"a": [-np.pi, np.pi], "s": [-1, 1]}}, parameters=TYPED.given
    )
    rows = ensemble_of([start, 0.0])
    goal = [start + 0.2, 0.1]
    target = system.points(ensemble_of(goal))[-1, :, 0]
    hand = Hand.grabbing(system, 0, 1.0, tuple(target))
    energy = system.energies(rows).sum()
    rows = Solver(Stepper(system, RK4, [hand]), rows).rows_at(0.9)
    assert_allclose(system.points(rows)[-1, :, 0], target, rtol=0, atol=0.02)
    balance = system.energies(rows, 0.9).sum() - rows[WORK_ROW, 0] + rows[HEAT_ROW, 0]
    assert balance == pytest.approx(energy, abs=1e-3)


def test_it_is_a_value_whose_axes_stay_when_a_parameter_changes():
    assert eval(repr(TYPED)) == pickle.loads(pickle.dumps(TYPED)) == TYPED
    assert TYPED.replace(k=500).path_axes == TYPED.path_axes


@pytest.mark.parametrize("size", [1e-6, 1.0, 1e6])
@pytest.mark.parametrize("rate", [1e-4, 1.0, 1e4])
def test_the_axes_frame_the_motion_at_any_scale(size, rate):
    with never_compiling():
        spring = Custom(["x"], None, {"w": rate}, lagrangian="x'^2 - w^2*x^2", home=[size])
        lagrangian = "x'^2 + y'^2 + w*(x*y' - y*x')"
        charge = Custom(["x", "y"], None, {"w": rate}, lagrangian=lagrangian, home=[[0, 0], [size * rate, 0]])
    found = [(axis.low, axis.high) for system in (spring, charge) for axis in system.path_axes]
    wanted = np.array([(-1, 1), (-rate, rate), (-1, 1), (-2, 0)]) * size
    margins = (found - wanted) * [-1, 1] / np.ptp(wanted, axis=1, keepdims=True)
    assert ((margins > 0) & (margins < 0.15)).all()


@pytest.mark.parametrize(
    ("potential", "start", "least", "most"),
    [("-100*x^2", 1, 10, 500), ("x^4 - 100*x^2", 1e-6, 10, 12), ("x^2", 1e-200, 0.4, 2), ("x^2", 0, 1, 2)],
)
def test_the_axes_suit_a_runaway_and_a_start_at_rest(potential, start, least, most):
    system = Custom(["x"], lagrangian=f"x'^2 - ({potential})", home=[start])
    assert least < system.replace().path_axes[0].high < most


@pytest.mark.parametrize(
    ("name", "potential", "unit"),
    [
        ("a", "cos(a)", "rad"),
        ("a", "a^2", "m"),
        ("φ", 0, "rad"),
        ("theta_2", 0, "rad"),
        ("x1", "cos(x1)", "m"),
    ],
)
def test_a_coordinate_is_known_for_an_angle_by_its_sines_or_its_name(name, potential, unit):
    assert Custom([name], lagrangian=f"{name}'^2 - {potential}").coordinates[0].unit == unit


def test_the_time_in_a_drawing_is_no_drive():
    hoop = Custom(["a"], [Body(x="sin(a)*cos(9*t)", y="cos(a)")], lagrangian="a'^2 + cos(a)")
    assert not hoop.depends_on_time
    assert hoop.own_forces == ()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"lagrangian": "-sqrt(1 - x'^2 - y'^2)"}, "not quadratic in its rates"),
        ({"lagrangian": "x'^2 + y'^2 + x'^2*y'"}, "not quadratic in its rates"),
        ({"lagrangian": "x'^2 + y'^2/(1 + x')"}, "not quadratic in its rates"),
        ({"lagrangian": "x'^2 + y'^2*step(x')"}, "not quadratic in its rates"),
        ({"lagrangian": "x'^2 + x*y' - y^2"}, "is singular: its term in y'^2 is missing"),
        ({"lagrangian": 3}, "is singular: its term in x'^2 is missing"),
        ({"lagrangian": "(x' + 0.3*y')^2"}, "is singular: the other rates can undo y'"),
        ({"lagrangian": "x^2 - x'^2 - y'^2"}, "not positive definite in its rates"),
        ({"lagrangian": "x'*y'"}, "not positive definite in its rates"),
        ({"lagrangian": "x'^2 - 1e-30*y'^2"}, "not positive definite in its rates"),
        ({"lagrangian": "x'^2 + y'^2 + 3*x'*y'"}, "not positive definite in its rates"),
        ({"lagrangian": "x'^2 + x*y'^2", "home": [-0.1, 0]}, "not positive definite in this pose"),
        ({"lagrangian": "x'^2 + x^2*y'^2", "home": [0, 0]}, "singular in this pose, where y moves no mass"),
        ({"lagrangian": "x'^2 + y'^2 - 1/x", "home": [0, 0]}, "is not a finite, real number at x = 0"),
        ({"lagrangian": "x_dot^2 + y'^2"}, "is the rate x' meant?"),
        ({"lagrangian": "x*x'' + y'^2"}, "an acceleration may not stand"),
        ({"lagrangian": "L = x'^2 + y'^2"}, "write only what stands to the right"),
        ({"lagrangian": None}, "needs bodies or a lagrangian"),
        ({"potential": "x^2"}, "potential = 'x^2': cannot be used with a lagrangian"),
        ({"bodies": [Body(x="x", y="y", friction=1)]}, "bodies.1.friction = 1: with a lagrangian"),
        ({"bodies": [Body(x="x")]}, "has no y; a body needs x and y"),
        ({"anchors": {"pivot": [0, 1]}}, "drawn only with bodies"),
        ({"forces": {"z": 1}}, "forces.z = 1: z is not a coordinate; there are x, y"),
        ({"forces": ["x"]}, "must be a table"),
        ({"forces": {"x": "sgn(x')"}}, "is sign meant?"),
        ({"forces": {"x": "+".join(f"step(x - {k})" for k in range(65))}}, "over 64 steps"),
        ({"ranges": {"z": [0, 1]}}, "nor one of the axes x, y"),
    ],
)  # fmt: skip
def test_what_makes_no_sense_is_refused_without_compiling(changes, message):
    with never_compiling(), pytest.raises(physics.InvalidValue, match=re.escape(message)):
        Custom(**{"coordinates": ["x", "y"], "lagrangian": "x'^2 + y'^2", **changes})


def test_what_needs_a_tip_is_refused_without_bodies():
    with pytest.raises(physics.InvalidValue, match="no bodies has none"):
        physics.inverse_kinematics(TYPED, [0, 0])
    control = physics.Controller("pd", physics.Circle((0, 0), 0.1, 2))
    with pytest.raises(physics.InvalidValue, match="no bodies has none"):
        physics.simulate(TYPED, Q, times=[1], control=control)
