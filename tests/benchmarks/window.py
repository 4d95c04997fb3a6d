"""The real window under Xvfb at 1280x720: frame rates, a frame's time by part, and memory.

python -m tests.benchmarks.window [CASE ...]
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.window.real_window import SWINGLAB, environment_for, virtual_screen


class Measurement(NamedTuple):
    report: dict
    peak_megabytes: float
    launch_seconds: float  # until the first frame


def spread_out(count, scene="thousand"):
    """Scattered from the first frame, which is the hardest to draw."""
    return f"{scene} --set ensemble.count={count} --set ensemble.spread=6 --set ensemble.shape=cloud"


PLOTS = "--set view.panels=energy,controls,angles,rates,phase,energy-plot"
CASES = {
    "one": "classic --quit-after 5",
    "100,000": "hundred-thousand --quit-after 25",
    "100,000 spread": f"{spread_out(100_000)} --set solver.dt=1/240 --quit-after 8",
    "200,000 spread": f"{spread_out(200_000)} --set solver.dt=1/240 --quit-after 8",
    "1,000,000 spread": f"{spread_out(1_000_000)} --set solver.dt=1/240 --quit-after 15",
    "10,000 with plots": f"thousand --set ensemble.count=10000 {PLOTS} --quit-after 20",
    "10,000 triples": "triple --set ensemble.count=10000 --quit-after 20",
    "10,000 recording": "thousand --set ensemble.count=10000 --record video.mp4 --quit-after 20",
}


def peak_megabytes(process):
    """Waits for it. Its `ru_maxrss` would not do, since that starts from this process's own."""
    peak = 0
    while process.poll() is None:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text("utf-8"))
        if found:
            peak = int(found[1]) / 1024
        time.sleep(0.1)
    return peak


def play(options, environment):
    with tempfile.TemporaryDirectory() as folder:
        command = [*SWINGLAB, "play", *options.split(), "--size", "1280x720", "--report", "r.json"]
        began = time.time()
        process = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
        peak = peak_megabytes(process)
        assert process.returncode == 0, options
        path = Path(folder, "r.json")
        report = json.loads(path.read_text("utf-8"))
        return Measurement(report, peak, path.stat().st_mtime - report["seconds"] - began)


def main(names):
    with virtual_screen() as display, tempfile.TemporaryDirectory() as cache:
        environment = environment_for(display) | {"NUMBA_CACHE_DIR": cache}
        play("thousand --quit-after 0", environment)  # fills the cache
        for name in names or CASES:
            report, megabytes, _ = play(CASES[name], environment)
            frame = report["frame_ms"]
            seconds = report["seconds"]
            parts = ", ".join(f"{part} {ms:.1f}" for part, ms in frame["parts"].items())
            print(
                f"{name:20} {report['frames'] / seconds:4.1f} frames/s "
                f"at {report['time'] / seconds:.2f} of real time; "
                f"median {frame['median']:.1f} ms ({parts}), p99 {frame['p99']:.1f}; "
                f"{megabytes:.0f} MB; {report['dropped_video_frames']} dropped"
            )


if __name__ == "__main__":
    main(sys.argv[1:])
