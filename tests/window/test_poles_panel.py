from pathlib import Path

import numpy as np
import pygame
import pytest

from app.instruments.poles import PolesInstrument
from app.run.simulation import Simulation
from app.scene.document import scene_text
from app.scene.storage import load_scene
from app.world.commands import Aim, Set
from app.world.take.replay import Replay
from app.world.take.take import load_take
from app.world.world import World
from tests.cli.invoke import swinglab


def slowest_pole(d):
    return d.settle().of(PolesInstrument).value.closed_loop_eigenvalues[0].real


def test_the_poles_follow_the_law_and_its_weights_and_the_run_replays(desk):
    d = desk("cart-pole", "view.panels=[poles, controls]", "view.trust=false", size=(1366, 900))
    d.session.outputs.start_take(path := Path("lqr.take"))
    assert d.settle().of(PolesInstrument).value.closed_loop_eigenvalues is None
    d.click("controls.motors")
    d.click("control.law.lqr")
    d.run_until(lambda: d.world.scene.control.law == "lqr")
    slow = slowest_pole(d)
    d.fill("control.state_weights1", "100")
    assert d.world.scene.control.state_weights == (100, 1, 1, 1)
    assert slowest_pole(d) < 2 * slow < 0
    d.session.perform(Aim(0.3, 0.2))
    d.run(8 * 240)
    assert d.world.lead[:2, 0] == pytest.approx([0.3, 0], abs=1e-3)

    d.session.perform(Set("control.target2", "20deg"))
    assert d.alarmed and "joint 2 is passive" in d.message
    Path("saved.toml").write_text(scene_text(d.world.scene), "utf-8")
    assert load_scene("saved.toml").control == d.world.scene.control
    d.session.outputs.stop_take(path)
    replay = Replay(load_take(path, warn=pytest.fail))
    replay.go(1e6)
    assert replay.corrections == 0 and np.array_equal(replay.world.lead, d.world.lead)


def test_choosing_lqr_after_the_pole_has_fallen_says_what_to_do():
    world = World(load_scene("cart-pole"))
    assert Set("control.law", "lqr").apply(world) is None
    Set("control.law", "none").apply(world)
    world.run_to(1.0)
    assert "only near its target" in Set("control.law", "lqr").apply(world)


def test_a_pole_that_is_a_turn_away_has_no_error():
    simulation = Simulation(load_scene("cart-pole", ["control.law=lqr", "control.target=[0.5, 360deg]"]))
    assert simulation.motor_readings(0).error == pytest.approx([0.5, -np.radians(10)])


def test_a_film_shows_the_poles(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    panels = []
    for law in ("pd", "lqr"):
        sets = f"--set control.law={law} --set film.panels=poles"
        assert swinglab(f"render cart-pole {sets} --until 0 --size 640x360 -o {law}.png").exit_code == 0
        panels.append(pygame.surfarray.array3d(pygame.image.load(f"{law}.png"))[500:])
    assert (panels[0] != panels[1]).any(axis=2).sum() > 200
