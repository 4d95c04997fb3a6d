from dataclasses import replace
from functools import partial
from io import BytesIO
from math import pi

import numpy as np
import pytest
from matplotlib.font_manager import findSystemFonts

from app.export.figures import drawing, page, tracing
from app.export.figures.style import styled
from app.export.figures.tracing import trace
from app.run.scripted import ScriptedRun
from app.run.simulation import Simulation
from app.scene.storage import load_scene
from physics.arrays import even_sample
from physics.mechanisms.description import Coordinate


def traces_of(name, until, *overrides):
    return trace(ScriptedRun(load_scene(name, overrides), until))


def text_on(figure):
    return " ".join(each.get_text() for each in figure.texts)


@pytest.mark.parametrize("shape", ["line", "cloud"])
def test_a_sample_takes_the_paths_it_has_in_the_whole_ensemble(shape):
    scene = load_scene("thousand", ["ensemble.count=5000", "ensemble.spread=1", f"ensemble.shape={shape}"])
    ((_, sampled),) = ScriptedRun(scene, 0.77).follow(partial(even_sample, most=1000), [0.77])
    assert np.array_equal(sampled.chosen(0.77), Simulation(scene).rows_at(0.77)[:, even_sample(5000, 1000)])


def test_a_million_members_are_sampled_and_the_figure_says_so():
    traces = traces_of("thousand", 0.1, "ensemble.count=1000000")
    assert traces.largest.members[[0, 1, -1]].tolist() == [0, 1001, 999_999]
    assert "an even sample of 1,000 of 1,000,000 members" in text_on(drawing.against_time(traces, 0))


def test_a_run_too_long_to_resolve_is_bounded_and_drawn_as_dots(monkeypatch):
    monkeypatch.setattr(tracing, "MOST_SAMPLES", 100)
    traces = traces_of("slow-mode", 60)
    assert len(traces.largest.t) == 101
    assert traces.until == 60
    assert (np.diff(traces.largest.t) > 0).all()
    assert "dots" in text_on(drawing.tip_path(traces))


def test_samples_that_resolve_the_motion_are_joined_though_the_bound_is_higher(monkeypatch):
    monkeypatch.setattr(tracing, "MOST_SAMPLES", 100)
    assert traces_of("slow-mode", 18).joined


def test_copies_too_tangled_for_lines_become_dots_under_the_leads_line(monkeypatch):
    monkeypatch.setattr(page, "MOST_LENGTH", 10)
    figure = drawing.tip_path(traces_of("calm", 0.5, "ensemble.count=50"))
    drawn = [type(each).__name__ for each in figure.axes[0].collections]
    assert drawn == ["PathCollection", "LineCollection"]
    assert "dots" in text_on(figure)


def test_curves_are_the_states_and_wrap_without_crossing_the_portrait():
    traces = traces_of("flower", 1.5)
    rate = drawing.against_time(traces, 3).axes[0]
    end = Simulation(load_scene("flower")).rows_at(1.5)[3, 0]
    assert rate.collections[0].get_paths()[0].vertices[-1].tolist() == [1.5, end]
    assert (rate.get_xlabel(), rate.get_ylabel()) == ("t (s)", "v₂ (rad/s)")
    angle = drawing.phase_portrait(traces).axes[1].collections[0].get_paths()[0].vertices[:, 0]
    assert np.isnan(angle).sum() == 2
    assert np.nanmax(np.abs(np.diff(angle))) < 0.1
    assert pi < np.nanmax(np.abs(angle)) < pi + 0.1


def test_any_number_of_coordinates_of_either_kind():
    traces = traces_of("classic", 0.1)
    segment = replace(traces.largest, values=np.tile(10 * traces.largest.values, (1, 2, 1)))
    kinds = tuple(Coordinate(f"q{k + 1}", "slide", "m" if k % 2 else "rad") for k in range(5))
    figure = drawing.phase_portrait(replace(traces, coordinates=kinds, hanging=(0,) * 5, segments=[segment]))
    assert len(figure.axes) == 5
    assert figure.axes[3].get_ylabel() == "v₄ (m/s)"
    assert figure.axes[0].get_xlim()[1] <= pi < figure.axes[1].get_xlim()[0]  # only angles wrap


@pytest.mark.parametrize("title", [r"$\broken{$ & <b>", "二重振り子 \U00013000", "long " * 100])
def test_a_title_stays_text_and_fits_without_warnings(title, recwarn, caplog):
    with styled(title):
        figure = drawing.against_time(replace(traces_of("classic", 0), title=title), 0)
        figure.savefig(BytesIO(), format="pdf")
        assert figure.texts[0].get_window_extent().x1 < figure.bbox.x1
    assert title.startswith(figure.texts[0].get_text().rstrip("…"))
    assert not recwarn.list
    assert all("Noto Sans CJK JP" in each.message for each in caplog.records)


@pytest.mark.skipif(not any("ipaexg" in each for each in findSystemFonts()), reason="needs a Japanese font")
def test_japanese_finds_a_font(recwarn, caplog):
    with styled("振り子"):
        figure = drawing.against_time(replace(traces_of("classic", 0), title="振り子"), 0)
    figure.savefig(BytesIO(), dpi=30)  # outside the style, a missing glyph would warn
    assert not recwarn.list
    assert not caplog.records


def test_japanese_with_no_font_names_one_to_install(monkeypatch, caplog):
    monkeypatch.setattr("app.export.figures.style.FALLBACKS", ())
    with styled("Pendulum"):
        assert not caplog.records
    with styled("振り子"):
        assert "Install one, such as Noto Sans CJK JP" in caplog.text
