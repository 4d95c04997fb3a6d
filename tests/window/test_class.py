"""A class on chaos, given with a clicker, a mouse and a keyboard in a real window."""

import numpy as np
import pytest

from app.instruments.instrument import Readings
from app.run.simulation import Simulation
from app.scene.presets import presets
from app.scene.storage import load_scene
from app.view.cache import DrawingCache
from app.view.canvas import Canvas
from app.view.chrome.notices import Status
from app.view.frame import Frame
from app.view.ui_state import UiState
from app.world.world import World
from tests.window.real_window import wait_for


def place_of(widget, scene, across=0.5, **state):
    """Where the window shows a widget, found by drawing the same frame here."""
    frame = Frame(Canvas((1280, 720)), World(scene), UiState(**state), DrawingCache())
    frame.draw(Readings())
    frame.draw_chrome(Status())
    rect = frame.ui.find(widget).rect
    return rect.x + across * rect.width, rect.centre[1]


def test_a_class_on_chaos(window):
    w, names = window("classic"), list(presets())

    def fill(widget, text, tab):
        w.drag(place_of(widget, w.scene(), tabs={"controls": tab}))
        w.xdotool("type", "--delay", 20, text)
        w.key("Return")

    # Order first: the clicker steps through the modes and beats to the twins.
    for name in names[1 : names.index("twins") + 1]:
        w.key("Next")
        assert w.scene().title == load_scene(name).title

    # In a bright room, with the controls open, run the twins fast to exactly 11 s.
    w.key("space", "r", "l", "1")
    w.drag(place_of("controls.run", w.scene()))
    fill("stop", "11 s", "run")
    w.key("Right", "Right", "Right", "space")
    twins = load_scene("twins")
    at_11 = tuple(Simulation(twins).rows_at(11.0)[:2, 0])
    stopped = wait_for(lambda: (scene := w.scene()).q == at_11 and scene)
    assert stopped.view.theme == "light" and stopped.ensemble == twins.ensemble

    # Rewind to 5 s, make the lower bob heavier, and watch the plots.
    x, y = place_of("timeline", stopped, across=0.5)
    left, _ = place_of("timeline", stopped, across=0)
    w.drag((x, y), ((x + left + 8) / 2, y))
    assert w.scene().q == pytest.approx(Simulation(twins).rows_at(5.0)[:2, 0], abs=0.1)
    w.drag(place_of("controls.model", w.scene()))
    fill("parameters.m2", "2500 g", "model")
    w.key("3", "n")
    assert w.scene().mechanism.m2 == 2.5

    # The students take home the figures, and the gallery leads on to the thousand.
    folder = w.new_file("ctrl+e", "[0-9]")
    wait_for(lambda: (folder / "energy.png").exists())
    table = np.genfromtxt(next(folder.glob("*.csv")), delimiter=",", names=True)
    lead = table[table["member"] == 0]
    assert 5 < lead["t"][-1] < 5.3 and abs(lead["work"][-1]) > 1
    assert np.ptp(lead["energy"] - lead["work"]) < 1e-8
    w.key("g")
    w.drag((700, 360))
    assert wait_for(lambda: w.scene().title != twins.title)
    assert w.quit()["time"] == 0
