import numpy as np
import pytest

from app.measurement.alignment import (
    measured_rates,
    measured_state,
    on_scene_clock,
    sets_start,
    started_at_measurement,
)
from app.scene.storage import load_scene
from physics.errors import NotApplicable
from physics.fitting.measurement import Measurement
from tests.made_up import measured_angles, swing

SWING = swing(seconds=2, fps=240, v=(3, -4))
NOISY = Measurement(SWING.t, measured_angles(SWING, noise=0.001))


@pytest.mark.parametrize(("first", "wanted"), [(0, 0), (3.5, 3.5), (-2, 0), (1.7e9, 0)])
def test_the_files_clock_is_kept_where_a_scene_can_start(first, wanted):
    assert on_scene_clock(Measurement(SWING.t + first, SWING.q)).t[0] == wanted


@pytest.mark.parametrize("row", [0, 120])
def test_a_scene_starts_at_the_state_measured_at_its_time(row):
    scene = started_at_measurement(load_scene("classic", [f"start.t={SWING.t[row]}"]), NOISY)
    assert scene.t == SWING.t[row]
    assert scene.q == pytest.approx(SWING.q[row], abs=0.005)
    assert scene.v == pytest.approx(SWING.v[row], abs=0.5)


def test_a_start_that_agrees_is_kept():
    scene = load_scene("classic").starting_at(SWING.q[0], SWING.v[0])
    assert started_at_measurement(scene, NOISY) is scene


def test_a_lone_sample_before_a_gap_gives_no_start_and_no_rate():
    kept = np.r_[0, 100:400]
    measurement = Measurement(SWING.t[kept], SWING.q[kept])
    assert measured_state(measurement, 0).t == SWING.t[100]
    rates = measured_rates(measurement)
    assert np.isnan(rates[:2]).all()
    assert rates[2:-1] == pytest.approx(SWING.v[kept][2:-1], abs=0.6)


def test_too_few_samples_are_refused():
    with pytest.raises(NotApplicable, match="at least 6 rows"):
        measured_state(Measurement(SWING.t[:5], SWING.q[:5]), 0)


def test_only_a_pose_or_a_rate_comes_before_the_measured_start():
    assert sets_start(["Start.q1=1"])
    assert not sets_start(["start.t=1", "parameters.m1=2"])
