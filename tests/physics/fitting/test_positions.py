import numpy as np
import pytest
from scipy.integrate import solve_ivp

import physics
from physics.chaos.dynamics import wrapped
from physics.fitting.positions import angles_from_positions
from tests import made_up

CHAOTIC = made_up.swing()
SMALL = made_up.swing(q=(0.1, 0.14))


def worst_error(found, swing):
    return np.nanmax(np.abs(wrapped(found.angles - swing.q)))


@pytest.mark.parametrize("seed", range(16))
def test_any_camera_and_any_order_of_tracks_give_the_true_angles(seed):
    rng = np.random.default_rng(seed)
    swing = made_up.swing(fps=rng.choice([30, 120]), q=[(2.2, 2.6), (0.8, -1.0)][seed % 2])
    y_down = seed % 4 < 2
    tilt = rng.uniform(-0.2, 0.2) + (0 if y_down else rng.choice([-1, 0, 1]) * np.pi / 2)
    scale = 10 ** rng.uniform(-1, 4)
    origin = rng.normal(0, 5 * scale, 2)
    camera = {"tilt": tilt, "scale": scale, "origin": origin, "y_down": y_down}
    points = made_up.measured_points(swing, seed, gaps=4, slips=12, **camera)
    tracks = rng.permutation([0, 1, 2] if seed < 8 else [1, 2])

    found = angles_from_positions(swing.t, points[:, tracks], 2)
    assert list(tracks[list(found.order)]) == [1, 2]
    assert found.y_down == y_down
    assert found.tilt == pytest.approx(tilt, abs=0.02)
    assert found.pivot / scale == pytest.approx(origin / scale, abs=0.002)
    assert found.lengths / scale == pytest.approx(swing.lengths, rel=0.005)
    assert 9 <= found.slips.sum() <= 12  # some fall into gaps
    assert worst_error(found, swing) < 0.03
    assert not found.follows_pivot
    assert not found.warnings


def test_whole_turns_are_kept():
    found = angles_from_positions(CHAOTIC.t, made_up.measured_points(CHAOTIC), 2)
    assert np.ptp(CHAOTIC.q) > 4 * np.pi
    assert np.abs(found.angles - CHAOTIC.q).max() < 0.03


def test_one_link_that_spends_most_time_at_the_top_still_shows_gravity():
    t = np.arange(300) / 30
    q = solve_ivp(lambda t, y: (y[1], -40 * np.sin(y[0])), (0, 10), (3.0, 2.0), t_eval=t, rtol=1e-9).y[:1].T
    swing = made_up.Swing(t, q, None, (0.25,))
    assert np.cos(q).mean() < 0
    found = angles_from_positions(t, made_up.measured_points(swing, tilt=0.1)[:, 1:], 1)
    assert worst_error(found, swing) < 0.03


@pytest.mark.parametrize("tracks", [[3, 1, 2], [2, 3, 0, 1]])
def test_three_links(tracks):
    t = np.arange(600) / 60
    chain = physics.Chain([physics.Link(l=length) for length in (0.5, 0.3, 0.4)])
    q = np.cumsum(physics.simulate(chain, q=[0.3, 0.2, 0.1], times=t).q, axis=1) + np.pi / 2
    swing = made_up.Swing(t, q, None, (0.5, 0.3, 0.4))
    found = angles_from_positions(t, made_up.measured_points(swing, tilt=0.1, slips=5)[:, tracks], 3)
    assert [tracks[k] for k in found.order] == [1, 2, 3]
    assert worst_error(found, swing) < 0.03


@pytest.mark.parametrize("swing", [CHAOTIC, SMALL], ids=["chaotic", "small"])
def test_a_tracked_pivot_takes_out_the_cameras_shake(swing):
    found = angles_from_positions(swing.t, made_up.measured_points(swing, shake=0.003)[:, ::-1], 2)
    assert found.follows_pivot
    assert worst_error(found, swing) < 0.02


def test_a_pivot_may_be_marked_in_one_frame():
    points = made_up.measured_points(CHAOTIC)
    points[1:, 0] = np.nan
    assert worst_error(angles_from_positions(CHAOTIC.t, points, 2), CHAOTIC) < 0.03


@pytest.mark.parametrize("tracks", [[2, 1], [1, 0, 2]])
def test_a_record_that_mostly_hangs_still(tracks):
    q = np.vstack([np.zeros((4000, 2)), CHAOTIC.q])
    swing = CHAOTIC._replace(t=np.arange(len(q)) / 60, q=q)
    found = angles_from_positions(swing.t, made_up.measured_points(swing)[:, tracks], 2)
    assert worst_error(found, swing) < 0.03


def test_a_point_that_sticks_to_the_background_does_not_spoil_the_circle():
    points = made_up.measured_points(CHAOTIC)[:, 1:]
    points[200:320, 0] = 0.05, 0.1
    found = angles_from_positions(CHAOTIC.t, points, 2)
    assert list(np.flatnonzero(found.slips)) == list(range(200, 320))
    assert found.pivot == pytest.approx([0, 0], abs=2e-4)
    assert "slipped in 20%" in found.warnings[0]


@pytest.mark.parametrize("seed", range(6))
def test_small_swings_say_how_poorly_they_show_the_pivot(seed):
    found = angles_from_positions(SMALL.t, made_up.measured_points(SMALL, seed, slips=40)[:, :0:-1], 2)
    assert found.order == (1, 0)
    (warning,) = found.warnings
    stated = float(warning.split("%")[0].split()[-1]) / 100
    assert found.lengths[0] == pytest.approx(0.25, rel=3 * stated)


def test_a_camera_that_looks_from_the_side_is_noticed():
    found = angles_from_positions(CHAOTIC.t, made_up.measured_points(CHAOTIC) * [np.cos(0.3), 1], 2)
    assert "distorted" in found.warnings[0]


POINTS = made_up.measured_points(CHAOTIC)
REFUSED = {
    "number of tracked points is 1": POINTS[:, 2:],
    "Track 1 hardly moves": POINTS[:, ::2],
    "Track 2 has no positions": POINTS * [[1], [np.nan], [1]],
    "at least 10": POINTS[:5],
    "does not follow a circle": np.random.default_rng(0).normal(size=(100, 2, 2)),
    "do not curve": np.ones((100, 2, 2)),
    "does not move": np.ones((100, 3, 2)),
    "fixed distance": POINTS * [1, 0.5],
    "does not stay in one place": POINTS + CHAOTIC.t[:, None, None],
    "Track the pivot too": np.round(made_up.measured_points(SMALL, scale=400, noise=0))[:, 1:],
    "too small": made_up.measured_points(made_up.swing(q=(0.04, 0.05)))[:, 1:],
}


@pytest.mark.parametrize("words", REFUSED)
def test_what_is_no_pendulum_is_refused(words):
    points = REFUSED[words]
    with pytest.raises(physics.NotApplicable, match=words):
        angles_from_positions(CHAOTIC.t[: len(points)], points, 2)


def test_a_stated_order_is_not_changed():
    with pytest.raises(physics.NotApplicable, match="Track tip should go round the pivot"):
        angles_from_positions(CHAOTIC.t, POINTS[:, :0:-1], 2, ordered=True, names=["tip", "elbow"])
