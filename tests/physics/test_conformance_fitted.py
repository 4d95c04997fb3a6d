"""What every built-in mechanism must do, continued: carry a payload, stick, and keep within its limits."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import physics
from physics.symbolic import derivation, module
from tests.physics import coulomb
from tests.physics.lagrange import Derivation
from tests.physics.specimens import FITTED, SPECIMENS, starts, without_stops


@pytest.fixture(params=FITTED)
def name(request):
    return request.param


def test_the_nominal_model_lacks_them_all(name):
    assert FITTED[name].nominal == SPECIMENS[name]
    assert SPECIMENS[name].nominal is SPECIMENS[name]
    assert pickle.loads(pickle.dumps(FITTED[name])) == FITTED[name]


def test_a_law_knows_nothing_of_them(name):
    (q, target), (v, _) = starts(SPECIMENS[name], 2)
    control = physics.Controller("computed-torque", target)
    assert_array_equal(control.torques(FITTED[name], q, v), control.torques(SPECIMENS[name], q, v))


def test_terms_and_the_printed_derivation_match_the_lagrangian(name):
    mechanism = without_stops(FITTED[name])
    (q,), (v,) = starts(mechanism, 1)
    derived = Derivation(mechanism)
    terms = physics.terms(mechanism, q, v)
    mass, bias = derived.dynamics(q, v)
    own = derived.joints @ v
    dry = [mechanism.values[f"c{k + 1}"] for k in range(mechanism.size)]
    assert_allclose(terms.M, mass, atol=1e-12)
    assert_allclose(terms.h + terms.g, bias, atol=1e-12)
    assert_allclose([terms.kinetic, terms.potential], derived.energies(q, v), atol=1e-12)
    assert_allclose(terms.at_joints(terms.friction), -derived.friction * own - dry * np.sign(own), atol=1e-12)
    printed = {}
    exec(module.as_python(derivation.Derivation(mechanism)), printed)
    assert_allclose(printed["acceleration"](q, v), terms.acceleration, atol=1e-11)


def test_forward_dynamics_undoes_inverse_dynamics_at_rest_too(name):
    mechanism = without_stops(FITTED[name])
    q, v = starts(mechanism, 40)
    random = np.random.default_rng(0)
    v[:30] = 0
    own = random.normal(size=q.shape) * random.integers(0, 2, q.shape)
    acceleration = np.linalg.solve(mechanism.joints, own.T).T
    terms = physics.terms(mechanism, q, v)
    assert_allclose(terms.forward(terms.inverse(acceleration)), acceleration, atol=1e-10)


def test_pd_stops_where_true_coulomb_friction_stops_it(name):
    mechanism = without_stops(FITTED[name])
    (q, target), _ = starts(mechanism, 2)
    mechanism = mechanism.replace(g=0)
    run = physics.simulate(mechanism, q, times=[1.5], control=physics.Controller("pd", target, kp=60, kd=9))

    def torque(t, q, v):
        return mechanism.joints @ (60 * (target - q) - 9 * v)

    wanted = coulomb.follow(mechanism, q, 0 * q, 1.5, torque)
    assert_allclose(run.q[0], wanted[: mechanism.size], rtol=0, atol=1e-4)
    assert run.heat[0] == pytest.approx(wanted[-1], rel=1e-4)


def test_the_limits_hold_and_the_energy_balances(name):
    mechanism = FITTED[name]
    torque = np.linspace(25, -12, mechanism.size)
    run = physics.simulate(
        mechanism,
        mechanism.hanging,
        times=np.linspace(0, 1, 200),
        control=physics.Controller("torque", torque=torque),
    )
    own = run.q @ mechanism.joints.T
    depth = np.abs(own - np.clip(own, *mechanism.limits)).max()
    assert 0 < depth < 0.03
    assert np.ptp(run.energy - run.work + run.heat) < 1e-5 * run.heat[-1]


def test_a_member_equals_its_solo_run(name):
    mechanism = FITTED[name]
    _, v = starts(mechanism, 70)
    v *= np.geomspace(1e-4, 5, 70)[:, None]  # so that they stick at different times
    many = physics.simulate(mechanism, mechanism.hanging, v, [0.2], dt=2e-4)
    for member in (0, 31, 40, 69):
        solo = physics.simulate(mechanism, mechanism.hanging, v[member], [0.2], dt=2e-4)
        for key in ("q", "v", "heat"):
            assert_array_equal(getattr(many, key)[:, member], getattr(solo, key))


@pytest.mark.parametrize("name", ["pendulum", "telescopic", "gantry"])
def test_members_can_have_them_though_the_lead_has_none(name):
    plain, fitted = SPECIMENS[name], FITTED[name]
    vary = {key: [0, fitted.values[key]] for key in fitted.given.keys() - plain.given.keys()}
    v = np.full(plain.size, 6.0)
    run = physics.simulate(plain, fitted.hanging, v, [0.3], dt=1e-4, vary=vary)
    for member, mechanism in enumerate([plain, fitted]):
        solo = physics.simulate(mechanism, fitted.hanging, v, [0.3], dt=1e-4)
        for key in ("q", "v", "heat", "energy"):
            assert_allclose(getattr(run, key)[:, member], getattr(solo, key), rtol=0, atol=1e-9)


def test_inverse_kinematics_keeps_within_the_limits(name):
    mechanism = FITTED[name]
    low, high = np.clip(mechanism.limits, -2, 2)
    inside = (
        np.random.default_rng(0).uniform(low, high, (3, mechanism.size)) @ np.linalg.inv(mechanism.joints).T
    )
    reachable = mechanism.point_on(-1, 1.0, inside)
    for k, target in enumerate([*reachable, *-reachable[:1]]):
        found = physics.inverse_kinematics(mechanism, target)
        own = mechanism.joints @ found.q
        assert found.reached or k == 3
        assert_allclose(own, np.clip(own, *mechanism.limits), rtol=0, atol=1e-12)
