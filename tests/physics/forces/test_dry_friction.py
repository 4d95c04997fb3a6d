"""Dry friction: sticking, breaking away, and agreement with Coulomb's law."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import physics
from physics import Chain, Controller, DoublePendulum, Link, PhysicsWarning, TwoLinkArm, simulate
from physics.arrays import ensemble_of
from physics.chaos.dynamics import Dynamics
from tests.physics import coulomb
from tests.physics.specimens import random_chain, starts


def test_a_joint_below_its_breakaway_torque_does_not_creep():
    held = simulate(TwoLinkArm(c1=19.63, c2=4.91), [0, 0], times=[2])  # gravity gives 19.62 and 4.905
    assert np.abs([held.q, held.v]).max() < 1e-14
    slipping = simulate(TwoLinkArm(c1=25, c2=4.9), [0, 0], times=[0.5])
    assert abs(slipping.q[0, 0]) < 1e-14
    assert slipping.q[0, 1] == pytest.approx(-0.5 * 0.005 * 3 * 0.5**2, rel=0.01)


def test_a_sliding_block_stops_where_its_energy_runs_out():
    block = Chain([Link("prismatic", m=2, c=3)])
    run = simulate(block, [0], [1.5], [0.5, 2])
    assert_allclose(run.q[:, 0], [0.5625, 0.75], atol=1e-6)
    assert_allclose(run.v[:, 0], [0.75, 0], atol=1e-12)
    assert run.heat[-1] == pytest.approx(2.25, abs=1e-6)


def test_a_swing_loses_the_same_amplitude_each_time_and_then_stays():
    """A spring of 4 pi^2 on 1 kg has a period of 1 s, and loses 2 c / k in each half."""
    k = 4 * np.pi**2
    block = Chain([Link("prismatic", c=0.06 * k)])
    run = simulate(block, [1], times=np.arange(11) / 2, control=Controller("pd", [0], kp=k, kd=0))
    amplitudes = np.maximum(1 - 0.12 * np.arange(11), 0.04)
    assert_allclose(np.abs(run.q[:, 0]), amplitudes, atol=1e-5)


@pytest.mark.parametrize(("count", "method"), [(1, "rk4"), (100_000, "rk4"), (100_000, "rk8")])
def test_a_double_pendulum_comes_to_rest_as_under_true_coulomb_friction(count, method):
    pendulum = DoublePendulum(c1=1.5, c2=0.8)
    wanted = coulomb.follow(pendulum, [1, 0.3], [0, 0], 12)
    assert np.abs(wanted[2:4]).max() < 1e-12
    rows = Dynamics(pendulum, method=method, count=count).solver(ensemble_of([1, 0.3])).rows_at(12)
    assert_allclose(rows[:4, 0], wanted[:4], rtol=0, atol=3e-4)


def test_the_automatic_step_stays_usable():
    q = np.linspace([1, 0.3], [2, 2], 32)
    solver = Dynamics(DoublePendulum(c1=1.5, c2=0.8), count=1000).solver(ensemble_of(q))
    for t in range(1, 4):
        solver.advance(t)
        assert solver.dt > 2.5e-4


@pytest.mark.parametrize("seed", range(6))
def test_every_joint_of_a_chain_obeys_coulombs_law_from_rest(seed):
    chain = random_chain(seed)
    most = np.random.default_rng(seed).uniform(0, 4 * chain.size, chain.size)
    chain = chain.replace(**{f"c{k}": each for k, each in enumerate(most, 1)})
    terms = physics.terms(chain, starts(chain, 64)[0])
    moves = np.abs(terms.acceleration) > 1e-8
    assert (np.abs(terms.friction) <= most * (1 + 1e-12)).all()
    assert_allclose(terms.friction[moves], (-most * np.sign(terms.acceleration))[moves])


def test_a_fixed_step_that_is_too_long_to_stick_gives_a_warning():
    with pytest.warns(PhysicsWarning, match="too long for dry friction.*0.001 s or less"):
        simulate(DoublePendulum(c1=1), [1, 1], times=[0.1], dt=1 / 240)


def test_modes_count_the_payload_and_leave_dry_friction_out():
    found = physics.normal_modes(DoublePendulum(m2=0.25, payload=0.75, c1=3))
    assert_allclose(found.omega**2, 9.81 * (2 + np.array([-1, 1]) * np.sqrt(2)))
    assert "Dry friction is left out" in found.notes[0]
