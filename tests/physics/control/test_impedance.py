import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import Circle, Controller, InvalidValue, Quintic, TwoLinkArm, Waypoints, simulate
from tests.physics.lagrange import Derivation
from tests.physics.specimens import SPECIMENS, starts

KP = np.array([60.0, 25.0])
KD = np.array([6.0, 9.0])


def by_sympy(mechanism, q, v, until, point, model_mass=1.0, limit=np.inf):
    derived = Derivation(mechanism)

    def torque(t, q, v):
        jacobian = np.array(derived.jacobians(q)[-1], float)
        pull = KP * (point(t) - np.array(derived.ends(q)[-1])) - KD * (jacobian @ v)
        gravity = np.array(derived.dynamics(q, 0 * v)[1])
        return np.linalg.solve(derived.joints.T, jacobian.T @ pull + model_mass * gravity).clip(-limit, limit)

    return derived.follow(q, v, until, torque)


def ended(run):
    return [*run.q[-1], *run.v[-1], run.work[-1], run.heat[-1]]


def eased(u):
    u = np.clip(u, 0, 1)
    return 10 * u**3 - 15 * u**4 + 6 * u**5


@pytest.mark.parametrize("name", ["pendulum", "arm", "triple", "gantry"])
def test_the_tip_is_pulled_as_the_formula_says(name):
    mechanism = SPECIMENS[name]
    (q,), (v,) = starts(mechanism, 1)
    control = Controller("impedance", point=[0.7, 0.4], kp=KP, kd=KD, model_mass=0.9)
    run = simulate(mechanism, q, v, [0.6], control=control)
    assert_allclose(ended(run), by_sympy(mechanism, q, v, 0.6, lambda t: [0.7, 0.4], 0.9), rtol=0, atol=1e-6)


def test_each_path_moves_the_point_even_out_of_reach():
    arm = SPECIMENS["arm"]
    q, v = np.array([0.3, 1.0]), np.zeros(2)
    tip, end = (np.array(Derivation(arm).ends(each)[-1]) for each in (q, [1, -1]))
    a, b = np.array([(1, 0), (2, 1)])
    paths = [
        (Circle([1, 0], 0.8, -2, 0.5), lambda t: [1 + 0.8 * np.sin(np.pi * t), 0.8 * np.cos(np.pi * t)]),
        (Quintic(q, [1, -1], 0.5, 0.1), lambda t: tip + (end - tip) * eased(2 * t - 0.2)),
        (Waypoints([a, b], 0.4, start=q), lambda t: tip + eased([t / 0.4, t / 0.4 - 1]) @ [a - tip, b - a]),
    ]
    for path, point in paths:
        run = simulate(arm, q, v, [1], control=Controller("impedance", path, KP, KD))
        assert_allclose(ended(run), by_sympy(arm, q, v, 1, point), rtol=0, atol=1e-6)


def test_limits_and_passive_joints_are_those_of_the_joints():
    pendulum = SPECIMENS["pendulum"]
    q, v = [0.4, 1.5], [0.3, -1]
    free = Controller("impedance", point=[1, 1]).torques(pendulum, q, v)
    weak = Controller("impedance", point=[1, 1], limit=2, passive=[2]).torques(pendulum, q, v)
    assert_allclose(weak, [2 * np.sign(free[0]), 0], atol=1e-12)


def test_a_stiff_spring_stretches_the_arm_towards_a_far_point():
    control = Controller("impedance", point=[6, 8], kp=3000, kd=300)
    run = simulate(TwoLinkArm(b1=8, b2=8), [-1, 1], times=[3], control=control)
    assert_allclose(run.q[0], [np.arctan2(8, 6), 0], atol=1e-3)


def test_bad_settings_are_named():
    triple = SPECIMENS["triple"]
    with pytest.raises(InvalidValue, match="needs a point"):
        Controller("impedance")
    with pytest.raises(InvalidValue, match="one for x and one for y"):
        Controller("impedance", point=[1, 0], kp=[1, 2, 3]).settings(triple)
    with pytest.raises(InvalidValue, match="no reference"):
        Controller("impedance", point=[1, 0]).reference(triple, [0])
