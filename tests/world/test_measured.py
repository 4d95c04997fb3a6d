"""A measured motion and a prediction in the world, and in takes."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

import physics
from app.errors import Failure
from app.export.run_tables import write_scenes
from app.instruments.instrument import Readings
from app.scene.document import from_document, to_document
from app.scene.errors import SceneError
from app.scene.start import TimedState
from app.scene.storage import load_scene
from app.view.cache import DrawingCache
from app.view.canvas import Canvas
from app.view.frame import Frame
from app.view.measurement.error_plot import errors_of_run
from app.view.ui_state import UiState
from app.world import commands as do
from app.world.commands import (
    MarkKnown,
    Predict,
    RemoveMeasurement,
    ShowFit,
    ShowMeasurement,
    StartAt,
)
from app.world.measured import MOST_NUMBERS, FitResult, MeasuredMotion, Quantity, kept_samples, kept_torques
from app.world.snapshot import present_scene
from app.world.take.log import Log
from app.world.take.records import read_event, record_line
from app.world.take.replay import Replay
from app.world.take.take import load_take
from app.world.world import World
from tests.made_up import RIG, swing
from tests.world.take.test_fuzz import damaged

SWING = swing(seconds=2, fps=120)
TILT = 0.05
MOTION = MeasuredMotion.of("a.csv", "Two angles.", [], SWING.t, SWING.q + TILT)
RESULT = FitResult(
    "It predicts", "", "It fits.", (), (Quantity("B/A", "1 ± 1", ""),), (), (),
    offset=(TILT, TILT), threshold=0.2, seconds=2.0, errors=(0.01, 0.1),
)  # fmt: skip
START = TimedState(float(SWING.t[60]), tuple(SWING.q[60].tolist()), tuple(SWING.v[60].tolist()))
DISTANCES = np.random.default_rng(0).normal(0, 1e-3, (2, 40)) * (np.arange(40) > 0)
PREDICT = Predict(START, RIG, ("m2", "v1"), DISTANCES.tobytes())
FITTING = ShowMeasurement(MOTION), ShowFit(RESULT), PREDICT


def predicting():
    world = World(load_scene("classic"))
    for command in FITTING:
        world.apply(command)
    return world


def picture(world):
    canvas = Canvas((480, 270))
    world.catch_up()
    Frame(canvas, world, UiState(), DrawingCache()).draw(Readings())
    return canvas.pixels


def test_the_motion_between_uneven_samples_is_smooth_and_is_absent_in_gaps():
    t = np.arange(300) / 100 + np.random.default_rng(1).uniform(0, 0.003, 300)
    q = np.column_stack([np.sin(5 * t), t**2])
    q[100:120, 0] = np.nan
    motion = MeasuredMotion.of("", "", [], np.delete(t, range(200, 220)), np.delete(q, range(200, 220), 0))
    times = np.linspace(0.1, 0.9, 77)
    values, rates = motion.at(times)
    assert values == pytest.approx(np.array([np.sin(5 * times), times**2]), abs=1e-5)
    assert rates[0] == pytest.approx(5 * np.cos(5 * times), abs=5e-3)
    missing = np.isnan(motion.at([-1, 1.1, 2.1, 2.5, 4])[0])
    assert missing.tolist() == [[True, True, True, False, True], [True, False, True, False, True]]


@pytest.mark.parametrize(("seconds", "rate", "shown"), [(10, 30, 10), (3600, 1000, 3600), (9000, 100, 4166)])
def test_a_long_record_is_thinned_and_only_then_cut(seconds, rate, shown):
    t = np.arange(seconds * rate) / rate
    kept = t[kept_samples(t, 2)]
    assert 3 * len(kept) <= MOST_NUMBERS and kept[-1] == pytest.approx(shown, abs=1)
    assert np.diff(kept).max() < 2 / min(rate, 60)


def test_each_member_of_a_prediction_moves_with_its_own_parameters_and_start():
    world = predicting()
    world.run_to(1.5)
    world.catch_up()
    for member in (0, 7, 39):
        more_mass, faster = DISTANCES[:, member]
        mechanism = physics.DoublePendulum(**RIG | {"m2": RIG["m2"] + more_mass})
        alone = physics.simulate(mechanism, START.q, np.add(START.v, [faster, 0]), [0, 1])
        assert world.timeline.ensemble.rows[:2, member] == pytest.approx(alone.q[-1].ravel(), abs=1e-4)
    ahead, errors = errors_of_run(world, 2)
    assert ahead[-1] == pytest.approx(1) and errors[-1] < 1e-3  # so the tilt was taken out


def torque(t):
    return 0.2 * np.sin(7 * t), 0.05 * np.cos(4 * t)


def test_recorded_torques_drive_the_prediction_until_the_measurement_is_removed():
    driven = swing(seconds=1, fps=1000, q=(0.3, 0.1), torque=torque)
    kept = kept_samples(driven.t, 4)
    torques = kept_torques(driven.t, np.transpose(torque(driven.t)), kept)
    world = World(load_scene("classic"))
    world.apply(ShowMeasurement(MeasuredMotion.of("", "", [], driven.t[kept], driven.q[kept], torques)))
    world.apply(replace(PREDICT, start=TimedState(0.0, (0.3, 0.1), (0.0, 0.0))))
    world.run_to(0.9)
    assert world.lead[:2, 0] == pytest.approx(driven.q[900], abs=1e-3)
    assert world.simulation.motors and not world.timeline.energy_fault
    world.apply(RemoveMeasurement())
    assert not world.simulation.motors


def test_a_restart_a_rewind_and_a_drag_keep_the_fan_and_a_new_parameter_ends_it():
    world = predicting()
    for command in (
        do.SkipTo(1),
        do.Grab(1, 1.0),
        do.Move(0.1, 0.1),
        do.Release(),
        do.Seek(0.7),
        do.Restart(),
    ):
        world.apply(command)
    assert (world.time, world.simulation.count) == (START.t, 40)
    for command in (do.SkipTo(0.8), do.Set("parameters.m2", 0.2), do.SkipTo(1)):
        world.apply(command)
    world.catch_up()
    assert world.simulation.count == 1 and world.measured.fit
    world.apply(do.Seek(0.7))
    world.catch_up()
    assert world.timeline.ensemble.rows.shape[1] == 40


@pytest.mark.parametrize(
    ("command", "count"),
    [(RemoveMeasurement(), 1), (do.Spawn(), 1000), (MarkKnown("l1", "20 cm"), 1), (StartAt(START), 1)],
)
def test_other_commands_replace_the_fan(command, count):
    world = predicting()
    world.apply(command)
    world.run_to(0.6)
    world.catch_up()
    assert world.simulation.count == count and world.mechanism.variation is None


def test_the_saved_scene_has_the_fitted_values_and_says_what_they_are_worth():
    saved = from_document(to_document(present_scene(predicting())))
    assert dict(saved.mechanism.given) == RIG and saved.ensemble.count == 1
    assert "a.csv" in saved.description and "only examples" in saved.description


def test_an_export_says_that_its_scene_lacks_the_copies(tmp_path):
    world = predicting()
    lines = write_scenes(tmp_path, world.timeline.up_to_now, present_scene(world))
    assert "only the lead" in lines[-1] and load_scene(tmp_path / "scene.toml").ensemble.count == 1


def test_a_measurement_suits_only_its_own_number_of_coordinates():
    world = predicting()
    world.apply(do.Open(load_scene("triple")))
    assert world.measured is None
    with pytest.raises(SceneError, match="different numbers of coordinates"):
        world.apply(ShowMeasurement(MOTION))


@pytest.fixture
def performance(tmp_path):
    log = Log(World(load_scene("classic", ["view.panels=measurement,angles,rates,phase"])), pytest.fail)
    path = tmp_path / "a.take"
    log.start(path)
    for command in (MarkKnown("l1", "20 cm"), *FITTING):
        log.apply(command)
        log.advance(30)
    log.stop(path)
    return log.world, path


def test_a_take_gives_the_same_picture_without_the_file(performance):
    world, path = performance
    replay = Replay(load_take(path))
    replay.go(10)
    assert not replay.corrections and (picture(replay.world) == picture(world)).all()
    replay.world.measured = None
    assert (picture(replay.world) != picture(world)).any()


def test_a_damaged_take_is_refused_in_a_line_or_plays_and_draws(performance):
    path = performance[1]
    header, *lines = path.read_bytes().splitlines(keepends=True)
    ours = b"".join(line for line in lines if b"Begin" not in line and b"Checkpoint" not in line)
    outcomes = set()
    for seed in range(40):
        path.write_bytes(header + damaged(random.Random(seed), ours))
        try:
            replay = Replay(load_take(path))
            replay.go(1)
            picture(replay.world)
            outcomes.add("played")
        except (SceneError, Failure) as refusal:
            assert "\n" not in str(refusal), seed
            outcomes.add("refused")
    assert outcomes == {"played", "refused"}


@pytest.mark.parametrize(
    "change",
    [
        {"t": SWING.t[::-1].tobytes()},
        {"t": b""},
        {"q": MOTION.q[:-4]},
        {"q": MOTION.q * 2000},
        {"name": "a\0"},
    ],
)
def test_damaged_samples_are_refused_when_the_take_is_read(change):
    motion = replace(MOTION)
    vars(motion).update(change)
    _, name, values = json.loads(record_line(0, ShowMeasurement(motion)))
    with pytest.raises(SceneError, match="ShowMeasurement"):
        read_event(name, values)
