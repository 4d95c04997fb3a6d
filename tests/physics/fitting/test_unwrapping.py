import numpy as np
import pytest

from physics.chaos.dynamics import wrapped
from physics.fitting.unwrapping import jumped, unwrapped
from tests import made_up


def test_a_turn_of_over_half_a_circle_a_frame_is_followed():
    t = np.arange(90) / 30
    angles = 3 * t + 14 * np.tanh((t - 1.5) / 0.1)
    assert np.diff(angles).max() > 4
    np.testing.assert_allclose(unwrapped(t, wrapped(angles)), angles - angles[0] + wrapped(angles[0]))


def test_a_turn_goes_on_through_a_gap():
    t = np.arange(60) / 30
    angles = 25 * t
    angles[20:25] = np.nan
    np.testing.assert_allclose(unwrapped(t, wrapped(angles)), angles)


def test_a_wide_swing_gains_no_turn_in_a_long_gap():
    t = np.arange(300) / 30
    angles = 2 * np.cos(np.pi * t)
    angles[31:60] = np.nan
    np.testing.assert_allclose(unwrapped(t, angles % (2 * np.pi)), angles, atol=1e-9)


@pytest.mark.parametrize("fps", [30, 60, 240])
def test_single_slips_add_no_turns_to_a_chaotic_swing(fps):
    swing = made_up.swing(fps=fps)
    rng = np.random.default_rng(fps)
    for seed in range(8):
        angles = made_up.measured_angles(swing, seed)
        angles[10 + seed : -10 : 50] += rng.uniform(-np.pi, np.pi, 2)
        sound = np.abs(angles - swing.q) < 0.1
        np.testing.assert_allclose(unwrapped(swing.t, wrapped(angles))[sound], angles[sound], atol=1e-9)


def test_a_tracker_that_sticks_for_a_while_is_marked():
    t = np.arange(200) / 100
    angles = wrapped(4 * t)
    angles[50:60] = -1.0
    assert list(np.flatnonzero(jumped(t, angles))) == list(range(50, 60))


@pytest.mark.parametrize("angles", [[0.0, 4.0, 8.0, 30.0], [np.nan, np.nan], [1.0], [1.0, np.nan, 1.5]])
def test_what_needs_no_unwrapping_is_kept(angles):
    np.testing.assert_array_equal(unwrapped(np.arange(len(angles)) / 30, np.array(angles)), angles)
