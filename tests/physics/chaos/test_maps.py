from math import cos, inf, log, pi, sin

import numpy as np
import pytest

import physics
from physics.arrays import ensemble_of
from physics.calling import WORK, force
from physics.chaos import KERNELS, crossings
from physics.chaos.divergence_rates import DivergenceRates
from physics.chaos.dynamics import Dynamics, finished
from physics.chaos.flips import FlipTimes
from physics.chaos.maps import refine
from physics.chaos.patch import Patch, grid_rows
from physics.compiled.kernel import Kernel
from physics.forces.motors import Motors
from physics.integrate.methods import RK4
from tests.physics.chaos.reference import solved
from tests.physics.custom.specimens import PENDULUM as WRITTEN_DOWN
from tests.physics.specimens import SPECIMENS, without_friction

PENDULUM = physics.DoublePendulum()
RODS = physics.DoublePendulum(lg1=0.5, lg2=0.5, i1=1 / 12, i2=1 / 12)

# Each link's angle from straight down.
LINK_ANGLES = {
    "double-pendulum": (lambda q: q[0], lambda q: q[1]),
    "two-link-arm": (lambda q: q[0] + pi / 2, lambda q: q[0] + q[1] + pi / 2),
}


def scipy_flip_times(mechanism, q1, q2, until, **options):
    tops = [lambda t, state, angle=angle: cos(angle(state) / 2) for angle in LINK_ANGLES[mechanism.name]]
    for top in tops:
        top.terminal = True
    runs = (solved(mechanism, q, [0, 0], until, events=tops, **options) for q in grid_rows(q1, q2)[:2].T)
    return np.reshape([run.t[-1] if run.status else inf for run in runs], (len(q2), len(q1)))


@pytest.mark.parametrize(
    "specimen", [PENDULUM, SPECIMENS["pendulum"], SPECIMENS["arm"]], ids=["classic", "pendulum", "arm"]
)
def test_flip_times_agree_with_scipys_event_finder(specimen):
    found = physics.flip_map(without_friction(specimen), (7, 5), until=3)
    true = scipy_flip_times(specimen, found.q1, found.q2, 3)
    assert 8 < np.isfinite(true).sum() < 30
    assert found.values == pytest.approx(true, abs=1e-5)


def test_a_chain_of_two_has_the_arms_map():
    chain = physics.Chain([physics.Link(lg=0.5, i=1 / 12)] * 2)
    found, arms = (physics.flip_map(each, (8, 8), until=2).values for each in (chain, physics.TwoLinkArm()))
    assert np.isfinite(arms).any()
    assert found == pytest.approx(arms, abs=1e-4)


@force
def ramp(slope, model, at, power):
    at.force[0] += slope[0] * at.t
    power[WORK] += slope[0] * at.t * at.v[0]


class Ramp(Motors):
    kernel = ramp


def test_a_drive_that_depends_on_time_flips_starts_that_lack_the_energy():
    quantity = FlipTimes(Dynamics(PENDULUM, (Ramp((15, 0)),)), 3)
    q = np.array([-0.3, 0.2])
    true = scipy_flip_times(PENDULUM, q, q, 3, push=lambda t: np.array([15 * t, 0]))
    assert np.isfinite(true).all()
    assert finished(refine(quantity, q, q)).values == pytest.approx(true, abs=1e-5)


@pytest.mark.parametrize(("mechanism", "a", "b"), [(PENDULUM, 2, 1), (RODS, 3, 2)], ids=["points", "rods"])
def test_no_flip_lies_inside_the_energy_boundary(mechanism, a, b):
    quantity = FlipTimes(Dynamics(mechanism), 10)
    patch = Patch((48, 48))
    inside = a * np.cos(patch.q1) + np.cos(patch.q2)[:, None] > b
    assert np.array_equal(quantity.surplus(patch.q1, patch.q2) < 0, inside)
    skipping = finished(refine(quantity, patch.q1, patch.q2)).values
    quantity.barrier = -inf  # so that every start is really followed
    following = finished(refine(quantity, patch.q1, patch.q2)).values
    assert np.isinf(following[inside]).all()
    assert np.isfinite(following[~inside]).mean() > 0.7
    assert np.array_equal(skipping, following)


