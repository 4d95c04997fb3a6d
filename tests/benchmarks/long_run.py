"""Frame time and memory after one simulated minute and after twenty: 10,000 members, all plots open.

    python -m tests.benchmarks.long_run

Two worlds, one of each age, take turns to draw, so that the machine's noise falls on both.
"""

from pathlib import Path
from statistics import median
from time import perf_counter

from app.instruments.instrument import Readings
from app.scene.storage import load_scene
from app.view.cache import DrawingCache
from app.view.canvas import Canvas
from app.view.chrome.notices import Status
from app.view.frame import Frame
from app.view.ui_state import UiState
from app.world.world import World

SETTINGS = "ensemble.count=10000", "view.panels=energy,controls,angles,rates,phase,energy-plot"
CANVAS = Canvas((1280, 720))


def megabytes():
    return int(Path("/proc/self/statm").read_text("utf-8").split()[1]) * 4096 / 2**20


def frame_milliseconds(world, cache):
    began = perf_counter()
    for _ in range(4):
        world.advance()
    world.catch_up()
    frame = Frame(CANVAS, world, UiState(), cache)
    frame.draw(Readings())
    frame.draw_chrome(Status())
    return 1000 * (perf_counter() - began)


def run_until(world, minutes):
    cache = DrawingCache()
    while world.time < 60 * minutes:
        world.run(236)
        frame_milliseconds(world, cache)


def main():
    old = World(load_scene("thousand", SETTINGS))
    for minutes in (1, 20):
        run_until(old, minutes)
        print(f"after {minutes} min: {megabytes():.1f} MB")
    young = World(load_scene("thousand", SETTINGS))
    run_until(young, 1)
    young_cache, old_cache = DrawingCache(), DrawingCache()
    young_times, old_times = [], []
    for _ in range(600):
        young_times.append(frame_milliseconds(young, young_cache))
        old_times.append(frame_milliseconds(old, old_cache))
    print(f"median frame: {median(young_times):.2f} ms after 1 min, {median(old_times):.2f} ms after 20")


if __name__ == "__main__":
    main()
