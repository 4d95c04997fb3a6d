"""Exporting a window's run so far."""

from collections.abc import Callable
from pathlib import Path

from app.world.timeline import Timeline


def exporter_of(timeline: Timeline) -> Callable[[Path], None]:
    """A function that writes the run as it now stands into a new folder. It is safe on any thread."""
    from app.export.sampling import SampleTimes
    from app.export.tables import save_table

    run = timeline.replay(iter(SampleTimes(timeline.time, 0.01)), everyone=False)

    def export(folder: Path) -> None:
        folder.mkdir()
        save_table(folder / "run.csv", ((t, each.scene.mechanism, each.sample(t)) for t, each in run))

    return export
