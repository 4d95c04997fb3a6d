"""What every mechanism must do."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import physics
from physics.arrays import HEAT_ROW, WORK_ROW, coordinates, ensemble_of
from physics.compiled import threads
from physics.forces.hand import Hand
from physics.integrate import stepper
from physics.integrate.methods import RK4
from physics.integrate.solver import Solver
from physics.integrate.stepper import Stepper
from physics.mechanisms.catalogue import CATALOGUE
from tests.physics.lagrange import Derivation
from tests.physics.specimens import SPECIMENS, STRAINED, starts, without_friction


@pytest.fixture(params=SPECIMENS)
def mechanism(request):
    return SPECIMENS[request.param]


def ledger(mechanism, rows):
    return mechanism.energies(rows).sum(axis=0) - rows[WORK_ROW] + rows[HEAT_ROW]


def test_the_suite_covers_the_catalogue():
    assert {each.name for each in SPECIMENS.values()} == set(CATALOGUE)


def test_energies_mass_and_points_match_the_lagrangian(mechanism):
    derived, (q, v) = Derivation(mechanism), starts(mechanism, 10)
    rows, ends = ensemble_of(q, v), [part.end for part in mechanism.parts]
    assert_allclose(mechanism.energies(rows).T, list(map(derived.energies, q, v)), rtol=0, atol=1e-12)
    masses = [mass for mass, _ in map(derived.dynamics, q, v)]
    assert_allclose(mechanism.mass_matrices(rows), masses, rtol=0, atol=1e-12)
    points = mechanism.points(rows)[ends].transpose(2, 0, 1)
    assert_allclose(points, list(map(derived.ends, q)), rtol=0, atol=1e-12)


def test_motion_under_friction_and_torque_matches_the_lagrangian(mechanism):
    (q,), (v,) = starts(mechanism, 1)
    torque = np.linspace(1.5, -0.7, mechanism.size)
    run = physics.simulate(mechanism, q, v, [1.0], torque=torque)
    wanted = Derivation(mechanism).follow(q, v, 1.0, lambda *_: torque)
    assert_allclose([*run.q[0], *run.v[0], *run.work, *run.heat], wanted, rtol=0, atol=1e-8)


@pytest.mark.parametrize(
    ("method", "order", "dt"), [("euler", 1, 2e-4), ("midpoint", 2, 1e-3), ("rk4", 4, 2e-3)]
)
def test_order_of_convergence(mechanism, method, order, dt):
    q, v = starts(mechanism, 4)
    true = physics.simulate(mechanism, q, v, [0.4], dt=1e-4).v
    coarse, fine = (
        np.linalg.norm(physics.simulate(mechanism, q, v, [0.4], method=method, dt=step).v - true)
        for step in (dt, dt / 2)
    )
    assert np.log2(coarse / fine) == pytest.approx(order, abs=0.15)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_member_equals_its_solo_run_on_any_number_of_threads(mechanism, count, monkeypatch):
    monkeypatch.setattr(threads, "THREADS", count)
    monkeypatch.setattr(threads, "_pool", threads.cache(threads._pool.__wrapped__))
    monkeypatch.setattr(stepper, "WORK_A_PIECE", 100)
    q, v = starts(mechanism, 203)
    v[::7] *= 20  # neighbours fast enough to leave the short series for the sine
    times = [0.05, 0.123]
    many = physics.simulate(mechanism, q, v, times, dt=1 / 120)
    for member in (0, 1, 31, 32, 100, 202):
        solo = physics.simulate(mechanism, q[member], v[member], times, dt=1 / 120)
        for name in ("q", "v", "heat", "energy"):
            assert_array_equal(getattr(many, name)[:, member], getattr(solo, name))


@pytest.mark.parametrize("dt", ["auto", 0.003])
def test_sampling_never_changes_a_trajectory(mechanism, dt):
    q, v = starts(mechanism, 3)
    often = np.sort([*np.random.default_rng(1).uniform(0, 0.7, 40), *np.arange(10) / 15, 0.7])
    watched, unwatched = (physics.simulate(mechanism, q, v, times, dt=dt) for times in (often, [0.7]))
    assert_array_equal(watched.q[-1], unwatched.q[-1])
    assert_array_equal(watched.v[-1], unwatched.v[-1])


def test_the_ledger_closes_under_a_moving_hand(mechanism):
    rows = ensemble_of(*starts(mechanism, 1))
    before, part, work = ledger(mechanism, rows), len(mechanism.parts) - 1, 0
    hand = Hand.grabbing(mechanism, part, 0.8, (0, 0))
    for k, target in enumerate([(0.5, 0.5), (-0.4, 0.6), (1e6, -1e6), (0, 0), (0.3, -0.7)]):
        solver = Solver(Stepper(mechanism, RK4, [hand.moved(target)]), rows, start=k / 10)
        rows = solver.sample((k + 1) / 10)
        work = max(work, abs(rows[WORK_ROW, 0]))
        assert work > 0.1
        assert_allclose(ledger(mechanism, rows), before, rtol=0, atol=1e-8 * work)


def test_the_hand_brings_the_tip_to_its_target(mechanism):
    (q, near), _ = starts(mechanism, 2)
    part = len(mechanism.parts) - 1
    (target,) = mechanism.point_on(part, 1.0, q[None] + 0.2 * near)
    hand = Hand.grabbing(mechanism, part, 1.0, tuple(target))
    rows = Solver(Stepper(mechanism, RK4, [hand]), ensemble_of(q), count=100_000).sample(1.0)
    (tip,) = mechanism.point_on(part, 1.0, coordinates(rows).T)
    assert np.linalg.norm(tip - target) < 0.03 * mechanism.reach


@pytest.mark.parametrize("fraction", [0.0, 1e-9, 0.02, 1.0])
def test_any_point_can_be_held_even_the_pivot(mechanism, fraction):
    for part in range(len(mechanism.parts)):
        rows = ensemble_of(*starts(mechanism, 1))
        before = ledger(mechanism, rows)
        hand = Hand.grabbing(mechanism, part, fraction, (0.4, 0.3))
        solver = Solver(Stepper(mechanism, RK4, [hand]), rows)
        assert solver.dt > 1e-6
        rows = solver.sample(0.02)
        assert_allclose(ledger(mechanism, rows), before, rtol=0, atol=1e-7 * (1 + abs(rows[WORK_ROW, 0])))


def test_energy_is_kept_without_friction(mechanism):
    mechanism = without_friction(mechanism)
    run = physics.simulate(mechanism, *starts(mechanism, 5), np.linspace(0, 3, 10))
    assert np.ptp(run.energy + run.heat, axis=0).max() < 1e-8 * (mechanism.agility.depth + run.kinetic.max())


@pytest.mark.parametrize("name", STRAINED)
def test_energy_never_runs_away_at_the_loosest_automatic_step(name):
    mechanism, q, v, until = STRAINED[name]
    rows = ensemble_of(np.add(q, np.linspace(0, 0.05, 200)[:, None]), v)
    before, scale = ledger(mechanism, rows), mechanism.agility.depth + mechanism.energies(rows)[0].max()
    solver = Solver(Stepper(mechanism, RK4), rows, count=1_000_000)
    for t in np.linspace(0, until, 5):
        assert_allclose(ledger(mechanism, solver.sample(t)), before, rtol=0, atol=2e-3 * scale)


def test_a_mechanism_is_an_immutable_value(mechanism):
    heavier = mechanism.replace(m1=3.0)
    assert (heavier.m1, heavier.m2) == (3.0, mechanism.m2)
    assert heavier != mechanism
    assert len({heavier.replace(m1=mechanism.m1), mechanism, pickle.loads(pickle.dumps(mechanism))}) == 1
    with pytest.raises(AttributeError, match="immutable"):
        mechanism.m1 = 3.0


@pytest.mark.parametrize("value", [float("nan"), float("inf"), 10**400, "1", True, [1.0], 1j])
def test_every_parameter_refuses_what_is_not_a_finite_number(mechanism, value):
    for name in [*mechanism.values, "mass"]:
        with pytest.raises(physics.InvalidValue) as refusal:
            mechanism.replace(**{name: value})
        assert refusal.value.key == name
        assert str(refusal.value).startswith(name)


@pytest.mark.parametrize(("name", "value"), [("m2", 0), ("m1", -1), ("l1", -1), ("i2", -1), ("b1", -0.1)])
def test_unphysical_parameters_are_refused(mechanism, name, value):
    with pytest.raises(physics.InvalidValue, match=f"^{name} = {value}"):
        mechanism.replace(**{name: value})
