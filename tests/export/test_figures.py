import sys
from dataclasses import replace
from functools import partial
from io import BytesIO
from math import pi

import numpy as np
import pytest
from matplotlib.font_manager import findSystemFonts

from app.errors import Failure
from app.export import run as export
from app.export.figures import drawing, sheet, tracing
from app.export.figures.style import styled
from app.export.figures.tracing import trace
from app.run.scripted import ScriptedRun
from app.run.simulation import Simulation
from app.scene.storage import load_scene
from app.world.commands import Grab, Kick, Move, Perturb, Release, Set, Spawn
from app.world.world import World
from physics.arrays import even_sample
from physics.mechanisms.description import Coordinate


def traces_of(name, until, *overrides):
    return trace(ScriptedRun(load_scene(name, overrides), until))


def words_on(figure):
    return " ".join(each.get_text() for each in figure.texts)


def performance():
    """A drag, an ensemble of 3,000 with a twin, a kick and a longer link, 0.1 s apart."""
    world = World(load_scene("classic"))
    steps = Grab(1, 1.0), Move(1.0, 1.0), Release(), Spawn(), Set("ensemble.count", 3000), Perturb(), Kick()
    for command in (*steps, Set("parameters.l2", 1.5)):
        world.run(24)
        world.apply(command)
    world.run(24)
    world.catch_up()
    return world


def exported_traces(world, folder, monkeypatch):
    kept = []
    monkeypatch.setattr(export, "write_figures_in_subprocess", lambda traces, *_: kept.append(traces))
    exporter = export.exporter_of(world.timeline)
    world.apply(Kick())  # too late to be in it
    exporter(folder)
    return kept[0]


@pytest.mark.parametrize("shape", ["line", "cloud"])
def test_a_sample_takes_the_paths_it_has_in_the_whole_ensemble(shape):
    scene = load_scene("thousand", ["ensemble.count=5000", "ensemble.spread=1", f"ensemble.shape={shape}"])
    ((_, sampled),) = ScriptedRun(scene, 0.77).follow(partial(even_sample, most=1000), [0.77])
    assert np.array_equal(sampled.chosen(0.77), Simulation(scene).rows_at(0.77)[:, even_sample(5000, 1000)])


def test_a_million_members_are_sampled_and_the_figure_says_so():
    traces = traces_of("thousand", 0.1, "ensemble.count=1000000")
    assert traces.largest.members[[0, 1, -1]].tolist() == [0, 1001, 999_999]
    assert "an even sample of 1,000 of 1,000,000 members" in words_on(drawing.against_time(traces, 0))


def test_a_run_too_long_to_resolve_is_bounded_and_drawn_as_dots(monkeypatch):
    monkeypatch.setattr(tracing, "MOST_SAMPLES", 100)
    traces = traces_of("slow-mode", 60)
    assert len(traces.largest.t) == 101 and traces.until == 60 and (np.diff(traces.largest.t) > 0).all()
    assert "dots" in words_on(drawing.tip_path(traces))


def test_samples_that_resolve_the_motion_are_joined_though_the_bound_is_higher(monkeypatch):
    monkeypatch.setattr(tracing, "MOST_SAMPLES", 100)
    assert traces_of("slow-mode", 18).joined


def test_copies_too_tangled_for_lines_become_dots_under_the_leads_line(monkeypatch):
    monkeypatch.setattr(sheet, "MOST_LENGTH", 10)
    figure = drawing.tip_path(traces_of("calm", 0.5, "ensemble.count=50"))
    assert [type(each).__name__ for each in figure.axes[0].collections] == [
        "PathCollection",
        "LineCollection",
    ]
    assert "dots" in words_on(figure)


def test_curves_are_the_states_and_wrap_without_crossing_the_portrait():
    traces = traces_of("flower", 1.5)
    rate = drawing.against_time(traces, 3).axes[0]
    end = Simulation(load_scene("flower")).rows_at(1.5)[3, 0]
    assert rate.collections[0].get_paths()[0].vertices[-1].tolist() == [1.5, end]
    assert (rate.get_xlabel(), rate.get_ylabel()) == ("t (s)", "v₂ (rad/s)")
    angle = drawing.phase_portrait(traces).axes[1].collections[0].get_paths()[0].vertices[:, 0]
    assert np.isnan(angle).sum() == 2 and np.nanmax(np.abs(np.diff(angle))) < 0.1
    assert pi < np.nanmax(np.abs(angle)) < pi + 0.1


