"""How soon the flip map shows a first picture, and how long it takes in all.

python -m tests.benchmarks.flip_map

The exit status is 1 if either figure misses its target, which is set for two cores.
"""

import sys
from time import perf_counter, process_time

import numpy as np

import physics
from app.run.build import dynamics_of
from app.scene.storage import load_scene
from physics.chaos.flips import FlipTimes
from physics.chaos.maps import refine
from physics.chaos.patch import Patch
from physics.compiled.threads import THREADS

PATCH = Patch((1024, 1024))
UNTIL = 10.0
FIRST_TARGET = 0.5  # seconds
WHOLE_TARGET = 30.0


def main():
    physics.flip_map(physics.DoublePendulum(), (4, 4), until=0.1)  # compiling is not what is measured
    dynamics = dynamics_of(load_scene("classic"))
    moments = []
    first = None
    began = perf_counter()
    processor_began = process_time()
    for picture in refine(FlipTimes(dynamics, UNTIL), PATCH.q1, PATCH.q2):
        moments.append(perf_counter() - began)
        if first is None and picture.known:
            first = moments[-1]
    median, p99 = 1000 * np.percentile(np.diff(moments), [50, 99])
    print(f"1024x1024 to {UNTIL:g} s on {THREADS} threads; {np.isfinite(picture.values).mean():.0%} flip")
    print(f"first picture  {first:6.2f} s  (target {FIRST_TARGET:g} s)")
    print(f"whole map      {moments[-1]:6.2f} s  (target {WHOLE_TARGET:g} s)")
    print(f"processor time {process_time() - processor_began:6.2f} s")
    print(f"between yields {median:6.2f} ms, and {p99:.2f} ms at the 99th percentile")
    return int(first > FIRST_TARGET or moments[-1] > WHOLE_TARGET)


if __name__ == "__main__":
    sys.exit(main())
