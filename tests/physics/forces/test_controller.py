import signal
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from physics import Circle, Controller, InvalidValue, Quintic, TwoLinkArm, simulate
from tests.physics.specimens import SPECIMENS, starts, without_friction

ARM = without_friction(SPECIMENS["arm"]).replace(g=9.81)


def test_the_acrobot_under_a_constant_elbow_torque():
    """From the Acrobot equations of Gymnasium 1.4."""
    acrobot = TwoLinkArm(g=9.8, i1=1, i2=1)
    control = Controller("torque", torque=[0, 1])
    run = simulate(acrobot, [-1.0707963267948966, -0.3], [1, 2], [3], control=control)
    wanted = [-1.4169475033886534, 8.047673904212282, 1.2846825855826909, 2.7810497033530455]
    assert_allclose([*run.q[0], *run.v[0]], wanted, rtol=0, atol=1e-7)


def test_computed_torque_follows_the_closed_form():
    control = Controller("computed-torque", target=[1.0, -0.5], kp=100, kd=20)
    run = simulate(ARM, [0, 0.5], times=[0.1, 0.3], control=control)
    wanted = np.outer((1 + 10 * run.t) * np.exp(-10 * run.t), [1, -1])
    assert_allclose([1.0, -0.5] - run.q, wanted, rtol=0, atol=1e-9)
    assert_allclose(control.ideal_error(ARM, [0, 0.5], [0, 0], run.t), wanted, rtol=0, atol=1e-14)


def test_the_law_none_does_nothing():
    idle = simulate(ARM, [0, 1], times=[1], dt=0.01, control=Controller("none", [1, 1], torque=5))
    assert_array_equal(idle.q, simulate(ARM, [0, 1], times=[1], dt=0.01).q)


def test_a_torque_spins_up_an_arm_at_rest_on_a_plane():
    run = simulate(ARM.replace(g=0), [0, 1], times=[0.5], control=Controller("torque", torque=[3000, -100]))
    assert run.energy == pytest.approx(run.work, rel=1e-8)
    assert run.work == pytest.approx((run.q - [0, 1]) @ [3000, -100], rel=1e-8)


def test_a_quintic_starts_and_ends_at_rest():
    times = np.linspace(0, 4, 41)
    u = np.clip((times - 1) / 2, 0, 1)
    shape = [10 * u**3 - 15 * u**4 + 6 * u**5, 15 * u**2 * (1 - u) ** 2, 15 * u * (1 - u) * (1 - 2 * u)]
    wanted = np.multiply.outer(shape, [3, -1])
    wanted[0] += [0, 1]
    found = Controller("pd", Quintic([0, 1], [3, 0], duration=2, begin=1)).reference(ARM, times)
    assert_allclose(found, wanted, rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("law", "fuzzy"), ("law", None), ("target", None), ("target", [1, 2, 3]), ("target", 1),
        ("kp", [1, 2, 3]), ("kp", -1), ("kd", [1]), ("kd", "1"), ("torque", [1, 2, 3]), ("torque", np.nan),
        ("limit", [1, 2, 3]), ("limit", -2), ("model_mass", [1, 1]), ("model_mass", -1),
    ],
)  # fmt: skip
def test_a_bad_setting_is_named(key, value):
    with pytest.raises(InvalidValue, match=f"^{key} = "):
        simulate(ARM, [0, 0], times=[1], control=Controller(**{"law": "pd", "target": [0, 0], key: value}))


@pytest.mark.parametrize(
    ("path", "arguments", "message"),
    [
        (Quintic, ([0, 0], [1, 1], 0), "^duration"),
        (Quintic, ([0, 0], [1, 1, 1]), "^end"),
        (Circle, ([0, 0, 0], 1), "^centre"),
        (Circle, ([1, 0], -1), "^radius"),
        (Circle, ([1, 0], 0.5), "^radius.*0.1 m out of"),
        (Circle, ([1, 0], 0.1, 0), "^period"),
        (Circle, ([1, 0], 0.1, 1, 0, "left"), "^elbow"),
    ],
)
def test_a_bad_path_is_named(path, arguments, message):
    with pytest.raises(InvalidValue, match=message):
        Controller("pd", path(*arguments)).settings(ARM)


def test_a_function_drives_each_member_on_the_callers_thread():
    threads = set()

    def law(t, q, v):
        threads.add(threading.get_ident())
        q *= -30  # its own copy
        return list(q - 4 * v)

    q, v = starts(ARM, 70)
    called, compiled = (
        simulate(ARM, q, v, [0.105], dt=0.01, control=each) for each in (law, Controller("pd", [0, 0], 30, 4))
    )
    assert_allclose(called.v, compiled.v, rtol=0, atol=1e-12)
    assert threads == {threading.get_ident()}


def test_a_stiff_function_shortens_the_step():
    run = simulate(ARM, [0.1, 0.1], times=[0, 0.05], control=lambda t, q, v: -1e6 * q - 500 * v)
    stored = 1e6 * 0.1**2  # in the two springs that the gains amount to
    assert np.ptp(run.energy - run.work) < 1e-7 * stored


def test_a_function_is_never_asked_beyond_the_last_time():
    asked = []

    def law(t, q, v):
        asked.append(t)
        return [0, 0]

    simulate(ARM, [0, 0], times=[0.01], control=law)
    assert (min(asked), max(asked)) == (0, 0.01)


@pytest.mark.parametrize("dt", ["auto", 1e-3])
@pytest.mark.parametrize("kind", [ZeroDivisionError, StopIteration, KeyboardInterrupt])
def test_what_a_function_raises_is_passed_on_at_once(kind, dt, capfd):
    late = []

    def law(t, q, v):
        if t > 0.02:
            late.append(t)
            if kind is KeyboardInterrupt:
                signal.raise_signal(signal.SIGINT)
            raise kind("mine")
        return [0, 0]

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(kind):
            simulate(ARM, [0, 0], times=[1000], dt=dt, control=law)
    finally:
        signal.signal(signal.SIGINT, before)
    # The automatic step first searches a copy of the function for jumps, and Ctrl-C stops it there.
    assert len(late) == (0 if (kind, dt) == (KeyboardInterrupt, "auto") else 1)
    assert not capfd.readouterr().err


@pytest.mark.parametrize("answer", [None, 1.0, [1, 2, 3], [0, np.nan], "ab", [1j, 0], [[1], [2, 3]]])
def test_a_bad_answer_from_a_function_is_named(answer):
    with pytest.raises(InvalidValue, match=r"^control = .*t = 0 s"):
        simulate(ARM, [0, 0], times=[1], control=lambda t, q, v: answer)
