import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import solve_ivp

import physics
from physics import Body, Custom
from physics.arrays import HEAT_ROW, WORK_ROW, ensemble_of
from physics.compiled.kernel import never_compiling
from physics.custom.generated import GeneratedSource
from physics.forces.hand import Hand
from physics.formulas.tree import FUNCTIONS
from physics.integrate.methods import RK4
from physics.integrate.solver import Solver
from physics.integrate.stepper import Stepper
from tests.physics.custom.specimens import DRIVEN, PENDULUM

Q, V = [0.6, -0.3], [1.0, 0.5]


def energy_balance(mechanism, rows, t):
    return mechanism.energies(rows, t).sum(axis=0) - rows[WORK_ROW] + rows[HEAT_ROW]


@pytest.fixture(scope="module")
def driven():
    """DRIVEN written out again, for SymPy: M, and the Q - h - g that goes with it, T and the rate of heat."""
    t, a, s, va, vs = sp.symbols("t a s va vs")
    q, v = sp.Matrix([a, s]), sp.Matrix([va, vs])
    first = sp.Matrix([0.2 * sp.cos(9 * t) + sp.sin(a), 0.2 * sp.sin(7 * t) - sp.cos(a)])
    second = sp.Matrix([sp.sin(a) + s * sp.cos(a - 0.4), s * t / 5 - sp.cos(a)])
    u1, u2 = (each.jacobian(q) * v + each.diff(t) for each in (first, second))
    m2 = 1 + sp.sin(t) / 4
    kinetic = (1.3 * u1.dot(u1) + m2 * u2.dot(u2) + (0.1 + 0.05 * s**2) * (va + 1) ** 2) / 2
    lagrangian = sp.Matrix([kinetic - 7 * (1.3 * first[1] + m2 * second[1]) - 4 * (s - sp.sin(2 * t)) ** 2])
    damping = sp.Matrix([0.1 * (va - vs) ** 2 + 0.01 * va**4]).jacobian(v).T
    load = first.jacobian(q).T * (-0.2 * u1) + second.jacobian(q).T * sp.Matrix([0.7, -s]) - damping
    load[0] += 0.7 * sp.cos(3 * t) - 0.1 * va
    p = lagrangian.jacobian(v).T
    load += lagrangian.jacobian(q).T - p.jacobian(q) * v - p.diff(t)
    found = [p.jacobian(v).tolist(), list(load), kinetic, 0.2 * u1.dot(u1) + damping.dot(v)]
    return sp.lambdify([t, [a, s, va, vs]], found, "math", cse=True)


def test_the_double_pendulum_written_out_is_the_built_in():
    values = {"m1": 2.0, "m2": 0.7, "l1": 0.8, "l2": 1.3, "g": 7.0}
    mine, theirs = PENDULUM.replace(**values), physics.DoublePendulum(**values)
    assert mine.equations == PENDULUM.equations
    assert mine.own_forces == ()
    found, wanted = (physics.terms(each, Q, V).as_dict() for each in (mine, theirs))
    found["J"], wanted["J"] = (np.array(each["J"])[:, :2] for each in (found, wanted))  # bobs have no angle
    for key, value in wanted.items():
        assert_allclose(found[key], value, rtol=0, atol=1e-11, err_msg=key)
    runs = [physics.simulate(each, [2, 2], times=[3]).q for each in (mine, theirs)]
    assert_allclose(*runs, rtol=0, atol=1e-7)
    assert mine.reach == pytest.approx(theirs.reach)
    assert mine.parts == theirs.parts


def test_a_driven_system_follows_lagranges_equation_and_accounts_for_its_energy(driven):
    def slope(t, y):
        mass, load, _, heat = driven(t, y[:4])
        return [*y[2:4], *np.linalg.solve(mass, np.add(load, [0.5, -1])), heat]

    times = np.linspace(0, 2, 9)
    wanted = solve_ivp(slope, (0, 2), [*Q, *V, 0], "DOP853", times, rtol=1e-12, atol=1e-12).y.T
    run = physics.simulate(DRIVEN, Q, V, times, control=physics.Controller("torque", torque=[0.5, -1]))
    assert_allclose(np.column_stack([run.q, run.v, run.heat]), wanted, rtol=0, atol=1e-8)
    assert_allclose(run.kinetic, [driven(t, y[:4])[2] for t, y in zip(times, wanted, strict=True)], atol=1e-7)
    assert np.ptp(run.work) > 1
    assert np.ptp(run.energy - run.work + run.heat) < 1e-8


