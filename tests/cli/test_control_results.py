import io
from pathlib import Path

import numpy as np
import pytest

from tests.cli.invoke import swinglab

UNDERDAMPED = "reach --until 4 --set control.kd=4"  # a damping ratio of 0.5, so the overshoot is 16.3%


def table(line):
    result = swinglab(f"simulate {line}")
    assert result.exit_code == 0, result.stderr
    return np.genfromtxt(io.StringIO(result.stdout), delimiter=",", names=True), result.stderr


def test_extra_columns_come_last_and_only_when_asked_for():
    plain, _ = table("reach --until 0.1")
    more, said = table("reach --until 0.1 --extra torque,reference --extra points")
    assert more.dtype.names == (*plain.dtype.names, "tau1", "tau2", "ref1", "ref2", "x1", "y1", "x2", "y2")
    assert more["q1"].tolist() == plain["q1"].tolist()
    assert more["ref1"] == pytest.approx(np.radians(70))
    assert more["y2"] == pytest.approx(np.sin(more["q1"]) + np.sin(more["q1"] + more["q2"]))
    assert not said


def test_a_row_has_the_torque_that_is_held_from_its_time_on():
    law = "--set control.law=pd --set control.kd=1 --set control.rate=50"
    rows, _ = table(f"reach --until 0.4 {law} --extra torque,error")
    at_samples = rows[::2]
    assert at_samples["tau2"] == pytest.approx(16 * at_samples["err2"] - at_samples["v2"])
    assert rows["tau2"][1::2] == pytest.approx(at_samples["tau2"][:-1], rel=1e-12)
    assert rows["work"][-1] == pytest.approx(sum(rows[f"tau{k}"][:-1] @ np.diff(rows[f"q{k}"]) for k in "12"))


def test_the_overshoot_is_counted_from_the_start_of_the_motors():
    rows, said = table(f"{UNDERDAMPED} --set parameters.g=0 --set control.delay=0.505 --extra error,torque")
    waiting = rows["t"] < 0.505
    assert np.isnan(rows["err1"]).tolist() == waiting.tolist()
    assert not rows["tau1"][waiting].any()
    assert said.splitlines() == [f"q{k}: overshoot 16.3%, settling time 2.02 s." for k in "12"]


def test_an_npz_has_an_array_for_each_extra():
    line = "simulate reach --until 0.02 --set ensemble.count=5 --extra points,torque"
    rows, _ = table(line.removeprefix("simulate "))
    assert swinglab(f"{line} -o run.npz").exit_code == 0
    with np.load("run.npz") as arrays:
        assert arrays["points"][:, :, 1, 0].ravel().tolist() == rows["x2"].tolist()
        assert arrays["torque"][:, :, 0].ravel().tolist() == rows["tau1"].tolist()


@pytest.mark.parametrize(("name", "cause"), [("reference", "no reference"), ("torqe", "torque")])
def test_an_extra_that_cannot_be_given_is_refused(name, cause):
    result = swinglab(f"simulate classic --until 1 --extra {name}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_the_figures_give_the_overshoot_of_each_run():
    compare = """--set 'compare=[{label="slow", set={"control.kd"=8}}]'"""
    assert swinglab(f"plot {UNDERDAMPED} {compare} -o out --format svg").exit_code == 0
    error = Path("out/error.svg").read_text(encoding="utf-8")
    assert "overshoot 16.3%, settling time 2.02 s" in error
    assert "slow: overshoot 0.0%, settling time 1.46 s" in error
    assert "Torque of the motors" in Path("out/torque.svg").read_text(encoding="utf-8")
    assert "dashed: the reference" in Path("out/q1.svg").read_text(encoding="utf-8")
