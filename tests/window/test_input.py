from pathlib import Path

import numpy as np
import pygame
import pytest

from app.run.energy_balance import EnergyBalance
from app.scene.presets import presets
from app.scene.storage import load_scene
from app.view.cache import DrawingCache
from app.window import intent_queue
from app.window.events import Events
from app.world.bindings import BY_KEY
from app.world.commands import Set
from physics import Chain, TwoLinkArm
from physics.compiled.kernel import never_compiling
from physics.forces.friction import Friction


def unloaded(kernel, monkeypatch):
    """As in a fresh process. Python 3.11 can crash if a class's attribute is swapped under another thread."""
    kernel.prepare()
    monkeypatch.setattr(kernel, "_compiled", None)
    return kernel


def test_grabbing_off_centre_does_not_jump(desk):
    d = desk(paused=True)
    (x, y), before = d.tip, d.world.lead.copy()
    d.drag((x + 9, y - 7))
    assert np.array_equal(d.world.lead, before)
    d.drag((x + 9, y - 7), (x - 91, y + 53))
    assert d.tip == pytest.approx((x - 100, y + 60), abs=0.01)


def test_a_click_on_empty_space_changes_nothing(desk):
    d, untouched = desk("thousand"), desk("thousand")
    d.drag((1100, 500), (1000, 400), ticks=4)
    untouched.run(4)
    assert np.array_equal(d.world.timeline.ensemble.rows, untouched.world.timeline.ensemble.rows)


def test_the_bob_lights_up_under_the_pointer(desk):
    d = desk(paused=True)
    dark = d.session.display.canvas.pixels.sum()
    d.send(pygame.MOUSEMOTION, pos=d.tip)
    assert d.state.lit_part == 1 and d.session.display.canvas.pixels.sum() > dark


def test_zoom_and_pan_follow_the_pointer(desk):
    d = desk(paused=True)
    x, y = d.tip
    d.send(pygame.MOUSEMOTION, pos=(x, y))
    d.send(pygame.MOUSEWHEEL, precise_y=3.0)
    assert d.world.view.zoom > 1.5 and d.tip == pytest.approx((x, y))
    d.drag((1000, 500), (980, 510), (950, 530), button=3)
    assert d.tip == pytest.approx((x - 50, y + 30))


def test_letters_work_on_a_non_latin_layout(desk):
    d = desk()
    d.send(pygame.KEYDOWN, key=ord("у"), scancode=pygame.KSCAN_E, mod=0)
    assert d.world.simulation.count == 1000


@pytest.mark.parametrize(
    "text, wanted",
    [
        ("90deg", np.pi / 2),
        ("pi/3", np.pi / 3),
        ("−45°", -np.pi / 4),
        ("1rad", 1),
        ("5", np.pi / 36),
        ("−22,5", -np.pi / 8),
        ("360/3", 2 * np.pi / 3),
        ("", 0),
    ],
)
def test_a_typed_angle_moves_the_start(desk, text, wanted):
    d = desk("classic", "view.panels=controls", paused=True)
    d.fill("start.q2", text)
    assert d.world.scene.q[1] == d.world.lead[1, 0] == pytest.approx(wanted, abs=1e-15)


@pytest.mark.parametrize(
    "text, reason", [("-1", "greater than 0"), ("3 m", "length"), ("__import__('os')", "")]
)
def test_a_bad_value_marks_its_field_and_changes_nothing(desk, text, reason):
    d = desk("classic", "view.panels=controls")
    before = d.world.scene
    d.fill("parameters.m2", text)
    assert d.state.editor.refusal and reason in d.state.editor.refusal
    d.key("Q", "Esc")
    assert d.world.scene == before and d.session.running and not d.state.editor


def test_the_command_of_a_released_take_still_holds_a_bare_angle_in_radians(desk):
    d = desk("classic", paused=True)
    d.world.apply(Set("start.q1", "5"))
    assert d.world.scene.q[0] == 5


def test_a_clicker_closes_a_field_whose_angle_was_refused(desk):
    d = desk("classic", "view.panels=controls")
    d.fill("start.q1", "90/0")
    assert "zero" in d.state.editor.refusal and d.world.scene.q == load_scene("classic").q
    d.key("PageDown")
    assert not d.state.editor and d.world.scene.title != load_scene("classic").title


def test_a_scene_that_needs_a_kernel_to_be_read_opens_when_that_is_ready(desk, monkeypatch):
    d = desk("telescopic")
    terms = unloaded(Chain.equations.terms, monkeypatch)
    with never_compiling():
        d.key("Tab")
        d.run_until(lambda: d.world.mechanism.name == "chain")
    assert terms.ready


def test_a_key_straight_after_a_change_of_scene_acts_on_the_new_one(desk, monkeypatch):
    d = desk()
    unloaded(TwoLinkArm.equations.terms, monkeypatch)
    monkeypatch.setattr(intent_queue, "SHORT_WAIT", 600)
    with never_compiling():
        d.key("Tab", "P")
        d.run_until(lambda: d.send(pygame.NOEVENT) or d.world.mechanism.name == "two-link-arm")
        d.send(pygame.NOEVENT)
    assert d.world.simulation.count == 2


def test_visiting_a_field_keeps_its_true_value(desk):
    d = desk("classic", "view.panels=controls", "parameters.m1=1.23456789")
    d.click("parameters.m1")
    d.key("Enter")
    assert d.world.mechanism.m1 == 1.23456789