def test_terms_hold_at_any_time(driven):
    mass, load, *_ = driven(1.7, [*Q, *V])
    terms = physics.terms(DRIVEN, Q, V, 1.7)
    assert_allclose(terms.M, mass, rtol=0, atol=1e-12)
    assert_allclose(terms.acceleration, np.linalg.solve(mass, load), rtol=0, atol=1e-11)
    assert_allclose(terms.J[-1, :2], terms.tip_jacobian, rtol=0, atol=1e-10)


def test_computed_torque_cancels_a_moving_support():
    # The controller's model knows nothing of applied forces, so all that it leaves is theirs.
    control = physics.Controller("computed-torque", [0.1, 0.2])
    t = 0.9
    terms = physics.terms(DRIVEN, Q, V, t)
    found = terms.forward(control.torques(DRIVEN, Q, V, t) - terms.friction)
    assert_allclose(found, 100 * np.subtract([0.1, 0.2], Q) - 20 * np.array(V), rtol=0, atol=1e-10)


@pytest.mark.parametrize("part", [0, 1])
def test_the_energy_balance_closes_with_a_hand_on_a_moving_support(part):
    rows = ensemble_of(Q, V)
    before = energy_balance(DRIVEN, rows, 0.3)
    stepper = Stepper(DRIVEN, RK4, [Hand.grabbing(DRIVEN, part, 1.0, (0.8, 0.4))])
    rows = Solver(stepper, rows, start=0.3).rows_at(0.6)
    assert abs(rows[WORK_ROW, 0]) > 1
    assert_allclose(energy_balance(DRIVEN, rows, 0.6), before, rtol=0, atol=1e-7)


def test_posing_finds_the_point_at_that_time():
    (target,) = DRIVEN.point_on(1, 1.0, np.array([Q]), 2.0)
    a, s = physics.inverse_kinematics(DRIVEN, target, [0.4, 0], t=2.0).q
    assert_allclose([np.sin(a) + s * np.cos(a - 0.4), s * 2 / 5 - np.cos(a)], target, rtol=0, atol=1e-9)


def test_a_drive_that_shows_only_in_the_energy_balance_shortens_the_step():
    lifted = Custom(["s"], [Body(1, "s", "0.01*cos(700*t)")])
    run = physics.simulate(lifted, [0], times=np.linspace(0, 0.2, 23))
    assert_allclose(run.work, run.energy - run.energy[0], rtol=0, atol=1e-7)
    assert_allclose(run.kinetic, (7 * np.sin(700 * run.t)) ** 2 / 2, rtol=0, atol=1e-9)


def test_a_member_equals_its_solo_run():
    q = np.random.default_rng(0).uniform(-1, 1, (70, 2))
    many, solo = (physics.simulate(DRIVEN, each, times=[0.2], dt=0.01) for each in (q, q[45]))
    assert_array_equal([many.q[:, 45], many.v[:, 45]], [solo.q, solo.v])
    assert_array_equal(many.work[:, 45], solo.work)


def test_every_function_compiles_to_numpys_value():
    calls = {name: f"{name}(s)" if each.nin == 1 else f"{name}(s, 0.3)" for name, each in FUNCTIONS.items()}
    calls["pow"] = "s^s"
    anchors = {name: [call, 0] for name, call in calls.items()}
    system = Custom(["s"], [Body(1, "s", 0)], anchors=anchors, home=[0.5])
    s = np.linspace(-0.9, 0.9, 41).round(3)
    with np.errstate(all="ignore"):
        wanted = [each(*[s, 0.3][: each.nin]) for each in FUNCTIONS.values()] + [s**s]
    assert_allclose(system.points(ensemble_of(s[:, None]))[1:-1, 0], wanted, rtol=1e-14, atol=1e-16)


