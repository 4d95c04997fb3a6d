"""The swing-up's plans against SciPy's integrators, and its law in closed loop."""

import json
from dataclasses import asdict, replace
from functools import cache
from math import pi

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import physics
from physics.arrays import ensemble_of
from physics.control.plan import Plan
from physics.control.swing_up import planning, tracking

HANGING, UPRIGHT = [-pi / 2, 0], [pi / 2, 0]
ARM = physics.TwoLinkArm(l2=1.5, b1=0.05, b2=0.02)
CONTROL = physics.Controller("swing-up", UPRIGHT, passive=[1], limit=8)


@cache
def searched():
    """From a moving start, more than a turn away, at t = 2."""
    steps = planning.search(CONTROL, ARM, [6.0, 0.5], [1.0, -2.0], 2.0)
    reports = []
    try:
        while True:
            reports.append(next(steps))
    except StopIteration as finished:
        return replace(CONTROL, plan=finished.value), reports


def slope(state, torques):
    terms = physics.terms(ARM, state[:2], state[2:])
    friction = np.array([ARM.b1, ARM.b2]) * state[2:]
    return np.r_[state[2:], np.linalg.solve(terms.M, torques - friction - terms.h - terms.g)]


def is_upright(q):
    return np.abs(np.sin(np.cumsum(q, axis=-1)) - 1).max() < 1e-6


def test_the_robot_follows_its_plan_within_the_limit_and_stays_up():
    control, _ = searched()
    plan = control.plan
    times = np.linspace(2, plan.end + 5, 60)
    run = physics.simulate(ARM, [6.0, 0.5], [1.0, -2.0], times, t0=2, control=control)
    assert np.abs(run.q - control.reference(ARM, times)[0]).max() < 0.01
    assert is_upright(run.q[-1])
    assert np.ptp(run.energy + run.heat - run.work) < 1e-4
    passive, driven = np.abs(plan.torques).max(axis=0)
    assert passive == 0
    assert driven < 0.85 * 8


def test_the_plan_obeys_the_equations_of_motion():
    plan = searched()[0].plan
    states, torques, times = np.array(plan.motion)[:, :4], np.array(plan.torques), plan.times
    for k in range(0, len(times) - 5, 19):
        found = solve_ivp(
            lambda t, x: slope(x, [0, np.interp(t, times, torques[:, 1])]),
            times[[k, k + 3]],
            states[k],
            rtol=1e-7,
        )
        assert found.y[:, -1] == pytest.approx(states[k + 3], abs=2e-3)


def test_the_gains_solve_the_riccati_equation():
    control, _ = searched()
    plan, rig = control.plan, control.law_for(ARM).rig
    state_weights, (torque_weight,) = tracking.weights_of(rig)

    def linearised(t):
        state = control.reference(ARM, [t])[:2, 0].ravel()
        torques = np.array([0, np.interp(t, plan.times, np.array(plan.torques)[:, 1])])
        here = slope(state, torques)
        a = np.array([slope(state + 1e-6 * each, torques) - here for each in np.eye(4)]).T / 1e-6
        return a, slope(state, np.add(torques, [0, 1])) - here

    def riccati(t, flat):
        (a, b), s = linearised(t), flat.reshape(4, 4)
        return -(a.T @ s + s @ a - np.outer(s @ b, s @ b) / torque_weight + np.diag(state_weights)).ravel()

    balance = tracking.balance_of(control, rig)
    t = plan.times[-30]
    cost = solve_ivp(riccati, [plan.end, t], balance.S.ravel(), rtol=1e-4).y[:, -1].reshape(4, 4)
    assert plan.gains[-30][4:] == pytest.approx(linearised(t)[1] @ cost / torque_weight, rel=0.02)
    assert plan.gains[-1][4:] == pytest.approx(balance.K[0], rel=1e-6)


def test_progress_rises_and_shows_motions_from_the_start():
    _, reports = searched()
    fractions = [each.fraction for each in reports]
    assert fractions == sorted(fractions)
    assert 0 <= fractions[0] < fractions[-1] < 1
    assert all(each.poses[0] == pytest.approx([6.0, 0.5]) for each in reports)


def test_a_plan_is_plain_data_and_a_damaged_one_is_refused():
    control, _ = searched()
    saved = json.loads(json.dumps(asdict(control.plan)))
    assert Plan(**saved) == control.plan
    for damage in ({"duration": 0}, {"gains": saved["gains"][1:]}, {"begin": float("nan")}, {"motion": "x"}):
        with pytest.raises(physics.InvalidValue, match="plan"):
            Plan(**saved | damage)
    chain = physics.Chain([physics.Link()] * 3)
    with pytest.raises(physics.InvalidValue, match="another number of joints"):
        replace(control, target=chain.hanging).settings(chain)


