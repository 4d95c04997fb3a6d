"""Files as the first release saved them. Every later one must open them whole: never edit or remake them."""

import tomllib
from pathlib import Path

import pytest

from app.run.simulation import Simulation
from app.scene.document import to_document
from app.scene.storage import load_scene
from app.world.take.replay import Replay
from app.world.take.take import load_take

FOLDER = Path(__file__).parent / "format-1"

# The last member's q and v at 1 s, as that release computed them.
AT_ONE_SECOND = {
    "arm": [1.225281951, -1.702765953, 1.639979024, -1.072183067],
    "chain": [-1.635506293, 0.373326455, -0.697903085, -3.695341225, 2.348896129, -6.915084855],
    "custom": [0.516366863, -3.02366371, -1.689354057, -3.336864003],
}


@pytest.mark.parametrize("name", AT_ONE_SECOND)
def test_a_scene_opens_whole_and_moves_as_it_did(name):
    path = FOLDER / f"{name}.toml"
    scene = load_scene(path, warn=pytest.fail)
    assert to_document(scene) == tomllib.loads(path.read_text("utf-8"))
    assert Simulation(scene).rows_at(1.0)[:-2, -1] == pytest.approx(AT_ONE_SECOND[name], abs=1e-7)


def test_a_take_with_every_command_replays_without_leaning_on_its_checkpoints():
    replay = Replay(load_take(FOLDER / "performance.take", warn=pytest.fail))
    replay.go(99)
    world = replay.world
    assert replay.finished and replay.largest_correction < 1e-7
    assert (world.time, world.paused, world.simulation.count, world.mechanism.m2) == (1, True, 2, 2)
    assert world.lead[:2, 0] == pytest.approx([-1.829813372, 0.940522419], abs=1e-7)
