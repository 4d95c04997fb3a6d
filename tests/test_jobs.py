import subprocess
import sys

import psutil

from tests.window.real_window import wait_for

WORK = "import os, pathlib, time; pathlib.Path(f'{os.getpid()}.pid').touch(); time.sleep(60)"
PARENT = f"from app.jobs import in_subprocess; in_subprocess('builtins:exec', {WORK!r})"


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_subprocess_ends_when_its_parent_is_killed(tmp_path):
    with subprocess.Popen([sys.executable, "-c", PARENT], cwd=tmp_path) as parent:
        (file,) = wait_for(lambda: list(tmp_path.glob("*.pid")))
        child = psutil.Process(int(file.stem))
        parent.kill()
    wait_for(lambda: has_ended(child), seconds=30)
