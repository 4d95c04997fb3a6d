"""How fast films render, encoding and launch included, and in how much memory.

    python -m tests.benchmarks.films

Each case runs the real command in a process of its own. It needs Linux, for the memory that workers share.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from time import perf_counter, sleep
from typing import NamedTuple

import psutil

SAMPLE_SECONDS = 0.25  # between looks at the memory


class Case(NamedTuple):
    name: str
    options: str
    frames: int


class Usage(NamedTuple):
    wall_seconds: float
    processor_seconds: float
    peak_bytes: int
    workers: int


CASES = [
    Case("thousand, 1080p60", "thousand --until 20", 1200),
    Case("100,000 with every rod, 1080p60", "hundred-thousand --from 12 --until 14", 120),
    Case("thousand, 4K", "thousand --from 12 --until 13 --size 3840x2160", 60),
    Case("thousand, 4K, three times as long", "thousand --from 12 --until 15 --size 3840x2160", 180),
    Case("100,000 with every rod, 4K", "hundred-thousand --from 12 --until 12.5 --size 3840x2160", 30),
]


def memory_of(processes):
    """Pages that several of them share are counted once."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total


def render(options, folder, python=sys.executable, **popen_options):
    command = [python, "-c", "from app.cli import main; main()", "render", *options.split()]
    command += ["-o", Path(folder, "film.mp4"), "--force"]
    before = os.times()
    began = perf_counter()
    child = psutil.Popen(command, stderr=subprocess.DEVNULL, **popen_options)
    peak = 0
    most_workers = 0
    while child.poll() is None:
        workers = child.children()
        peak = max(peak, memory_of([child, *workers]))
        most_workers = max(most_workers, len(workers))
        sleep(SAMPLE_SECONDS)
    if child.returncode:
        sys.exit(f"swinglab render {options} failed")
    after = os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return Usage(perf_counter() - began, used, peak, most_workers)


if __name__ == "__main__":
    print("| film | frames a second | processor seconds a frame | workers | peak memory |")
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        render("thousand --until 0.1 --size 64x64", folder)  # compiles the kernels
        for case in CASES:
            usage = render(case.options, folder)
            rate = case.frames / usage.wall_seconds
            cost = usage.processor_seconds / case.frames
            memory = f"{usage.peak_bytes / 1e9:.2f} GB"
            print(f"| {case.name} | {rate:.1f} | {cost:.3f} | {usage.workers} | {memory} |", flush=True)
