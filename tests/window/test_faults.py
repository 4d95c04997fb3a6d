import signal
import time

import pygame
import pytest

from app.world.commands import Grab
from physics.compiled.kernel import never_compiling
from physics.forces.hand import Hand
from tests.faults import disk_full_after, unwritable_folder


@pytest.mark.parametrize("key", ["S", "Ctrl+S", "Ctrl+E", "V"])
@pytest.mark.parametrize("fault", ["full disk", "unwritable folder"])
def test_a_failed_output_is_told_and_the_run_goes_on(desk, monkeypatch, key, fault):
    d = desk("thousand", size=(320, 240))
    if fault == "unwritable folder":
        monkeypatch.chdir(unwritable_folder())
    with disk_full_after(100 if fault == "full disk" else -1):
        d.key(key)
        d.run_until(lambda: d.run(8) or d.alarmed)
    assert d.session.outputs.failed and d.echoed and d.session.running and not d.world.paused


def test_losing_the_focus_lets_go(desk):
    d = desk()
    d.send(pygame.MOUSEBUTTONDOWN, pos=d.tip, button=1)
    d.send(pygame.KEYDOWN, key=pygame.K_x, scancode=0, mod=0)
    assert d.world.held and d.world.twist.way
    d.send(pygame.WINDOWFOCUSLOST)
    assert not d.world.simulation.hand and not d.world.simulation.motor_state.twist.way


def test_a_stall_a_tiny_window_and_a_hidden_one(window):
    w = window("thousand")
    video = w.new_file("v", ".mp4")
    w.process.send_signal(signal.SIGSTOP)
    time.sleep(5)
    w.process.send_signal(signal.SIGCONT)
    w.xdotool("windowsize", "--sync", w.id, 1, 1)
    w.scene()
    w.xdotool("windowunmap", "--sync", w.id, "sleep", 0.2, "windowmap", "--sync", w.id)
    w.xdotool("windowsize", "--sync", w.id, 640, 480, "windowfocus", "--sync", w.id)
    report = w.quit()
    assert report["time"] < report["seconds"] - 4 and video.stat().st_size > 10_000


def broken(*arguments, **options):
    raise KeyError("unforeseen")


@pytest.mark.parametrize(
    ("key", "work"),
    [
        ("G", "app.window.gallery.thumbnail"),
        ("9", "app.window.session.load_page"),
        ("S", "app.window.outputs.save_picture"),
        ("Ctrl+S", "app.window.outputs.save_scene"),
    ],
)
def test_any_failure_in_the_background_becomes_a_message(desk, monkeypatch, key, work):
    d = desk(size=(320, 240))
    monkeypatch.setattr(work, broken)
    d.key(key)
    d.run_until(lambda: d.alarmed)
    assert "unforeseen" in d.message and d.session.running


def test_a_failed_compile_becomes_a_message_and_the_run_goes_on(desk, monkeypatch):
    d = desk(size=(320, 240))
    monkeypatch.setattr(Hand.kernel, "_compiled", None)
    monkeypatch.setattr("app.window.intent_queue.prepare_kernel", broken)
    with never_compiling():
        d.session.perform(Grab(1, 1.0))
        d.run_until(lambda: d.alarmed)
        d.run(4)
    assert "unforeseen" in d.message and not d.session.queue.compiling and d.world.time > 0
