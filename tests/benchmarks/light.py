"""What an ensemble's light costs at 1920x1080, part by part. The members are scattered.

python -m tests.benchmarks.light [--gpu]

The times are this thread's own, so set NUMBA_NUM_THREADS=1. With a GPU, what is left of the whole time is
spent waiting for its process.
"""

import sys
from time import perf_counter, thread_time

import numpy as np

from app.scene.storage import load_scene
from app.view.light.gpu import GpuLink
from app.view.light.processor import draw_on_processor
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.stage.exposure import Exposure, LightBlur
from app.view.stage.lighting import LIVE, Lighting
from app.world.world import World

WIDTH, HEIGHT = 1920, 1080
FILM_BLUR = LightBlur(spans=1, tip_samples=9)
CASES = {
    "1,000 live": (1000, LIVE, LightBlur()),
    "100,000 live": (100_000, LIVE, LightBlur()),
    "100,000 with every rod": (100_000, Lighting(), LightBlur()),
    "100,000 with every rod, blurred": (100_000, Lighting(), FILM_BLUR),
    "1,000,000 with every rod, blurred": (1_000_000, Lighting(), FILM_BLUR),
}


def best_milliseconds(work, clock=thread_time, seconds=0.3):
    times = []
    end = perf_counter() + seconds
    while len(times) < 2 or perf_counter() < end:
        began = clock()
        work()
        times.append(clock() - began)
    return 1000 * min(times)


def exposed(world, lighting, blur):
    camera = Camera.framing(world.mechanism, world.view, Rect(0, 0, WIDTH, HEIGHT))
    exposure = Exposure(camera, blur, lighting)
    for _ in range(blur.spans + 1):
        exposure.add(world)
    return exposure.light(world)


def measure(name, link):
    count, lighting, blur = CASES[name]
    settings = [f"ensemble.count={count}", "ensemble.spread=6", "ensemble.shape=cloud", "solver.dt=1/240"]
    world = World(load_scene("thousand", settings))
    world.catch_up()
    light = exposed(world, lighting, blur)
    pixels = np.zeros((HEIGHT, WIDTH), np.uint32)
    parts = {"placing": best_milliseconds(lambda: exposed(world, lighting, blur))}
    if link:
        parts["sending and pasting"] = best_milliseconds(lambda: link.draw(light, pixels))
        parts["whole drawing"] = best_milliseconds(lambda: link.draw(light, pixels), perf_counter)
    else:
        no_rods = light._replace(lines=light.lines._replace(marks=light.lines.marks[:0]))
        only_glow = no_rods._replace(dots=light.dots._replace(marks=light.dots.marks[:0]))
        whole, without_rods, glow = (
            best_milliseconds(lambda each=each: draw_on_processor(each, pixels))
            for each in (light, no_rods, only_glow)
        )
        parts |= {"rods": whole - without_rods, "tips": without_rods - glow, "glow and tone map": glow}
    print(f"{name}: " + ", ".join(f"{part} {ms:.1f} ms" for part, ms in parts.items()), flush=True)


if __name__ == "__main__":
    link = GpuLink(software_too=True) if "--gpu" in sys.argv else None
    print(link.adapter if link else "the processor")
    for name in CASES:
        measure(name, link)
