from itertools import combinations

import pytest

from app.instruments.instrument import Readings
from app.scene.panels import FILM_PANELS, PANELS
from app.scene.storage import load_scene
from app.view.cache import DrawingCache
from app.view.canvas import Canvas
from app.view.chrome.notices import Status
from app.view.frame import Frame
from app.view.panels.catalogue import PANELS as DRAWN
from app.view.rect import Rect
from app.view.ui_state import UiState
from app.world.bindings import BY_KEY
from app.world.world import World

SIZES = [(800, 600), (1280, 720), (1024, 768), (3840, 2160), (600, 800), (1080, 1920)]
WORKBENCH = "controls,energy,angles,rates,phase,energy-plot"


def drawn(size, *overrides, **state):
    world = World(load_scene("classic", overrides))
    world.run(60)
    arguments = Canvas(size), world, UiState(**state), DrawingCache()
    for _ in range(2):
        frame = Frame(*arguments)
        frame.draw(Readings())
        frame.draw_chrome(Status())
    return frame


def overlap(a, b):
    shared = a.intersection(b)
    return shared.width > 0.1 and shared.height > 0.1


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    "panels, scale", [("energy", 1), (WORKBENCH, 1), (WORKBENCH, 1.5), ("map,divergence", 1)]
)
def test_nothing_overlaps_or_leaves_the_window(size, panels, scale):
    frame = drawn(size, f"view.panels={panels}", f"view.ui_scale={scale}")
    ui, camera = frame.ui, frame.camera
    reach, unit = 2 * camera.scale, ui.canvas.unit
    sweep = Rect(camera.x - reach, camera.y - reach, 2 * reach, 2 * reach).scaled(1 / unit)
    cards = [each.reachable for each in ui.widgets if each.id.startswith(("card.", "toolbar"))]
    controls = [each.reachable for each in ui.widgets if each.focusable]
    assert 2 * reach > 0.4 * min(size) and sweep.intersection(ui.canvas.rect) == pytest.approx(sweep)
    for group in ([sweep, *cards], controls):
        assert not [pair for pair in combinations(group, 2) if overlap(*pair)]
    assert all(card.width <= camera.area.width / unit for card in cards if card.width < ui.canvas.rect.width)
    assert all(each.rect.x >= 0 and each.rect.right <= ui.canvas.rect.right + 1e-6 for each in ui.widgets)


@pytest.mark.parametrize("size", [(16, 16), (120, 40), (30, 500)])
@pytest.mark.parametrize("dialog", [None, "help", "gallery"])
def test_a_tiny_window_still_draws(size, dialog):
    frame = drawn(size, f"view.panels={','.join(PANELS)}", dialog=dialog)
    assert (frame.ui.canvas.pixels[..., 3] == 255).all()


def test_every_key_is_a_clickable_row_of_the_help():
    ui = drawn((1280, 720), dialog="help").ui
    assert all(ui.find(f"help.{each.keys[0]}").intent == each.intent(ui.world) for each in BY_KEY.values())


@pytest.mark.parametrize("tab", ["model", "run", "motors", "view"])
def test_every_widget_has_a_tooltip_and_an_id_of_its_own(tab):
    widgets = drawn((1280, 720), f"view.panels={WORKBENCH}", tabs={"controls": tab}).ui.widgets
    assert all(each.tip for each in widgets if each.focusable)
    assert len({each.id for each in widgets}) == len(widgets)


def test_every_panel_has_a_button_in_the_view_tab():
    ui = drawn((1280, 720), "view.panels=controls", tabs={"controls": "view"}).ui
    assert [name for name in PANELS if not ui.find(f"view.panels.{name}")] == ["controls"]


def test_no_panel_of_a_film_needs_an_instrument_that_never_finishes():
    ui = drawn((1280, 720)).ui
    needing = [name for name in FILM_PANELS if list(DRAWN[name].instruments(ui, ui.canvas.rect))]
    assert needing == ["poles"]


def test_laying_out_a_frame_and_asking_for_its_instruments_draws_nothing():
    canvas = Canvas((1280, 720))
    world = World(load_scene("classic", [f"view.panels={','.join(PANELS)}"]))
    instruments = list(Frame(canvas, world, UiState(), DrawingCache()).instruments())
    assert instruments and not canvas.pixels.any()
