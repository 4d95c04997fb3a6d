from math import sqrt
from pathlib import Path

import numpy as np
import pytest

from app.instruments.modes import ModesInstrument
from app.world.commands import Set
from app.world.take.replay import Replay
from app.world.take.take import load_take


def test_a_click_launches_a_mode_which_follows_a_mass_and_replays(desk):
    d = desk("classic", "view.panels=modes", paused=True)
    d.session.outputs.start_take(path := Path("modes.take"))
    d.settle()
    d.click("modes.2")
    assert d.world.lead[:2, 0] == pytest.approx([0.15 / sqrt(2), -0.15]) and not d.world.paused
    d.run(40)
    d.session.perform(Set("parameters.m2", 3))
    assert d.world.lead[:2, 0] == pytest.approx([0.15 * sqrt(3 / 4), -0.15])
    assert d.settle().of(ModesInstrument).value.omega[1] == pytest.approx(sqrt((4 + sqrt(12)) * 9.81))
    d.run(40)
    d.session.outputs.stop_take(path)
    replay = Replay(load_take(path, warn=pytest.fail))
    replay.go(1e6)
    assert replay.corrections == 0 and np.array_equal(replay.world.lead, d.world.lead)


def test_the_panel_says_why_there_are_none(desk):
    d = desk("kapitza", "view.panels=modes", "view.trust=false")
    assert "driven" in d.settle().of(ModesInstrument).refusal
    assert not d.frame.ui.find("modes.1")