@pytest.mark.parametrize("kind", [physics.DoublePendulum, physics.TwoLinkArm])
def test_the_barrier_is_the_cheaper_link_raised_for_any_parameters(kind):
    for m1, m2, l1, lg1, lg2 in np.random.default_rng(1).uniform(0.1, 3, (10, 5)):
        quantity = FlipTimes(Dynamics(kind(m1=m1, m2=m2, l1=l1, lg1=lg1, lg2=lg2)), 1)
        assert quantity.barrier == pytest.approx(-9.81 * abs(m1 * lg1 + m2 * l1 - m2 * lg2), abs=1e-12)


def test_a_link_that_passes_and_returns_within_one_step_is_seen():
    stepper = crossings.CrossingStepper(PENDULUM, RK4, gates=[crossings.Gate((1, 0), -0.1, 0)])
    # It rises at 0.002 rad/s against about 0.98 rad/s^2, so it gains 2e-6 rad and is back after 4 ms.
    rows = ensemble_of([[0.1 - 1e-6, 0.1], [0.1 - 3e-6, 0.1]], [0.002, 0])
    stepper.step(rows, 0.01)
    pull = 9.81 * sin(0.1)
    assert (rows[0] < 0.1).all()
    assert stepper.crossings.member.tolist() == [0]
    assert stepper.crossings.t[0] == pytest.approx((0.002 - (0.002**2 - 2e-6 * pull) ** 0.5) / pull, rel=1e-3)


def test_a_link_released_on_the_top_has_not_passed_it():
    q2 = pi + np.arange(-3, 4) * np.spacing(pi)
    times = finished(refine(FlipTimes(Dynamics(PENDULUM), 5), np.array([1.0]), q2)).values
    assert times.min() > 0.1
    assert times == pytest.approx(times[0, 0], abs=1e-6)


@pytest.mark.parametrize("kind", [FlipTimes, DivergenceRates])
def test_a_pixel_has_the_same_bits_in_any_tile_and_on_any_number_of_threads(kind, monkeypatch):
    quantity = kind(Dynamics(PENDULUM), 1.3)
    patch = Patch((101, 75))
    whole = finished(refine(quantity, patch.q1, patch.q2)).values
    monkeypatch.setattr("physics.compiled.threads.THREADS", 1)
    for j, i in [np.s_[:33, 70:], np.s_[60::3, ::7], np.s_[3:4, 2:3]]:
        assert np.array_equal(finished(refine(quantity, patch.q1[i], patch.q2[j])).values, whole[j, i])


class Sums(FlipTimes):
    measured = 0

    def measure(self, rows):
        self.measured += rows.shape[1]
        yield
        return rows[0] + 1000 * rows[1]


@pytest.mark.parametrize("size", [(1, 1), (300, 211), (5000, 3), (2, 9001)])
def test_a_map_sharpens_from_a_whole_coarse_picture_and_computes_each_pixel_once(size):
    quantity = Sums(Dynamics(PENDULUM), 1)
    q1, q2 = (np.arange(side, dtype=float) for side in size)
    exact = q1 + 1000 * q2[:, None]
    shown = [
        (each.known, np.abs(each.values - exact).mean()) for each in refine(quantity, q1, q2) if each.known
    ]
    known, errors = np.transpose(shown)
    assert known[0] <= 4096
    assert np.isfinite(errors[0])
    assert (np.diff(errors) <= 0).all()
    assert errors[-1] == 0
    assert quantity.measured == known[-1] == exact.size


