from math import pi, sin, sqrt

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import physics
from app.scene.storage import load_scene
from physics.arrays import coordinates, ensemble_of, rates
from physics.chaos.dynamics import Dynamics, finished, wrapped
from physics.chaos.poincare import Shell, crossing_rule, follow_section
from physics.forces.motors import Motors
from tests.physics.chaos.reference import solved
from tests.physics.specimens import SPECIMENS, without_friction

PENDULUM = physics.DoublePendulum()
each_mechanism = pytest.mark.parametrize(
    "specimen", [SPECIMENS["pendulum"], SPECIMENS["arm"]], ids=["pendulum", "arm"]
)


@each_mechanism
@pytest.mark.parametrize("v", [[3, -2], [14, 5]], ids=["swinging", "whirling"])
def test_crossings_are_those_of_scipys_event_finder(specimen, v):
    true = solved(specimen, [0.5, 1], v, 4, events=lambda t, state: sin(state[0] / 2))
    rising = true.y_events[0][:, 2] > 0
    t, states = true.t_events[0][rising], true.y_events[0][rising]
    found = physics.poincare_section(without_friction(specimen), [0.5, 1], v, until=4)
    assert len(t)
    assert found.t == pytest.approx(t, abs=1e-7)
    states[:, :2] = wrapped(states[:, :2])
    assert np.hstack([found.q, found.v]) == pytest.approx(states, abs=1e-6)
    assert np.abs(found.q[:, 0]).max() < 1e-13


@each_mechanism
def test_every_crossing_keeps_the_energy_and_is_named_by_q2_and_p2(specimen):
    mechanism = without_friction(specimen)
    found = physics.poincare_section(mechanism, [1, 2], [1, 0], until=20, orbits=40)
    shell = Shell(Dynamics(mechanism), physics.simulate(mechanism, [1, 2], [1, 0], times=[0]).energy[0])
    assert len(set(found.orbit)) == 40
    assert (found.v[:, 0] > 0).all()
    assert found.t.max() <= 20
    assert pytest.approx(found.v, abs=1e-6) == rates(shell.states(found.q[:, 1], found.p2)).T


def test_a_sliders_section_agrees_with_scipy_and_keeps_its_energy():
    specimen = SPECIMENS["telescopic"]
    q, v = [0.5, 0.4], [9, 1]
    true = solved(specimen, q, v, 3, events=lambda t, state: sin(state[0] / 2))
    found = physics.poincare_section(without_friction(specimen), q, v, until=3, orbits=5, method="rk8")
    t = true.t_events[0][true.y_events[0][:, 2] > 0]
    assert len(t)
    assert found.t[found.orbit == 0] == pytest.approx(t, abs=1e-7)
    assert np.ptp(physics.simulate(specimen, found.q, found.v, times=[0]).energy) < 1e-6


def test_the_first_orbit_is_the_run_that_simulate_gives():
    found = physics.poincare_section(PENDULUM, [2, 2], until=40)
    run = physics.simulate(PENDULUM, [2, 2], times=found.t)
    assert len(found.t) > 5
    assert run.v == pytest.approx(found.v, abs=1e-9)


@pytest.mark.parametrize("above", [1e-9, 5.0, 40.0])
def test_the_allowed_region_has_its_closed_form(above):
    shell = Shell(Dynamics(PENDULUM), -3 * 9.81 + above)
    squares = 2 * np.maximum(above - 2 * 9.81 * np.sin(shell.q2 / 2) ** 2, 0)
    assert shell.p2**2 == pytest.approx(squares, abs=1e-13)
    assert (shell.p2 > 0).mean() > 0.99
    with pytest.raises(physics.NotApplicable, match="outside the region"):
        shell.states(0, 1.01 * sqrt(2 * above))


def test_starts_cover_the_region_evenly_and_more_keep_the_earlier_ones():
    shell = Shell(Dynamics(PENDULUM), -3 * 9.81 + 0.01)  # so low that the region is an ellipse
    rows = shell.spread(200)
    q2 = coordinates(rows)[1]
    v1, v2 = rates(rows)
    p2 = v2 + v1 * np.cos(q2)
    x, y = q2 / shell.q2[-1], p2 / shell.p2.max()
    cells = 4 * (x**2 + y**2 > 0.5) + 2 * (x > 0) + (y > 0)  # eight of equal area
    assert np.abs(np.bincount(cells) - 25).max() <= 5
    assert np.array_equal(shell.spread(7), rows[:, :7])


def test_a_result_already_handed_out_never_changes():
    rows = Shell(Dynamics(PENDULUM), 0).spread(64)
    growing = follow_section(Dynamics(PENDULUM, dt=1 / 240), rows, 200)
    early = next(growing)
    kept = early.p2.copy()
    last = finished(growing)
    assert 0 < len(kept) < len(last.t) / 2
    assert last.reached == 200
    assert np.array_equal(early.p2, kept)
    assert np.array_equal(last.p2[: len(kept)], kept)


def test_a_section_that_does_not_apply_says_why():
    with pytest.raises(physics.NotApplicable, match="friction"):
        physics.poincare_section(PENDULUM.replace(b2=1e-9), [1, 1], until=1)
    with pytest.raises(physics.NotApplicable, match="motor"):
        Shell(Dynamics(PENDULUM, (Motors((0, 1e-9)),)), 0)
    with pytest.raises(physics.NotApplicable, match="never crosses"):
        physics.poincare_section(physics.TwoLinkArm(), [-pi / 2, 0.1], until=1, orbits=2)
    assert Shell(Dynamics(PENDULUM, (Motors((0, 0)),)), 0).p2.any()


def test_a_system_whose_q1_is_a_radius_is_cut_at_its_angle():
    def motion(t, state):
        r, a, dr, da = state
        return dr, da, r * da**2 + 9.81 * np.cos(a) - 39.24 * (r - 0.75), -(2 * dr * da + 9.81 * sin(a)) / r

    def upright(t, state):
        return state[1]

    upright.direction = 1
    spring = load_scene("elastic").mechanism
    wanted = solve_ivp(motion, (0, 5), [1.3, 0.4, 0, 0], "DOP853", events=upright, rtol=1e-11, atol=1e-11)
    section = physics.poincare_section(spring, [1.3, 0.4], until=5, orbits=4)
    own = np.column_stack([section.q[:, section.drawn], section.p2])[section.orbit == 0]
    assert crossing_rule(spring) == "q2 = 0 (mod 2π) with v2 > 0"
    assert own == pytest.approx(wanted.y_events[0][:, [0, 2]], abs=1e-7)
    energies = spring.energies(ensemble_of(section.q, section.v)).sum(axis=0)
    assert len(set(section.orbit)) == 4
    assert np.ptp(energies) < 1e-7
    assert Shell(Dynamics(spring), 100).spread(50)[0].min() > 0
