"""Members that differ in a parameter: each must move as the mechanism with its values does alone."""

import pickle

import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import solve_ivp

from physics import (
    Body,
    Chain,
    Circle,
    Controller,
    Custom,
    DoublePendulum,
    InvalidValue,
    PhysicsWarning,
    TelescopicArm,
    TwoLinkArm,
    simulate,
    terms,
)
from physics.arrays import coordinates, ensemble_of, variants, without_variants
from physics.chaos.dynamics import Dynamics, finished
from physics.chaos.poincare import follow_section
from physics.forces.hand import Hand
from physics.mechanisms.variation import varied
from tests.physics.custom.specimens import DRIVEN
from tests.physics.specimens import SPECIMENS, starts

MECHANISMS = {**SPECIMENS, "stops": TelescopicArm(stop=-0.1, travel=0.3), "custom": DRIVEN}

# A mass on a spring, with a push that starts at the time `start`.
SPRING = Custom(
    ["x"],
    [Body("m", "x", 0, force=["F*(1 + sign(t - start))/2", 0], friction="c")],
    {"m": 1.0, "k": 1.0, "F": 0.0, "start": 0.5, "c": 0.0},
    potential="k*x^2/2",
)


def assert_each_moves_as_alone(mechanism, q, v, vary, members, tolerance=1e-11, **options):
    run = simulate(mechanism, q, v, [0.13, 0.3], vary=vary, **options)
    q, v, _ = np.broadcast_arrays(q, v, run.q[0])
    for k in members:
        own = mechanism.replace(**{name: values[k] for name, values in vary.items()})
        alone = simulate(own, q[k], v[k], run.t, **options)
        for name in ("q", "v", "kinetic", "potential", "work", "heat", "points"):
            assert_allclose(
                getattr(run, name)[:, k], getattr(alone, name), tolerance, tolerance, err_msg=name
            )


@pytest.mark.parametrize("name", MECHANISMS)
def test_every_parameter_can_differ_at_once(name):
    mechanism = MECHANISMS[name]
    random = np.random.default_rng(1)
    vary = {key: value * random.uniform(0.7, 1.3, 43) for key, value in mechanism.values.items()}
    q, v = starts(mechanism, 43)
    if name == "stops":
        q[:, 1] = 0.15
    assert_each_moves_as_alone(mechanism, q, v, vary, [0, 9, 31, 42], dt=1e-4)


@pytest.mark.parametrize(
    ("mechanism", "vary"),
    [
        (DoublePendulum(), {"l2": [1, 0.5, 2]}),  # lg2 follows
        (DoublePendulum(lg2=0.4), {"l2": [1, 0.5, 2]}),  # but not once it is given
        (TwoLinkArm(), {"m2": [1, 3, 5], "l1": [1, 2, 0.3]}),  # so do the inertias
        (DoublePendulum(), {"b2": [0, 0.5, 2]}),  # the lead has no friction
        (DoublePendulum(), {"g": [0, 1.62, 24.8]}),
        (Chain(), {"b1": [0, 1, 2], "l3": [1, 0.2, 3]}),
        (TelescopicArm(stop=0.9), {"travel": [0, 0.2, 0.25]}),  # the lead has no stops
        (TelescopicArm(k=20), {"l1": [1, 0.5, 2]}),  # the spring's slack follows
    ],
)
def test_defaults_and_forces_follow_each_member(mechanism, vary):
    assert_each_moves_as_alone(
        mechanism, np.ones(mechanism.size), 2 * np.ones(mechanism.size), vary, range(3), dt=1e-4
    )


@pytest.mark.parametrize(
    "control",
    [
        Controller("pd", [0.5, 1], limit=30),
        Controller("pd", Circle([1, 0.3], 0.3)),
        lambda t, q, v: [np.sin(5 * t) - q[0], -v[1]],
    ],
)
def test_motors_drive_each_member(control):
    vary = {"m2": np.linspace(1, 3, 35), "b1": np.linspace(0, 1, 35)}
    assert_each_moves_as_alone(TwoLinkArm(), [0.1, 0.8], [0, 0], vary, [0, 20, 34], dt=5e-3, control=control)


def test_a_function_drives_each_member_at_the_automatic_step():
    options = {"tolerance": 1e-7, "control": lambda t, q, v: [1.0, -v[1]]}
    assert_each_moves_as_alone(TwoLinkArm(), [0.1, 0.8], [0, 0], {"m2": [1, 3]}, [1], **options)


