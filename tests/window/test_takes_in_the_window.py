import json
import time
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

from app.scene.storage import load_scene
from app.window.display import Display
from app.window.loop import Loop
from app.window.play import Options, play
from app.window.replay_player import replay_from_start
from app.window.session import Session
from app.world import commands
from app.world.intents import Action
from app.world.take.take import load_take
from app.world.world import World
from tests.window.desk import no_limit


@pytest.fixture(autouse=True)
def with_no_screen(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def opened():
    """A loop that runs a sixtieth of a second at each turn, whatever the wall clock says."""
    display = Display((320, 240))

    def loop_of(show):
        loop = Loop(Session(show, display, lambda text: None), no_limit)
        loop.clock.ticks_to_run = lambda held_up: 4
        return loop, loop.session

    yield loop_of
    display.close()


def turn(loop, times):
    for _ in range(times):
        loop.turn()


def test_v_saves_a_take_that_replays_exactly_whatever_the_viewer_does(opened):
    loop, session = opened(World(load_scene("classic")))
    for intent in (commands.Kick(), commands.Spawn(), Action.RECORD, Action.SCREENSHOT, commands.Kick(-1)):
        session.perform(intent)
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=(250, 110)))
        turn(loop, 3)
    session.perform(Action.RECORD)
    session.jobs.finish()
    performed, (video,), (screenshot,) = session.world, Path().glob("*.mp4"), Path().glob("*.png")
    assert "count = 1000" in Image.open(screenshot).info["Comment"]
    assert performed.pointer == loop.frame.camera.metres(250, 110)

    loop, session = opened(replay_from_start(load_take(video.with_suffix(".take"))))
    assert session.world.time == 7 / 60
    turn(loop, 1)
    assert loop.status.message.text.startswith("Replay")
    session.perform(commands.Pause(True))
    turn(loop, 3)
    assert session.world.time == 8 / 60
    for command in (
        commands.Pause(True),
        commands.Zoom(2, 0, 0),
        commands.Set("parameters.g", 0),
        commands.Kick(),
    ):
        session.perform(command)
    turn(loop, 12)
    assert (session.world.view.zoom, session.world.pointer) == (2, performed.pointer)
    assert np.array_equal(session.world.timeline.ensemble.rows, performed.timeline.ensemble.rows)

    session.perform(commands.Restart())
    while session.performance.replay.finished:
        time.sleep(0.01)
        session.jobs.collect()
    assert session.world.time == 7 / 60


@pytest.mark.parametrize(("ticks", "told"), [(24, False), (6, True)])
def test_v_says_when_its_take_is_shorter_than_its_video(ticks, told, opened):
    _, session = opened(World(load_scene("classic")))
    session.perform(Action.RECORD)
    for frame in range(11):
        session.performance.advance(ticks)
        session.outputs.capture(session.display.canvas, session.world, frame / 10)
    session.perform(Action.RECORD)
    session.jobs.finish()
    message = session.messages.current.text
    assert ".mp4 (1.0 s) and " in message
    assert (".take (0.2 s). The take is shorter" in message) == told
    assert message.endswith(".take") != told


def test_play_writes_a_take_and_holds_on_its_last_state():
    said = []
    options = Options((320, 240), take=Path("a.take"), quit_after=0.2, report=Path("live.json"))
    assert play(lambda: load_scene("classic"), options, said.append) and said == ["Saved a.take"]
    take = load_take("a.take")
    assert play(
        lambda: take,
        Options((320, 240), quit_after=2 * take.seconds + 1, report=Path("again.json")),
        pytest.fail,
    )
    live, again = (json.loads(Path(name).read_text("utf-8")) for name in ("live.json", "again.json"))
    assert live["time"] > 0 and all(live[key] == again[key] for key in ("time", "q", "v", "points_px"))
