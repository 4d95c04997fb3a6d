"""`python -m tests.benchmarks.custom`: the double pendulum as a custom system, beside the built-in."""

import os
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np

import physics
from app.scene.scene import Scene
from app.scene.storage import load_scene, save_scene
from physics.arrays import ensemble_of
from physics.integrate.methods import RK4
from physics.integrate.stepper import Stepper
from physics.symbolic.formats import derive
from tests.physics.custom.specimens import PENDULUM

MEMBERS = 4096
STEPS = 240


def least_cpu(work, number=1, repeat=9):
    """In seconds, on all threads together, which a busy machine hardly changes."""
    return min(timeit.repeat(work, timer=time.process_time, number=number, repeat=repeat)) / number


def step_cost(mechanism):
    stepper = Stepper(mechanism, RK4)
    rows = ensemble_of(2 + 1e-8 * np.arange(MEMBERS)[:, None] * [1, 1])
    return least_cpu(lambda: stepper.step(rows, 1 / 240, STEPS)) / (MEMBERS * STEPS)


def automatic_cost(mechanism):
    starts = 2 + 1e-8 * np.arange(1000)[:, None] * [1, 1]
    return least_cpu(lambda: physics.simulate(mechanism, starts, times=[5]), repeat=3)


def launch(scene, cache):
    """The wall and the CPU seconds of a whole run of the program, up to its first step."""
    command = [Path(sys.executable).with_name("swinglab"), "simulate", scene, "--until", "0.01"]
    before = os.times()
    subprocess.run(command, env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True, capture_output=True)
    after = os.times()
    cpu = after.children_user + after.children_system - (before.children_user + before.children_system)
    return f"{after.elapsed - before.elapsed:.1f} s ({cpu:.1f} s of CPU)"


def compare(title, cost, unit, units_per_second):
    built_in = units_per_second * cost(physics.DoublePendulum())
    custom = units_per_second * cost(PENDULUM)
    print(f"{title}: built in {built_in:.1f}, custom {custom:.1f} {unit}: {custom / built_in:.2f} times")


def main():
    compare("An RK4 step of one member", step_cost, "ns", 1e9)
    compare("1,000 members for 5 s, automatic step", automatic_cost, "ms", 1e3)

    with tempfile.TemporaryDirectory() as folder:
        file = str(Path(folder, "pendulum.toml"))
        empty_cache = str(Path(folder, "empty"))
        used_cache = str(Path(folder, "used"))
        save_scene(Scene(PENDULUM, q=(2, 2)), file)
        launch("classic", used_cache)
        print("Ready, on a new machine:", launch(file, empty_cache))
        print("Ready, for a new system:", launch(file, used_cache))
        print("Ready, after that:", launch(file, used_cache))
        scene = load_scene(file)
    print(f"Changing a parameter: {1e3 * least_cpu(lambda: scene.edited('parameters.m2', 2), 50):.2f} ms")
    for links in (2, 4, 20):
        chain = physics.Chain([physics.Link()] * links)
        seconds = least_cpu(partial(derive, chain), repeat=1)
        print(f"Deriving a chain of {links} links: {seconds:.1f} s")


if __name__ == "__main__":
    main()
