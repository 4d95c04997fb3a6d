"""Each preset's claim, against theory."""

from math import pi, sqrt

import numpy as np
import pytest
from scipy.signal import find_peaks, hilbert

import physics
from app.scene.presets import TEACHING_ORDER, presets
from app.scene.storage import load_scene
from physics.arrays import ensemble_of
from tests.physics.chaos import taylor

G = 9.81


def run_of(name, times, members=0, *overrides):
    scene = load_scene(name, overrides)
    rows = ensemble_of(scene.q, scene.v)[:4] + scene.ensemble.displacements(scene.mechanism, np.r_[members])
    q, v = rows[:2].T.squeeze(), rows[2:].T.squeeze()
    solver = {"method": scene.solver.method, "dt": scene.solver.dt or "auto"}
    return physics.simulate(scene.mechanism, q, v, times, **solver)


def period_of(t, values):
    return np.diff(t[find_peaks(values)[0]]).mean()


def test_presets_fit_the_window_and_come_in_teaching_order():
    scenes = [load_scene(name) for name in presets()]
    assert all(len(each.title) <= 28 and len(each.description) <= 110 for each in scenes)
    assert len({each.title for each in scenes}) == len(scenes)  # the window finds its place by the title
    assert next(iter(presets())) == "classic"
    assert list(presets()) == [name for names in TEACHING_ORDER.values() for name in names]


@pytest.mark.parametrize(("name", "sign", "stated"), [("slow-mode", 1, 2.6), ("fast-mode", -1, 2.6 / 2.4)])
def test_a_normal_mode_keeps_its_shape_at_the_linear_frequency(name, sign, stated):
    run = run_of(name, np.linspace(0, 20, 2001))
    theory = 2 * pi / sqrt((2 - sign * sqrt(2)) * G)
    assert period_of(run.t, run.q[:, 0]) == pytest.approx(theory, rel=0.025)  # the swing is not infinitesimal
    assert stated == pytest.approx(theory, abs=0.05)
    assert np.abs(run.q[:, 1] - sign * sqrt(2) * run.q[:, 0]).max() < 0.1 * np.abs(run.q[:, 1]).max()


def test_beats_come_at_the_difference_of_the_modes():
    run = run_of("beats", np.linspace(0, 45, 2251))
    ratio = 0.1 / 2.5
    fast, slow = (sqrt((1 + ratio + sign * sqrt(ratio + ratio**2)) * G) for sign in (1, -1))
    envelope = np.abs(hilbert(run.q[:, 1]))[200:-100]
    lulls = find_peaks(-envelope, prominence=0.5 * envelope.max())[0]
    assert len(lulls) == 4
    assert envelope[lulls].max() < 0.1 * envelope.max()
    assert 2 * pi / (fast - slow) == pytest.approx(10, abs=0.1)
    assert np.diff(run.t[lulls]).mean() == pytest.approx(2 * pi / (fast - slow), rel=0.05)


def test_calm_neighbours_part_linearly_at_most():
    run = run_of("calm", np.linspace(0, 60, 601), [0, 1, 998, 999])
    gaps = np.abs(run.q[:, ::2] - run.q[:, 1::2]).max(axis=(1, 2))
    assert (gaps < 2 * gaps[0] * (1 + run.t)).all()


def test_twins_leave_when_the_description_says():
    run = run_of("twins", np.linspace(0, 15, 751), range(4))
    apart = np.abs(run.q[:, 1:] - run.q[:, :1]).max(axis=2) > 0.1
    assert run.t[apart.argmax(axis=0)].round().tolist() == [5, 10, 14]


@pytest.mark.parametrize(
    ("name", "period", "turns"), [("periodic", 6.41938794, (0, 0)), ("flower", 4.00800659, (4, -7))]
)
def test_a_periodic_orbit_closes_for_two_minutes_and_is_stable(name, period, turns):
    laps = np.arange(round(120 / period) + 1)
    run = run_of(name, laps * period, [0, 1], "ensemble.count=2", "ensemble.step=1e-7")
    assert np.abs(run.q - run.q[0, 0] - 2 * pi * np.outer(laps, turns)[:, None]).max() < 1e-3
    assert np.abs(run.v[:, 0] - run.v[0, 0]).max() < 1e-4
    assert run.energy[0, 0] > run_of("classic", [0]).energy[0]