def test_it_brakes_before_its_plan_and_after_a_fall_and_ignores_whole_turns():
    control, _ = searched()
    law = control.law_for(ARM)
    late = control.plan.end + 1
    q = np.array([UPRIGHT, [pi / 2 + 0.01 - 4 * pi, 2 * pi], [pi / 2 + 0.01, 0], HANGING])
    v = np.array([[0, 0], [0, 0], [0, 0], [0, 0.1]])
    assert law.is_up(ensemble_of(q, v)).tolist() == [True, True, True, False]
    assert law.has_fallen(ensemble_of(q, v), late).tolist() == [False, False, False, True]
    resting, turned, tilted, fallen = control.torques(ARM, q, v, late)[:, 1]
    assert resting == pytest.approx(0, abs=1e-5)
    assert turned == pytest.approx(tilted, rel=1e-4)
    assert fallen < 0 < abs(tilted)
    assert control.torques(ARM, q, v, 1.0)[:, 1] == pytest.approx([0, 0, 0, fallen])
    assert CONTROL.torques(ARM, q, v, late)[:, 1] == pytest.approx([0, 0, 0, fallen])


def test_a_rig_of_another_size_and_mass_swings_up_in_the_time_given():
    tiny = physics.DoublePendulum(l1=0.03, l2=0.02, m1=0.004, m2=0.002)
    control = physics.Controller("swing-up", [pi, pi], passive=[2], limit=0.003, duration=0.7)
    control = control.planned(tiny, [0, 0])
    assert control.plan.duration == pytest.approx(0.7)
    assert np.cos(physics.simulate(tiny, [0, 0], times=[2], control=control).q) == pytest.approx(-1)


def test_a_light_reaction_wheel_swings_up_a_rod_that_is_heavier_than_its_model():
    rod = physics.TwoLinkArm(l1=0.25, m1=0.2, lg1=0.125, i1=0.001, m2=0.3, lg2=0, i2=1e-4)
    start = [-pi / 2, 9000.123]  # as after a long drag
    control = physics.Controller("swing-up", UPRIGHT, passive=[1], limit=0.4).planned(rod, start)

    def slope(t, state):
        torque = control.torques(rod, state[:2], state[2:], t).ravel()[1]
        swing = (-torque - 9.81 * (0.025 + 0.25 * 0.33) * np.cos(state[0])) / (0.004125 + 0.33 * 0.25**2)
        return [*state[2:], swing, torque / 1e-4 - swing]

    states = solve_ivp(slope, (0, control.plan.duration + 3), [*start, 0, 0], rtol=1e-5).y
    assert np.abs(states[3]).max() > 100
    assert np.sin(states[0, -1]) == pytest.approx(1, abs=1e-4)
    turned = ensemble_of([[pi / 2, 400 * pi], [0, 0]])
    assert planning.SwingUpLaw(control, rod).is_up(turned).tolist() == [True, False]


def test_a_start_near_the_target_is_only_balanced():
    control = CONTROL.planned(ARM, [pi / 2 + 0.002 + 2 * pi, 0])
    assert np.ptp(control.plan.poses, axis=0).max() == 0
    run = physics.simulate(ARM, [pi / 2 + 0.002, 0], times=[10], control=control)  # a turn from its plan
    assert is_upright(run.q)
    assert np.abs(run.error).max() < 1e-3


def test_it_says_so_when_it_finds_no_motion():
    with pytest.raises(physics.NotApplicable, match=r"no motion that reaches the target in 0\.2 s\. Raise"):
        replace(CONTROL, duration=0.2).planned(ARM, HANGING)


def test_a_rig_that_rounding_makes_singular_is_refused():
    with pytest.raises(physics.InvalidValue, match="singular"):
        CONTROL.settings(ARM.replace(i2=1e30))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"passive": [1, 2]}, "motor"),
        ({"limit": 0}, "gives nothing"),
        ({"target": [0, 0]}, "cannot hold"),
        ({"target": physics.Quintic(HANGING, UPRIGHT)}, "not a path"),
        ({"duration": 0}, "above 0"),
        ({"duration": 1e4}, "at most"),
    ],
)
def test_what_is_hopeless_is_refused_at_once(changes, words):
    with pytest.raises(physics.InvalidValue, match=words):
        replace(CONTROL, **changes).settings(ARM)
