"""`python -m tests.benchmarks.custom`: the double pendulum as a custom system, beside the built-in."""

import os
import subprocess
import sys
import tempfile
import time
import timeit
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

MEMBERS, STEPS = 4096, 240


def least_cpu(work, number=1, repeat=9):
    """In seconds, on all threads together, which a busy machine hardly changes."""
    return min(timeit.repeat(work, timer=time.process_time, number=number, repeat=repeat)) / number


def step_cost(mechanism):
    stepper, rows = Stepper(mechanism, RK4), ensemble_of(2 + 1e-8 * np.arange(MEMBERS)[:, None] * [1, 1])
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
    return f"{after.elapsed - before.elapsed:.1f} s ({sum(after[2:4]) - sum(before[2:4]):.1f} s of CPU)"


def main():
    for title, cost, unit in (
        ("An RK4 step of one member", step_cost, (1e9, "ns")),
        ("1,000 members for 5 s, automatic step", automatic_cost, (1e3, "ms")),
    ):
        built_in, custom = (unit[0] * cost(each) for each in (physics.DoublePendulum(), PENDULUM))
        print(
            f"{title}: built in {built_in:.1f}, custom {custom:.1f} {unit[1]}: {custom / built_in:.2f} times"
        )

    with tempfile.TemporaryDirectory() as folder:
        file, empty, used = (str(Path(folder, name)) for name in ("pendulum.toml", "empty", "used"))
        save_scene(Scene(PENDULUM, q=(2, 2)), file)
        launch("classic", used)
        print("Ready, on a new machine:", launch(file, empty))
        print("Ready, for a new system:", launch(file, used))
        print("Ready, after that:", launch(file, used))
        scene = load_scene(file)
    print(f"Changing a parameter: {1e3 * least_cpu(lambda: scene.edited('parameters.m2', 2), 50):.2f} ms")
    for links in (2, 4, 20):
        chain = physics.Chain([physics.Link()] * links)
        print(f"Deriving a chain of {links} links: {least_cpu(lambda c=chain: derive(c), repeat=1):.1f} s")


if __name__ == "__main__":
    main()
