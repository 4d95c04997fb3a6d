import re
from fractions import Fraction

import numpy as np
import pytest

from physics import Body, Custom, DoublePendulum, flip_map, lyapunov_spectrum, poincare_section, simulate
from physics.arrays import ensemble_of
from physics.errors import PhysicsWarning
from physics.integrate.methods import RK4
from physics.integrate.refinement import Refinement
from physics.integrate.solver import Solver, sample_of
from physics.integrate.stepper import Stepper

pytestmark = pytest.mark.filterwarnings("error::physics.errors.PhysicsWarning")

BARRIER = Custom(
    ["x"],
    [Body(mass=1, x="x", y=0)],
    {"H": 100, "w": 1e-3, "J": 0},
    potential="H*exp(-(x/w)^2) + J*sign(x)",
)


def time_in(warnings):
    (warning,) = warnings
    return float(re.search(r"energy went wrong by t = (\S+) s", str(warning.message))[1])


@pytest.mark.parametrize(
    ("w", "q", "v"), [(1e-3, -1, 5), (1e-3, -0.77, 7.3), (2e-4, 0.31, -1), (0.02, -2, 11)]
)
def test_a_particle_bounces_off_a_thin_barrier(w, q, v):
    run = simulate(BARRIER.replace(w=w), [q], [v], times=[0.7])
    assert run.v[0, 0] == pytest.approx(-v, rel=1e-6)
    turning_point = w * np.sqrt(np.log(200 / v**2))
    assert run.q[0, 0] == pytest.approx(-(q + 0.7 * v), abs=3 * turning_point)


def test_a_particle_is_delayed_by_a_low_barrier():
    x = np.linspace(-0.01, 0.01, 2001)
    delay = (1 / np.sqrt(25 - 20 * np.exp(-((x / 1e-3) ** 2))) - 1 / 5).sum() * 1e-5
    run = simulate(BARRIER.replace(H=10), [-0.513], [5], times=[0.2])
    assert run.q[0, 0] == pytest.approx(-0.513 + 5 * (0.2 - delay), abs=1e-8)


def test_a_stretch_is_taken_again_until_its_balance_holds():
    stepper = Stepper(BARRIER, RK4)
    coarse = Fraction(1, 9600)
    refinement = Refinement.begin(stepper, ensemble_of([-0.1], [5]), 0.0, Fraction(1, 15), coarse, 0.0, 1e-5)
    while not refinement.finished:
        refinement, _ = refinement.continued(10_000)
    assert coarse / 64 < refinement.best < coarse
    run = simulate(BARRIER, [-0.1], [5], times=[1 / 15], dt=float(refinement.best))
    assert run.energy[0] == pytest.approx(12.5, rel=1e-5)


@pytest.mark.parametrize(
    ("changes", "dt", "advice"), [({}, 1e-3, "auto"), ({"H": 0, "J": 50}, "auto", "jump")]
)
def test_a_balance_that_stays_broken_is_reported_with_its_time(changes, dt, advice):
    with pytest.warns(PhysicsWarning, match=advice) as warnings:
        simulate(BARRIER.replace(**changes), [-1.001], [5], times=[0.7], dt=dt)
    assert time_in(warnings) == pytest.approx(0.21, abs=0.02)


def test_a_member_outside_the_sample_is_watched():
    rows = ensemble_of(np.full((100, 1), -1.0), [0.0])
    outsider = np.setdiff1d(np.arange(100), sample_of(100))[0]
    rows[1, outsider] = 5
    faults = []
    solver = Solver(Stepper(BARRIER.replace(H=0, J=50), RK4), rows, report=faults.append)
    solver.check_energy(0.7)
    assert [fault.error for fault in faults] == [pytest.approx(100)]


@pytest.mark.parametrize(
    "analysis",
    [
        lambda **options: lyapunov_spectrum(DoublePendulum(), [1, 1], **options),
        lambda **options: poincare_section(DoublePendulum(), [1, 1], **options),
        lambda **options: flip_map(DoublePendulum(), (4, 4), **options),
    ],
)
def test_the_analyses_warn_too(analysis):
    analysis(until=2)
    with pytest.warns(PhysicsWarning, match="energy went wrong"):
        analysis(until=2, method="euler", dt=0.005)


def test_ordinary_runs_raise_no_alarm():
    starts = np.random.default_rng(0).uniform(-3, 3, (3000, 2))
    simulate(DoublePendulum(), starts, times=[5], dt=1 / 240)
    simulate(DoublePendulum(), [2, 2], times=[300])
    simulate(DoublePendulum(b1=2, b2=2), [2, 2], times=[100], dt=1 / 240)
    simulate(DoublePendulum(), [0, 0], times=[10])
    simulate(DoublePendulum(), [1e-8, 0], times=[10])


THIN = BARRIER.replace(w=1e-4)
ROW = -1.0 - np.arange(100)[:, None]  # only the first two reach the barrier, and the second is not sampled


@pytest.mark.parametrize("until", [0.66, 1.1])
def test_a_member_outside_the_sample_does_not_jump_a_barrier_unreported(until):
    with pytest.warns(PhysicsWarning, match="jumped over a thin feature") as warnings:
        simulate(THIN, ROW, [3.1], times=[until])
    t, dt = re.search(r"t = (\S+) s.* to (\S+) or less", str(warnings[0].message)).groups()
    assert 2 / 3.1 < float(t) < 2 / 3.1 + 1 / 15
    assert simulate(THIN, [-0.01], [3.1], times=[0.01], dt=float(dt)).v[0, 0] == pytest.approx(-3.1, rel=1e-4)


def test_a_fixed_step_does_not_jump_a_barrier_unreported():
    with pytest.warns(PhysicsWarning, match=r"t = 0.33 s a step had jumped"):
        simulate(THIN, [-1], [3.1], times=[5], dt=0.01)


def test_a_feature_that_the_step_resolves_raises_no_alarm():
    simulate(BARRIER.replace(w=0.3), ROW / 20 - 1, [3.1], times=[2])
    simulate(BARRIER.replace(w=0.01), [-1], [3.1], times=[2], dt=1e-4)
    simulate(BARRIER.replace(H=0), [-1], [3.1], times=[2], dt=0.01)
