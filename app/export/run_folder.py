"""Exporting a window's run so far: tables, its scene, a note on what they hold, and the figures."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event

from app.errors import Failure
from app.export.figures.traces import Traces, figure_names
from app.export.figures.tracing import trace
from app.files import PARTIAL, partial_folder, take_name, write_atomically
from app.jobs import in_subprocess
from app.run.compared.parts import ComparedParts, compared_parts
from app.world.snapshot import present_scene
from app.world.world import World
from physics.errors import Runaway
from swinglab_language import tr


class Export:
    """The run as it stands when this is made. `write` is safe on any thread."""

    def __init__(self, world: World, path: Path, cut_short: Event, degrees: bool = False) -> None:
        self._run = world.timeline.up_to_now
        self._present = present_scene(world)
        self._reached_by_compared = [
            run.timeline.time if run.behind and run.timeline else None for run in world.compared.runs
        ]
        self._degrees = degrees
        self._path = path
        self._cut_short = cut_short
        self._folder: Path | None = None
        self._figure_count = len(figure_names(self._run))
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
            self._write_tables(folder)
            self._passes_done = 1
            traces = trace(self._run, self._note_progress, self._compared_parts())
            self._passes_done = 2
            write_figures_in_subprocess(replace(traces, degrees=self._degrees), folder)
        except (Failure, OSError, Runaway) as error:
            kept = tidy(folder)
            if self._cut_short.is_set():
                return tr("The export to {path} was cut short. {kept}", path=self._path, kept=kept)
            reason = error.strerror if isinstance(error, OSError) else error
            message = tr(
                "Could not export to {path}: {reason}. {kept}", path=self._path, reason=reason, kept=kept
            )
            raise Failure(message) from None
        except BaseException:
            tidy(folder)
            raise
        with suppress(OSError):  # it stays under its partial name
            folder = take_name(self._path, folder.rename)  # which never replaces a folder that holds files
        return tr("Saved {path}", path=folder)

    def _note_progress(self, t: float) -> None:
        start = self._run.scene.t
        self._share_of_pass = (t - start) / (self._run.until - start or 1)
        self._check_wanted(t)

    def _check_wanted(self, t: float) -> None:
        if self._cut_short.is_set():
            raise Failure(tr("it was cut short"))

    def _write_tables(self, folder: Path) -> None:
        from app.export.run_tables import write_compared_table, write_scenes, write_table

        run = self._run
        lines = write_table(folder, run, self._note_progress)
        for number, compared in enumerate(self._compared_parts(), 1):
            lines += write_compared_table(folder / f"compare-{number}.csv", run, compared, self._check_wanted)
        lines += write_scenes(folder, run, self._present)
        write_atomically(folder / "about.txt", "".join(f"{line}\n" for line in lines).encode())

    def _compared_parts(self) -> list[ComparedParts]:
        """A slow one ends where it had got to, or the export might take hours."""
        runs = compared_parts(self._run)
        for run, reached in zip(runs, self._reached_by_compared, strict=True):
            if reached is not None:
                parts = run.parts[-1:]
                run.parts = [replace(part, until=min(part.until, reached)) for part in parts]
        return runs


def write_figures_in_subprocess(traces: Traces, folder: Path) -> None:
    in_subprocess("app.export.figures.drawing:write_figures", traces, folder, ".png")


def tidy(folder: Path) -> str:
    """Remove what is of no use from an unfinished export, and say what is left."""
    with suppress(OSError):
        for figure in folder.glob(f"*{PARTIAL}.png"):  # the other process was stopped while it wrote this
            figure.unlink()
        if names := sorted(each.name for each in folder.iterdir()):
            return tr("{folder} holds {names}", folder=folder, names=", ".join(names))
        folder.rmdir()
    return tr("Nothing was kept")
