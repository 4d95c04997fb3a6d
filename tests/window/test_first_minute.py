"""What a newcomer meets: copies that explain themselves, plain words, and room for the pendulum."""

from pathlib import Path

import numpy as np
import pygame
import pytest

from app.run.gap import widest_gap
from app.run.simulation import Simulation
from app.scene.storage import load_scene
from app.view.stage.dissolve import dissolve_of
from app.window import file_dialog
from app.window.replay_player import ReplayPlayer
from app.world.commands import Set, SkipTo
from app.world.nouns import counted
from app.world.take.replay import Replay
from app.world.take.take import load_take

SIZE = 960, 540


def stage_pixels(d):
    d.state.panels_hidden = True
    d.session.messages.current = None
    d.run(0)
    return d.session.display.canvas.pixels.copy()


def test_copies_look_like_the_one_pendulum_until_they_part_and_then_it_dissolves(desk):
    d = desk(size=(480, 360))
    d.run(120)
    alone = stage_pixels(d)
    d.key("E")
    assert np.array_equal(stage_pixels(d), alone)
    shares = []
    while d.world.time < 16:
        d.world.run(12)
        shares.append(dissolve_of(d.frame.camera, d.world))
    solid, light = np.array(shares).T
    assert (solid[-1], light[-1]) == (0, 1)
    assert ((solid > 0) & (solid < 1)).sum() >= 5
    assert (solid + light).min() >= 1  # the mechanism never fades from sight


def test_the_gap_is_that_of_the_farthest_tip(desk):
    d = desk("thousand", size=SIZE)
    d.run(240)
    mechanism = d.world.mechanism
    run = Simulation(load_scene("thousand"))
    tips = np.array([mechanism.points(run.rows_at(t), t)[-1] for t in np.arange(241) / 240])
    assert widest_gap(d.world.timeline) == pytest.approx(np.hypot(*(tips.T - tips.T[0]).swapaxes(0, 1)).max())


def test_the_skip_lands_just_before_the_burst_on_the_same_path_and_replays(desk):
    d = desk("thousand", size=SIZE)
    d.session.outputs.start_take(path := Path("skip.take"))
    d.settle()
    d.click("key.B")
    t = d.world.time
    run = Simulation(load_scene("thousand"))
    assert np.array_equal(d.world.timeline.ensemble.rows, run.rows_at(t))
    assert np.ptp(run.rows_at(t)[1]) < 0.05 and np.ptp(run.rows_at(t + 2)[1]) > 0.1
    assert not d.frame.ui.find("key.B")
    d.session.outputs.stop_take(path)
    replay = Replay(load_take(path))
    replay.go(1)
    assert (replay.world.time, replay.corrections) == (t, 0)


@pytest.mark.parametrize(
    "overrides, answer",
    [
        ([], "no copies"),
        (["ensemble.count=100", "start.q=[0.1, 0.1]"], "stay together"),
        (["ensemble.count=100", "ensemble.spread=1"], "have parted"),
    ],
)
def test_with_no_burst_ahead_the_skip_says_why(desk, overrides, answer):
    d = desk("classic", *overrides, size=SIZE)
    d.settle()
    d.key("B")
    assert answer in d.message and d.world.time == 0


def test_a_skip_of_hours_is_refused(desk):
    d = desk(size=SIZE)
    d.session.perform(SkipTo(1e4))
    assert d.alarmed and d.world.time == 0


@pytest.mark.parametrize(
    "scene, count, words",
    [
        ("classic", 1000, "1,000 pendulums"),
        ("rope", 1, "1 pendulum"),
        ("arm", 2, "2 arms"),
        ("cart-pole", 5, "5 systems"),
    ],
)
def test_the_copies_are_called_what_they_are(scene, count, words):
    assert counted(load_scene(scene).mechanism, count) == words


def test_the_error_is_one_click_away_unless_it_is_large(desk):
    d = desk(size=SIZE)
    assert not d.frame.ui.find("energy.error")
    d.click("details")
    d.run(0)
    assert d.frame.ui.find("energy.error")
    euler = desk("euler", "view.panels=energy", size=SIZE)
    euler.run(480)
    assert euler.frame.ui.find("energy.error")


