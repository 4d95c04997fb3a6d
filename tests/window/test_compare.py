"""Compared runs in the window."""

from pathlib import Path

import numpy as np
import pygame
import pytest

from app.scene.storage import load_scene
from app.view.stage.robot_marks import target_handle
from app.view.stage.run_cells import run_camera, run_cells
from app.view.theme import theme_of
from physics.compiled.kernel import never_compiling
from physics.control.joint_laws import JointLaw
from tests.window.work_meter import WorkMeter

SIZE = 640, 400


def tip_of(d, run):
    world = d.world
    points = world.compared.runs[run - 1].pose.points if run else world.mechanism.points(world.lead)[..., 0]
    return tuple(map(float, run_camera(d.frame.camera, world, run).pixels(*points[-1])))


@pytest.mark.parametrize("layout", ["overlay", "grid"])
def test_each_run_is_drawn_in_its_colour_and_within_the_stage(desk, layout):
    sets = 'compare=[{set = {parameters.l2 = 3}}, {set = {start.q1 = "-90deg"}}]'
    d = desk("classic", sets, f"view.layout={layout}", "view.panels=angles,rates,phase,energy-plot,tracking")
    d.run(60)
    for run in range(3):
        x, y = tip_of(d, run)
        assert d.frame.camera.area.contains(x, y)
        pixel = np.array(d.session.display.canvas.surface.get_at((round(x) + 3, round(y) + 3))[:3])
        distances = [np.linalg.norm(pixel - theme_of(d.world.view).of_run(each)) for each in range(3)]
        assert np.argmin(distances) == run


def test_a_drag_in_any_cell_poses_every_run(desk):
    d = desk("methods", paused=True, size=SIZE)
    below = tuple(map(float, run_camera(d.frame.camera, d.world, 2).pixels(1.0, -1.0)))
    d.drag(tip_of(d, 2), below)
    for run in d.world.compared.runs:
        assert run.pose.points[-1] == pytest.approx([1, -1], abs=1e-6)


def test_the_cross_is_dragged_in_the_first_cell(desk):
    d = desk("reach", 'compare=[{set = {control.law = "pd"}}]', "view.layout=grid", size=SIZE)
    camera = run_camera(d.frame.camera, d.world)
    d.drag(*(tuple(map(float, camera.pixels(*each))) for each in (target_handle(d.world), (1.0, -0.5))))
    assert target_handle(d.world) == pytest.approx((1, -0.5))
    assert d.world.compared.runs[0].timeline.simulation.scene.control.target == d.world.scene.control.target


def test_a_button_pins_and_the_comparison_is_saved(desk):
    d = desk("classic", "view.panels=controls")
    d.click("controls.run")
    d.click("key.Y")
    d.click("solver.method.euler")
    assert [d.world.compared.own_label, d.world.compared.runs[0].label] == ["Euler", "RK4 (pinned)"]
    d.key("Ctrl+S", "Shift+Y")
    d.session.jobs.finish()
    assert not d.world.compared.runs
    (saved,) = Path().glob("*.toml")
    assert load_scene(saved).compare[0].settings == {"solver.method": None}


def test_a_very_slow_run_falls_behind_alone_and_its_export_ends_there(desk, monkeypatch):
    meter = WorkMeter(monkeypatch)
    monkeypatch.setattr("app.window.compared_pace.deadline", lambda _: meter.limit())
    monkeypatch.setattr("app.export.run_folder.write_figures_in_subprocess", lambda *_: None)
    sets = 'compare=[{set = {solver.dt = 1e-9}}, {set = {solver.method = "rk8"}}]'
    d = desk("classic", sets, size=SIZE, work_limit=meter.limit)
    for _ in range(10):
        d.run(4)
    slow, quick = d.world.compared.runs
    assert (slow.behind, slow.pose.t, quick.pose.t, d.world.tick) == (True, 0, d.world.time, 40)
    assert meter.most_in_a_frame < 1e7
    d.key("Ctrl+E")
    d.session.jobs.finish()
    assert d.message.startswith("Saved")


def test_a_run_waits_for_its_kernel_while_the_others_go_on(desk, monkeypatch):
    d = desk("classic", 'compare=[{set = {control.law = "pd"}}]', size=SIZE)
    JointLaw.kernel.prepare()
    monkeypatch.setattr(JointLaw.kernel, "_compiled", None)
    with never_compiling():
        d.key("R")
        d.run(8)
        assert d.world.time == 8 / 240
        (run,) = d.world.compared.runs
        d.run_until(lambda: run.pose and run.pose.t == d.world.time)


def test_the_cells_stay_in_place_and_the_wheel_zooms_about_the_pointer(desk):
    d = desk("methods", "view.zoom=1.3", "view.centre=[0.5, 0.2]", paused=True, size=SIZE)
    cells = run_cells(d.frame.camera, d.world)
    for run, cell in enumerate(cells):
        assert cell.contains(*run_camera(d.frame.camera, d.world, run).pixels(0.5, 0.2))
    tips = [tip_of(d, run) for run in range(3)]
    d.send(pygame.MOUSEMOTION, pos=tips[2])
    d.send(pygame.MOUSEWHEEL, precise_y=3)
    assert d.world.view.zoom > 2
    assert np.allclose(run_cells(d.frame.camera, d.world), cells)
    assert np.allclose([tip_of(d, run) for run in range(3)], tips)
