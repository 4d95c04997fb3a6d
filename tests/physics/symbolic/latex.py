"""Compiling a handout, where LaTeX is installed."""

import shutil
import subprocess

import pytest


def check_compiles(latex, program, folder, needed="amsmath.sty"):
    """It must also fit the page, and have type for every letter."""
    if not shutil.which(program) or subprocess.run(["kpsewhich", needed], capture_output=True).returncode:
        pytest.skip(f"needs {program} and {needed}")
    (folder / "it.tex").write_text(latex, "utf-8")
    command = [program, "-halt-on-error", "-interaction=nonstopmode", "it.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    log = (folder / "it.log").read_text("utf-8", errors="replace")
    assert "Overfull" not in log
    assert "Missing character" not in log
