"""The tables and the scenes in a window's export. Each function returns its lines for the folder's note."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from app.export.sampling import SampleTimes
from app.export.tables import TableSample, save_table
from app.run.compared.parts import ComparedParts
from app.run.scripted import ScriptedRun
from app.run.simulation import Simulation
from app.scene.caption import title_throughout
from app.scene.compared_scenes import starting_from
from app.scene.drawn_ensemble import DrawnEnsemble
from app.scene.scene import Scene
from app.scene.storage import save_scene
from swinglab_language import tr

SAMPLE_INTERVAL = 0.01  # seconds between a table's samples
MOST_MEMBERS = 100  # in the table
MOST_ROWS = 1_000_000  # what a spreadsheet opens; the lead is kept whole even beyond it

Reached = Callable[[float], None]


def write_table(folder: Path, run: ScriptedRun, reached: Reached) -> list[str]:
    times = SampleTimes(run.until, SAMPLE_INTERVAL, run.scene.t)
    most = min(MOST_MEMBERS, max(1, MOST_ROWS // times.count))
    scenes: list[Scene] = []

    def samples() -> Iterator[TableSample]:
        for t, simulation in run.follow(lambda count: np.arange(min(count, most)), times, reached):
            scenes.append(simulation.scene)
            yield TableSample(t, simulation.scene.mechanism, simulation.chosen(t)[:, :most])

    save_table(folder / "run.csv", samples())
    return [
        title_throughout(scenes),
        "",
        tr(
            "run.csv holds the run from {start:g} to {end:g} s, every {interval:g} s, "
            "in SI units and radians.",
            start=run.scene.t,
            end=run.until,
            interval=SAMPLE_INTERVAL,
        ),
        tr("It has at most the first {most} of the members; member 0 is the lead.", most=most),
        tr("Each figure says which members it shows."),
    ]


def write_compared_table(
    path: Path, run: ScriptedRun, compared: ComparedParts, reached: Reached
) -> list[str]:
    """At the times of the scene's own table, for as long as the compared run was going."""

    def times_in(part: ScriptedRun) -> Iterator[float]:
        times = SampleTimes(run.until, SAMPLE_INTERVAL, run.scene.t)
        return (t for t in times if part.scene.t <= t < part.until or t == part.until == run.until)

    states = chain.from_iterable(compared.follow(part, times_in(part), reached) for part in compared.parts)
    save_table(path, (TableSample(t, each.scene.mechanism, each.chosen(t)) for t, each in states))
    return [
        tr("{file} holds the compared run: {label}.", file=path.name, label=compared.label),
        *(tr("{fault}.", fault=each) for each in compared.faults),
    ]


def write_scenes(folder: Path, run: ScriptedRun, present: Scene) -> list[str]:
    """The scene that the run set off from, and the `present` one if the run was edited on the way."""
    start = run.scene.t
    scene, lead, *_ = run.outcome(sum(entry.t == start for entry in run.script))
    if lead != scene.start:
        scene = starting_from(scene, lead)
    save_scene(replace(scene, view=present.view, controller=None), folder / "scene.toml")
    notes = []
    if controller := run.scene.controller:
        note = tr(
            "{file} drove the motors. No scene holds it, so name it with --controller.", file=controller.name
        )
        notes = [note]
    if scene.recorded:
        notes.append(tr("Measured torques drove the motors. A scene cannot hold them."))
    if isinstance(scene.ensemble, DrawnEnsemble):
        notes.append(tr("The copies were drawn from a fit's uncertainty. A scene holds only the lead."))
    if not any(entry.t > start or entry.edit is Simulation.perturb for entry in run.script):
        return [tr("scene.toml is the scene that gives this run."), *notes]
    save_scene(present, folder / "scene-at-end.toml")
    return [
        tr("scene.toml is the scene that the run started from. It lacks later drags, twins and edits."),
        tr("scene-at-end.toml has the last settings, and starts from the last state."),
        *notes,
    ]