def test_one_controller_with_the_leads_model_and_path_drives_every_member():
    lead = TwoLinkArm()
    control = Controller("computed-torque", Circle([1, 0], 0.3), limit=60)
    vary = {"l2": [1, 1.3], "m1": [1, 2]}
    run = simulate(lead, [0, 1], times=[0.3], control=control, vary=vary)

    def slopes(t, y, plant):
        return [*y[2:], *terms(plant, y[:2], y[2:]).forward(torque(t, y[:2], y[2:]))]

    def torque(t, q, v):
        wanted_q, wanted_v, wanted_a = control.reference(lead, [t])[:, 0]
        return terms(lead, q, v).inverse(wanted_a + 100 * (wanted_q - q) + 20 * (wanted_v - v)).clip(-60, 60)

    wanted = solve_ivp(slopes, (0, 0.3), [0, 1, 0, 0], args=(TwoLinkArm(l2=1.3, m1=2),), rtol=1e-7, atol=1e-9)
    assert_allclose([*run.q[0, 1], *run.v[0, 1]], wanted.y[:, -1], rtol=0, atol=1e-5)
    assert_allclose(run.q[0, 0], simulate(lead, [0, 1], times=[0.3], control=control).q[0], atol=1e-7)


def test_the_hand_pulls_each_member_by_its_own_point():
    mechanism, rows = varied(DoublePendulum(), ensemble_of([1, 2]), {"l2": [1, 1.5]})
    hand = Hand.grabbing(mechanism, 1, 1.0, (1.0, 0.5))
    together = Dynamics(mechanism, (hand,), dt=1e-3).solver(rows).rows_at(1.5)
    assert_allclose(mechanism.points(together)[-1], [[1, 1], [0.5, 0.5]], atol=0.05)
    assert np.ptp(coordinates(together), axis=1).min() > 0.1


def test_a_light_inner_bob_agrees_with_scipy_at_the_automatic_step():
    def slopes(t, y, m1):
        a, b, da, db = y
        mass = [[m1 + 1, np.cos(a - b)], [np.cos(a - b), 1]]
        forces = (
            -(db**2) * np.sin(a - b) - (m1 + 1) * 9.81 * np.sin(a),
            da**2 * np.sin(a - b) - 9.81 * np.sin(b),
        )
        return [da, db, *np.linalg.solve(mass, forces)]

    masses = np.full(200, 5.0)
    masses[77] = 1e-3  # which no even sample holds
    run = simulate(DoublePendulum(), [1, 1.5], times=[1], vary={"m1": masses})
    for k in (0, 77):
        wanted = solve_ivp(
            slopes, (0, 1), [1, 1.5, 0, 0], "DOP853", args=(masses[k],), rtol=1e-12, atol=1e-12
        )
        assert_allclose([*run.q[0, k], *run.v[0, k]], wanted.y[:, -1], rtol=0, atol=1e-6)


def test_the_stiffest_member_sets_the_step_though_no_value_of_it_is_extreme():
    k, m = np.ones((2, 300))
    k[[5, 6]] = m[[5, 6]] = 1e3, 1e-3
    k[101], m[101] = 500, 2e-3
    run = simulate(SPRING, [1], times=[0.2], vary={"k": k, "m": m})
    assert_allclose(run.q[0, :, 0], np.cos(np.sqrt(k / m) * 0.2), rtol=0, atol=1e-6)


def test_each_member_has_its_own_switch():
    start = np.linspace(0.1, 0.9, 7)
    run = simulate(SPRING.replace(F=2), [0], times=[1], dt=0.01, vary={"start": start})
    assert_allclose(run.q[0, :, 0], 2 * (1 - np.cos(1 - start)), rtol=0, atol=1e-9)
    assert_allclose(run.energy, run.work, rtol=0, atol=1e-9)
    with pytest.raises(InvalidValue, match="100 values at most"):
        simulate(SPRING, [0], times=[1], vary={"start": np.linspace(0, 1, 101)})


def test_a_mass_that_jumps_and_a_thin_barrier_are_each_members_own():
    body = Body("2 + J*sign(t - 0.05)", "x", 0)
    system = Custom(["x"], [body], {"J": 0.0, "at": 0.2}, potential="50*exp(-((x - at)/1e-3)^2)")
    vary = {"J": [0, 0.5, -0.5], "at": [0.2, 0.3, 0.1]}
    assert_each_moves_as_alone(system, [0], [2], vary, range(3), tolerance=1e-5)


