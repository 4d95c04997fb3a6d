"""Exporting a window's run so far: a table, a note on what it holds, and the figures."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event

import numpy as np

from app.errors import Failure
from app.export.figures.traces import Traces, figure_names
from app.export.figures.tracing import trace
from app.export.sampling import SampleTimes
from app.files import PARTIAL, partial_folder, take_name, write_atomically
from app.jobs import in_subprocess
from app.run.timeline import Timeline
from app.scene.caption import title_throughout
from app.scene.scene import Scene
from physics.errors import Runaway

SAMPLE_INTERVAL = 0.01  # seconds between the table's samples
MOST_MEMBERS = 100  # in the table
MOST_ROWS = 1_000_000  # what a spreadsheet opens; the lead is kept whole even beyond it


class Export:
    """The run as it stands when this is made. `write` is safe on any thread."""

    def __init__(self, timeline: Timeline, path: Path, cut_short: Event) -> None:
        self._run = timeline.up_to_now
        self._path = path
        self._cut_short = cut_short
        self._folder: Path | None = None
        self._figure_count = len(figure_names(self._run.scene.mechanism.size))
        self._passes_done = 0  # the run is followed twice: for the table, and for the figures
        self._share_of_pass = 0.0

    @property
    def progress(self) -> float:
        """From 0 to 1. The table, the tracing and the drawing count the same."""
        if self._passes_done < 2 or not self._folder:
            return (self._passes_done + self._share_of_pass) / 3
        return (2 + len(list(self._folder.glob("*.png"))) / self._figure_count) / 3

    def write(self) -> str:
        """Returns the message for the user. The folder has its partial name until it is complete."""
        folder = self._folder = partial_folder(self._path)
        try:
            self._write_table(folder)
            self._passes_done = 1
            traces = trace(self._run, self._note_progress)
            self._passes_done = 2
            write_figures_in_subprocess(traces, folder)
        except (Failure, OSError, Runaway) as error:
            kept = _tidy(folder)
            if self._cut_short.is_set():
                return f"The export to {self._path} was cut short. {kept}"
            reason = error.strerror if isinstance(error, OSError) else error
            raise Failure(f"Could not export to {self._path}: {reason}. {kept}") from None
        except BaseException:
            _tidy(folder)
            raise
        with suppress(OSError):  # it stays under its partial name
            folder = take_name(self._path, folder.rename)  # which never replaces a folder that holds files
        return f"Saved {folder}"

    def _note_progress(self, t: float) -> None:
        start = self._run.scene.t
        self._share_of_pass = (t - start) / (self._run.until - start or 1)
        if self._cut_short.is_set():
            raise Failure("it was cut short")

    def _write_table(self, folder: Path) -> None:
        from app.export.tables import TableSample, save_table

        run = self._run
        times = SampleTimes(run.until, SAMPLE_INTERVAL, run.scene.t)
        most = min(MOST_MEMBERS, max(1, MOST_ROWS // times.count))
        states = run.follow(lambda count: np.arange(min(count, most)), times, self._note_progress)
        scenes: list[Scene] = []

        def samples() -> Iterator[TableSample]:
            for t, simulation in states:
                scenes.append(simulation.scene)
                yield TableSample(t, simulation.scene.mechanism, simulation.chosen(t)[:, :most])

        save_table(folder / "run.csv", samples())
        note = (
            f"{title_throughout(scenes)}\n\n"
            f"run.csv holds the run from {run.scene.t:g} to {run.until:g} s, every {SAMPLE_INTERVAL:g} s, "
            "in SI units and radians.\n"
            f"It has at most the first {most} of the members; member 0 is the lead.\n"
            "Each figure says which members it shows.\n"
        )
        write_atomically(folder / "about.txt", note.encode())


def write_figures_in_subprocess(traces: Traces, folder: Path) -> None:
    in_subprocess("app.export.figures.drawing:write_figures", traces, folder, ".png")


def _tidy(folder: Path) -> str:
    """Remove what is of no use from an unfinished export, and say what is left."""
    with suppress(OSError):
        for figure in folder.glob(f"*{PARTIAL}.png"):  # the other process was stopped while it wrote this
            figure.unlink()
        if names := sorted(each.name for each in folder.iterdir()):
            return f"{folder} holds {', '.join(names)}"
        folder.rmdir()
    return "Nothing was kept"
