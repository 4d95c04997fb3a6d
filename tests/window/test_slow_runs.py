"""However slow the physics is, a frame does a bounded amount of it, and the trajectory is the same."""

import threading

import numpy as np
import pygame
import pytest

from app.run.resumable import stopping_when
from app.run.simulation import Simulation
from app.scene.storage import load_scene
from app.window import intent_queue
from app.world import commands as do
from app.world.intents import Action
from app.world.world import World
from physics.compiled.kernel import never_compiling
from physics.control.joint_laws import JointLaw
from physics.forces.hand import Hand
from tests.window.work_meter import MOST_PER_FRAME, WorkMeter

SIZE = 320, 240
SLOW_STEP = "solver.dt=2e-7"  # about three pieces of work for each tick


@pytest.fixture
def meter(monkeypatch):
    monkeypatch.setattr(intent_queue, "SHORT_WAIT", 0)
    return WorkMeter(monkeypatch)


def frames_until(d, done, ticks=4):
    for frames in range(1000):
        if done():
            return frames
        d.run(ticks)
    pytest.fail("it never finished")


@pytest.mark.parametrize(
    "scene",
    [
        ["rope", "control.law=pd"],
        ["classic", "solver.dt=1e-9"],
        ["classic", "parameters.m1=1e-6"],
        ["reach", "control.kp=1e12", "control.kd=1e6"],
    ],
    ids=" ".join,
)
def test_a_frame_stops_partway_and_input_is_answered(desk, meter, scene):
    d = desk(*scene, "view.panels=controls,terms", "view.arrows=force", size=SIZE, work_limit=meter.limit)
    for key in ("K", "N", "Esc", "R", "Space"):
        d.key(key)
        d.run(4)
    paused = d.world.paused
    d.key("Space")
    assert d.world.paused != paused
    d.key("PageDown")
    assert d.world.scene.title != load_scene(scene[0]).title
    assert 0 < meter.most_in_a_frame <= MOST_PER_FRAME


def test_a_run_cut_into_frames_has_the_same_bits_and_the_same_history(desk, meter):
    d = desk("thousand", SLOW_STEP, "ensemble.count=33", size=SIZE, work_limit=meter.limit)
    assert frames_until(d, lambda: d.world.tick == 3, ticks=1) > 6
    d.run(1)
    assert d.session.within_tick
    d.key("K")
    frames_until(d, lambda: d.world.tick == 6, ticks=1)

    whole = World(load_scene("thousand", [SLOW_STEP, "ensemble.count=33"]))
    whole.run(3)
    whole.apply(do.Kick())
    whole.run(3)
    whole.catch_up()
    assert np.array_equal(d.world.timeline.ensemble.rows, whole.timeline.ensemble.rows)
    assert d.world.timeline.history.between(0, 1).tobytes() == whole.timeline.history.between(0, 1).tobytes()


def test_a_slow_rewind_says_so_keeps_later_commands_in_order_and_can_be_cancelled(desk, meter):
    d = desk("classic", SLOW_STEP, size=SIZE, work_limit=meter.limit)
    frames_until(d, lambda: d.world.tick == 8, ticks=1)
    d.session.perform(do.Pause(True))

    def seek_slowly():
        with stopping_when(meter.limit()):
            d.session.perform(do.Seek(6 / 240))

    seek_slowly()
    assert "Esc cancels" in d.loop.status.waiting_for
    d.key("Esc")
    assert d.world.time == 8 / 240 and not d.loop.status.waiting_for
    seek_slowly()
    d.key("T", "K")
    assert not d.world.view.trails and d.world.timeline.edit_count == 0
    frames_until(d, lambda: not d.loop.status.waiting_for)
    assert (d.world.time, d.world.timeline.edit_count) == (6 / 240, 1)


def test_a_slow_run_moves_on_while_the_hand_keeps_moving(desk, meter):
    d = desk("classic", SLOW_STEP, size=SIZE, work_limit=meter.limit)
    x, y = d.tip
    d.send(pygame.MOUSEBUTTONDOWN, pos=(x, y), button=1)
    for k in range(30):
        d.loop.handle([pygame.Event(pygame.MOUSEMOTION, pos=(x - k, y))])
        d.run(1)
    assert d.world.time > 0 and d.world.timeline.edit_count > 2


def test_the_whole_ensemble_is_never_edited_on_the_windows_thread(desk, monkeypatch):
    d = desk("rope", "ensemble.count=200", size=SIZE)
    widths = {True: [], False: []}
    kick = Simulation.kick

    def noted(simulation, sign):
        widths[threading.current_thread() is threading.main_thread()].append(simulation.solver.rows.shape[1])
        kick(simulation, sign)

    monkeypatch.setattr(Simulation, "kick", noted)
    d.key("K")
    assert widths == {True: [32], False: [200]}


def test_commands_that_wait_for_a_compiler_are_all_carried_out_in_order(desk, monkeypatch):
    d = desk("arm", size=SIZE)
    compiler_may_finish = threading.Event()
    prepare = intent_queue.prepare_kernel
    monkeypatch.setattr(
        intent_queue, "prepare_kernel", lambda kernel: compiler_may_finish.wait(60) and prepare(kernel)
    )
    monkeypatch.setattr(JointLaw.kernel, "_compiled", None)
    monkeypatch.setattr(Hand.kernel, "_compiled", None)
    waiting = [
        do.Set("control.law", "pd"),
        do.Grab(1, 1.0),
        do.Release(),
        do.Set("control.kp", 7),
        Action.SAVE,
    ]
    with never_compiling():
        for intent in [*waiting, do.Set("view.theme", "light"), do.Pause(True)]:
            d.session.perform(intent)
        assert (d.world.view.theme, d.world.paused, d.world.scene.control.law) == ("light", True, "none")
        compiler_may_finish.set()
        d.run_until(lambda: d.echoed)
    saved = load_scene(d.echoed[0].removeprefix("Saved "))
    assert (saved.control.law, saved.control.kp) == ("pd", 7)
    assert d.world.timeline.edit_count == 4 and not d.world.held


def test_many_keys_in_one_frame_are_spread_over_several_and_none_is_lost(desk, meter):
    d = desk("rope", "control.law=pd", paused=True, size=SIZE, work_limit=meter.limit)
    kick = [pygame.Event(kind, key=pygame.K_k, scancode=0, mod=0) for kind in (pygame.KEYDOWN, pygame.KEYUP)]
    d.loop.handle(20 * kick)
    d.run_until(lambda: d.world.timeline.edit_count == 20)
    assert meter.most_in_a_frame <= MOST_PER_FRAME