def test_zooming_keeps_the_pointers_start_and_stops_at_the_last_float():
    patch = Patch((64, 48))
    target = patch.at(0.9, 0.2)
    for _ in range(60):
        patch = patch.zoomed(3, 0.9, 0.2)
    assert patch.at(0.9, 0.2) == pytest.approx(target, abs=1e-14)
    assert 0 < np.diff(patch.q1).min() < 1e-15
    assert np.diff(patch.q2).min() > 0
    assert patch.zoomed(1e-30).span == pytest.approx((2 * pi, 2 * pi))


def test_the_divergence_map_agrees_with_twins_followed_by_scipy():
    found = physics.divergence_map(PENDULUM, (3, 2), until=2.001, q1=(0, 3), q2=(-1, 2))
    for q, rate in zip(grid_rows(found.q1, found.q2)[:2].T, found.values.ravel(), strict=True):
        ahead, behind = (solved(PENDULUM, q + side, [0, 0], 2.001).y[:, -1] for side in (1e-6, -1e-6))
        growth = np.linalg.norm((ahead - behind) / np.sqrt([1, 1, 9.81 / 2, 9.81 / 2])) / (2e-6 * 2**0.5)
        assert rate == pytest.approx(log(growth) / 2.001, abs=1e-3)


def test_the_divergence_map_does_not_saturate():
    found = physics.divergence_map(PENDULUM, (4, 4), until=100, q1=(2.09, 2.1), q2=(2.09, 2.1))
    assert found.values.mean() == pytest.approx(1.4, abs=0.2)


def test_a_map_that_does_not_apply_says_why():
    unfit = {"q2 slides": physics.TelescopicArm(), "has 3": physics.Chain(), "gravity": PENDULUM.replace(g=0)}
    for why, mechanism in unfit.items():
        with pytest.raises(physics.NotApplicable, match=why):
            physics.flip_map(mechanism, (4, 4), until=1)


@pytest.mark.parametrize(
    "bad",
    [
        *({"size": size} for size in [(0, 4), (4, 16385), (4.0, 4), 4, "4x4", (4, 4, 4), (True, 4)]),
        *({"until": until} for until in [0, -1, inf, float("nan"), "1", 1e20]),
        *({"q1": q1} for q1 in [(1, 1), (2, 1), (0, inf), (1, 1 + 4e-16), None, ("a", "b")]),
        {"dt": 0},
        {"method": "leapfrog"},
    ],
    ids=str,
)
def test_a_bad_argument_is_named(bad):
    with pytest.raises(physics.InvalidValue) as refusal:
        physics.flip_map(PENDULUM, **{"size": (4, 4), "until": 1, **bad})
    assert refusal.value.key in bad


def test_every_kernel_is_listed_for_compiling_ahead():
    own = {each for each in vars(crossings).values() if isinstance(each, Kernel)} - {crossings.step_blocks}
    assert own == set(KERNELS)


def test_a_singular_pose_stops_only_the_map_whose_starts_reach_it():
    bodies = [physics.Body(1, "sin(a)*cos(b)", "sin(a)*sin(b)"), physics.Body(1, 0, "-cos(a)")]
    sphere = physics.Custom(["a", "b"], bodies, potential="-g*sin(a)*sin(b)")
    part = {"q1": (0.5, 1.5), "q2": (0.5, 1.5)}
    assert np.isinf(physics.flip_map(sphere, (4, 4), until=0.3, **part).values).all()
    with pytest.raises(physics.Runaway, match=r"a start within the map.* at t = 0\.5"):
        physics.flip_map(sphere, (4, 4), until=1, **part)


def test_a_custom_systems_top_is_opposite_its_lowest_pose_wherever_it_starts():
    custom = physics.Custom(**WRITTEN_DOWN.arguments | {"home": [2.0, 1.0]}, parameters=WRITTEN_DOWN.given)
    ours = physics.flip_map(custom, (6, 6), until=2).values
    built_in = physics.flip_map(PENDULUM, (6, 6), until=2).values
    assert np.isfinite(built_in).sum() > 10
    assert ours == pytest.approx(built_in, abs=1e-4)