def test_any_number_of_coordinates_of_either_kind():
    traces = traces_of("classic", 0.1)
    segment = replace(traces.largest, values=np.tile(10 * traces.largest.values, (1, 2, 1)))
    kinds = tuple(Coordinate(f"q{k + 1}", "slide", "m" if k % 2 else "rad") for k in range(5))
    figure = drawing.phase_portrait(replace(traces, coordinates=kinds, hanging=(0,) * 5, segments=[segment]))
    assert len(figure.axes) == 5 and figure.axes[3].get_ylabel() == "v₄ (m/s)"
    assert figure.axes[0].get_xlim()[1] <= pi < figure.axes[1].get_xlim()[0]  # only angles wrap


@pytest.mark.parametrize("title", [r"$\broken{$ & <b>", "二重振り子 \U00013000", "long " * 100])
def test_a_title_stays_text_and_fits_without_warnings(title, recwarn, caplog):
    with styled(title):
        figure = drawing.against_time(replace(traces_of("classic", 0), title=title), 0)
        figure.savefig(BytesIO(), format="pdf")
        assert figure.texts[0].get_window_extent().x1 < figure.bbox.x1
    assert title.startswith(figure.texts[0].get_text().rstrip("…"))
    assert not recwarn.list and not caplog.records


@pytest.mark.skipif(not any("ipaexg" in each for each in findSystemFonts()), reason="needs a Japanese font")
def test_japanese_finds_a_font(recwarn):
    with styled("振り子"):
        figure = drawing.against_time(replace(traces_of("classic", 0), title="振り子"), 0)
    figure.savefig(BytesIO(), dpi=30)  # outside the style, a missing glyph would warn
    assert not recwarn.list


def test_an_export_holds_the_performance_and_lifts_the_pen_at_jumps(tmp_path, monkeypatch):
    world = performance()
    members = world.timeline.ensemble_rows.copy()
    traces = exported_traces(world, tmp_path / "run", monkeypatch)
    table = np.genfromtxt(tmp_path / "run" / "run.csv", delimiter=",", names=True)
    last = table[table["t"] == 0.9]
    assert last["member"].tolist() == list(range(100)) and np.array_equal(last["v2"], members[3, :100])
    assert len(table[table["t"] == 0.25]) == 1 and "first 100" in (tmp_path / "run" / "about.txt").read_text()
    lead = table[table["member"] == 0]
    assert np.ptp(lead["energy"] - lead["work"]) < 1e-4 < np.ptp(lead["work"])

    assert [each.count for each in traces.segments] == [1, 1000, 3000, 3001]
    segment = traces.segments[-1]
    assert (
        np.array_equal(segment.values[-1, :4], members[:4, segment.members]) and segment.members[-1] == 3000
    )
    lifts = [segment.t[np.isnan(segment.values[:, row, 0])].tolist() for row in (0, 2, 4)]
    assert lifts == [[], [0.7], [0.8]]  # the kick moves the rates, and the longer link the tip
    assert "up to 3,001 members" in words_on(drawing.phase_portrait(traces))


def test_an_export_after_rewinding_ends_there_and_keeps_to_its_rows(tmp_path, monkeypatch):
    world = performance()
    world.timeline.seek(0.45)
    monkeypatch.setattr(export, "MOST_ROWS", 100)
    assert exported_traces(world, tmp_path / "run", monkeypatch).until == 0.45
    table = np.genfromtxt(tmp_path / "run" / "run.csv", delimiter=",", names=True)
    assert (table["t"].max(), table["member"].max()) == (0.45, 1)


def test_a_run_of_no_length_is_exported_by_another_process(tmp_path):
    world = World(load_scene("twins"), paused=True)
    world.apply(Kick())
    export.exporter_of(world.timeline)(tmp_path / "run")
    names = {each.stem for each in (tmp_path / "run").iterdir()}
    assert names == {"run", "about", "q1", "q2", "v1", "v2", "tip", "phase", "energy"}


@pytest.mark.skipif(sys.platform == "win32", reason="the reason is worded differently")
def test_a_failure_in_the_other_process_is_explained(tmp_path):
    with pytest.raises(Failure, match="No such file"):
        export.write_figures_in_subprocess(traces_of("classic", 0), tmp_path, "/missing.png")
