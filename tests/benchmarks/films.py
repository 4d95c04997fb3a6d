"""How fast films render, encoding and launch included, and in how much memory.

    python -m tests.benchmarks.films

Each case runs the real command in a process of its own. It needs a POSIX system.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter
from typing import NamedTuple


class Case(NamedTuple):
    name: str
    options: str
    frames: int


class Usage(NamedTuple):
    wall_seconds: float
    processor_seconds: float
    peak_bytes: int


CASES = [
    Case("thousand, 1080p60", "thousand --until 20", 1200),
    Case("100,000 with every rod, 1080p60", "hundred-thousand --from 12 --until 13", 60),
    Case("thousand, 4K", "thousand --from 12 --until 13 --size 3840x2160", 60),
    Case("thousand, 4K, three times as long", "thousand --from 12 --until 15 --size 3840x2160", 180),
    Case("100,000 with every rod, 4K", "hundred-thousand --from 12 --until 12.5 --size 3840x2160", 30),
]


def render(options, folder):
    command = [sys.executable, "-c", "from app.cli import main; main()", "render", *options.split()]
    began = perf_counter()
    child = subprocess.Popen([*command, "-o", Path(folder, "film.mp4"), "--force"], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"swinglab render {options} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Usage(perf_counter() - began, usage.ru_utime + usage.ru_stime, peak)


if __name__ == "__main__":
    print("| film | frames a second | processor seconds a frame | peak memory |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        render("thousand --until 0.1 --size 64x64", folder)  # compiles the kernels
        for case in CASES:
            usage = render(case.options, folder)
            rate = case.frames / usage.wall_seconds
            cost = usage.processor_seconds / case.frames
            print(f"| {case.name} | {rate:.1f} | {cost:.3f} | {usage.peak_bytes / 1e9:.2f} GB |", flush=True)
