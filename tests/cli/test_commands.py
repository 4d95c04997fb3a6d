import io
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import physics
from tests.cli.invoke import swinglab
from tests.faults import disk_full_after, windows_only

MAIN = "from app.cli import main; main()"
ENDLESS = ["simulate", "classic", "--until", "100000"]


def start(arguments, setup="", stderr=subprocess.PIPE, **options):
    swinglab("simulate classic --until 0.01")  # so that the child finds the kernels on disk
    command = [sys.executable, "-c", setup + MAIN, *arguments]
    return subprocess.Popen(command, text=True, stdout=subprocess.PIPE, stderr=stderr, **options)


def table(source):
    return np.genfromtxt(source, delimiter=",", names=True)


def test_help_and_the_list_of_scenes_load_nothing_heavy():
    check = (
        "import atexit, sys; atexit.register(lambda: print({'numpy', 'pygame', 'av'} & set(sys.modules)));"
    )
    for word, shown in (("--help", "simulate"), ("scenes", "hundred-thousand")):
        printed = subprocess.check_output([sys.executable, "-c", check + MAIN, word], text=True)
        assert shown in printed
        assert printed.endswith("set()\n")
    assert re.fullmatch(r"swinglab \d+\.\d+\S*\n", swinglab("--version").stdout)


def test_simulate_prints_what_the_library_computes():
    result = swinglab("simulate arm --until 1.1s --every 1/4 --set start.q=[1,2] --set ensemble.count=2")
    rows = table(io.StringIO(result.stdout))
    run = physics.simulate(physics.TwoLinkArm(), [[1, 2], [1 + 1e-8, 2 + 1e-8]], times=rows["t"][::2])
    assert result.exit_code == 0
    assert result.stderr == ""
    assert run.t.tolist() == [0, 0.25, 0.5, 0.75, 1, 1.1]
    assert np.array_equal(rows["q2"], run.q[..., 1].ravel())
    assert np.array_equal(rows["energy"], run.energy.ravel())


def test_a_file_is_replaced_only_with_force():
    Path("run.csv").write_text("earlier")
    refused = swinglab("simulate classic --until 0.1 -o run.csv")
    assert refused.exit_code == 2
    assert "--force" in refused.stderr
    assert Path("run.csv").read_text("utf-8") == "earlier"
    assert swinglab("simulate classic --until 0.1 -o run.csv --force").exit_code == 0
    assert len(table("run.csv")) == 11


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--until -1", '--until = "-1": must be at least 0'),
        ("--until 2kg", "a mass"),
        ("--until 1e300", "must be at most"),
        ("--until 1 --every 0", '--every = "0"'),
        ("--until 1e6 --every 1e-6", "sample less often"),
        ("--until 100 --set ensemble.count=1e7", "sample less often"),
        ("--until 1e6 --every 1e6 --set solver.dt=1e-9", "steps"),
        ("--until 1 -o run.xlsx", ".csv or .npz"),
        ("--until 1 -o nowhere/run.csv", "no folder nowhere"),
        ("--until 1 -o .", "is a folder"),
        (f"--until 1 -o {'x' * 300}.csv", "cannot be written"),
        ("--until 1 --set parameters.m2=0", "parameters.m2"),
        ("", "--until"),
    ],
    ids=range(13),
)
def test_bad_input_is_refused_before_any_output(options, message):
    result = swinglab(f"simulate classic {options}")
    assert result.exit_code == 2
    assert result.stdout == ""
    assert not list(Path().iterdir())
    assert message in result.stderr


def test_a_warning_stays_out_of_the_results():
    result = swinglab("simulate classic --until 0 --set start.q1=120")
    assert "radians" in result.stderr
    assert table(io.StringIO(result.stdout))["q1"] == 120


def test_a_runaway_fails_and_says_what_was_kept():
    result = swinglab("simulate classic --until 900 --every 1 --set solver.dt=1 -o run.csv")
    assert result.exit_code == 1
    assert "finite" in result.stderr
    assert "run-partial.csv" in result.stderr
    assert np.isfinite(table("run-partial.csv")["energy"]).all()
    assert not Path("run.csv").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
