"""Figures of compared runs, and figures in degrees."""

from dataclasses import replace

import numpy as np
import pytest

from app.export.figures import drawing
from app.export.figures.tracing import trace
from app.run.compared.parts import compared_parts
from app.run.scripted import ScriptedRun
from app.run.simulation import Simulation
from app.scene.storage import load_scene


def traces_of(name, until, *overrides):
    run = ScriptedRun(load_scene(name, overrides), until)
    return trace(run, compared=compared_parts(run))


def last_points(axes):
    return [each.get_paths()[0].vertices[-1] for each in axes.collections]


def key_of(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_each_run_has_its_own_curve_colour_and_label():
    traces = traces_of("methods", 1)
    figure = drawing.against_time(traces, 1)
    scenes = [load_scene("methods", [f"solver.method={each}"]) for each in ("euler", "rk4", "rk8")]
    assert [y for _, y in last_points(figure.axes[0])] == [
        Simulation(each).rows_at(1)[1, 0] for each in scenes
    ]
    assert key_of(figure) == ["RK8", "RK4", "Euler"]
    drawn = [tuple(each.get_colors()[0, :3]) for each in figure.axes[0].collections]
    assert drawn[::-1] == [line.get_color() for line in figure.legends[0].get_lines()]
    errors = [np.nanmax(line.get_ydata()) for line in drawing.energy(traces).axes[1].lines]
    assert errors[0] > 1e3 * errors[1] > 1e6 * errors[2]


def test_a_run_that_stops_ends_there_and_the_key_says_so():
    sets = 'compare=[{label = "A", set = {solver.dt = 1}}, {label = "B", set = {parameters.g = 1e20}}]'
    traces = traces_of("twins", 3, sets)
    for figure in (drawing.tip_path(traces), drawing.phase_portrait(traces), drawing.energy(traces)):
        _, blown_up, too_fast = key_of(figure)
        assert blown_up.startswith("A (stopped at ")
        assert too_fast == "B (stopped at 0 s)"
    assert traces.compared[0].parts[0].until < traces.until == 3


def test_degrees_convert_angles_and_their_rates_but_not_lengths():
    radians = traces_of("telescopic", 0.5, "start.v1=20")
    degrees = replace(radians, degrees=True)
    for row, label in enumerate(["q₁ (°)", "q₂ (m)", "v₁ (°/s)", "v₂ (m/s)"]):
        axes = drawing.against_time(degrees, row).axes[0]
        value = radians.largest.values[-1, row, 0]
        assert axes.get_ylabel() == label
        assert last_points(axes)[0][1] == pytest.approx(value if row % 2 else np.degrees(value))
    phase, in_radians = (drawing.phase_portrait(each).axes[0] for each in (degrees, radians))
    assert phase.get_xlim() == pytest.approx(np.degrees(in_radians.get_xlim()))
    assert last_points(phase)[0] == pytest.approx(np.degrees(last_points(in_radians)[0]))
    assert not (phase.get_xticks() % 90).any()


def test_the_path_of_a_system_with_no_bodies_is_in_degrees_too():
    traces = replace(
        traces_of("spherical", 0.2, "custom.bodies=default", "custom.rods=default"), degrees=True
    )
    (point,) = last_points(drawing.tip_path(traces).axes[0])
    assert point == pytest.approx(np.degrees(traces.largest.values[-1, :2, 0]))
