"""Giving a lesson with a clicker."""

import json
import shutil
import threading
from pathlib import Path

import pygame
import pytest

from app.scene.errors import SceneError
from app.scene.lessons import shipped_lesson, slide_files
from app.scene.playback import Playback
from app.scene.storage import load_scene
from app.window import intent_queue
from app.window.clicker import replay_status
from app.window.preloader import preload
from app.window.replay_player import ReplayPlayer
from app.world.commands import SetSpeed, StopAt
from app.world.intents import OpenNamed
from app.world.lesson import Lesson, Slide
from app.world.snapshot import present_scene
from app.world.take.replay import Replay
from app.world.take.take import load_take
from physics.compiled.kernel import never_compiling
from physics.forces.friction import Friction
from tests.cli.invoke import swinglab
from tests.window.real_window import wait_for

RELEASED_TAKE = Path(__file__).parents[1] / "released" / "format-1" / "performance.take"
SIZE = 480, 320


def write(name, more=""):
    path = Path("class", name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'system = "double-pendulum"\ntitle = "{path.stem}"\n{more}', "utf-8")


@pytest.fixture
def give(desk):
    """Drops the folder `class` on a window."""

    def drop():
        d = desk(size=SIZE)
        d.send(pygame.DROPFILE, file="class")
        d.run_until(lambda: d.session.opener.slide)
        return d

    return drop


def title(d):
    return d.world.scene.title


def test_a_folders_files_are_in_natural_order_without_the_litter(desk):
    wanted = ["1.toml", "1b.TOML", "２ two.toml", "3.toml.txt", "10.toml", "a2.take", "A10.toml"]
    for name in [*reversed(wanted), "._1.toml", "~$1.toml", "notes.txt", "x-partial.take"]:
        write(name)
    Path("class", "old.toml").mkdir()
    assert [each.name for each in slide_files(Path("class"))] == wanted


def test_the_clicker_releases_a_slide_which_stops_and_then_goes_on(give):
    write("1.toml", '[playback]\npaused = true\nspeed = "0.5x"\nstop = "0.1 s"')
    write("2.toml")
    d = give()
    d.run(24)
    assert (title(d), d.world.time, d.loop.status.lesson_hints["PageDown"]) == ("1", 0, "start")
    d.key("PageDown")
    d.run(24)
    assert (title(d), d.world.time) == ("1", 0.05)
    d.run(48)
    assert d.world.paused and d.world.time == 0.1
    d.key("PageDown")
    assert (title(d), d.world.paused, d.world.speed, d.world.stop_at) == ("2", False, 1, None)
    d.key("PageDown")
    assert title(d) == "2" and "end of the lesson" in d.message
    d.key("PageUp", "PageUp")
    assert title(d) == "1" and d.world.paused and "first slide" in d.message


def test_a_take_of_a_lesson_replays_its_pauses_and_speeds(give):
    write("1.toml")
    write("2.toml", "[playback]\npaused = true\nspeed = 2\nstop = 0.3")
    d = give()
    d.session.outputs.start_take(Path("a.take"))
    for _ in range(2):
        d.key("PageDown")
        d.run(48)
    d.session.outputs.stop_take(Path("a.take"))
    replay = Replay(load_take("a.take"))
    replay.go(1)
    assert replay.world.time == d.world.time == 0.3 and not replay.corrections


def test_a_faulty_slide_is_reported_and_passed_over_until_it_is_mended(give):
    write("1.toml")
    write("2.toml", "[parameters]\nm2 = -1")
    write("3.toml")
    d = give()
    assert len(d.echoed) == 1 and "2.toml" in d.echoed[0] and "m2" in d.echoed[0]
    d.key("PageDown")
    assert title(d) == "3"
    write("2.toml")
    d.key("PageUp")
    assert title(d) == "2"
    write("3.toml", "broken since the launch")
    write("1.toml")
    d.key("PageDown")
    assert title(d) == "2" and d.alarmed and "3.toml" in d.message


def test_a_take_is_a_slide_and_a_late_one_does_not_replace_the_next(give):
    write("1.toml")
    shutil.copy(RELEASED_TAKE, "class/2.take")
    write("3.toml")
    d = give()
    d.key("PageDown")
    d.run_until(lambda: isinstance(d.session.performance, ReplayPlayer))
    d.key("Space", "PageDown")
    assert not d.session.performance.paused
    assert replay_status(d.session.opener, d.session.performance).startswith("2 / 3 · Replay")
    d.key("PageDown")
    assert title(d) == "3"
    d.session.opener.open_slide(1)
    d.session.opener.open_slide(0)
    d.run_until(lambda: not d.session.jobs._running)
    assert title(d) == "1"


def test_the_gallery_lists_the_lesson_and_a_preset_is_only_a_detour(give, monkeypatch):
    write("1.toml")
    write("2.toml")
    write("3.toml", "[view]\ntheme = 'light'")
    d = give()
    monkeypatch.setattr(d.session.gallery, "start_thumbnails", lambda *_: None)
    d.key("G")
    d.click("gallery.slide2")
    assert title(d) == "2"
    d.session.perform(OpenNamed("arm"))
    d.key("PageDown")
    assert title(d) == "2"
    d.key("Ctrl+Up", "PageDown")
    assert (d.world.view.theme, d.world.view.ui_scale) == ("light", 1.15)
    d.key("PageUp")
    assert (d.world.view.theme, d.world.view.ui_scale) == ("dark", 1.15)


