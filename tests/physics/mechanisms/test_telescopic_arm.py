from math import pi

import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import Controller, InvalidValue, Runaway, TelescopicArm, simulate, terms
from physics.mechanisms.description import Rail

ARM = TelescopicArm(m1=2.0, lg1=0.5, i1=0.1, m2=1.0, i2=0.05)
STOPPED = TelescopicArm(stop=0.2, travel=1.0)
PARTICLE = TelescopicArm(lg1=0, i1=0, l2=0, g=0)  # a free point mass, in polar coordinates


def test_terms_match_pinocchio():
    """From Pinocchio 4.1."""
    found = terms(ARM, [pi / 6, 0.8], [2, 0.5])
    wanted = [1.29, 0, 0, 1, 1.6, -3.2, 15.292276580025622, 4.905, -13.094788046531487, -1.705]
    assert_allclose([*found.M.ravel(), *found.h, *found.g, *found.acceleration], wanted, rtol=0, atol=1e-12)


def test_motion_on_a_plane_matches_heyoka():
    """From heyoka 7.13 in extended precision, confirmed by Pinocchio 4.1."""
    run = simulate(ARM.replace(g=0), [0.2, 0.8], [2, -1], [3])
    wanted = [2.6147266128587696, 6.157863643995054, 0.06689260697663596, 2.446919915730852]
    assert_allclose([*run.q[0], *run.v[0]], wanted, rtol=0, atol=1e-7)


def test_the_spring_and_the_stops_are_off_by_default():
    assert TelescopicArm().parts[1].rail == Rail(0, 1, None, None)
    assert STOPPED.replace(k=5).parts[1].rail == Rail(0, 1, 1.0, (0.2, 1.2))
    assert simulate(TelescopicArm(), [-pi / 2, 0], times=[2]).q[0, 1] == pytest.approx(2 * 9.81)


@pytest.mark.parametrize(("speed", "stop"), [(3, 1.2), (-3, 0.2)])
def test_a_stop_turns_the_blow_into_heat(speed, stop):
    run = simulate(STOPPED.replace(g=0), [0, 0.7], [0, speed], np.linspace(0, 0.4, 400))
    assert np.abs(run.q[:, 1] - stop).min() < 0.002
    assert np.abs(run.q[:, 1] - 0.7).max() < 0.5 + 0.015
    assert run.heat[-1] > 0.95 * 4.5
    assert np.diff(run.heat).min() >= 0
    assert not run.work.any()
    assert_allclose(run.energy + run.heat, 4.5, rtol=1e-7)


def test_the_energy_balances_as_it_swings_from_stop_to_stop():
    run = simulate(STOPPED, [1.2, 0.9], times=np.linspace(0, 4, 200))
    assert (run.q[:, 1].min(), run.q[:, 1].max()) == pytest.approx((0.2, 1.2), abs=0.02)
    assert np.ptp(run.energy + run.heat) < 1e-7 * STOPPED.rate_bounds.depth


def test_no_controller_drives_through_a_stop():
    run = simulate(STOPPED, [0, 0.7], times=[1.5], control=Controller("computed-torque", [0, 2]))
    assert 1.2 < run.q[0, 1] < 1.21


def test_a_start_beyond_a_stop_is_pushed_back():
    run = simulate(STOPPED.replace(g=0), [0, 2], times=[0, 0.3])
    assert 0.2 < run.q[-1, 1] < 1.2
    assert run.energy[-1] + run.heat[-1] == pytest.approx(run.energy[0], rel=1e-8)


@pytest.mark.parametrize("miss", [0.3, 1e-2, 1e-4])
def test_a_particle_goes_straight_however_near_the_pivot(miss):
    run = simulate(PARTICLE, [0, 1], [miss, -1.1], [1, 2])
    assert_allclose(run.q[:, 1] * np.exp(1j * run.q[:, 0]), 1 + (-1.1 + 1j * miss) * run.t, rtol=0, atol=1e-8)


@pytest.mark.parametrize("miss", [0, 1e-10, 1e-7])
def test_passing_through_the_pivot_with_no_inertia_names_the_link(miss):
    with pytest.raises(Runaway, match=r"t = 0\.90909.*singular.*link 1"):
        simulate(PARTICLE, [0, 1], [miss, -1.1], [2])


@pytest.mark.parametrize("call", [terms, lambda *start: simulate(*start, times=[1], dt=0.01)])
def test_a_singular_pose_is_refused(call):
    with pytest.raises(InvalidValue, match=r"^q = \[1.0, 0.0\].*singular.*link 1"):
        call(PARTICLE, [1, 0])


@pytest.mark.parametrize(
    "arm", [TelescopicArm(), STOPPED, ARM.replace(k=20), ARM.replace(k=1e-9), ARM.replace(k=1e6)]
)
def test_depth_and_reach_are_of_the_size_of_the_arm(arm):
    assert 10 < arm.rate_bounds.depth < 80
    assert np.linalg.norm(terms(arm, arm.hanging).tip) <= arm.reach < 8
