"""Every command, under every fault: nothing already saved is lost, and no traceback shows."""

import gc
import os
import signal
import sys
import threading
from pathlib import Path

import pytest

from app.cli.status import handle_interruptions
from tests.cli.invoke import swinglab
from tests.faults import disk_full_after

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, size limits and /proc")

SMALL = "--size 96x64"
OUTPUTS = {
    "run.csv": "simulate classic --until {}",
    "run.npz": "simulate classic --until {}",
    "film.mp4": f"render classic {SMALL} --until {{}}",
    "film.webm": f"render classic {SMALL} --until {{}}",
    "film.gif": f"render classic {SMALL} --until {{}}",
    "still.png": f"render classic {SMALL} --until {{}}",
    "section.csv": "poincare classic --until {}0",
    "section.png": "poincare classic --until {}0",
    "map.png": "map classic --size 32x32 --until {}",
    "map.npz": "map classic --size 32x32 --until {}",
    "figures/q1.png": "plot classic --until {}",
}
ODD = "-é: 振り子 $x^2$ %s 'q' [b]"


def write(name, until, folder=".", *more):
    return swinglab(OUTPUTS[name].format(until), f"--output={folder}/{name.split('/')[0]}", *more)


def make_earlier_file(name):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("earlier")


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_full_disk(name):
    make_earlier_file(name)
    with disk_full_after(200):
        result = write(name, 2, ".", "--force")
    assert result.exit_code == 1
    assert "too large" in result.stderr
    assert Path(name).read_text() == "earlier"
    assert not list(Path().rglob(".*"))


@pytest.mark.parametrize("name", OUTPUTS)
def test_an_unwritable_folder(name):
    result = write(name, 99_999, "/proc")
    assert result.exit_code == 2
    assert "/proc" in result.stderr


@pytest.mark.parametrize("name", [name for name in OUTPUTS if "/" not in name])
def test_odd_characters_in_the_path_and_the_title(name):
    Path(ODD).mkdir()
    result = write(name, 1, ODD, "--set", f"title={ODD}")
    assert result.exit_code == 0
    assert [each.name for each in Path(ODD).iterdir()] == [name]


@pytest.mark.parametrize("sent", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize("name", [*OUTPUTS, None])
def test_an_interruption(name, sent, monkeypatch):
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    handlers = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
    signal.signal(signal.SIGINT, signal.default_int_handler)
    handle_interruptions()
    make_earlier_file(name or "other")
    timer = threading.Timer(0.25, os.kill, [os.getpid(), getattr(signal, sent)])
    timer.start()
    try:
        result = write(name, 9999, ".", "--force") if name else swinglab("lyapunov classic --until 9999")
    finally:
        timer.cancel()
        for each, handler in handlers.items():
            signal.signal(each, handler)
    assert result.exit_code == 130
    assert "Interrupted" in result.stderr
    del result
    gc.collect()  # as leaving the process would
    assert Path(name or "other").read_text() == "earlier"
    assert not list(Path().rglob(".*"))
