"""Exporting a window's run so far: a table, a note on what it holds, and the figures."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from app.errors import Failure
from app.export.figures.traces import Traces
from app.export.figures.tracing import trace
from app.export.sampling import SampleTimes
from app.files import write_atomically
from app.jobs import in_subprocess
from app.run.scripted import ScriptedRun
from app.run.timeline import Timeline
from physics.errors import Runaway

SAMPLE_INTERVAL = 0.01  # seconds between the table's samples
MOST_MEMBERS = 100  # in the table
MOST_ROWS = 1_000_000  # what a spreadsheet opens; the lead is kept whole even beyond it


def exporter_of(timeline: Timeline) -> Callable[[Path], None]:
    """A function that writes the run as it now stands into a new folder. It is safe on any thread."""
    run = timeline.up_to_now

    def export(folder: Path) -> None:
        folder.mkdir()
        try:
            _write_table(run, folder)
            write_figures_in_subprocess(trace(run), folder, ".png")
        except Runaway as runaway:
            raise Failure(f"The export to {folder} is incomplete: {runaway}") from None

    return export


def write_figures_in_subprocess(traces: Traces, folder: Path, suffix: str) -> None:
    try:
        in_subprocess("app.export.figures.drawing:write_figures", traces, folder, suffix)
    except Failure as failure:
        raise Failure(f"Could not draw the figures in {folder}: {failure}") from None


def _write_table(run: ScriptedRun, folder: Path) -> None:
    from app.export.tables import TableSample, save_table

    times = SampleTimes(run.until, SAMPLE_INTERVAL, run.scene.t)
    most = min(MOST_MEMBERS, max(1, MOST_ROWS // times.count))
    samples = (
        TableSample(t, simulation.scene.mechanism, simulation.chosen(t)[:, :most])
        for t, simulation in run.follow(lambda count: np.arange(min(count, most)), times)
    )
    save_table(folder / "run.csv", samples)
    note = (
        f"{run.scene.title}\n\n"
        f"run.csv holds the run from {run.scene.t:g} to {run.until:g} s, every {SAMPLE_INTERVAL:g} s, "
        "in SI units and radians.\n"
        f"It has at most the first {most} of the members; member 0 is the lead.\n"
        "Each figure says which members it shows.\n"
    )
    write_atomically(folder / "about.txt", note.encode())
