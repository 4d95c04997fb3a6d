from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from app.scene.storage import load_scene
from app.view import fonts
from app.view.blackboard import store
from app.view.blackboard.drawing import draw_blackboard
from app.view.blackboard.store import DERIVING, blackboard_step, board_of, load_board
from app.view.blackboard.typeset import chalked
from app.view.canvas import Canvas
from app.view.equations.typeset import OMITTED
from app.world.commands import Set
from app.world.take.replay import Replay
from app.world.take.take import load_take
from app.world.world import World
from physics.symbolic.notation import spelt
from tests.cli.rendering import render

HEADINGS = [
    "Coordinates", "Positions", "Velocities", "Kinetic energy", "Potential energy", "The Lagrangian",
    "Partial derivatives for θ₁", "Partial derivatives for θ₂", "Equations of motion",
    "Equations of motion, simplified",
]  # fmt: skip


def picture_of(scene, size):
    canvas = Canvas(size)
    draw_blackboard(canvas, canvas.rect, World(scene))
    return canvas.pixels


def test_the_clicker_and_the_mouse_step_through_it_and_a_take_replays_that(desk):
    d = desk("classic")
    d.session.outputs.start_take(path := Path("board.take"))
    d.key("D")
    d.run_until(lambda: board_of(d.world.scene) is not DERIVING)
    assert [step.heading.text for step in board_of(d.world.scene).steps] == HEADINGS
    d.key("PageDown", "PageDown", "PageUp")
    d.drag(d.tip)
    d.click("blackboard.next")
    d.click("blackboard.back")
    assert d.world.view.blackboard == 3 and not d.world.timeline.edit_count
    d.run(8)
    d.session.outputs.stop_take(path)
    replay = Replay(load_take(path, warn=pytest.fail))
    replay.go(1e6)
    assert replay.world.view.blackboard == 3

    d.key(*["PageDown"] * 7)
    d.click("blackboard")
    assert d.world.view.blackboard == len(HEADINGS)
    d.key("PageDown")
    assert d.world.scene.title != "Double pendulum" and not d.world.view.blackboard


def test_it_has_no_step_when_it_is_off_or_at_an_end(monkeypatch):
    def steps(number):
        world = World(load_scene("classic", [f"view.blackboard={number}"]))
        return [step and step.value for step in (blackboard_step(world, -1), blackboard_step(world, 1))]

    monkeypatch.setattr(store._boards, "_results", {})
    underived = World(load_scene("classic", ["view.blackboard=1"]))
    assert "still being derived" in blackboard_step(underived, 1).text
    load_board(load_scene("classic"))
    assert [steps(each) for each in (0, 1, 10, 99)] == [[None, None], [None, 2], [9, None], [9, None]]


def test_friction_appears_on_it_as_a_slider_moves(desk):
    d = desk("classic", "view.blackboard=9", "view.panels=controls")
    d.session.perform(Set("parameters.b1", 0.1))
    d.run_until(lambda: board_of(d.world.scene) is not DERIVING)
    assert board_of(d.world.scene).steps[8].heading.text == "Generalised forces"
    assert d.frame.ui.find("parameters.m1")


@pytest.mark.parametrize("name", ["classic", "cart-pole"])
def test_every_step_is_whole_and_inside_the_picture(name):
    scene = load_scene(name)
    load_board(scene)
    for number, step in enumerate(board_of(scene).steps, 1):
        assert chalked(OMITTED) not in [term.piece for equation in step.equations for term in equation]
        for size in [(1366, 660), (360, 640)]:
            pixels = picture_of(scene.edited("view.blackboard", number), size)
            inked = (pixels != pixels[0, 0]).any(axis=2)
            assert inked[size[1] // 5 :].any()
            assert not (inked[-2:].any() or inked[:, -8:].any())


def test_a_film_shows_it(tmp_path):
    render(f"classic --set view.blackboard=4 --until 0.1 --size 320x180 -o '{tmp_path / 'a.png'}'")
    wanted = picture_of(load_scene("classic", ["view.blackboard=4"]), (320, 180))
    assert np.array_equal(np.array(Image.open(tmp_path / "a.png").convert("RGB")), wanted[..., 2::-1])


@pytest.mark.skipif(not fonts.has_font_for("角"), reason="needs a Japanese font")
def test_a_japanese_name_is_set_in_its_own_letters():
    angle, arm = (chalked(spelt(name).latex) for name in "角腕")
    assert angle.ink != arm.ink
    assert angle.width < 1.2 * angle.height  # its code would be far wider
