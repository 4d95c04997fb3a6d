"""A seeded random user. SWINGLAB_STRESS=5000 makes each one's visit that many actions long."""

import os
import random
from pathlib import Path

import numpy as np
import pygame
import pytest

from app.run.energy_balance import EnergyBalance
from app.world.bindings import BY_KEY
from app.world.commands import ClearCopies
from app.world.take.replay import Replay
from app.world.take.take import load_take

ACTIONS = int(os.environ.get("SWINGLAB_STRESS", 150))
SIZE = 640, 400
KEYS = [*sorted(BY_KEY.keys() - {"Q", "F11", "G", "Ctrl+E"}), "Esc", "Enter", "Space", "Tab", "PageUp"]
TEXTS = ["0", "-1", "0.3", "2", "45deg", "pi", "1e99", "1e-99", "auto", "", "é\0", "1; 2", "nan", "5 cm"]


def act(d, dice):
    def somewhere():
        return dice.uniform(-100, SIZE[0] + 100), dice.uniform(-100, SIZE[1] + 100)

    widgets = [each.id for each in d.frame.ui.widgets if each.focusable and each.reachable.height > 5]
    widgets = [each for each in widgets if not each.endswith((".Q", ".F11", ".G", ".Ctrl+E"))]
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
        assert np.isfinite(timeline.ensemble_rows).all()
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
    assert np.array_equal(replay.world.timeline.ensemble_rows, d.world.timeline.ensemble_rows)
