"""A measured pendulum in the window: dropping its file, settling how it is read, and fitting it."""

import time
from pathlib import Path

import numpy as np
import pygame
import pytest

from app.scene.storage import load_scene
from app.view.measurement.error_plot import errors_of_run
from app.view.stage.measured import place_measured
from app.world import commands as do
from app.world.commands.measurement import is_predicting
from app.world.intents import OpenNamed, PredictFrom
from app.world.take.replay import Replay
from app.world.take.take import load_take
from tests.made_up import RIG, measured_angles, ratios, swing

SWING = swing(seconds=6, fps=60)
ANGLES = measured_angles(SWING, noise=0.001)
SIZE = 1000, 720


def table(name, header="t (s),q1 (rad),q2 (rad)", rows=None):
    rows = np.column_stack([SWING.t, ANGLES]) if rows is None else rows
    np.savetxt(name, rows, "%.6f", ",", header=header, comments="")
    return name


def wait(d):
    """It draws little, which would take time from the work."""
    deadline = time.monotonic() + 600
    d.loop.handle([])
    while not (d.session.queue.empty and (not d.session.measuring or d.session.measuring.idle)):
        assert time.monotonic() < deadline
        time.sleep(0.02)
        d.loop.handle([])
    for _ in range(4):
        d.loop.handle([])
    d.run(0)


def drop(d, name):
    d.send(pygame.DROPFILE, file=name)
    wait(d)


def has_ghost(d):
    return bool(place_measured(d.frame.camera, d.world))


def test_a_dropped_table_gives_a_ghost_and_a_start_until_it_is_removed(desk):
    d = desk(size=SIZE)
    rows = np.column_stack([SWING.t + 2, ANGLES])
    drop(d, table("a.csv", rows=np.delete(rows, range(60, 90), axis=0)))
    assert d.world.time == 2 and d.world.lead[:2, 0] == pytest.approx(SWING.q[0], abs=0.01)
    assert d.world.measured.motion.summary and d.frame.ui.find("measurement.fit")
    seen = []
    for t in (2.5, 3.2, 4, 9):
        d.session.perform(do.SkipTo(t))
        seen.append(has_ghost(d))
        d.run(12)
    assert seen == [True, False, True, False]
    d.key("R")
    assert d.world.time == 2 and has_ghost(d)
    d.session.perform(PredictFrom(3.2))  # in the gap
    wait(d)
    assert d.world.time == pytest.approx(3.5, abs=0.1)
    d.click("measurement.remove")
    assert not d.world.measured and d.world.view.panels == ("energy",)


def test_an_ambiguous_file_is_settled_in_the_panel_and_its_keys_stay_with_it(desk):
    d = desk(size=SIZE)
    drop(d, table("bare.csv", "q1 (rad),q2 (rad)", ANGLES))
    assert "data.fps" in d.state.measurement.refusal and not d.world.measured
    d.fill("data.fps", "60")
    wait(d)
    assert not d.state.measurement.refusal and d.world.measured.motion.end == pytest.approx(SWING.t[-1])

    d.session.perform(OpenNamed("triple"))
    wait(d)
    assert d.state.measurement.refusal and not d.world.measured
    d.session.perform(OpenNamed("rods"))
    wait(d)
    assert d.world.scene.data.fps == 60 and has_ghost(d)
    drop(d, table("other.csv"))
    assert d.world.scene.data.fps is None and d.world.measured.motion.name == "other.csv"


def test_offsets_correct_the_ghost_and_do_not_go_to_another_scene(desk):
    d = desk(size=SIZE)
    drop(d, table("a.csv"))
    d.session.perform(do.Set("data.offsets", "10°, -20°"))
    wait(d)
    assert d.world.lead[:2, 0] == pytest.approx(SWING.q[0] - np.radians([10, -20]), abs=0.01)
    d.session.perform(OpenNamed("rods"))
    wait(d)
    assert d.world.lead[:2, 0] == pytest.approx(SWING.q[0], abs=0.01)


def test_a_fit_can_be_stopped(desk):
    d = desk(size=SIZE)
    drop(d, table("a.csv"))
    d.click("measurement.fit")
    d.click("measurement.stop")
    wait(d)
    assert not d.world.measured.fit and not d.state.measurement.failure and d.frame.ui.find("measurement.fit")


def test_one_button_fits_and_predicts_and_the_take_replays_without_the_file(desk):
    d = desk(size=SIZE)
    d.session.outputs.start_take(Path("a.take"))
    drop(d, table("a.csv"))
    d.click("measurement.known")
    d.fill("known.l1", f"{100 * RIG['l1']} cm")
    d.click("measurement.fit")
    wait(d)
    fit = d.world.measured.fit
    found = {each.name: float(each.value.split()[0]) for each in fit.quantities}
    assert found["G1/A"] == pytest.approx(ratios()["G1/A"], rel=0.01)
    assert d.world.mechanism.l1 == pytest.approx(RIG["l1"]) and fit.undetermined and not fit.warnings

    d.session.perform(PredictFrom(2.0))
    wait(d)
    assert d.world.time == pytest.approx(2.0, abs=0.02)
    d.session.perform(do.SetSpeed(1))
    d.run(120)
    assert errors_of_run(d.world, 1)[1][-1] < 0.05
    members = d.world.timeline.ensemble.rows[:2]
    truth = SWING.q[round(60 * d.world.time)]
    assert (
        members.shape[1] == 1000
        and (members.min(axis=1) < truth).all()
        and (truth < members.max(axis=1)).all()
    )

    d.key("Ctrl+S")
    d.session.outputs.stop_take(Path("a.take"))
    d.session.jobs.finish()
    saved = load_scene(next(Path().glob("*.toml")))
    assert saved.data.known == ("l1",) and saved.mechanism.values == d.world.mechanism.values
    Path("a.csv").unlink()
    replay = Replay(load_take("a.take"))
    replay.go(100)
    replay.world.catch_up()
    assert replay.world.measured == d.world.measured
    assert (replay.world.timeline.ensemble.rows[:2] == members).all()
    assert saved.solver.method == "rk8"

    d.click("measurement.known")
    d.fill("known.m1", "123 g")
    d.session.perform(PredictFrom(1.0))
    wait(d)
    assert d.world.time == pytest.approx(1.0, abs=0.02) and not is_predicting(d.world)
    assert d.world.mechanism.m1 == pytest.approx(0.123) and d.state.measurement.outdated


def test_a_fit_that_cannot_be_trusted_leaves_the_known_values_as_they_were_typed(desk):
    d = desk(size=SIZE)
    drop(d, table("a.csv"))
    d.click("measurement.known")
    d.fill("known.l1", "25")  # meant as centimetres
    typed = d.world.mechanism.values
    d.click("measurement.fit")
    wait(d)
    assert "l1" in d.world.measured.fit.warnings[0] and not d.state.measurement.outdated
    assert d.world.mechanism.values == typed and not is_predicting(d.world)
