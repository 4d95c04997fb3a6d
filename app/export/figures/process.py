"""Drawing in a process of its own, since Matplotlib holds the interpreter's lock for seconds at a time."""

import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from app.errors import Failure

if TYPE_CHECKING:  # the process lowers its priority before any heavy import
    from app.export.figures.traces import Traces


def write_figures_aside(traces: "Traces", folder: Path, suffix: str) -> None:
    """Waits for the process, which runs at the lowest priority."""
    with tempfile.TemporaryFile(dir=folder) as job:
        pickle.dump((traces, folder, suffix), job, protocol=5)  # which writes arrays without copying them
        job.seek(0)
        result = subprocess.run(
            [sys.executable, "-P", "-m", __name__],  # -P: never import from the user's folder
            stdin=job,
            capture_output=True,
            creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
        )
    if result.returncode:
        lines = result.stderr.decode(errors="replace").strip().splitlines()
        raise Failure(f"Could not draw the figures in {folder}: {lines[-1] if lines else 'it was stopped'}")


def _serve() -> None:
    with suppress(AttributeError, OSError):
        os.nice(19)
    from app.export.figures.drawing import write_figures

    try:
        write_figures(*pickle.load(sys.stdin.buffer))
    except OSError as error:
        sys.exit(error.strerror or str(error))


if __name__ == "__main__":
    _serve()
