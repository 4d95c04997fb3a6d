import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import physics
from tests.benchmarks.peers import scalar_slopes

PENDULUM = physics.DoublePendulum()
CLASSIC = [2 * np.pi / 3] * 2

# By heyoka 7.13 in extended precision.
AT_5_S = [-2.0769407430038127, -1.5971163665943653, -1.96173531298802, -0.5448040791604125]
AT_15_S = [0.8678953641878239, -1.144885142518676, 1.7756947198993933, 8.320792567474383]


def state(q, v, t, **solver):
    run = physics.simulate(PENDULUM, q, v, [t], **solver)
    return np.append(run.q, run.v)


def test_the_order_is_eight():
    coarse, fine = (
        np.abs(state(CLASSIC, None, 5, method="rk8", dt=dt) - AT_5_S).max() for dt in (1 / 40, 1 / 80)
    )
    assert np.log2(coarse / fine) > 7.7


@pytest.mark.parametrize("dt", [1 / 120, "auto"])
def test_the_classic_scene_is_true_at_15_s(dt):
    assert state(CLASSIC, None, 15, method="rk8", dt=dt) == pytest.approx(AT_15_S, abs=2e-4)


@pytest.mark.parametrize("method", ["rk4", "rk8"])
@pytest.mark.parametrize("turns, v", [(0, [150, -90]), (100_000, [3, -2])], ids=["fast spin", "large angle"])
def test_fast_spins_and_large_angles_lose_nothing(method, turns, v):
    q = np.array([1.0, 2.0])
    solution = solve_ivp(lambda _, y: scalar_slopes(*y), (0, 0.2), [*q, *v], "DOP853", rtol=1e-13, atol=1e-13)
    true = solution.y[:, -1]
    wound = 2 * np.pi * turns * np.array([1, -1, 0, 0])
    assert state(q + wound[:2], v, 0.2, method=method) - wound == pytest.approx(true, abs=1e-7)


def test_a_processor_with_no_fused_or_wide_arithmetic_is_as_true():
    script = (
        "from tests.physics.integrate.test_rk8 import *;"
        "test_the_classic_scene_is_true_at_15_s(1 / 120);"
        "test_fast_spins_and_large_angles_lose_nothing('rk8', 100_000, [3, -2])"
    )
    environment = os.environ | {"NUMBA_CPU_NAME": "generic"}
    child = subprocess.run([sys.executable, "-c", script], env=environment, cwd=Path(__file__).parents[3])
    assert child.returncode == 0
