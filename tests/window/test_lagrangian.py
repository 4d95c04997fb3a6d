"""A Lagrangian with no bodies, on the stage."""

from dataclasses import replace

import numpy as np
import pygame
import pytest

from app.run.energy_balance import EnergyBalance
from app.scene.storage import load_scene
from app.view.canvas import Canvas
from app.view.stage.camera import Camera
from app.view.stage.exposure import LightBlur
from app.view.stage.stage import Instant, Shutter, draw_stage
from app.view.thumbnail import thumbnail
from app.world.world import World

# It turns at a steady 6 rad/s, well above the middle of its axes.
ROTOR = """
system = "custom"
start.v = [6]
[custom]
coordinates = ["θ"]
lagrangian = "θ'^2/2"
ranges = { "θ" = ["-180deg", "180deg"], "θ'" = [-8, 8] }
"""


@pytest.fixture
def rotor(tmp_path):
    file = tmp_path / "rotor.toml"
    file.write_text(ROTOR, "utf-8")
    return file


def test_the_dot_can_be_thrown_and_copied_with_every_mark_and_panel_on(desk):
    marks = "view.arcs=true", "view.ellipse=true", "view.arrows=velocity, force"
    d = desk("charge", *marks, "view.panels=terms, torques, controls")
    assert d.frame.ui.find("parameters.B:slider") and not d.frame.ui.find("parameters.g:slider")
    d.run(7)
    target = tuple(np.add(d.tip, (-60, 40)))
    d.drag(d.tip, target, ticks=120)
    assert d.tip == pytest.approx(target, abs=2)
    d.key("K", "E")
    d.run(8)
    balance = EnergyBalance.of(d.world.timeline)
    assert d.world.simulation.count > 1 and balance.work and abs(balance.error) < 1e-6


def test_a_paused_drag_sets_a_lone_coordinate_and_its_rate(desk, rotor):
    d = desk(rotor, paused=True)
    across, up = d.world.mechanism.path_axes
    target = d.frame.camera.pixels(-2 * across.x, -3 * up.y)
    d.drag(d.tip, tuple(map(float, target)))
    assert d.world.lead[:2, 0] == pytest.approx([-2, -3], abs=0.03)


def stage_of(world, shutter=Shutter()):  # noqa: B008
    canvas = Canvas((300, 300))
    draw_stage(canvas, Camera.framing(world.mechanism, world.view, canvas.rect), world, shutter=shutter)
    return pygame.surfarray.array3d(canvas.surface).astype(int)


@pytest.mark.parametrize("look", ["view.trail_seconds=0.1", "view.persistence=0.05", "blur"])
def test_no_line_follows_an_angle_that_wraps_round(rotor, look):
    copies = ["ensemble.count=200", "ensemble.spread=0.01", "view.trails=false"]
    overrides = {"view.trail_seconds=0.1": [look], "blur": copies}.get(look, [*copies, look])
    world = World(load_scene(rotor, ["start.q=[3.1]", *overrides]))
    start = stage_of(world)

    def instants():
        for t in (0.0, 0.02):
            world.timeline.advance(t)
            world.catch_up()
            yield Instant()

    blur = LightBlur(spans=1, tip_samples=32) if look == "blur" else LightBlur()
    changes = np.abs(stage_of(world, Shutter(instants(), blur=blur)) - start).max(axis=(1, 2))
    assert changes[:60].max() > 50
    assert changes[90:210].max() == 0


def test_a_thumbnail_has_axes_but_uses_no_font(monkeypatch):
    monkeypatch.delattr(Canvas, "text")
    scene = load_scene("charge")
    picture = pygame.surfarray.array3d(thumbnail(replace(scene, view=replace(scene.view, trails=False))))
    assert (picture[140] != picture[0, 0]).any(axis=1).mean() > 0.7
