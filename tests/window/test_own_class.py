"""A class on the physical pendulum, written by its lecturer."""

from pathlib import Path

import numpy as np
import pytest

from app.export.figures import drawing
from app.export.figures.tracing import trace
from app.run.outline import framed_reach, hanging_pose
from app.run.scripted import ScriptedRun
from app.scene.storage import load_scene
from app.scene.text.writing import capitalised
from app.view import fonts
from app.view.canvas import Canvas
from app.view.panels.header import BRIEF_HEADER, SHORT_HEADER
from app.view.panels.modes import pictured_swing
from app.view.rect import Rect
from app.view.stage.compared import place_compared
from app.view.stage.grid import grid_of
from app.view.stage.members import few_tints
from app.view.stage.small_picture import SmallPicture
from app.view.stage.solids import place_solids
from app.view.widgets.plot import Plot
from app.world.commands import Set
from physics import Body, Custom, normal_modes

ROD = """
system = "custom"
title = "The physical pendulum: a uniform rod"
description = "It is pivoted at a distance d from its centre. What is its period?"
parameters = { L = 1, d = 0.5 }
start.q = ["90deg"]
custom.coordinates = ["θ"]
custom.bodies = [{ mass = 2, x = "d*sin(θ)", y = "-d*cos(θ)", angle = "θ - pi/2", inertia = "2*L^2/12" }]
"""
PIVOTS = "parameters.d=0.1", "ensemble.count=7", "ensemble.spread=0.6", "ensemble.vary=d"


@pytest.fixture
def rod(tmp_path):
    path = Path(tmp_path, "rod.toml")
    path.write_text(ROD, "utf-8")
    return str(path)


def traces_of(rod, *overrides):
    return trace(ScriptedRun(load_scene(rod, overrides), 3))


@pytest.mark.parametrize(
    ("overrides", "reach"),
    [([], 1), (["parameters.d=0.1"], 0.6), (PIVOTS, 1.2), (["custom.reach=0.3"], 0.3)],
)
def test_the_picture_frames_the_far_end_of_a_rod(rod, overrides, reach):
    assert framed_reach(load_scene(rod, overrides).mechanism) == pytest.approx(reach)


def test_a_diagram_holds_the_whole_rod(rod):
    picture = SmallPicture(
        Canvas((200, 200)), Rect(0, 0, 200, 200), load_scene(rod).mechanism, np.zeros(1), 0
    )
    ((body,),) = picture.bodies
    assert sorted([(body.end + body.block[0])[1], (body.end - body.block[0])[1]]) == pytest.approx([0, 200])


@pytest.mark.parametrize(("height", "lowest"), [("-d*cos(θ)", 0), ("d*cos(θ)", np.pi), ("0", 0)])
def test_a_custom_pendulum_hangs_down_wherever_it_starts(rod, height, lowest):
    assert hanging_pose(load_scene(rod, [f"custom.bodies.1.y={height}"]).mechanism).tolist() == [lowest]


@pytest.mark.parametrize("start", [170, 90, -120])
def test_a_swing_is_one_closed_curve_in_the_phase_portrait(rod, start):
    axes = drawing.phase_portrait(traces_of(rod, f"start.q1={start}deg")).axes[0]
    angles = axes.collections[0].get_paths()[0].vertices[:, 0]
    assert np.degrees([angles.min(), angles.max()]) == pytest.approx([-abs(start), abs(start)], abs=0.1)


def test_so_is_a_swing_about_the_top():
    axes = drawing.phase_portrait(trace(ScriptedRun(load_scene("kapitza"), 2))).axes[0]
    assert np.ptp(axes.collections[0].get_paths()[0].vertices[:, 0]) < 2


def test_figures_keep_the_lecturers_symbols_and_give_each_members_value(rod):
    traces = traces_of(rod, *PIVOTS)
    figure = drawing.against_time(traces, 1)
    plot, bar = figure.axes
    assert figure.texts[1].get_text().startswith("Rate of the angle θ")
    assert (plot.get_ylabel(), bar.get_ylabel()) == ("θ′ (rad/s)", "value of d")
    assert [each.get_text() for each in bar.get_yticklabels()] == [f"0.{k} m" for k in range(1, 8)]