def test_the_energy_of_a_member_that_the_step_does_not_suit_is_reported():
    with pytest.warns(PhysicsWarning, match="energy went wrong"):
        simulate(DoublePendulum(), [2, 2.5], times=[3], dt=4e-3, vary={"m1": [1, 1, 0.02]})


def test_a_member_gets_the_same_bits_among_any_others():
    mechanism, rows = varied(SPECIMENS["triple"], ensemble_of([1, 2, 3]), {"m2": np.linspace(1, 2, 100)})
    dynamics = Dynamics(mechanism, dt=1e-3)
    some = [99, 3, 40]
    whole = dynamics.solver(rows).rows_at(0.2005)
    assert_array_equal(dynamics.solver(rows[:, some]).rows_at(0.2005), whole[:, some])
    assert_array_equal(variants(whole), range(100))


def test_a_section_follows_each_member():
    mechanism, rows = varied(DoublePendulum(), ensemble_of([0.5, 0.2]), {"l2": np.linspace(1, 2, 40)})
    section = finished(follow_section(Dynamics(mechanism, dt=1e-3), rows, 5.0))
    alone = finished(
        follow_section(Dynamics(DoublePendulum(l2=2), dt=1e-3), without_variants(rows[:, :1]), 5.0)
    )
    assert len(alone.t)
    assert_allclose(section.t[section.orbit == 39], alone.t, rtol=0, atol=1e-10)


@pytest.mark.parametrize("mechanism", [DoublePendulum(), Chain(), SPRING], ids=repr)
def test_a_variation_survives_pickling(mechanism):
    mechanism, rows = varied(mechanism, ensemble_of(np.ones(mechanism.size)), {"g": [1, 2]})
    assert_array_equal(pickle.loads(pickle.dumps(mechanism)).energies(rows), mechanism.energies(rows))


@pytest.mark.parametrize(
    ("mechanism", "vary", "message"),
    [
        (
            DoublePendulum(),
            {"m2": [1, 0.5, -0.25, 2]},
            "member 2 has m2 = -0.25, but the mass of link 2 must be",
        ),
        (DoublePendulum(), {"m2": [-1, 1]}, "member 0 has m2 = -1"),
        (DoublePendulum(), {"lg2": [1, 0]}, "member 1 has lg2 = 0, but link 2 then has no inertia"),
        (Chain(), {"b3": [1, -1]}, "member 1 has b3 = -1"),
        (SPRING, {"m": [1, -2]}, "member 1 has m = -2, but the mass of body 1 cannot be negative"),
        (Custom(["x"], [Body("a^2 - 1", "x", 0)], {"a": 2}), {"a": [-2, 0.5, 3]}, "member 1 has a = 0.5"),
        (DoublePendulum(), {"m3": [1]}, "the parameters are m1"),
        (DoublePendulum(), {"m1": [1, 2], "m2": [1]}, "the same number of values"),
        (DoublePendulum(), {"m1": [1, np.nan]}, "must be finite"),
        (DoublePendulum(), {"m1": 2}, "has shape"),
        (DoublePendulum(), ["m1"], "a value for each member"),
    ],
)
def test_a_bad_member_is_named(mechanism, vary, message):
    with pytest.raises(InvalidValue, match=message):
        simulate(mechanism, np.ones(mechanism.size), times=[1], vary=vary)


def test_a_table_says_which_value_each_row_has():
    table = simulate(DoublePendulum(), [0, 0], times=[0, 1], vary={"l2": [1, 2, 3]}).table()
    assert_array_equal(table["parameters.l2"], [1, 2, 3, 1, 2, 3])
    assert_allclose(table["y2"], -1 - table["parameters.l2"])


def test_the_values_must_match_the_starts():
    with pytest.raises(InvalidValue, match="each of the 3 starts"):
        simulate(DoublePendulum(), np.ones((3, 2)), times=[1], vary={"g": [1, 2]})


def test_a_parameter_may_be_named_by_its_symbol():
    run = simulate(SPRING, [1], times=[0.4], vary={sympy.Symbol("k"): [1, 4]})
    assert_allclose(run.q.ravel(), np.cos([0.4, 0.8]))