def test_the_long_exposure_follows_the_flower_and_its_petals_only_slowly_widen():
    assert load_scene("long-exposure").view.persistence == np.inf
    times = np.linspace(0, 30, 61)
    run = run_of("long-exposure", times, [0, 199])
    assert np.abs(run.q[:, 0] - run_of("flower", times).q).max() < 1e-4
    gaps = np.abs(run.q[:, 1] - run.q[:, 0]).max(axis=1)
    assert 2 * gaps[0] < gaps.max() < pi / 2


@pytest.mark.parametrize(("member", "chaotic"), [(0, True), (4, True), (22, False), (33, False), (44, False)])
def test_in_the_grid_the_slow_throws_are_chaotic_and_the_fast_ones_are_not(member, chaotic):
    scene = load_scene("grid")
    v = np.add(scene.v, [member * scene.ensemble.gap, 0])
    run = physics.simulate(scene.mechanism, [scene.q, np.add(scene.q, 1e-7)], [v, v], times=[30])
    assert (np.ptp(run.q[0], axis=0).max() > 1e-3) == chaotic


def test_the_upright_film_stays_mirrored_and_its_neighbours_stay_close():
    last = load_scene("upright").ensemble.count - 1
    members = np.arange(0, last // 2, 250)
    run = run_of("upright", [23], np.r_[members, last - members, members + 1])
    own, mirrored, neighbours = np.split(run.q[0], 3)
    assert np.abs(own + mirrored).max() < 1e-4
    assert np.median(np.abs(own - neighbours).max(axis=1)) < 0.05


def test_rods_are_the_uniform_arm_in_other_angles_and_chaotic():
    run = run_of("rods", [2, 25], [0, 1], "ensemble.count=2")
    arm = physics.simulate(physics.TwoLinkArm(), [2 * pi / 3 - pi / 2, 0], times=[2])
    assert run.q[0, 0] == pytest.approx(arm.q[0].cumsum() + pi / 2, abs=1e-7)
    assert np.ptp(run.q[1], axis=0).max() > 0.1


def test_friction_turns_all_the_energy_into_heat():
    run = run_of("friction", np.linspace(0, 150, 301))
    assert (np.diff(run.energy) < 0).all()
    assert np.ptp(run.energy + run.heat) < 1e-6
    assert run.heat[-1] == pytest.approx(run.energy[0] + 3 * G, rel=0.01)
    assert np.ptp(run.q[:20, 1]) > 2 * pi > 4 * np.ptp(run.q[60:, 1])  # it flips at first, then only swings


@pytest.mark.filterwarnings("ignore:the energy went wrong")
def test_the_methods_leave_when_the_description_says_and_rk4_keeps_its_energy():
    times = np.linspace(0, 12, 241)
    truth = run_of("classic", times, 0, "solver.method=rk8")
    euler, rk4, rk8 = (
        run_of("methods", times, 0, f"solver.method={each}") for each in ("euler", "rk4", "rk8")
    )
    left = [times[(np.abs(run.q - truth.q).max(axis=1) > 0.1).argmax()] for run in (euler, rk4)]
    assert np.round(left).tolist() == [1, 10]
    assert np.abs(rk8.q - truth.q).max() < 1e-6
    assert np.ptp(rk4.energy) < 1e-4 * 3 * G


@pytest.mark.parametrize(("gamma", "period"), [(1.06, 1), (1.078, 2), (1.081, 4), (1.0825, 8)])
def test_the_driven_pendulum_repeats_as_its_description_says(gamma, period):
    scene = load_scene("period-doubling", [f"parameters.gamma={gamma}"])
    assert str(gamma) in scene.description
    run = physics.simulate(scene.mechanism, scene.q, times=range(200, 232), method="rk8", dt=scene.solver.dt)
    assert taylor.period_of(run.q) == period


def test_euler_gains_energy_visibly_and_lasts_five_minutes():
    run = run_of("euler", [0, 20, 300])
    assert run.energy[1] - run.energy[0] > 0.25 * 3 * G
    assert run.energy[2] < 10 * 3 * G
    assert not run.work.any()
    assert np.ptp(run_of("euler", [0, 20], 0, "solver.method=rk4").energy) < 1e-4