def test_sliders_follow_the_track_the_wheel_and_the_keyboard(desk):
    d = desk("classic", "view.panels=controls")
    d.drag(d.where("parameters.m1:slider"), (5000, 0))
    assert d.world.mechanism.m1 == 20
    d.send(pygame.MOUSEMOTION, pos=d.where("parameters.m1:slider"))
    d.send(pygame.MOUSEWHEEL, precise_y=-1.0)
    assert d.world.mechanism.m1 == 19
    d.key("F6", *5 * ["Tab"], "Left")
    assert d.world.mechanism.m1 == 18 and EnergyBalance.of(d.world.timeline).relative_error < 1e-14


def test_the_keyboard_reaches_every_widget_and_scrolls_to_it(desk):
    d = desk("classic", "view.panels=controls", "view.ui_scale=1.75", size=(800, 600))
    wanted, reached = {each.id for each in d.frame.ui.widgets if each.focusable}, set()
    d.key("F6")
    for _ in wanted:
        d.key("Tab")
        d.run(0)
        widget = d.frame.ui.find(d.state.focus)
        assert widget.reachable == pytest.approx(widget.rect)
        reached.add(widget.id)
    assert reached == wanted


def test_a_dropped_file_opens_and_a_bad_one_only_complains(desk, tmp_path):
    d = desk()
    (tmp_path / "bad.toml").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    d.run(40)
    d.send(pygame.DROPFILE, file=str(tmp_path / "bad.toml"))
    assert "bad.toml" in d.message and d.world.time > 0 and not d.world.paused
    d.send(pygame.DROPFILE, file=str(presets()["arm"]))
    assert d.world.scene == load_scene("arm")


def test_the_arguments_that_macos_delivers_as_dropped_files_open_nothing(desk, monkeypatch):
    monkeypatch.setattr("sys.orig_argv", ["python", "swinglab", "play", "arm", "--record", "a.mp4"])
    d = desk("arm", "parameters.m2=3")
    drops = [pygame.Event(pygame.DROPFILE, file=each) for each in ("play", "arm", str(Path.cwd() / "a.mp4"))]
    events = Events(d.session)
    events.handle(drops, d.frame)
    d.run(0)
    assert d.world.mechanism.m2 == 3 and not d.alarmed
    events.handle(drops[1:2], d.frame)  # later on, it is the user's own doing
    d.run(0)
    assert d.world.scene == load_scene("arm")


def test_full_screen_has_a_key_that_macos_leaves_alone(desk, monkeypatch):
    d = desk(size=(320, 240))
    toggles = []
    monkeypatch.setattr(d.session.display, "toggle_full_screen", lambda: toggles.append(True))
    d.send(pygame.KEYDOWN, key=pygame.K_f, scancode=0, mod=pygame.KMOD_LGUI)
    assert len(toggles) == 1 and "force" not in d.world.view.arrows


def test_a_clicker_steps_through_every_preset_and_keeps_the_theme(desk):
    d, titles = desk("classic", "view.theme=light", size=(400, 300)), []
    for _ in presets():
        titles.append(d.world.scene.title)
        d.key("PageDown")
    assert titles == [load_scene(name).title for name in presets()] and d.world.view.theme == "light"
    d.key("PageUp")
    assert d.world.scene.title == titles[-1]


def test_a_command_waits_for_its_kernel_while_the_run_goes_on(desk, monkeypatch):
    d = desk("classic", "view.panels=controls")
    unloaded(Friction.kernel, monkeypatch)
    with never_compiling():
        d.fill("parameters.b1", "0.5")
        d.run(8)
        d.run_until(lambda: d.world.mechanism.b1 == 0.5)
    assert d.world.time == 8 / 240 and Friction.kernel.ready


def test_every_key_is_safe_in_the_middle_of_a_drag(desk):
    d = desk("thousand", size=(400, 300))
    for key in BY_KEY.keys() - {"F11", "Ctrl+F", "G", "Ctrl+E", "Ctrl+Shift+E"}:
        d.key("Esc")
        d.send(pygame.MOUSEBUTTONDOWN, pos=d.tip, button=1)
        d.key(key)
        d.drag((-900, 40), (5000, 9000), ticks=4)
        assert np.isfinite(d.world.timeline.ensemble.rows).all() and not d.world.held


def test_the_target_is_dragged_by_its_cross(desk):
    d = desk("reach")
    d.run(240 * 5)
    x, y = d.tip
    d.drag((x + 3, y), (x - 97, y + 150))
    d.run(240 * 5)
    assert d.tip == pytest.approx((x - 100, y + 150), abs=0.01) and not d.world.simulation.hand
    d.drag(d.tip, (5000, -900))
    assert d.frame.camera.area.contains(
        *d.frame.camera.pixels(*d.world.simulation.motor_state.unreachable_target)
    )


def test_a_panel_that_opens_below_the_fold_is_scrolled_to(desk):
    d = desk(size=(800, 600))
    d.key("1", "3", "4")
    assert d.frame.ui.find("terms.numbers").reachable.height > 10


def test_a_torque_key_acts_only_while_it_is_down(desk):
    d = desk("arm-horizontal")
    d.send(pygame.KEYDOWN, key=pygame.K_x, scancode=0, mod=0)
    d.run(60)
    d.send(pygame.KEYUP, key=pygame.K_x)
    work = EnergyBalance.of(d.world.timeline).work
    d.run(60)
    assert EnergyBalance.of(d.world.timeline).work == work > 0.1


def test_the_kept_toolbar_follows_every_change_at_once(desk):
    d = desk("classic", "view.trust=false")

    def toolbar_is_fresh():
        kept = d.session.display.canvas.pixels[-40:].copy()
        d.loop._cache = DrawingCache()
        d.loop.draw()
        return np.array_equal(kept, d.session.display.canvas.pixels[-40:])

    for key in "Space", "Right", "N", "K", "1", "H", "H", "L", "R", "Space":
        d.key(key)
        assert toolbar_is_fresh(), key
