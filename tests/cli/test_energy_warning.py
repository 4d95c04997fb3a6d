import pytest

from tests.cli.invoke import swinglab


@pytest.mark.parametrize(
    "command",
    [
        "simulate euler --until 2 --every 2",
        "plot euler --until 2 -o figures --format svg",
        "render euler --until 2 --size 64x64 -o still.png",
        "lyapunov euler --until 2",
        "poincare euler --until 2 -o section.csv",
        "map euler --until 2 --size 8x8 -o map.npz",
    ],
)
def test_a_command_says_once_that_the_energy_went_wrong(command):
    result = swinglab(command)
    assert result.exit_code == 0
    assert result.stderr.count("Warning: the energy went wrong by t = ") == 1


def test_a_sound_run_says_nothing():
    assert not swinglab("simulate euler --until 2 --every 2 --set solver.method=rk4").stderr