def test_the_hand_ignores_poses_where_a_formula_is_undefined():
    bowl = Custom(["s"], [Body(1, "s", "-sqrt(0.04 - s^2)")], home=[0.1], reach=1)
    hand = Hand.grabbing(bowl, 0, 1.0, (0.05, -0.3))
    assert hand.mass == pytest.approx(1)
    assert 0 < bowl.rate_bounds.depth <= 0.2 * 9.81 + 1e-12
    with pytest.raises(physics.InvalidValue, match="not finite in this pose"):
        physics.simulate(bowl, [0.3], times=[1])


def test_sympy_expressions_make_the_same_system():
    t, m1, m2, l1, l2 = sp.symbols("t m1 m2 l1 l2")
    a, b = sp.Function("a")(t), sp.Symbol("b")
    first = l1 * sp.Matrix([sp.sin(a), -sp.cos(a)])
    second = first + l2 * sp.Matrix([sp.sin(b), -sp.cos(b)])
    bodies = [Body(m1, *first), Body(m2, *second)]
    values = dict.fromkeys([m1, m2, l1, l2], 1)
    assert Custom([a, b], bodies, values) == PENDULUM
    damped = Custom([a, b], bodies, values, dissipation=sp.E * sp.Abs(a.diff(t)) ** 3 / 3)
    assert damped.definition.dissipation == "exp(1)*Abs(a')**3/3"
    for bad in (sp.I * b, sp.gamma(b), a.diff(t, 2), sp.oo, sp.Symbol("a + b"), sp.Function("f")(b)):
        with pytest.raises(physics.InvalidValue, match=r"^potential"):
            Custom([a, b], bodies, values, potential=bad)


def test_it_is_an_immutable_value():
    changed = DRIVEN.replace(self=3.0)
    assert changed != DRIVEN
    assert changed.values["self"] == 3
    assert changed.parameters[0] == DRIVEN.parameters[0]
    assert len({changed.replace(self=0.7), DRIVEN, pickle.loads(pickle.dumps(DRIVEN))}) == 1
    assert eval(repr(DRIVEN)) == DRIVEN
    for name, value in [("I", -1), ("E", np.nan), ("E", None), ("E", "1"), ("e", 1), ("g", -1)]:
        with pytest.raises(physics.InvalidValue, match=f"^{name} = "):
            DRIVEN.replace(**{name: value})


@pytest.mark.parametrize(
    ("x", "y", "angle", "unit"),
    [
        ("sin(q)", "cos(q)", None, "rad"), ("q + sin(q)", "cos(q)", None, "rad"), ("2*q", 0, "-q", "rad"),
        ("sin(t - 2*q)", "cos(t - 2*q)", None, "rad"), ("q", "cos(q)", None, "m"), ("q^3 + q", 0, None, "m"),
        ("-q", 0, "q/R", "m"), ("R*sin(q/R)", "R*cos(q/R)", None, "m"),
    ],
)  # fmt: skip
def test_units_are_inferred_and_can_be_set(x, y, angle, unit):
    arguments = ["q"], [Body(1, x, y, angle=angle)], {"R": 2}
    other = "m" if unit == "rad" else "rad"
    assert Custom(*arguments).coordinates[0].unit == unit
    assert Custom(*arguments, units={"q": other}).coordinates[0].unit == other


