"""Every panel and tab in Japanese, at its narrowest: no English is left, and no text is cut or covered."""

import re
from functools import partial
from itertools import combinations

import pytest

from app.scene.panels import LARGE_PANELS
from app.view import fonts
from app.view.canvas import SHARE_LEFT_OF_ANCHOR, Canvas
from app.view.panels.catalogue import PANELS
from app.view.panels.controls import TABS
from app.view.panels.header import HEADER
from app.view.rect import Rect
from app.view.theme import BODY
from app.view.widgets.button import Button
from app.view.widgets.form import Form
from app.view.widgets.ui import Ui
from app.world.commands import Set
from physics.control.settings import LAWS
from swinglab_language.catalogues import choose_language

pytestmark = pytest.mark.skipif(not fonts.has_font_for("振り子"), reason="there is no Japanese font")

# Units, functions, keys, and examples of what to type.
KEPT = {"rad", "sin", "cos", "mod", "PID", "LQR", "Shift", "Ctrl", "Enter", "Tab", "PageUp", "PageDown"}
KEPT |= {"auto", "gold", "white", "navy", "swinglab", "terms", "English"}
KEPT |= {"CSV", "Tracker", "phyphox", "Swinglab"}
KEPT |= {"payload", "rest", "stop", "travel"}  # names of parameters
WAITING = "中…"  # ends each text that stands in for a result
CONTROLS_HEIGHT = 1100


class RecordingCanvas(Canvas):
    def __init__(self, size):
        super().__init__(size)
        self.texts = []
        self.too_wide = []

    def text(self, text, x, y, colour, size=BODY, align="left", bold=False, fit=None):
        width = super().text(text, x, y, colour, size, align, bold, fit)
        left = x - width * SHARE_LEFT_OF_ANCHOR[align]
        if text:
            self.texts.append((text, Rect(left + 1, y - 4, width - 2, 8)))
        is_outside = left < 0 or left + width > self.rect.width
        if is_outside or (fit is not None and self._fitted(text, size, bold, fit)[0] != text):
            self.too_wide.append(text)
        return width


def drawn(window, panel):
    shown = window.frame.ui
    height = CONTROLS_HEIGHT if panel is PANELS["controls"] else panel.height(shown, panel.least_width)
    canvas = RecordingCanvas((round(panel.least_width), round(height)))
    ui = Ui(canvas, window.world, window.state, readings=shown.readings)
    panel.draw(ui, canvas.rect)
    return ui


def faults(ui):
    canvas = ui.canvas
    texts = [text for text, _ in canvas.texts] + [widget.tip for widget in ui.widgets]
    found = [("English", text) for text in texts if set(re.findall("[A-Za-z]{3,}", text)) - KEPT]
    found += [("too wide", text) for text in canvas.too_wide if not text.isascii()]
    for (first, one), (second, other) in combinations(canvas.texts, 2):
        shared = one.intersection(other)
        if shared.width > 0 and shared.height > 0 and not (first + second).isascii():
            found.append(("overlap", first, second))
    return found


def opened(desk, scene, *overrides):
    window = desk(scene, *overrides, paused=True, size=(1366, 768))
    choose_language("ja")
    window.run(0)
    return window


def is_ready(window, panel):
    return not any(text.endswith(WAITING) for text, _ in drawn(window, panel).canvas.texts)


@pytest.mark.parametrize("scene", ["classic", "reach"])
def test_each_panel_is_in_japanese_and_fits(desk, scene):
    window = opened(desk, scene, "view.panels=[]")
    for name, panel in PANELS.items():
        if name not in LARGE_PANELS:  # whose pictures take long, so that only their controls are drawn
            window.session.perform(Set("view.panels", [name]))
            window.run()
            window.run_until(partial(is_ready, window, panel))
        assert faults(drawn(window, panel)) == [], name


@pytest.mark.parametrize("scene", ["twins", "methods"])
def test_the_header_is_in_japanese_and_fits(desk, scene):
    window = opened(desk, scene, "view.panels=[]")
    window.state.details = True
    window.run(0)
    assert faults(drawn(window, HEADER)) == []


@pytest.mark.parametrize("scene", ["classic", "arm", "telescopic"])
def test_each_tab_is_in_japanese_and_fits(desk, scene):
    window = opened(desk, scene, "view.panels=[]")
    window.state.tabs["model.optional"] = "shown"
    for tab in TABS:
        window.state.tabs["controls"] = tab
        assert faults(drawn(window, PANELS["controls"])) == []
    for tab in ("jacobians", "formulas"):
        window.state.tabs["terms"] = tab
        assert faults(drawn(window, PANELS["terms"])) == []


def test_each_control_law_is_in_japanese_and_fits(desk):
    window = opened(desk, "arm", "view.panels=[]", "control.rate=240")
    window.state.tabs["controls"] = "motors"
    for law in LAWS:
        window.session.perform(Set("control.law", law))
        window.run(0)
        assert window.world.simulation.scene.control.law == law
        assert faults(drawn(window, PANELS["controls"])) == [], law


def test_the_word_in_a_field_can_be_typed_back(desk):
    window = opened(desk, "classic", 'view.panels=["controls"]', "solver.dt=0.001")
    window.click("controls.run")
    window.fill("solver.dt", "自動")
    assert window.world.simulation.scene.solver.dt is None


def test_a_label_that_is_too_wide_is_cut_and_given_in_a_tip(desk):
    ui = Ui(RecordingCanvas((300, 100)), desk(paused=True).world)
    text = "とても長い名前のラベル"
    form = Form(ui, ui.canvas.rect)
    ui.add(Button("button", form.labelled(text)._replace(width=60), text, None, tip="説明"))
    assert ui.canvas.too_wide == [text, text]
    assert [widget.tip for widget in ui.widgets] == [text, f"{text}: 説明"]
