from threading import Event

import numpy as np
import pytest

from app.export import run_folder, run_tables
from app.export.figures import drawing
from app.export.figures.tracing import trace
from app.run.scripted import ScriptedRun
from app.scene.storage import load_scene
from app.world.commands import Grab, Kick, Move, Perturb, Release, Set, Spawn
from app.world.world import World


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
    monkeypatch.setattr(run_folder, "write_figures_in_subprocess", lambda traces, *_: kept.append(traces))
    export = run_folder.Export(world, folder, Event())
    world.apply(Kick())  # too late to be in it
    assert export.write() == f"Saved {folder}"
    return kept[0]


def test_an_export_holds_the_performance_and_breaks_the_lines_at_jumps(tmp_path, monkeypatch):
    world = performance()
    members = world.timeline.ensemble.rows.copy()
    traces = exported_traces(world, tmp_path / "run", monkeypatch)
    table = np.genfromtxt(tmp_path / "run" / "run.csv", delimiter=",", names=True)
    last = table[table["t"] == 0.9]
    assert last["member"].tolist() == list(range(100))
    assert np.array_equal(last["v2"], members[3, :100])
    assert len(table[table["t"] == 0.25]) == 1
    assert "first 100" in (tmp_path / "run" / "about.txt").read_text("utf-8")
    lead = table[table["member"] == 0]
    assert np.ptp(lead["energy"] - lead["work"]) < 1e-4 < np.ptp(lead["work"])

    assert [each.count for each in traces.segments] == [1, 1000, 3000, 3001]
    segment = traces.segments[-1]
    assert np.array_equal(segment.values[-1, :4], members[:4, segment.members])
    assert segment.members[-1] == 3000
    breaks = [segment.t[np.isnan(segment.values[:, row, 0])].tolist() for row in (0, 2, 4)]
    assert breaks == [[], [0.7], [0.8]]  # the kick moves the rates, and the longer link the tip
    assert any("up to 3,001 members" in text.get_text() for text in drawing.phase_portrait(traces).texts)


def test_an_export_after_rewinding_ends_there_and_keeps_to_its_rows(tmp_path, monkeypatch):
    world = performance()
    world.timeline.seek(0.45)
    monkeypatch.setattr(run_tables, "MOST_ROWS", 100)
    assert exported_traces(world, tmp_path / "run", monkeypatch).until == 0.45
    table = np.genfromtxt(tmp_path / "run" / "run.csv", delimiter=",", names=True)
    assert (table["t"].max(), table["member"].max()) == (0.45, 1)


def test_a_run_of_no_length_is_exported_by_another_process(tmp_path):
    world = World(load_scene("twins"), paused=True)
    world.apply(Kick())
    run_folder.Export(world, tmp_path / "run", Event()).write()
    names = {each.stem for each in (tmp_path / "run").iterdir()}
    assert names == {"run", "about", "scene", "q1", "q2", "v1", "v2", "tip", "phase", "energy"}


def test_a_failure_in_the_other_process_is_explained(tmp_path):
    traces = trace(ScriptedRun(load_scene("classic"), 0))
    with pytest.raises(OSError, match=r"No such file.*missing[/\\]+q1\.png"):
        run_folder.write_figures_in_subprocess(traces, tmp_path / "missing")


def test_the_scene_of_an_export_gives_its_run_again(tmp_path, monkeypatch):
    world = World(load_scene("classic", ['compare=[{set = {start.q2 = "2 rad"}}]']), paused=True)
    for command in (Set("parameters.m2", 2), Grab(1, 1.0), Move(1.0, 1.0), Release(), Kick()):
        world.apply(command)
    world.run(120)
    world.catch_up()
    states = world.lead[:4].copy(), world.compared.runs[0].pose.rows[:4]
    exported_traces(world, tmp_path / "run", monkeypatch)
    again = World(load_scene(tmp_path / "run" / "scene.toml"))
    again.run(120)
    again.catch_up()
    assert np.array_equal(again.lead[:4], states[0])
    assert again.compared.runs[0].pose.rows[:4] == pytest.approx(states[1], abs=1e-9)
    assert not (tmp_path / "run" / "scene-at-end.toml").exists()


def test_an_edited_comparison_exports_its_last_scene_and_a_table_for_each_run(tmp_path, monkeypatch):
    world = World(load_scene("methods"))
    for command in (Grab(1, 1.0), Release(), Set("parameters.l2", 1.5)):
        world.run(24)
        world.apply(command)
    world.run(24)
    world.catch_up()
    euler = world.compared.runs[1].pose.rows
    traces = exported_traces(world, tmp_path / "run", monkeypatch)
    assert [(part.start, part.until) for part in traces.compared[1].parts] == [(0, 0.1), (0.2, 0.4)]
    table = np.genfromtxt(tmp_path / "run" / "compare-2.csv", delimiter=",", names=True)
    assert table["t"].tolist() == [k / 100 for k in (*range(10), *range(20, 41))]
    assert table["v2"][-1] == euler[3, 0]
    assert "compare-2.csv holds the compared run: Euler" in (tmp_path / "run" / "about.txt").read_text(
        "utf-8"
    )
    lengths = [
        load_scene(tmp_path / "run" / f"{each}.toml").mechanism.l2 for each in ("scene", "scene-at-end")
    ]
    assert lengths == [1, 1.5]
