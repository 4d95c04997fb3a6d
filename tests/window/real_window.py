"""The installed program on a real X server, driven by xdotool."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager

from app.scene.storage import load_scene

# An installation with `pip --target` has no script beside Python.
SCRIPT = shutil.which("swinglab", path=sysconfig.get_path("scripts"))
SWINGLAB = [SCRIPT] if SCRIPT else [sys.executable, "-P", "-c", "from app.cli import main; main()"]


@contextmanager
def virtual_screen(size="1280x720"):
    """Gives the display's name, or None where the tools are missing. CI on Linux must have them."""
    required = os.environ.get("CI") and sys.platform == "linux"
    if not (required or (shutil.which("Xvfb") and shutil.which("xdotool"))):
        yield None
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def environment_for(display):
    others = {
        key: value for key, value in os.environ.items() if key not in ("SDL_VIDEODRIVER", "WAYLAND_DISPLAY")
    }
    return others | {"DISPLAY": display}


def wait_for(find, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class RealWindow:
    def __init__(self, display, folder, *arguments):
        self.folder, self._environment = folder, environment_for(display)
        command = [*SWINGLAB, "play", *arguments, "--report", "report.json", "--force"]
        self.process = subprocess.Popen(
            command, cwd=folder, env=self._environment, stderr=subprocess.PIPE, text=True
        )
        self.id = self.xdotool("search", "--sync", "--onlyvisible", "--pid", self.process.pid).split()[-1]
        self.xdotool("windowmove", self.id, 0, 0, "mousemove", 5, 400, "windowfocus", "--sync", self.id)
        self.scene()

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self._environment, check=True, capture_output=True, text=True, timeout=120
        ).stdout

    def key(self, *keys):
        self.xdotool("key", "--delay", 40, *keys)

    def drag(self, *path, button=1):
        moves = [word for x, y in path for word in ("mousemove", round(x), round(y), "sleep", 0.04)]
        self.xdotool(
            *moves[:5], "mousedown", button, "sleep", 0.04, *moves[5:], "mouseup", button, "sleep", 0.08
        )

    def new_file(self, key, suffix):
        """Press a key that writes a file. Once that is there, everything sent before it has been handled."""

        def complete():
            assert self.process.poll() is None, self.process.stderr.read()
            return {each for each in self.folder.glob(f"swinglab-*{suffix}") if "partial" not in each.name}

        before = complete()
        self.key(key)
        return wait_for(lambda: complete() - before).pop()

    def scene(self):
        """The present state and settings."""
        return load_scene(self.new_file("ctrl+s", ".toml"))

    def quit(self):
        self.key("q")
        _, errors = self.process.communicate(timeout=120)
        assert self.process.returncode == 0 and "Traceback" not in errors, errors
        return json.loads((self.folder / "report.json").read_text("utf-8"))