@pytest.mark.parametrize(("name", "suffix"), [("SIGINT", ".csv"), ("SIGTERM", ".npz")])
def test_an_interruption_on_a_terminal_keeps_the_old_file_and_the_samples_so_far(name, suffix):
    Path(f"run{suffix}").write_text("earlier")
    screen, terminal = os.openpty()
    setup = "import os, signal; os.environ['TERM'] = 'xterm'; signal.signal(2, signal.default_int_handler);"
    child = start(
        ["simulate", "classic", "--until", "2000", "-o", f"run{suffix}", "--force"], setup, stderr=terminal
    )
    os.close(terminal)
    shown = b""
    while not re.search(rb"[1-9]%.*left", shown):
        shown += os.read(screen, 4096)
    child.send_signal(getattr(signal, name))
    while b"was not changed" not in shown:
        shown += os.read(screen, 4096)
    os.close(screen)
    assert child.communicate()[0] == ""
    assert child.returncode == 130
    assert b"Traceback" not in shown
    kept = table("run-partial.csv") if suffix == ".csv" else np.load("run-partial.npz")
    assert len(kept["t"]) == len(kept["heat"]) > 100
    assert Path(f"run{suffix}").read_text("utf-8") == "earlier"
    assert len(list(Path().iterdir())) == 2


# It interrupts itself once there are rows. It has a console of its own, so no other process is affected.
PRESS = """
import ctypes, pathlib, signal, threading, time
from app.files import versions_of
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
def press():
    while sum(each.size for each in versions_of(pathlib.Path("run-partial.csv"))) < 50_000:
        time.sleep(0.02)
    {}
threading.Thread(target=press, daemon=True).start()
"""


@windows_only
@pytest.mark.parametrize(
    "press",
    [
        "ctypes.windll.kernel32.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)",
        "signal.raise_signal(signal.SIGBREAK)",  # Wine's console does not deliver this one
    ],
    ids=["Ctrl-C", "Ctrl-Break"],
)
def test_ctrl_c_and_ctrl_break_on_windows_keep_the_samples_so_far(press):
    arguments = ["simulate", "classic", "--until", "2000", "-o", "run.csv"]
    child = start(arguments, PRESS.format(press), creationflags=subprocess.CREATE_NO_WINDOW)
    _, errors = child.communicate()
    assert child.returncode == 130
    assert errors.startswith("Interrupted.") and "run-partial.csv" in errors
    assert np.isfinite(table("run-partial.csv")["heat"]).all()


def test_redirected_output_is_utf_8_whatever_the_code_page():
    def run(*arguments):
        command = [sys.executable, "-c", MAIN, *arguments]
        return subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})

    assert "q₂" in run("terms", "classic").stdout.decode()
    assert "振り子" in run("terms", "振り子").stderr.decode()


def test_an_interruption_that_lands_in_a_callback_is_not_lost():
    script = """
import ctypes, signal, time
from app.cli.status import reporting_errors
from app.interruptions import handle_interruptions
def compiling():
    ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGTERM))()
    for _ in range(500): time.sleep(0.01)
handle_interruptions()
reporting_errors(compiling)()
"""
    child = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (child.returncode, child.stderr) == (130, "Interrupted.\n")


def test_a_closed_pipe_is_quiet():
    with start(ENDLESS) as child:
        assert child.stdout.readline().startswith("t,member")
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == ("", 0)


@pytest.mark.parametrize("name", ["run.csv", "run.npz"])
def test_a_full_disk_fails_and_leaves_the_old_file(name):
    Path(name).write_text("earlier")
    swinglab("simulate classic --until 0.01")
    with disk_full_after(50_000):
        result = swinglab(f"simulate thousand --until 1 -o {name} --force")
    assert result.exit_code == 1
    assert "File too large" in result.stderr
    assert "was not changed" in result.stderr
    assert Path(name).read_text("utf-8") == "earlier"
    assert not list(Path().glob(".*"))
