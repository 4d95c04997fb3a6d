"""The processor time of each part of a film's frame, and so how much of it more cores cannot share.

    python -m tests.benchmarks.film_parts

Each part runs alone, on one thread, at 1920x1080. The encoder has the threads that it has on 16 cores.
"""

import os

os.environ["NUMBA_NUM_THREADS"] = "1"

import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from time import process_time, thread_time
from unittest.mock import patch

import psutil

from app.export.video import Encoder
from app.export.video_formats import film_mp4
from app.export.yuv import yuv420p
from app.film.plan import FilmPlan
from app.film.renderer import Renderer
from app.scene.storage import load_scene
from app.world.take.take import Take
from physics.integrate.stepper import Stepper

START = 12.0
FRAMES = {"thousand": 60, "hundred-thousand": 12}
LEAST_ENCODED = 120  # a thread's time is counted in hundredths of a second


def parts_of(name, count):
    """In seconds a frame."""
    seconds = Counter()

    @contextmanager
    def timing(part):
        began = thread_time()
        yield
        seconds[part] += thread_time() - began

    def timed_step(stepper, rows, *arguments, step=Stepper.step, **options):
        with timing("stepping the ensemble" if rows.shape[1] > 10_000 else "stepping on one thread"):
            return step(stepper, rows, *arguments, **options)

    plan = FilmPlan(Take(load_scene(name)), START, START + 10, (1920, 1080), 60)
    leader, worker, other_worker = (Renderer(plan) for _ in range(3))
    leader.advance_to(START, lambda _: None)
    yuv420p(worker.take_over(0, leader.hand_over(0)))
    other_worker.open_shutter(0)
    frames = []
    for frame in range(1, count + 1):
        with patch.object(Stepper, "step", timed_step), timing("handing over"):
            ensemble = leader.hand_over(frame)
        with timing("each worker's replay"):
            other_worker.open_shutter(frame)
        with timing("drawing"):
            pixels = worker.take_over(frame, ensemble)
        with timing("converting"):
            frames.append(yuv420p(pixels))
    seconds["handing over"] -= seconds["stepping the ensemble"]
    del seconds["stepping on one thread"]  # which is part of handing over
    return {part: total / count for part, total in seconds.items()} | encoding(frames, plan)


def encoding(frames, plan):
    def thread_seconds():
        return Counter({each.id: each.user_time + each.system_time for each in psutil.Process().threads()})

    frames = (frames + frames[::-1]) * -(-LEAST_ENCODED // (2 * len(frames)))
    with tempfile.TemporaryDirectory() as folder, patch("os.cpu_count", lambda: 16):
        encoder = Encoder(Path(folder, "film.mp4"), plan.size, plan.fps, kind=film_mp4(80, quickly=False))
        before = thread_seconds()
        began = process_time()
        for frame in frames:
            encoder.write(frame)
        busiest = max((thread_seconds() - before).values())
        encoder.close()
        total = process_time() - began
    return {"encoding": total / len(frames), "the encoder's busiest thread": busiest / len(frames)}


if __name__ == "__main__":
    for name, count in FRAMES.items():
        print(name)
        for part, seconds in parts_of(name, count).items():
            print(f"  {part}: {1000 * seconds:.1f} ms", flush=True)
