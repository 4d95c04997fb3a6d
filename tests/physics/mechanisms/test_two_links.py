"""The double pendulum and the two-link arm against answers from outside programs and closed forms."""

from math import pi, sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import DoublePendulum, InvalidValue, TwoLinkArm, simulate

CLASSIC = [2 * pi / 3, 2 * pi / 3]
CLASSIC_AT_5 = [-2.0769407430038127, -1.5971163665943653, -1.96173531298802, -0.5448040791604125]
ARM = TwoLinkArm(m1=2.0, l1=0.8, lg1=0.3, i1=0.11, m2=1.5, l2=0.6, lg2=0.35, i2=0.3)
LABORATORY = DoublePendulum(
    m1=0.0938439747983407, l1=0.172719203817519, lg1=0.108565214610396, i1=0.00043752942975691,
    m2=0.137595970499412, l2=0.2, lg2=0.116779018445656, i2=0.00126882939257741, g=9.8085802336215,
)  # fmt: skip
ORBIT = [9.65638354688606, 20.5152473222608]

# The mechanism, q, v, a time, q and v then, and the tolerance.
STATES = {
    # From heyoka 7.13 in extended precision, confirmed by Pinocchio 4.1.
    "classic after 5 s": (DoublePendulum(), CLASSIC, [0, 0], 5, CLASSIC_AT_5, 1e-7),
    "classic after 15 s": (
        DoublePendulum(), CLASSIC, [0, 0], 15,
        [0.8678953641878239, -1.144885142518676, 1.7756947198993933, 8.320792567474383], 0.02,
    ),
    "arm on a plane": (
        ARM.replace(g=0), [0.3, 1.1], [2, -3], 4,
        [5.756722057981882, 2.344574555754728, 1.7543786260101917, 1.0249137614483521], 1e-7,
    ),
    "arm under gravity": (
        ARM, [0.3, 1.1], [2, -3], 3,
        [-0.28089903746505585, -5.436491495680983, -5.024071348950625, 9.979815765689992], 1e-7,
    ),
    # From myphysicslab's DoublePendulumTest.
    "unequal bobs": (
        DoublePendulum(m2=1.2, l1=1.2, l2=0.9, g=5), [pi / 8, 0], [0, 0], 0.25,
        [0.30155, 0.11152, -0.70497, 0.85156], 2e-5,
    ),
    # The start is from Kaheman et al., arXiv 2209.10132; the period was measured with SciPy.
    "periodic orbit": (LABORATORY, [0, pi], ORBIT, 0.3125987334, [0, 3 * pi, *ORBIT], 1e-5),
}  # fmt: skip


def final(run):
    return np.array([*run.q[-1], *run.v[-1]])


@pytest.mark.parametrize("name", STATES)
def test_reference_states(name):
    mechanism, q, v, until, wanted, within = STATES[name]
    assert_allclose(final(simulate(mechanism, q, v, [until])), wanted, rtol=0, atol=within)


@pytest.mark.parametrize(
    ("p", "q", "until"),
    [
        (DoublePendulum(), [3 * pi / 4, -3 * pi / 4], 60),
        (DoublePendulum(l1=0.01, l2=0.01), [3, 3], 10),
        (DoublePendulum(m1=0.01), [2, 2.5], 20),
        (DoublePendulum(m1=40, m2=40, l1=200, l2=200, g=1), [1, 0], 2000),
        (DoublePendulum(l1=0.4, l2=0.4), [pi / 2, pi / 2], 60),
    ],
    ids=str,
)
def test_energy_holds_to_a_ten_millionth_of_the_depth(p, q, until):
    weights = p.g * np.array([(p.m1 + p.m2) * p.l1, p.m2 * p.l2])
    run = simulate(p, q, times=np.linspace(0, until, 65))
    assert p.rate_bounds.depth == pytest.approx(weights.sum())
    assert_allclose(run.energy, -weights @ np.cos(q), rtol=0, atol=1e-7 * weights.sum())


@pytest.mark.parametrize(("dt", "error"), [(1 / 240, 1e-5), (1 / 960, 5e-8), (1 / 3840, 2e-10)])
def test_a_fixed_step_has_the_error_of_classical_rk4(dt, error):
    run = simulate(DoublePendulum(), CLASSIC, times=[5], dt=dt)
    assert error / 2 < np.abs(final(run) - CLASSIC_AT_5).max() < error * 2


def test_a_thousand_members_spread_as_known():
    run = simulate(
        DoublePendulum(), np.add(CLASSIC, 1e-8 * np.arange(1000)[:, None]), times=[5, 8, 10, 11, 12]
    )
    assert_allclose(np.ptp(run.q[..., 1], axis=1), [9.1e-5, 0.024, 0.084, 2.5, 17], rtol=0.03)


def test_twins_part_at_the_known_times():
    q = np.add(CLASSIC, [[0, 0], [1e-3, 0], [1e-6, 0], [1e-9, 0]])
    run = simulate(DoublePendulum(), q, times=np.arange(0, 15, 0.02))
    apart = np.linalg.norm(run.q[:, 1:] - run.q[:, :1], axis=-1) > 0.1
    assert_allclose(run.t[apart.argmax(axis=0)], [4.7, 10.2, 14.1], atol=0.1)


@pytest.mark.parametrize("sign", [1, -1])
def test_small_swings_are_the_normal_modes(sign):
    shape = 1e-6 * np.array([1, -sign * sqrt(2)])
    omega = sqrt((2 + sign * sqrt(2)) * 9.81 / 0.5)
    run = simulate(DoublePendulum(l1=0.5, l2=0.5), shape, times=np.linspace(0, 5, 20))
    assert_allclose(run.q, np.outer(np.cos(omega * run.t), shape), rtol=0, atol=1e-14)


@pytest.mark.parametrize(
    ("pendulum", "weight"),
    [(DoublePendulum(), 2), (DoublePendulum(lg1=0.5, lg2=0.5, i1=1 / 12, i2=1 / 12), 3)],
)
def test_no_flip_without_the_energy_for_it(pendulum, weight):
    q = np.random.default_rng(0).uniform(-pi, pi, (300, 2))
    run = simulate(pendulum, q, times=np.linspace(0, 10, 100), dt=1 / 240)
    flipped = (np.abs(run.q) > pi).any(axis=(0, 2))
    trapped = np.cos(q) @ [weight, 1] > weight - 1
    assert not flipped[trapped].any()
    assert flipped[~trapped].mean() > 0.5


def test_defaults_follow_their_inputs_until_set():
    arm = TwoLinkArm(l1=2).replace(m1=3)
    assert (arm.lg1, arm.i1, dict(arm.given)) == (1, 1, {"m1": 3, "l1": 2})
    assert arm.replace(lg1=0.2).replace(l1=4).lg1 == 0.2
    assert arm.replace(lg1=0.2).replace(l1=4, lg1=None).lg1 == 2


@pytest.mark.parametrize(("given", "key"), [({"lg2": 0}, "lg2"), ({"lg1": 0}, "lg1"), ({"m1": 1e-20}, "m1")])
def test_a_singular_mass_matrix_is_refused(given, key):
    with pytest.raises(InvalidValue, match=f"^{key} .*no inertia"):
        DoublePendulum(**given)
