import json
import random
from pathlib import Path

import numpy as np
import pytest

from app.errors import Failure
from app.instruments.lyapunov import LyapunovInstrument
from app.run.force_balance import ForceBalance
from app.scene.errors import SceneError
from app.scene.storage import load_scene
from app.window.clock import deadline
from app.world import commands as do
from app.world.intents import OpenNamed
from app.world.take.replay import Replay
from app.world.take.take import load_take
from tests.own_controllers import written
from tests.world.take.test_fuzz import damaged

COUNTING = (
    "calls = []\ndef control(t, q, v):\n    calls.append(t)\n    return [len(calls) / 8, GAIN]\nGAIN = 1"
)


@pytest.fixture
def file(tmp_path):
    return written(tmp_path / "my.py", COUNTING)


def motor(window):
    return ForceBalance.of(window.world.timeline).parts["motor"].tolist()


def save_by_renaming(window, path, text):
    written(path.with_suffix(".new"), text).replace(path)
    window.session.messages.current = None
    window.run_until(lambda: window.session.messages.current)
    assert window.message == f"Reloaded {path.name}"


def test_its_state_lasts_through_edits_and_starts_afresh_after_a_rewind_a_save_and_a_restart(desk, file):
    window = desk("arm", controller=file)
    window.run(25)
    window.key("K", "Space", "Space")
    window.run(25)
    assert motor(window) == pytest.approx([21 / 8, 1])

    window.session.perform(do.Seek(0.055))
    assert motor(window) == pytest.approx([6 / 8, 1])
    window.key("Space")
    window.run(2)
    assert motor(window) == pytest.approx([1 / 8, 1])

    save_by_renaming(window, file, COUNTING.replace("GAIN = 1", "GAIN = 2"))
    window.run(5)
    assert motor(window) == pytest.approx([2 / 8, 2])

    window.key("R")
    window.run(1)
    assert motor(window) == pytest.approx([1 / 8, 2])


def test_m_and_the_motors_tab_switch_it_off_and_on(desk, file):
    window = desk("reach", "view.panels=controls,lyapunov", controller=file)
    window.run(4)
    assert "my.py" in window.settle().of(LyapunovInstrument).refusal
    window.key("Y")
    assert "only one run" in window.message
    window.key("M")
    window.run(4)
    assert motor(window) == [0, 0]
    window.key("M")
    assert window.message == "Motors on: my.py"
    window.click("controls.motors")
    window.click("control.law.gravity")
    assert window.world.scene.controller is None
    window.click("control.file")
    window.run(3)
    assert motor(window) == pytest.approx([1 / 8, 1])


def test_a_fault_pauses_the_run_until_the_file_that_has_it_is_mended(desk, file):
    beside = written(file.with_name("beside.py"), "def torque(t):\n    return [1, 1 / (t < 0.05)]")
    written(file, "import beside\ndef control(t, q, v):\n    return beside.torque(t)")
    window = desk("arm", controller=file)
    window.run(24)
    assert window.world.paused
    assert window.world.time < 0.05
    assert window.world.fault.startswith("beside.py, line 2, at t = 0.05 s: ZeroDivisionError")
    save_by_renaming(window, beside, "def torque(t):\n    return [3, 4]")
    window.run(24)
    assert (window.world.fault, motor(window)) == (None, pytest.approx([3, 4]))


def test_a_stuck_function_holds_up_only_the_run(desk, file):
    written(file, "import time\ndef control(t, q, v):\n    time.sleep(1000)")
    window = desk("arm", controller=file, work_limit=lambda: deadline(0.03))
    window.run(4)
    window.run_until(lambda: window.loop.status.waiting_for)
    assert window.loop.status.waiting_for.startswith("Waiting for my.py")
    window.key("H")
    assert (window.state.dialog, window.world.time) == ("help", 0)
    save_by_renaming(window, file, COUNTING)
    window.run_until(lambda: window.run(1) or window.world.time)
    assert motor(window) == pytest.approx([1 / 8, 1])


def test_a_slow_function_is_named_as_the_cause_of_a_slow_run(desk, file):
    written(file, "import time\ndef control(t, q, v):\n    time.sleep(0.02)\n    return [0, 0]")
    window = desk("arm", controller=file)
    window.run(4)
    assert window.session.waiting_for(speed_share=0.4).startswith("Waiting for my.py, which takes")
    assert window.session.waiting_for(speed_share=1.0) is None


def performed(window, file):
    """Leaves a.take, and returns the whole ensemble at some ticks."""
    seen = {}
    steps = [
        do.Spawn(), do.Kick(), do.NextFrame(), do.Pause(False), do.Seek(0.1), do.SkipTo(0.3), do.Pause(False),
        do.Set("control.rate", 333), do.Set("control.limit", 20), do.Grab(1, 1.0), do.Move(1, 1),
        do.Release(), do.Restart(), OpenNamed("reach"),
    ]  # fmt: skip
    window.run(70)
    window.session.outputs.start_take(Path("a.take"))
    for step in steps:
        window.session.perform(step)
        window.run(6)
        seen[window.world.tick] = window.world.timeline.ensemble.rows.copy()
        window.run(7)
    window.session.outputs.stop_take(Path("a.take"))
    assert not window.alarmed
    file.unlink()
    return seen


def test_a_take_replays_to_the_bit_without_the_file_and_survives_damage(desk, file):
    window = desk(
        "arm", "control.rate=100", "control.latency=0.004", controller=written(file), size=(320, 240)
    )
    seen = performed(window, file)
    take = load_take("a.take")
    for _ in range(2):
        replay = Replay(take)
        for tick, rows in seen.items():
            replay.go((tick - take.first_tick - 0.4) / 240)
            replay.go((tick - take.first_tick) / 240)
            replay.world.catch_up()
            assert np.array_equal(replay.world.timeline.ensemble.rows, rows)
        assert replay.corrections == 0

    header, *lines = Path("a.take").read_bytes().splitlines(keepends=True)
    assert json.loads(header)["controller"] == "my.py"
    outcomes = set()
    for seed in range(20):
        Path("b.take").write_bytes(damaged(random.Random(seed), header + b"".join(lines[:4])))
        try:
            replay = Replay(load_take("b.take"))
            replay.go(1)
            outcomes.add("stopped" if replay.world.fault else "played")
        except (SceneError, Failure):
            outcomes.add("refused")
    assert "refused" in outcomes


def test_an_export_follows_the_stored_torques_and_compared_runs_keep_their_law(desk, file, monkeypatch):
    monkeypatch.setattr("app.export.run_folder.write_figures_in_subprocess", lambda traces, folder: None)
    text = 'system = "two-link-arm"\n[control]\nlaw = "pd"\n[[compare]]\nset = { "control.kp" = 7 }'
    window = desk(str(written(file.with_name("a.toml"), text)), controller=file)
    window.run(24)
    save_by_renaming(window, file, COUNTING.replace("GAIN = 1", "GAIN = 2"))
    window.run(24)
    compared = window.world.compared
    assert compared.own_label == "my.py"
    assert compared.runs[0].timeline.simulation.scene.control.law == "pd"

    window.key("Ctrl+E")
    window.session.jobs.finish()
    (table,) = Path().glob("*/run.csv")
    assert np.loadtxt(table, delimiter=",", skiprows=1)[-1, 2:6].tolist() == window.world.lead[:4, 0].tolist()
    assert "my.py" in table.with_name("about.txt").read_text("utf-8")
    assert load_scene(table.with_name("scene.toml")).controller is None