@pytest.mark.parametrize("size", [1e-6, 1.0, 1e9])
def test_the_reach_frames_an_orbit_at_any_scale(size):
    # At 1.2 times a circular orbit's speed, the far point is 1.44 / 0.56 times as far as the near one.
    planet = Body(1, "r*cos(a)", "r*sin(a)")
    home = [[size, 0], [0, 1.2]]
    with never_compiling():
        orbit = Custom(["r", "a"], [planet], {"g": 0, "k": size**3}, potential="-k/r", home=home)
        assert 1 < orbit.reach / (size * 1.44 / 0.56) < 1.5


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"coordinates": ["a", "spare"]}, "spare moves no mass: no x, y or angle"),
        ({"coordinates": ["a", "b"], "bodies": [Body(1, "a + b", 0)]}, "b moves no mass: what it moves"),
        ({"bodies": [Body(0, "a", 0)]}, "a moves no mass"),
        ({"bodies": [Body(1, "a^2", 0)], "home": [0]}, "home = [0.0]: the mass matrix is singular"),
        ({"potential": "1/a", "home": [0]}, "potential = '1/a': is not a finite, real number at a = 0"),
        ({"potential": "sqrt(-1 - a^2)"}, "potential = 'sqrt(-1 - a^2)': is not a finite"),
        ({"bodies": [Body("1 - 2", "a", 0)]}, "bodies.1.mass = '1 - 2': cannot be negative"),
        ({"bodies": [Body(1, "a", 0, torque=1)]}, "has no angle"),
        ({"bodies": [{"mass": 1, "x": "a"}]}, "has no y"),
        ({"bodies": [Body(True, "a", 0)]}, "bodies.1.mass = True"),
        ({"bodies": [Body(1, "a", 0, force=[1])]}, "needs 2 entries"),
        ({"bodies": [Body(1, "a", 0)] * 25}, "from 1 to 24"),
        ({"coordinates": [f"a{k}" for k in range(13)]}, "from 1 to 12"),
        ({"coordinates": ["a", "a"]}, "already"), ({"coordinates": ["t"]}, "t is the time"),
        ({"coordinates": ["g"]}, "gravity"), ({"parameters": {"a": 1}}, "a parameter"),
        ({"parameters": {"x\nimport os": 1}}, "is not a name"), ({"coordinates": "a"}, "must be a list"),
        ({"rods": [["origin", "bob"]]}, "rods = 'bob': is not a point; there are origin, 1"),
        ({"anchors": {"origin": [0, 0]}}, "another point"), ({"units": {"a": "kg"}}, '"rad" or "m"'),
        ({"ranges": {"g": [2, 1]}}, "lower value"), ({"reach": 0}, "greater than 0"),
        ({"bodies": [Body(1, "*".join(f"sin({k}*a+{j})" for k in range(99)), 0) for j in range(9)]}, "4,000"),
    ],
)  # fmt: skip
def test_what_makes_no_sense_is_refused_without_compiling(changes, message):
    with never_compiling(), pytest.raises(physics.InvalidValue, match=re.escape(message)):
        Custom(**{"coordinates": ["a"], "bodies": [Body(1, "a", 0)], **changes})


def test_no_name_or_number_of_the_users_is_in_the_source():
    def text(name, number):
        system = Custom([name], [Body(number, f"sin({name})", f"k_{name}*t")], {f"k_{name}": 1})
        return system.system_equations.source.text

    assert text("lambda", 3.25) == text("θ", 17.5)


def test_a_warm_start_compiles_nothing_and_never_imports_sympy():
    PENDULUM.energies(ensemble_of(Q))
    code = f"""
import sys, physics
from physics import Custom
system = {PENDULUM!r}
system.energies(physics.arrays.ensemble_of([1, 2]))
print(system.equations.terms.compiled.cache_hits, "sympy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["1", "False"]


@pytest.mark.parametrize("fault", ["unwritable", "damaged"])
def test_kernels_work_with_a_faulty_cache(fault, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    folder = tmp_path / "file" if fault == "unwritable" else tmp_path
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(folder))
    text = PENDULUM.system_equations.source.text + f"# {fault}\n"
    if fault == "damaged":
        GeneratedSource(text).kernels["place"].prepare()
        files = [each for each in (tmp_path / "swinglab").rglob("*") if each.is_file()]
        assert {each.suffix for each in files} - {".lock", ""} == {".py", ".nbi", ".nbc", ".checksum"}
        for each in files:
            each.write_text("raise SystemExit")
    system = PENDULUM.replace()
    system.equations = system.equations._replace(place=GeneratedSource(text).kernels["place"])
    assert_allclose(system.points(ensemble_of([np.pi / 2, 0]))[-1, :, 0], [1, -1])
