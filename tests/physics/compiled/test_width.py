import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import physics
from physics.chaos.crossings import CrossingStepper, Gate
from physics.compiled.cache import cache_root
from physics.compiled.imports import PROJECT
from physics.compiled.lanes import BLOCK, WIDTH
from physics.compiled.processor import width_for
from physics.integrate.methods import RK4, RK8
from physics.integrate.solver import sample_of
from physics.integrate.stepper import Stepper

WITH_WIDTH = """
import pickle, sys, types
sys.modules["physics.compiled.processor"] = types.SimpleNamespace(WIDTH=int(sys.argv[1]), width_for=None)
from tests.physics.compiled.test_width import WIDTH, results
pickle.dump((WIDTH, results()), sys.stdout.buffer)
"""


def scattered(size, members):
    rows = np.zeros((2 * size + 2, members))
    rows[: 2 * size] = np.random.default_rng(0).uniform(-4, 4, (2 * size, members))
    return rows


def results():
    """Long steps make some turns large, and 45 members leave a block and a group part full."""
    pendulum = physics.DoublePendulum(b1=0.1)
    start = scattered(2, 45)
    automatic = physics.simulate(pendulum, start[:2].T, start[2:4].T, [2])
    watcher = CrossingStepper(pendulum, RK8, gates=[Gate([1, 0], 0, 2 * np.pi), Gate([0, 1], 0, 0)])
    watcher.step(start, 1 / 20, 40)
    return {
        "automatic step": automatic.q,
        "long steps": start,
        "times of crossings": watcher.crossings.t,
        "states at crossings": watcher.crossings.rows,
        "sample": sample_of(1000),
        "work": watcher.work_per_step(3),
    }


def test_another_processors_width_changes_no_result():
    other = 8 if WIDTH == 32 else 32
    # A folder of its own, since this processor's kernels would be found in the usual one.
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache_root() / f"width-{other}")}
    command = [sys.executable, "-c", WITH_WIDTH, str(other)]
    width, theirs = pickle.loads(subprocess.check_output(command, cwd=PROJECT, env=environment))
    assert width == other
    for name, ours in results().items():
        assert np.size(ours)
        assert_array_equal(ours, theirs[name], err_msg=name)


@pytest.mark.parametrize("links", [1, 2, 3])
@pytest.mark.parametrize("friction", [0, 0.1])
@pytest.mark.parametrize("method", [RK4, RK8])
def test_a_member_has_the_same_bits_with_any_number_of_groups(links, friction, method):
    stepper = Stepper(physics.Chain([physics.Link(b=friction)] * links), method)
    start = scattered(links, 2 * BLOCK)
    whole = start.copy()
    assert stepper.step(whole, 1 / 30, 10)
    for members in (1, 7, 9, 17, 25, 33, 63):
        part = start[:, -members:].copy()
        stepper.step(part, 1 / 30, 10)
        assert_array_equal(part, whole[:, -members:])


@pytest.mark.parametrize(
    ("features", "width"),
    [("+avx2,+avx512f,+fma", 32), ("+avx2,-avx512f,+fma", 8), ("+neon,+fp-armv8", 8), ("", 8)],
)
def test_the_width_follows_the_registers(features, width):
    assert width_for(features) == width
    assert BLOCK % width == 0
