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

CASES = [
    ("thousand, 1080p60", "thousand --until 20", 1200),
    ("100,000 with every rod, 1080p60", "hundred-thousand --from 12 --until 13", 60),
    ("thousand, 4K", "thousand --from 12 --until 13 --size 3840x2160", 60),
    ("thousand, 4K, three times as long", "thousand --from 12 --until 15 --size 3840x2160", 180),
    ("100,000 with every rod, 4K", "hundred-thousand --from 12 --until 12.5 --size 3840x2160", 30),
]


def render(words, folder):
    """Wall seconds, processor seconds and peak bytes."""
    command = [sys.executable, "-c", "from app.cli import main; main()", "render", *words.split()]
    began = perf_counter()
    child = subprocess.Popen([*command, "-o", Path(folder, "film.mp4"), "--force"], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"swinglab render {words} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return perf_counter() - began, usage.ru_utime + usage.ru_stime, peak


if __name__ == "__main__":
    print("| film | frames a second | processor seconds a frame | peak memory |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        render("thousand --until 0.1 --size 64x64", folder)  # compiles the kernels
        for name, words, frames in CASES:
            wall, processor, peak = render(words, folder)
            print(
                f"| {name} | {frames / wall:.1f} | {processor / frames:.3f} | {peak / 1e9:.2f} GB |",
                flush=True,
            )
