"""What the window writes, when names clash, the disk is full, or the user quits."""

import sys
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest

from app import jobs
from app.export.tables import CsvTable
from app.export.video import playable_frames
from app.files import versions_of
from app.window.quitting import WaitingScreen
from app.world.take.take import load_take
from tests.faults import disk_full_after, handling_signals

STEM = "swinglab-20300131-142500"


@pytest.fixture(autouse=True)
def within_one_second(monkeypatch):
    monkeypatch.setattr("app.files.datetime", SimpleNamespace(now=lambda: datetime(2030, 1, 31, 14, 25)))


def names():
    return sorted(each.name for each in Path().iterdir())


@pytest.mark.parametrize(
    ("keys", "suffixes"),
    [(["S"], [".png"]), (["Ctrl+S"], [".toml"]), (["Ctrl+E"], [""]), (["V", "V"], [".mp4", ".take"])],
)
def test_quick_presses_each_get_a_name_and_say_it(desk, monkeypatch, keys, suffixes):
    monkeypatch.setattr("app.export.run_folder.write_figures_in_subprocess", lambda *_: None)
    d = desk(size=(320, 240))
    d.key(*keys * 3)
    d.session.jobs.finish()
    wanted = sorted(f"{STEM}{number}{suffix}" for number in ("", "-2", "-3") for suffix in suffixes)
    assert names() == wanted
    assert sorted(word for word in " ".join(d.echoed).split() if STEM in word) == wanted


@pytest.mark.parametrize(
    ("key", "suffix"), [("S", ".png"), ("Ctrl+S", ".toml"), ("Ctrl+E", ""), ("V", ".mp4")]
)
def test_a_full_disk_leaves_nothing_useless_and_names_the_file(desk, key, suffix):
    d = desk(size=(320, 240))
    with disk_full_after(0):
        d.key(key)
        d.session.jobs.finish()
    assert f"{STEM}{suffix}: File too large" in d.echoed[0]
    assert not names()


def test_a_full_disk_keeps_the_recording_and_the_take_so_far(desk):
    d = desk(size=(320, 240))
    d.key("V")
    video, take = Path(f"{STEM}.mp4"), Path(f"{STEM}.take")
    d.run_until(lambda: d.run(24) or playable_frames(video))
    with disk_full_after(take.stat().st_size + 30):
        d.run_until(lambda: d.run(24) or len(d.echoed) == 2)
    for path in (video, take):
        assert f"Could not write {path}: File too large. What came before is in {path}" in d.echoed
    assert playable_frames(video)
    assert load_take(take, warn=pytest.fail).seconds > 0


def test_a_forced_recording_replaces_the_old_files_only_at_its_end(desk):
    paths = video, take = Path("a.mp4"), Path("a.take")
    for path in paths:
        path.write_text("earlier")
    d = desk(size=(320, 240))
    outputs = d.session.outputs
    outputs.replaceable = versions_of(*paths)
    outputs.start_take(take)
    outputs.toggle_video(video)
    d.run()
    assert video.read_text("utf-8") == take.read_text("utf-8") == "earlier"
    outputs.stop_video()
    outputs.stop_take(take)
    d.session.jobs.finish()
    assert names() == ["a.mp4", "a.take"]
    assert playable_frames(video) and load_take(take).seconds > 0


@pytest.mark.parametrize("way", ["Q", "Esc", "closing", "Ctrl-C"])
def test_quitting_shows_what_it_waits_for_and_can_be_cut_short(desk, monkeypatch, way):
    def never_finish(traces, folder):
        (folder / "q1.png").write_text("finished")
        (folder / "q2-partial.png").write_text("half")
        jobs.in_subprocess("time:sleep", 60)

    def while_waiting(outputs):
        screen.update(outputs)
        started = set(jobs._subprocesses) - earlier
        if started and not children:
            children.extend(started)
            if way == "Ctrl-C":
                send()
            elif way == "closing":
                pygame.event.post(pygame.Event(pygame.QUIT))
            else:
                key = pygame.K_q if way == "Q" else pygame.K_ESCAPE
                pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, scancode=0, mod=0))

    children, shown = [], []
    earlier = set(jobs._subprocesses)  # another test's may still be running
    monkeypatch.setattr("app.export.run_folder.write_figures_in_subprocess", never_finish)
    monkeypatch.setattr("app.window.quitting.QUIET_SECONDS", 0)
    d = desk(size=(320, 240))
    monkeypatch.setattr(
        d.session.display, "show_progress", lambda theme, heading, detail, _: shown.append(detail)
    )
    d.key("V", "Ctrl+E")
    d.run(60)
    with handling_signals() as send:
        send()  # the one that quits, which cuts nothing short
        screen = WaitingScreen(d.session)
        d.session.outputs.stop_video()
        d.session.jobs.finish(while_waiting)
    assert f"the export to {STEM}" in shown[0]
    assert any(each.startswith(f"Waiting for the export to {STEM}") for each in d.echoed)
    cut_short = (
        f"The export to {STEM} was cut short. {STEM}-partial holds about.txt, q1.png, run.csv, scene.toml"
    )
    assert cut_short in d.echoed
    assert [child.returncode for child in children] == [1 if sys.platform == "win32" else -9]  # killed
    assert playable_frames(Path(f"{STEM}.mp4")) > 1


def test_an_export_that_is_cut_short_in_its_table_keeps_the_samples_so_far(desk, monkeypatch):
    d = desk(size=(320, 240))
    d.run(240)
    add = CsvTable.add

    def add_and_cut_short(table, sample):
        add(table, sample)
        if sample.t == 0.5:
            d.session.jobs.cut_short.set()

    monkeypatch.setattr(CsvTable, "add", add_and_cut_short)
    d.key("Ctrl+E")
    d.session.jobs.finish()
    assert d.echoed == [f"The export to {STEM} was cut short. {STEM}-partial holds run-partial.csv"]
    assert Path(f"{STEM}-partial/run-partial.csv").read_text("utf-8").splitlines()[-1].startswith("0.5,0,")
