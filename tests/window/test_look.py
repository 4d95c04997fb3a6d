from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from app.view.stage.grid import grid_of


@pytest.fixture
def view_tab(desk):
    window = desk("thousand", "view.panels=controls", "ensemble.count=100", paused=True, size=(1280, 720))
    window.click("controls.view")
    window.frame.ui.state.scroll["controls.view.scroll"] = 1000
    window.run()
    return window


def test_the_look_is_set_from_the_view_tab(view_tab):
    for button in "view.layout.grid", "view.lead", "view.colour_by.speed":
        view_tab.click(button)
    view_tab.fill("view.colours", "red #0cf")
    view_tab.fill("view.background", "ivory")
    view = view_tab.world.view
    assert (view.layout, view.lead, view.colour_by) == ("grid", False, "speed")
    assert (view.colours, view.background) == (("#ff0000", "#00ccff"), "#fffff0")
    assert view_tab.frame.ui.theme.ink


def test_the_window_shows_a_transparent_stage_over_checks_and_saves_it_without(view_tab):
    view_tab.click("view.transparent")
    view_tab.run()
    pixels = view_tab.frame.ui.canvas.pixels
    assert view_tab.world.view.transparent
    assert (pixels[..., 3] == 255).all()
    assert len(np.unique(pixels[0, :, 0])) == 2
    view_tab.key("S")
    view_tab.run_until(lambda: view_tab.session.messages.current and "Saved" in view_tab.message)
    (path,) = Path().glob("*.png")
    with Image.open(path) as saved:
        assert saved.getchannel("A").getextrema() == (0, 255)


@pytest.mark.parametrize("count", [12, 500])
def test_dragging_any_pendulum_of_a_grid_poses_them_all(desk, count):
    window = desk("classic", "view.layout=grid", f"ensemble.count={count}", paused=True)
    window.world.catch_up()
    world = window.world
    camera = window.frame.camera
    cell = grid_of(camera, world).camera_of(camera, 7)
    tip = world.mechanism.points(world.lead)[-1, :, 0]
    window.drag(*(tuple(map(float, cell.pixels(*each))) for each in (tip, (-1.0, -1.0), (-1.2, -1.0))))
    assert world.simulation.count == count
    assert world.mechanism.points(world.lead)[-1, :, 0] == pytest.approx([-1.2, -1.0], abs=0.15)