def test_a_symbol_is_not_capitalised():
    texts = ["θ is fixed", "m2 is 0", "k must be", "a rod", "the rod", ""]
    assert list(map(capitalised, texts)) == [*texts[:3], "A rod", "The rod", ""]


def test_each_members_curve_has_its_colour_on_the_stage(desk, rod, monkeypatch):
    colours = set()
    monkeypatch.setattr(Plot, "line", lambda self, x, y, colour, *more: colours.add(colour))
    d = desk(rod, *PIVOTS, "view.panels=angles")
    for _ in range(8):
        d.run()
    assert colours == set(few_tints(d.world, 7))


@pytest.mark.parametrize(
    ("panels", "header"), [('["energy", "angles"]', SHORT_HEADER), ("controls", BRIEF_HEADER)]
)
def test_large_text_keeps_the_description_where_there_is_room(desk, rod, panels, header):
    layout = desk(rod, "view.ui_scale=1.5", f"view.panels={panels}").frame._layout
    assert layout.columns[0].panels[0] is header
    assert not layout.waiting


def test_equal_masses_look_equal_in_compared_runs(desk):
    d = desk("classic", 'compare=[{set = {"parameters.m2" = 4}}]')
    d.run_until(lambda: d.world.compared.runs[0].pose)
    (own,), (other,) = place_solids(d.frame.camera, d.world), place_compared(d.frame.camera, d.world)
    ratios = [theirs.radius / ours.radius for ours, theirs in zip(own.bodies, other.bodies, strict=True)]
    assert ratios == pytest.approx([1, 2])


@pytest.mark.parametrize("preset", ["elastic", "slow-mode"])
@pytest.mark.parametrize("by_click", [False, True])
def test_a_zoomed_presets_grid_is_all_on_the_stage(desk, preset, by_click):
    d = desk(preset, "ensemble.count=6", *([] if by_click else ["view.layout=grid"]))
    d.session.perform(Set("view.layout", "grid"))
    d.run(0)
    camera = d.frame.camera
    grid = grid_of(camera, d.world)
    pivots = np.column_stack(camera.pixels(*grid.pivots))
    reach = d.world.mechanism.reach * grid.camera_of(camera).scale
    assert (pivots - reach >= (camera.area.x, camera.area.y)).all()
    assert (pivots + reach <= (camera.area.right, camera.area.bottom)).all()


def test_a_zoom_stays_if_it_is_given_with_the_grid_or_frames_compared_runs():
    assert load_scene("slow-mode", ["view.zoom=3", "view.layout=grid"]).view.zoom == 3
    compare = 'compare=[{set = {"parameters.m2" = 4}}]'
    assert load_scene("slow-mode", [compare]).edited("view.layout", "grid").view.zoom == 1.85
    assert load_scene("slow-mode", [compare, "view.layout=grid"]).view.zoom == 1.85


def test_masses_on_a_line_stay_apart_in_the_pictures_of_their_modes():
    bodies = [Body(mass=1, x=f"{k} + x{k}", y=0) for k in range(3)]
    springs = Custom(["x0", "x1", "x2"], bodies, potential="x0^2 + (x1 - x0)^2 + (x2 - x1)^2 + x2^2")
    modes = normal_modes(springs)
    for index in range(3):
        closing = np.abs(np.diff(pictured_swing(springs, modes, index, 0))).max()
        assert 0.1 < closing < 0.5


def test_japanese_leaves_the_rest_of_its_line_in_the_usual_font():
    parts = "振り子", " (θ ≈ 0) pendulum"
    width = sum(fonts.measured(each, 20, True) for each in parts)
    assert fonts.measured("".join(parts), 20, True) == pytest.approx(width, abs=1)
    assert fonts.rendered("".join(parts), 20, fonts.WHITE, True).surface.width == pytest.approx(width, abs=1)