def test_the_toolbar_makes_and_clears_copies(desk):
    d = desk(size=SIZE)
    d.click("bar.E")
    assert d.world.simulation.count == 1000
    d.click("bar.C")
    assert d.world.simulation.count == 1


def test_with_little_room_the_newest_panel_shows_and_the_others_are_a_click_away(desk):
    d = desk("classic", "view.ui_scale=1.5", size=(1366, 768))
    d.key("1")
    ui = d.frame.ui
    assert ui.find("parameters.m1") and not ui.find("energy.total")
    assert [each.id for each in ui.widgets if each.id.endswith(".bar")] == ["controls.model.scroll.bar"]
    assert 4 * d.frame.camera.scale > 550  # pixels across the pendulum's sweep
    d.click("waiting.energy")
    assert d.frame.ui.find("energy.total") and d.frame.ui.find("waiting.controls")


def test_a_small_value_has_an_exponent_and_a_slider_of_its_size_that_holds_still_in_a_drag(desk):
    d = desk("classic", "parameters.b1=0.0004375", "view.panels=controls")
    assert d.frame.ui.find("parameters.b1").text == "4.375e-4"
    scale = d.frame.ui.find("parameters.b1:slider").scale
    assert 0.1 < scale.share(4.375e-4) < 0.5
    d.drag(d.where("parameters.b1:slider", 0.5), d.where("parameters.b1:slider", 0.8))
    assert 4.375e-4 < d.world.mechanism.b1 < scale.high
    assert d.frame.ui.find("parameters.b1:slider").scale == scale


def test_no_tooltip_covers_a_panel(desk):
    d = desk("classic", "view.panels=controls,energy,angles", paused=True)
    d.settle()
    plain = d.session.display.canvas.pixels.copy()
    stage = d.frame.camera.area
    for widget in "parameters.m2", "energy.kinetic", "bar.1", "timeline":
        d.state.tooltip = widget
        d.loop.draw()
        y, x = np.nonzero((d.session.display.canvas.pixels != plain).any(axis=2))
        assert stage.contains(x.min(), y.min()) and stage.contains(x.max(), y.max())


def test_labels_on_the_stage_grow_with_the_text(desk):
    d = desk(size=SIZE)
    before = d.frame.camera
    d.session.perform(Set("view.ui_scale", 1.5))
    d.run(0)
    after = d.frame.camera
    assert after.text_size * after.unit == pytest.approx(1.5 * before.text_size * before.unit)


def test_the_gallery_opens_the_users_scene_and_take_and_comes_back_from_a_replay(desk, monkeypatch):
    d = desk(size=SIZE)
    d.session.outputs.start_take(Path("mine.take"))
    d.run(30)
    d.session.outputs.stop_take(Path("mine.take"))
    Path("mine.toml").write_text('system = "two-link-arm"\ntitle = "Mine"\n')
    monkeypatch.setattr(d.session.gallery, "start_thumbnails", lambda *_: None)

    def choose(name):
        monkeypatch.setattr(file_dialog, "in_subprocess", lambda function: name)
        d.key("G")
        d.click("dialog.Ctrl+O")

    choose("mine.take")
    d.run_until(lambda: isinstance(d.session.performance, ReplayPlayer))
    choose("mine.toml")
    d.run_until(lambda: d.world.scene.title == "Mine")
    d.key("K")
    assert d.world.timeline.edit_count == 1
    d.send(pygame.DROPFILE, file="missing.take")
    d.run_until(lambda: d.alarmed)
    assert "no such file" in d.message and d.world.scene.title == "Mine"


def test_a_skip_that_is_asked_for_before_the_burst_is_found_follows_when_it_is(desk):
    d = desk(size=SIZE)
    d.key("E", "B")
    d.run_until(lambda: d.world.time > 0)
    assert 8 < d.world.time < 9