def test_the_clicker_does_not_leave_a_users_own_scene(desk):
    write("mine.toml", "[playback]\npaused = true")
    d = desk(size=SIZE)
    d.session.perform(OpenNamed("class/mine.toml"))
    assert d.world.paused
    d.key("PageDown", "PageDown")
    assert title(d) == "mine" and not d.world.paused and "not part of a lesson" in d.message


def test_a_preloaded_slide_opens_with_no_compiler(desk, monkeypatch):
    write("1.toml", "[parameters]\nb1 = 0.1")
    d = desk(size=SIZE)
    monkeypatch.setattr(Friction.kernel, "_compiled", None)
    preload(Slide("class/1.toml"))
    with never_compiling():
        d.session.opener.open("class/1.toml")
        d.session.performance.advance(4)
    assert d.world.time > 0


def test_impatient_clicks_do_not_pass_over_a_slide_that_is_being_compiled(give, monkeypatch):
    write("1.toml")
    write("2.toml", "[parameters]\nb1 = 0.1")
    write("3.toml")
    d = give()
    d.run_until(lambda: d.session.opener.preloader.finished)
    ready = threading.Event()
    monkeypatch.setattr(Friction.kernel, "_compiled", None)
    monkeypatch.setattr(intent_queue, "prepare_kernel", lambda kernel: ready.wait(60) and kernel.prepare())
    with never_compiling():
        d.key("PageDown")
        d.run_until(lambda: d.session.queue.waiting_for)
        d.key("PageDown", "PageDown")
        ready.set()
        d.run_until(lambda: not d.session.queue.waiting_for)
    assert title(d) == "2"


def test_a_saved_scene_keeps_the_speed_and_the_time_until_its_stop(desk):
    d = desk(size=SIZE)
    d.session.perform(StopAt(2.0))
    d.run(120)
    d.session.perform(SetSpeed(0.25))
    assert present_scene(d.world).playback == Playback(speed=0.25, stop=1.5)


def test_playback_is_checked(desk):
    with pytest.raises(SceneError, match=r"playback\.speed.*at most 10"):
        load_scene("classic", ["playback.speed=50"])
    warnings = []
    load_scene("classic", ["start.t=3", "playback.stop=2"], warnings.append)
    assert len(warnings) == 1 and "never stops" in warnings[0]


def test_play_begins_at_the_first_good_file_and_names_the_others(desk):
    write("1.toml", "nonsense")
    write("2.toml", "[playback]\npaused = true")
    result = swinglab("play class missing.toml --size 320x240 --quit-after 0 --report r.json")
    report = json.loads(Path("r.json").read_text("utf-8"))
    assert (result.exit_code, report["title"], report["paused"]) == (0, "2", True)
    assert "1.toml" in result.stderr and "missing.toml" in result.stderr


def test_faults_are_in_the_language_that_the_window_takes_from_the_system(desk, monkeypatch):
    write("1.toml", "nonsense")
    write("2.toml")
    monkeypatch.delenv("SWINGLAB_LANG", raising=False)
    monkeypatch.setattr("app.window.language.system_language", lambda: "ja")
    monkeypatch.setattr("app.view.fonts.has_font_for", lambda text: True)
    result = swinglab("play class --size 320x240 --quit-after 0")
    assert "3行目" in result.stderr and "cannot read" not in result.stderr


def test_a_lesson_with_nothing_to_play_is_refused(desk):
    Path("class").mkdir()
    assert "holds no" in swinglab("play class").stderr
    write("1.toml", "nonsense")
    write("2.toml", "[view]\nzoom = 0")
    result = swinglab("play class")
    assert result.exit_code == 2 and "1.toml" in result.stderr and "view.zoom" in result.stderr


def test_the_shipped_lesson_can_be_copied_out_but_not_over_ones_own(desk):
    assert swinglab("copy chaos-lesson -o chaos-lesson").exit_code == 0
    first, *_ = copies = slide_files(Path("chaos-lesson"))
    assert [each.read_bytes() for each in copies] == [
        each.read_bytes() for each in slide_files(shipped_lesson())
    ]
    first.write_text('system = "two-link-arm"\ntitle = "Mine"')
    assert swinglab("copy chaos-lesson -o chaos-lesson").exit_code == 2
    assert Lesson(["chaos-lesson"], (), pytest.fail).slide.caption.title == "Mine"
    assert swinglab("copy thousand -o a.toml").exit_code == 0
    assert load_scene("a.toml") == load_scene("thousand")


def test_the_shipped_lesson_is_given_with_only_page_down_in_a_real_window(window):
    titles = [load_scene(file, warn=pytest.fail).title for file in slide_files(shipped_lesson())]
    real = window("chaos-lesson", "--size", "640x400")
    shown = [real.scene()]

    def click():
        real.key("Next")  # as X11 calls PageDown
        shown.append(real.scene())
        return shown[-1].title == titles[-1]

    wait_for(click, seconds=600)
    report = real.quit()
    assert list(dict.fromkeys(scene.title for scene in shown)) == titles
    assert max(scene.view.blackboard for scene in shown) > 5
    assert (report["title"], report["paused"]) == (titles[-1], False)


def test_a_slide_that_no_longer_fits_in_memory_does_not_hold_the_clicker(give, monkeypatch):
    write("1.toml")
    write("2.toml", "[ensemble]\ncount = 5000000")
    write("3.toml")
    monkeypatch.setattr("physics.capacity.available_bytes", lambda: 10**11)
    d = give()
    monkeypatch.setattr("physics.capacity.available_bytes", lambda: 10**7)
    d.key("PageDown")
    assert title(d) == "1" and "fewer members" in d.message
    d.key("PageDown")
    assert title(d) == "3"
