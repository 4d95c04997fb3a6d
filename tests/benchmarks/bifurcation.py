"""How long the command takes for a bifurcation diagram of 1,000 values and 300 periods.

python -m tests.benchmarks.bifurcation

The exit status is 1 if it misses its target, which is set for two cores.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

TARGET = 30.0  # seconds
GAMMA = "--vary gamma --range 1.06:1.087"
# The target is for the first two.
CASES = {
    "gamma": GAMMA,
    "gamma, with the default solver": f"{GAMMA} --set solver.method=default --set solver.dt=default",
    "the drive's frequency": "--vary omega --range 6:6.6",
}


def seconds_for(case, count, skip, keep):
    """On the clock, and of the processor. Windows gives 0 for the second."""
    with TemporaryDirectory() as folder:
        options = f"{CASES[case]} --count {count} --skip {skip} --keep {keep}"
        command = [sys.executable, "-c", "from app.cli import main; main()", "bifurcation", "period-doubling"]
        began = perf_counter()
        processor_began = os.times().children_user
        subprocess.run([*command, *options.split(), "-o", str(Path(folder, "diagram.png"))], check=True)
        return perf_counter() - began, os.times().children_user - processor_began


def main():
    seconds_for("gamma", 40, 0, 1)  # compiling is not what is measured
    print("1,000 values for 300 periods, from the launch to the saved picture")
    clocks = []
    for case in CASES:
        clock, processor = seconds_for(case, 1000, 200, 100)
        print(f"{case:32} {clock:5.1f} s, and {processor:5.1f} s of processor time")
        clocks.append(clock)
    print(f"target for gamma: {TARGET:g} s")
    return int(max(clocks[:2]) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
