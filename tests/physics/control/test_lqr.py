from math import pi, tau

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import solve_continuous_are, solve_continuous_lyapunov

from app.scene.storage import load_scene
from physics import (
    Chain,
    Circle,
    Controller,
    Custom,
    DoublePendulum,
    InvalidValue,
    Link,
    PhysicsWarning,
    TwoLinkArm,
    simulate,
)
from physics.control.lqr_design import design_lqr
from physics.linear.holding import held_pose_towards
from physics.linear.periodic import periodic_angles
from tests.physics.lagrange import Derivation
from tests.physics.linear.reference import derived_state_space
from tests.physics.specimens import SPECIMENS

ACROBOT = TwoLinkArm(l2=2, i1=0.083, i2=0.33, b1=0.1, b2=0.1)
UP = [pi / 2, 0]


def test_drakes_acrobot_has_its_published_gain():
    design = design_lqr(Controller("lqr", UP, passive=[1], state_weights=[10, 10, 1, 1]), ACROBOT)
    assert_allclose(design.K, [[-278.44, -112.29, -119.72, -56.83]], rtol=0, atol=0.005)
    # The cost to go is what the closed loop really spends.
    closed = design.model.A - design.model.B @ design.K
    spent = solve_continuous_lyapunov(closed.T, -np.diag([10, 10, 1, 1]) - design.K.T @ design.K)
    assert_allclose(design.S, spent, rtol=1e-8)


@pytest.mark.parametrize(
    ("name", "target", "passive"),
    [("pendulum", [pi, pi], [2]), ("pendulum", [2, 1], []), ("arm", [0.4, 1], [])],
)
def test_the_motion_is_that_of_scipys_gain_on_sympys_equations(name, target, passive):
    mechanism = SPECIMENS[name]
    driven = [k for k in range(2) if k + 1 not in passive]
    q_weights, r_weights = [5, 20, 1, 0.5], [0.5, 2][: len(driven)]
    a, b, holding = derived_state_space(mechanism, target, driven)
    gain = b.T @ solve_continuous_are(a, b, np.diag(q_weights), np.diag(r_weights)) / np.c_[r_weights]

    def torque(t, q, v):
        return np.eye(2)[:, driven] @ (holding[driven] - gain @ [*(q - target), *v])

    start = np.add(target, [0.02, -0.03])
    control = Controller("lqr", target, passive=passive, state_weights=q_weights, torque_weights=r_weights)
    run = simulate(mechanism, start, times=[1], control=control)
    wanted = Derivation(mechanism).follow(start, [0, 0], 1, torque)
    assert_allclose([*run.q[0], *run.v[0], run.work[0], run.heat[0]], wanted, rtol=0, atol=1e-6)


def test_upright_is_upright_after_any_number_of_turns():
    control = Controller("lqr", UP, passive=[1])
    turns = tau * np.array([[0, 0], [3, 0], [-2, 7]])
    run = simulate(ACROBOT, np.add([1.58, -0.02], turns), times=[8], control=control)
    assert_allclose(run.q[0] - turns, [UP] * 3, rtol=0, atol=1e-6)


def test_only_an_angle_that_comes_round_is_wrapped():
    cart = load_scene("cart-pole").mechanism
    assert periodic_angles(cart, np.zeros(2)).tolist() == [False, True]
    assert periodic_angles(TwoLinkArm(travel2=4, stop2=-2, c1=1), np.zeros(2)).tolist() == [True, False]
    assert not periodic_angles(DoublePendulum(travel2=4, stop2=-2), np.zeros(2)).any()
    sprung = Custom(["a"], parameters={"k": 0}, lagrangian="a'^2/2 + cos(a) - k*a^2/2", units={"a": "rad"})
    assert periodic_angles(sprung, np.zeros(1)).all()
    sprung = sprung.replace(k=0.1)
    assert not periodic_angles(sprung, np.zeros(1)).any()
    run = simulate(sprung, [tau + 0.1], times=[40], control=Controller("lqr", [0]))
    assert run.q[0] == pytest.approx([0], abs=1e-6)


def test_a_heavier_model_has_the_gain_of_a_heavier_arm():
    arm = SPECIMENS["arm"]
    heavier = arm.replace(**{key: 1.5 * arm.values[key] for key in ("m1", "m2", "i1", "i2")})
    state = [0.5, 0.7], [0.1, -0.2]
    believed = Controller("lqr", [0.4, 1], model_mass=1.5).torques(arm, *state)
    assert_allclose(believed, Controller("lqr", [0.4, 1]).torques(heavier, *state), rtol=1e-8)


def test_members_that_differ_share_the_leads_gain():
    control = Controller("lqr", [0.4, 1], state_weights=100)
    run = simulate(TwoLinkArm(), [0.4, 1], times=[10], control=control, vary={"m2": [1, 1.2]})
    assert_allclose(run.q[0, 0], [0.4, 1], rtol=0, atol=1e-9)
    assert 0.01 < 0.4 - run.q[0, 1, 0] < 0.3


