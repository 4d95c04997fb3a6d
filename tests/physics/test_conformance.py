"""What every mechanism must do."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import physics
from physics.arrays import HEAT_ROW, WORK_ROW, coordinates, ensemble_of, rates
from physics.compiled import threads
from physics.dynamics import generalised_force
from physics.forces.hand import Hand
from physics.forces.motors import Motors
from physics.integrate import stepper
from physics.integrate.methods import RK4
from physics.integrate.solver import Solver
from physics.integrate.stepper import Stepper
from physics.mechanisms.catalogue import CATALOGUE
from tests.physics.lagrange import Derivation
from tests.physics.specimens import HARD_CASES, SPECIMENS, random_chain, starts, without_friction


@pytest.fixture(params=SPECIMENS)
def mechanism(request):
    return SPECIMENS[request.param]


@pytest.fixture(params=[*SPECIMENS, *range(8)])
def linkage(request):
    """The specimens and random chains, for the checks that need no derivation."""
    return SPECIMENS.get(request.param) or random_chain(request.param)


def balance(mechanism, rows):
    return mechanism.energies(rows).sum(axis=0) - rows[WORK_ROW] + rows[HEAT_ROW]


def test_the_suite_covers_the_catalogue():
    assert {each.name for each in SPECIMENS.values()} == set(CATALOGUE)


def test_energies_mass_and_points_match_the_lagrangian(mechanism):
    derived = Derivation(mechanism)
    (q, v) = starts(mechanism, 10)
    rows = ensemble_of(q, v)
    ends = [part.end for part in mechanism.parts]
    assert_allclose(mechanism.energies(rows).T, list(map(derived.energies, q, v)), rtol=0, atol=1e-12)
    masses = [mass for mass, _ in map(derived.dynamics, q, v)]
    assert_allclose(mechanism.mass_matrices(rows), masses, rtol=0, atol=1e-12)
    points = mechanism.points(rows)[ends].transpose(2, 0, 1)
    assert_allclose(points, list(map(derived.ends, q)), rtol=0, atol=1e-12)


def test_motion_under_friction_and_torque_matches_the_lagrangian(mechanism):
    (q,), (v,) = starts(mechanism, 1)
    torque = np.linspace(1.5, -0.7, mechanism.size)
    run = physics.simulate(mechanism, q, v, [1.0], control=physics.Controller("torque", torque=torque))
    wanted = Derivation(mechanism).follow(q, v, 1.0, lambda *_: torque)
    assert_allclose([*run.q[0], *run.v[0], *run.work, *run.heat], wanted, rtol=0, atol=1e-8)


def test_terms_match_the_lagrangian(mechanism):
    derived = Derivation(mechanism)
    (q,), (v,) = starts(mechanism, 1)
    terms = physics.terms(mechanism, q, v)
    (mass, bias) = derived.dynamics(q, v)
    slopes = derived.mass_slopes(q)
    christoffel = (np.einsum("kij->ijk", slopes) + np.einsum("jik->ijk", slopes) - np.array(slopes)) / 2
    friction = -derived.joints.T @ (derived.friction * (derived.joints @ v))
    *links, tip = derived.jacobians(q)
    wanted = {
        "M": mass, "eigenvalues": np.linalg.eigvalsh(mass), "C": christoffel @ v, "h": christoffel @ v @ v,
        "g": derived.dynamics(q, 0 * v)[1], "J": links, "tip": derived.ends(q)[-1], "tip_jacobian": tip,
        "tip_inverse_mass": tip @ np.linalg.inv(mass) @ np.transpose(tip), "friction": friction,
        "kinetic": derived.energies(q, v)[0], "potential": derived.energies(q, v)[1],
        "acceleration": np.linalg.solve(mass, friction - bias),
    }  # fmt: skip
    for key, value in json.loads(json.dumps(terms.as_dict())).items():
        assert_allclose(value, wanted[key], rtol=0, atol=1e-11, err_msg=key)
    torque = np.linspace(1, -2, mechanism.size)
    acceleration = np.linalg.solve(mass, derived.joints.T @ torque + friction - bias)
    assert_allclose(terms.forward(torque), acceleration, atol=1e-11)
    assert_allclose(terms.inverse(acceleration), torque, atol=1e-11)


def test_the_terms_agree_with_one_another(linkage):
    (q,), (v,) = starts(linkage, 1)
    terms, ahead, behind = (physics.terms(linkage, q + shift * v, v) for shift in (0, 1e-6, -1e-6))
    size = np.abs(terms.M).max()
    assert_array_equal(terms.M, terms.M.T)
    assert terms.eigenvalues[0] > 0
    weights = [[linkage.values[f"{key}{k + 1}"] for key in "mmi"] for k in range(linkage.size)]
    assert_allclose(
        np.einsum("kai,ka,kaj->ij", terms.J, weights, terms.J), terms.M, rtol=0, atol=1e-11 * size
    )
    assert_allclose(terms.C @ v, terms.h, rtol=0, atol=1e-12 * size)
    skew = (ahead.M - behind.M) / 2e-6 - 2 * terms.C
    assert_allclose(skew, -skew.T, rtol=0, atol=1e-7 * size)
    assert_allclose((ahead.tip - behind.tip) / 2e-6, terms.tip_jacobian @ v, rtol=0, atol=1e-7)
    assert (ahead.potential - behind.potential) / 2e-6 == pytest.approx(terms.g @ v, abs=1e-7 * size)
    unforced = linkage.accelerations(ensemble_of(q, v))[:, 0]
    assert_allclose(terms.M @ unforced, -terms.h - terms.g, rtol=0, atol=1e-10 * size)


def test_link_jacobians_are_the_slopes_of_the_parts(linkage):
    q, v = starts(linkage, 1)
    for k, (part, jacobian) in enumerate(zip(linkage.parts, linkage.link_jacobians(q)[0], strict=True)):
        if linkage.values[f"l{k + 1}"]:
            ahead, behind = linkage.point_on(k, part.centre, q + [[1e-6], [-1e-6]] * v)
            assert_allclose((ahead - behind) / 2e-6, jacobian[:2] @ v[0], rtol=0, atol=1e-7)


def test_a_slider_lies_on_its_rail(linkage):
    (q,), _ = starts(linkage, 1)
    points = linkage.points(ensemble_of(q))[..., 0] @ [1, 1j]
    assert linkage.parts[-1].end == len(points) - 1
    for part, coordinate in zip(linkage.parts, linkage.coordinates, strict=True):
        assert (part.shape == "slider") == (part.rail is not None) == (not coordinate.is_angle)
        if part.rail:
            origin, towards = points[[part.rail.start, part.rail.end]]
            assert_allclose(
                ((points[[part.start, part.end]] - origin) / (towards - origin)).imag, 0, atol=1e-12
            )


def test_the_energy_balances_under_friction_and_control(linkage):
    (q, target), (v, _) = starts(linkage, 2)
    control = physics.Controller("pd-gravity", target, kp=5, kd=0.5, model_mass=0.8)
    run = physics.simulate(linkage, q, v, [0, 0.1], control=control)
    assert run.heat[-1] > 0
    assert np.ptp(run.energy - run.work + run.heat) < 1e-9 * (abs(run.work[-1]) + run.kinetic.max())


def test_forces_are_reported_as_the_stepper_applies_them(linkage):
    (q,), (v,) = starts(linkage, 1)
    hand = Hand.grabbing(linkage, linkage.size - 1, 1.0, (0.3, 0.2))
    torque = np.arange(linkage.size) + 1.0
    terms = physics.terms(linkage, q, v)
    pull = generalised_force(hand, linkage, q, v)
    assert_allclose(
        pull, terms.tip_jacobian.T @ hand.force(linkage, q, v), rtol=0, atol=1e-7 * abs(pull).max()
    )
    assert_allclose(terms.at_joints(generalised_force(Motors(tuple(torque)), linkage, q, v)), torque)
    rows = ensemble_of(q, v)
    Stepper(linkage, RK4, [hand]).step(rows, 1e-8)
    assert_allclose(
        (rates(rows)[:, 0] - v) / 1e-8, terms.forward(terms.at_joints(pull)), rtol=1e-3, atol=1e-3
    )


@pytest.mark.parametrize("law", ["gravity", "pd", "pd-gravity", "computed-torque"])
def test_control_laws_match_the_lagrangian(mechanism, law):
    derived = Derivation(mechanism)
    (q, target), (v, _) = starts(mechanism, 2)
    kp, kd, extra, limit = np.linspace([30, 6, 0.5, 25], [12, 2, -0.2, 9], mechanism.size).T
    joints = derived.joints

    def torque(t, q, v):
        (mass, bias) = derived.dynamics(q, v)
        weight = derived.dynamics(q, 0 * v)[1]
        feedback = kp * (joints @ (target - q)) - kd * (joints @ v)
        if law == "computed-torque":
            wanted = 1.2 * np.linalg.solve(joints.T, mass @ np.linalg.solve(joints, feedback) + bias)
        else:
            wanted = feedback if "pd" in law else 0
            if "gravity" in law:
                wanted = wanted + 1.2 * np.linalg.solve(joints.T, weight)
        return np.clip(wanted + extra, -limit, limit)

    control = physics.Controller(law, target, kp, kd, extra, limit, model_mass=1.2)
    assert_allclose(control.torques(mechanism, q, v), torque(0, q, v), rtol=0, atol=1e-11)
    run = physics.simulate(mechanism, q, v, [0.3], control=control)
    assert_allclose(
        [*run.q[0], *run.v[0], *run.work, *run.heat], derived.follow(q, v, 0.3, torque), atol=1e-5
    )


def test_a_control_function_matches_the_lagrangian(mechanism):
    def torque(t, q, v):
        return np.sin(9 * t) - 2 * q - 0.3 * v[::-1]

    (q,), (v,) = starts(mechanism, 1)
    run = physics.simulate(mechanism, q, v, [0.2], control=torque)
    wanted = Derivation(mechanism).follow(q, v, 0.2, torque)
    assert_allclose([*run.q[0], *run.v[0], *run.work, *run.heat], wanted, rtol=0, atol=1e-9)


def test_computed_torque_leaves_the_ideal_error_along_a_path(mechanism):
    mechanism = without_friction(mechanism)
    (q, start, end), (v, _, _) = starts(mechanism, 3)
    kd = [20, 3, 45][: mechanism.size]  # critically damped, ringing and sluggish
    control = physics.Controller("computed-torque", physics.Quintic(start, end, 0.5, begin=0.1), 100, kd)
    run = physics.simulate(mechanism, q, v, np.linspace(0, 0.8, 17), control=control)
    error = control.reference(mechanism, run.t)[0] - run.q
    assert_allclose(error, control.ideal_error(mechanism, q, v, run.t), rtol=0, atol=1e-7)
    later = control.ideal_error(mechanism, run.q[5], run.v[5], run.t[5:], start=run.t[5])
    assert_allclose(error[5:], later, rtol=0, atol=1e-7)


@pytest.mark.parametrize(("centre", "radius", "period"), [((0.7, 0.3), 0.25, 0.6), ((0.1, 0), 0.9, -0.7)])
def test_the_tip_traces_a_circle_lap_after_lap(mechanism, centre, radius, period):
    mechanism = without_friction(mechanism)
    control = physics.Controller("computed-torque", physics.Circle(centre, radius, period))
    (q,), (v,), _ = control.reference(mechanism, [0])
    run = physics.simulate(mechanism, q, v, np.linspace(0, 1.5, 38), control=control)
    tips = mechanism.point_on(-1, 1.0, run.q) @ [1, 1j]
    assert_allclose(tips, complex(*centre) + radius * np.exp(2j * np.pi * run.t / period), rtol=0, atol=1e-7)
    assert_allclose(run.q, control.reference(mechanism, run.t)[0], rtol=0, atol=1e-7)


@pytest.mark.parametrize("law", ["pd", "computed-torque"])
def test_stiff_gains_shorten_the_step(mechanism, law):
    (target,), _ = starts(mechanism, 1)
    stepper = Stepper(mechanism, RK4, [physics.Controller(law, target, kp=1e8, kd=2e4)])
    rows = Solver(stepper, ensemble_of(target + 0.01), count=1_000_000).rows_at(0.005)
    assert_allclose(coordinates(rows)[:, 0], target, rtol=0, atol=1e-5)


@pytest.mark.parametrize("fraction", [1.0, 0.6])
def test_inverse_kinematics_finds_any_point_that_a_pose_gives(linkage, fraction):
    poses, moves = starts(linkage, 3)
    for part in {linkage.size // 2, linkage.size - 1}:
        for target, near in zip(linkage.point_on(part, fraction, poses), poses + 0.3 * moves, strict=True):
            found = physics.inverse_kinematics(linkage, target, near, part=part, fraction=fraction)
            assert found.reached
            assert_allclose(linkage.point_on(part, fraction, found.q[None])[0], target, rtol=0, atol=1e-9)
            assert_array_equal(found.q[part + 1 :], near[part + 1 :])


@pytest.mark.parametrize("elbow", [None, "up", "down"])
def test_inverse_kinematics_never_jumps_across_an_axis(mechanism, elbow):
    poses = [mechanism.hanging]
    for angle in np.arange(0, 13, 0.2):
        target = 0.9 * np.cos(angle), 0.7 * np.sin(angle)
        poses.append(physics.inverse_kinematics(mechanism, target, poses[-1], elbow=elbow).q)
        assert_allclose(physics.terms(mechanism, poses[-1]).tip, target, atol=1e-9)
    assert np.abs(np.diff(poses[1:], axis=0)).max() < 0.5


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
    monkeypatch.setattr(stepper, "WORK_PER_PIECE", 100)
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


def test_the_energy_balances_under_a_moving_hand(mechanism):
    rows = ensemble_of(*starts(mechanism, 1))
    before = balance(mechanism, rows)
    part = len(mechanism.parts) - 1
    work = 0
    hand = Hand.grabbing(mechanism, part, 0.8, (0, 0))
    for k, target in enumerate([(0.5, 0.5), (-0.4, 0.6), (1e6, -1e6), (0, 0), (0.3, -0.7)]):
        solver = Solver(Stepper(mechanism, RK4, [hand.moved(target)]), rows, start=k / 10)
        rows = solver.rows_at((k + 1) / 10)
        work = max(work, abs(rows[WORK_ROW, 0]))
        assert work > 0.1
        assert_allclose(balance(mechanism, rows), before, rtol=0, atol=1e-8 * work)


def test_the_hand_brings_the_tip_to_its_target(mechanism):
    (q, near), _ = starts(mechanism, 2)
    part = len(mechanism.parts) - 1
    (target,) = mechanism.point_on(part, 1.0, q[None] + 0.2 * near)
    hand = Hand.grabbing(mechanism, part, 1.0, tuple(target))
    rows = Solver(Stepper(mechanism, RK4, [hand]), ensemble_of(q), count=100_000).rows_at(1.0)
    (tip,) = mechanism.point_on(part, 1.0, coordinates(rows).T)
    assert np.linalg.norm(tip - target) < 0.03 * mechanism.reach


@pytest.mark.parametrize("fraction", [0.0, 1e-9, 0.02, 1.0])
def test_any_point_can_be_held_even_the_pivot(mechanism, fraction):
    for part in range(len(mechanism.parts)):
        rows = ensemble_of(*starts(mechanism, 1))
        before = balance(mechanism, rows)
        hand = Hand.grabbing(mechanism, part, fraction, (0.4, 0.3))
        solver = Solver(Stepper(mechanism, RK4, [hand]), rows)
        assert solver.dt > 1e-6
        rows = solver.rows_at(0.02)
        assert_allclose(balance(mechanism, rows), before, rtol=0, atol=1e-7 * (1 + abs(rows[WORK_ROW, 0])))


def test_energy_is_kept_without_friction(mechanism):
    mechanism = without_friction(mechanism)
    run = physics.simulate(mechanism, *starts(mechanism, 5), np.linspace(0, 3, 10))
    assert np.ptp(run.energy, axis=0).max() < 1e-8 * (mechanism.rate_bounds.depth + run.kinetic.max())


@pytest.mark.parametrize("name", HARD_CASES)
def test_energy_never_runs_away_at_the_loosest_automatic_step(name):
    mechanism, q, v, until = HARD_CASES[name]
    rows = ensemble_of(np.add(q, np.linspace(0, 0.05, 200)[:, None]), v)
    before = balance(mechanism, rows)
    scale = mechanism.rate_bounds.depth + mechanism.energies(rows)[0].max()
    solver = Solver(Stepper(mechanism, RK4), rows, count=1_000_000)
    for t in np.linspace(0, until, 5):
        assert_allclose(balance(mechanism, solver.rows_at(t)), before, rtol=0, atol=2e-3 * scale)
