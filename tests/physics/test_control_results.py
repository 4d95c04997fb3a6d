import pickle
from dataclasses import asdict

import numpy as np
import pytest
from scipy.optimize import brentq

import physics

ARM = physics.TwoLinkArm()
TIMES = np.linspace(0, 4, 2001)


def second_order_error(t, frequency, damping):
    ringing = frequency * np.sqrt(1 - damping**2)
    decay = damping * frequency
    return np.exp(-decay * t) * (np.cos(ringing * t) + decay / ringing * np.sin(ringing * t))


@pytest.mark.parametrize("damping", [0.2, 0.5, 0.7])
def test_overshoot_and_settling_time_are_those_of_a_second_order_system(damping):
    control = physics.Controller("computed-torque", [1, -0.5], kp=100, kd=20 * damping)
    run = physics.simulate(ARM, [0, 0], times=TIMES + 3, t0=3, control=control)

    def beyond_band(t):
        return abs(second_order_error(t, 10, damping)) - 0.02

    last = TIMES[beyond_band(TIMES) > 0][-1]
    assert run.overshoot == pytest.approx(np.exp(-np.pi * damping / np.sqrt(1 - damping**2)), abs=1e-4)
    assert run.settling_time == pytest.approx(brentq(beyond_band, last, last + 0.002), abs=1e-4)
    assert run.error == pytest.approx(np.outer(second_order_error(TIMES, 10, damping), [1, -0.5]), abs=1e-6)


def test_a_sagging_joint_never_settles_and_a_resting_one_has_no_step():
    run = physics.simulate(ARM, [0, 0], times=TIMES, control=physics.Controller("pd", [0.5, 0]))
    assert run.overshoot[0] == 0
    assert run.settling_time[0] == np.inf
    assert np.isnan([run.overshoot[1], run.settling_time[1]]).all()


def test_a_swing_that_ends_inside_the_band_has_not_settled():
    control = physics.Controller("computed-torque", [1, 1], kp=100, kd=0)
    run = physics.simulate(ARM, [0, 0], times=np.linspace(0, 0.25 * np.pi, 500), control=control)
    assert abs(run.error[-1]).max() < 1e-4
    assert (run.settling_time == np.inf).all()


def test_too_few_times_for_an_overshoot_get_a_warning():
    run = physics.simulate(ARM, [0, 0], times=[0, 2, 4], control=physics.Controller("pid", [1, 1]))
    with pytest.warns(physics.PhysicsWarning, match="too far apart"):
        assert run.overshoot.shape == (2,)


def test_a_circle_has_an_error_but_no_overshoot():
    control = physics.Controller("pd", physics.Circle([1, 0.5], 0.3))
    run = physics.simulate(ARM, [0, 1], times=TIMES, control=control)
    assert run.reference == pytest.approx(control.reference(ARM, TIMES)[0])
    assert run.overshoot is None


def test_the_torque_is_the_law_at_each_members_state():
    starts = [[0, 0], [0.3, 0.1], [1, 2]]
    control = physics.Controller("pd", [1, -0.5], kp=30, kd=4, limit=25)
    run = physics.simulate(physics.DoublePendulum(), starts, times=TIMES[::50], control=control)
    to_joints = np.array([[1, 0], [-1, 1]])  # the pendulum's angles are absolute
    expected = (30 * ([1, -0.5] - run.q) - 4 * run.v) @ to_joints.T
    assert run.torque == pytest.approx(expected.clip(-25, 25))
    assert run.table()["tau2"] == pytest.approx(run.torque[..., 1].ravel())
    assert set(asdict(run)) == {"t", "q", "v", "kinetic", "potential", "work", "heat"}
    assert pickle.loads(pickle.dumps(run)).error == pytest.approx([1, -0.5] - run.q)


def test_a_function_has_a_torque_and_no_reference():
    run = physics.simulate(ARM, [0, 0], times=[0, 0.1, 0.2], control=lambda t, q, v: [t, -q[1]])
    assert run.torque == pytest.approx(np.transpose([run.t, -run.q[:, 1]]))
    assert run.reference is None
    assert not physics.simulate(ARM, [0, 0], times=[0, 1]).torque.any()


def test_the_error_of_lqr_ignores_whole_turns():
    control = physics.Controller("lqr", [np.pi / 2, 0], state_weights=100)
    run = physics.simulate(ARM, [np.pi / 2 + 2 * np.pi + 0.1, 0], times=TIMES, control=control)
    assert run.error[0] == pytest.approx([-0.1, 0])
    assert run.settling_time[0] < 4


def test_the_error_of_impedance_is_the_tips():
    control = physics.Controller("impedance", point=[1, 0.5])
    run = physics.simulate(ARM, [0, 1], times=TIMES, control=control)
    assert run.error[0] == pytest.approx([1 - 1 - np.cos(1), 0.5 - np.sin(1)])
    assert abs(run.error[-1]).max() < 1e-4
