"""[[compare]] in the commands."""

from pathlib import Path

import pytest

from tests.cli.invoke import swinglab
from tests.cli.rendering import recorded_scene, render

BLOWS_UP = "--set 'compare=[{label = \"Coarse\", set = {solver.dt = 1}}]'"


@pytest.mark.parametrize(
    "line", ["simulate methods --until 0.1", "terms methods", "lyapunov methods --until 1"]
)
def test_a_command_that_ignores_it_says_so_once(line):
    result = swinglab(line)
    assert (result.exit_code, result.stderr.count("[[compare]]")) == (0, 1)
    assert result.stdout == swinglab(f"{line} --set compare=default").stdout


def test_a_film_goes_on_past_a_run_that_blows_up_and_warns_once():
    warnings = render(f"classic {BLOWS_UP} --until 3 --fps 4 --size 64x36 -o a.mp4")
    assert warnings.count("Coarse has stopped") == 1
    assert "[[compare]]" not in warnings
    assert recorded_scene("a.mp4").compare[0].label == "Coarse"


def test_figures_in_degrees_go_on_past_a_run_that_blows_up():
    result = swinglab(f"plot classic {BLOWS_UP} --until 3 --degrees --format svg -o .")
    assert (result.exit_code, result.stderr.count("Coarse has stopped")) == (0, 1)
    assert all(text in Path("v1.svg").read_text("utf-8") for text in ("(°/s)", "Coarse (stopped at"))


def test_figures_refuse_a_compared_run_with_too_many_steps():
    result = swinglab("plot classic --until 1e7 -o new --set 'compare=[{set = {solver.dt = 1e-9}}]'")
    assert result.exit_code == 2
    assert "for step 1e-9 s" in result.stderr
