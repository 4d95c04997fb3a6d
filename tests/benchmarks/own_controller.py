"""The processor time of a run under a controller file: python -m tests.benchmarks.own_controller"""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from app.run.controller_file.process import ControllerProcess
from app.run.controller_file.sampling import asking
from app.scene.controller_file import controlled
from app.scene.storage import load_scene
from app.world.world import TICKS_PER_SECOND, World
from tests.own_controllers import written

SECONDS = 2


def seconds_per_second(path, rate):
    """In this process, which is the window's. Drawing is left out."""
    world = World(controlled(load_scene("arm", [f"control.rate={rate}"]), path.name))
    with closing(ControllerProcess(path)) as process, asking(process.torque):
        world.advance()
        began = process_time()
        for _ in range(SECONDS * TICKS_PER_SECOND):
            world.advance()
        return (process_time() - began) / SECONDS


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for rate in (100, 500, 1000):
            cost = seconds_per_second(written(Path(folder) / "my.py"), rate)
            print(f"{rate} Hz: {cost:.2f} s for each simulated second")