@pytest.mark.parametrize(
    ("mechanism", "settings", "words"),
    [
        (ACROBOT, {"passive": [1, 2]}, "at least one motor"),
        (ACROBOT, {"passive": [1], "target": [1.5, 0]}, r"joint 1 is passive.*can hold \[1.5708, 0\]"),
        (DoublePendulum(), {"passive": [2], "target": [pi, 3]}, r"joint 2 is passive.*\[3.14159, 3.14159\]"),
        (TwoLinkArm(), {"target": [0, 0], "limit": 10}, "joint 1 needs more than 19.62 N·m"),
        (TwoLinkArm(), {"limit": [1, 0]}, "joint 2 gives nothing"),
        (TwoLinkArm(g=0), {"passive": [1]}, "no effect on the mode of q1 whose pole is 0"),
        (TwoLinkArm(g=0), {"state_weights": [1, 0, 1, 1]}, "leave alone the mode of q2"),
        (ACROBOT, {"state_weights": [1, 1]}, "or 4"),
        (ACROBOT, {"passive": [1], "torque_weights": [1, 1]}, "driven joint"),
        (ACROBOT, {"torque_weights": 0}, "above 0"),
        (ACROBOT, {"state_weights": 1e300, "torque_weights": 1e-300}, "closer in size"),
        (ACROBOT, {"model_mass": 0}, "some mass"),
        (ACROBOT, {"target": Circle([1, 0], 0.1)}, "path"),
    ],
)
def test_a_refusal_names_its_cause(mechanism, settings, words):
    with pytest.raises(InvalidValue, match=words):
        Controller("lqr", **{"target": UP, **settings}).settings(mechanism)


def test_one_cart_balances_two_poles_only_if_they_differ():
    poles = [{"mass": 1, "x": f"x - {l}*sin({a})", "y": f"{l}*cos({a})"} for l, a in ["1a", "lb"]]  # noqa: E741
    twins = Custom(["x", "a", "b"], [{"mass": 2, "x": "x", "y": 0}, *poles], {"l": 1})
    control = Controller("lqr", [0, 0, 0], passive=[2, 3])
    with pytest.raises(InvalidValue, match=r"no effect on the mode of a, b whose pole is 3\.13"):
        control.settings(twins)
    run = simulate(twins.replace(l=0.5), [0, 0.01, 0], times=[50], control=control)
    assert_allclose(run.q, 0, atol=1e-6)


def test_a_triple_pendulum_stands_on_a_rounded_target():
    chain = Chain([Link(m=1, l=0.5)] * 3)
    run = simulate(chain, [1.572, 0, 0], times=[10], control=Controller("lqr", [1.5708, 0, 0], passive=[1]))
    assert_allclose(run.q[0], [pi / 2, 0, 0], atol=1e-3)


def test_a_system_that_changes_with_time_gets_a_warning():
    with pytest.warns(PhysicsWarning, match="changes with time"):
        simulate(load_scene("kapitza").mechanism, [0.1], times=[0.01], control=Controller("lqr", [0]))


def test_the_preset_cart_balances_its_pole_with_no_motor_at_the_hinge():
    scene = load_scene("cart-pole", ["control.law=lqr"])
    assert scene.control.target == (0, 0)
    (control,) = scene.control.forces(0, scene.q)
    run = simulate(scene.mechanism, scene.q, times=np.linspace(0, 25, 100), control=control)
    assert np.abs(run.q[:, 0]).max() < 1.1  # short of the rail's ends
    assert_allclose(run.q[-1], 0, atol=1e-4)
    (control,) = load_scene("cart-pole", ["control.law=pd"]).control.forces(0, scene.q)
    assert control.torques(scene.mechanism, [0.1, 0.5], [0, 0]) == pytest.approx([-10, 0])


@pytest.mark.parametrize("x", [1e-7, 1e-3, 0.4])
def test_the_faint_tail_of_the_rails_end_changes_neither_the_gain_nor_a_drag(x):
    cart = load_scene("cart-pole").mechanism
    at_x, at_0 = (design_lqr(Controller("lqr", [each, 0], passive=[2]), cart).K for each in (x, 0))
    assert_allclose(at_x, at_0, rtol=1e-9)
    assert held_pose_towards(cart, (0.9, 1), np.array([x, 0]), [1]) == pytest.approx([0.9, 0], abs=1e-3)


def test_a_dragged_target_stays_among_the_poses_that_can_be_held():
    cart = load_scene("cart-pole").mechanism
    assert held_pose_towards(cart, (0.6, 0.3), np.zeros(2), [1]) == pytest.approx([0.6, 0], abs=1e-3)
    pose = held_pose_towards(ACROBOT, (1, 2), np.array(UP), [0])
    assert derived_state_space(ACROBOT, pose, [1])[2][0] == pytest.approx(0, abs=1e-9)
    assert ACROBOT.point_on(-1, 1.0, pose[None])[0, 0] > 0.5


@pytest.mark.parametrize(
    ("parameters", "model_mass"),
    [({"l1": 1e-8}, 1), ({"m1": 1e-11, "l1": 1e-2, "l2": 1e-8, "lg2": 100}, 1), ({"b2": 1e7}, 1e-300)],
)
def test_inertias_that_rounding_loses_are_refused(parameters, model_mass):
    control = Controller("lqr", [pi / 2, 0], model_mass=model_mass)
    with pytest.raises(InvalidValue, match="mass"):
        control.settings(TwoLinkArm(**parameters))
