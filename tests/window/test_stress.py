"""A seeded random user. SWINGLAB_STRESS=5000 makes each one's visit that many actions long."""

import os
import random
from pathlib import Path

import numpy as np
import pygame
import pytest

from app.run.energy_balance import EnergyBalance
from app.window import intent_queue
from app.world.bindings import BY_KEY
from app.world.commands import ClearCopies, Set
from app.world.take.replay import Replay
from app.world.take.take import load_take
from tests.window.work_meter import MOST_PER_FRAME, WorkMeter

ACTIONS = int(os.environ.get("SWINGLAB_STRESS", 150))
SIZE = 640, 400
LEFT_OUT = {"Q", "F11", "Ctrl+F", "G", "Ctrl+E", "Ctrl+Shift+E"}
KEYS = [*sorted(BY_KEY.keys() - LEFT_OUT), "Esc", "Enter", "Space", "Tab", "PageUp"]
TEXTS = ["0", "-1", "0.3", "2", "45deg", "pi", "1e99", "1e-99", "auto", "", "é\0", "1; 2", "nan", "5 cm"]


def act(d, dice):
    def somewhere():
        return dice.uniform(-100, SIZE[0] + 100), dice.uniform(-100, SIZE[1] + 100)

    widgets = [each.id for each in d.frame.ui.widgets if each.focusable and each.reachable.height > 5]
    widgets = [
        each for each in widgets if not each.endswith((".Q", ".F11", ".G", ".Ctrl+E", ".Ctrl+Shift+E"))
    ]
    match dice.randrange(8):
        case 0 | 1 | 2:
            d.key("Esc", dice.choice(KEYS))
        case 3 if not d.state.dialog:
            d.drag(d.tip, somewhere(), somewhere(), ticks=dice.randrange(12))
        case 4 if widgets:
            d.drag(d.where(dice.choice(widgets), dice.random()), somewhere())
        case 5 if widgets:
            d.fill(dice.choice(widgets), dice.choice(TEXTS))
        case 6:
            d.send(pygame.MOUSEMOTION, pos=somewhere())
            d.send(pygame.MOUSEWHEEL, precise_y=dice.uniform(-2, 2))
        case 7 if "timeline" in widgets:
            d.click("timeline", dice.random() * 0.1)
            d.key("Space")


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_user_breaks_nothing_and_the_take_replays_exactly(desk, seed):
    d, dice, checked = desk("classic", "view.panels=controls,energy", size=SIZE), random.Random(seed), 0
    timeline, accurate = None, True
    d.session.outputs.start_take(path := Path("stress.take"))
    for _ in range(ACTIONS):
        act(d, dice)
        if d.world.simulation.count > 2000:  # only for the test's own speed
            d.session.perform(ClearCopies())
        d.run(dice.randrange(8))
        solver = d.world.scene.solver
        accurate = (
            (accurate or d.world.timeline is not timeline) and solver.dt is None and "rk" in solver.method
        )
        timeline = d.world.timeline
        assert np.isfinite(timeline.ensemble.rows).all()
        assert not [each for each in d.frame.ui.readings.by_kind.values() if "failed" in (each.refusal or "")]
        if accurate:
            checked += 1
            assert EnergyBalance.of(timeline).relative_error < 1e-6
    assert checked > ACTIONS / 4
    d.session.outputs.stop_take(path)
    replay = Replay(load_take(path, warn=pytest.fail))
    replay.go(1e6)
    replay.world.catch_up()
    assert (replay.corrections, replay.world.scene, replay.world.time) == (0, d.world.scene, d.world.time)
    assert np.array_equal(replay.world.timeline.ensemble.rows, d.world.timeline.ensemble.rows)


EXTREMES = [
    ("parameters.m1", 1e-9), ("parameters.m2", 1e6), ("parameters.l1", 1e-5), ("parameters.g", 1e7),
    ("parameters.b1", 1e6), ("control.kp", 1e11), ("control.kd", 1e6), ("control.law", "pd"),
    ("control.law", "computed-torque"), ("control.torque1", 1e7), ("solver.dt", 1e-9), ("solver.dt", "auto"),
    ("start.v1", 1e4),
]  # fmt: skip
EXTREME_KEYS = ["K", "N", "R", "M", "P", "X", "Space", "Esc", "Right", "Shift+Left", "Shift+Right"]


def act_extremely(d, dice):
    def far_away():
        return dice.uniform(-3000, 3000), dice.uniform(-3000, 3000)

    sliders = [each.id for each in d.frame.ui.widgets if each.adjustable and each.reachable.height > 5]
    match dice.randrange(6):
        case 0:
            d.session.perform(Set(*dice.choice(EXTREMES)))
        case 1:
            d.click(dice.choice(sliders), dice.choice([0.01, 0.99]))
        case 2:
            d.drag(d.tip, far_away(), far_away(), ticks=dice.randrange(4))
        case _:
            d.key(dice.choice(EXTREME_KEYS))


@pytest.mark.parametrize("scene", ["classic", "rope control.law=pd", "cart-pole", "telescopic"])
def test_a_random_user_at_the_extremes_gets_bounded_frames_and_an_exact_take(desk, monkeypatch, scene):
    meter = WorkMeter(monkeypatch)
    monkeypatch.setattr(intent_queue, "SHORT_WAIT", 0)
    d = desk(*scene.split(), "view.panels=controls", size=SIZE, work_limit=meter.limit)
    dice = random.Random(scene)
    path = Path("extreme.take")
    d.session.outputs.start_take(path)
    stopped = 0
    for _ in range(ACTIONS // 3):
        act_extremely(d, dice)
        d.run(4)
        stopped += d.session.within_tick
    assert stopped and meter.most_in_a_frame <= MOST_PER_FRAME
    d.session.outputs.stop_take(path)
    replay = Replay(load_take(path, warn=pytest.fail))
    replay.go(1e6)
    assert (replay.corrections, replay.world.time) == (0, d.world.time)
    assert np.array_equal(replay.world.lead, d.world.lead)
