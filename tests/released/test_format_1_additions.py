"""Files that use the keys and commands which were added to format 1. Never edit or remake them."""

import tomllib
from pathlib import Path

import pytest

from app.run.simulation import Simulation
from app.scene.document import to_document
from app.scene.storage import load_scene
from app.world.take.replay import Replay
from app.world.take.take import load_take

FOLDER = Path(__file__).parent / "format-1-additions"

# The last member's q and v at 1 s, as they were computed when the files were saved.
AT_ONE_SECOND = {
    "robot": [-0.892041902, 1.852303763, -1.845024881, 0.364701647],
    "lagrangian": [-0.206977977, -0.03121048, -0.025166854, 0.032688306],
}

# The time and the lead's q at the end.
ENDINGS = {
    "lab": (0.708333, [-2.560897195, -0.374164089]),  # a pin, a mode, a swing-up, and a fitted measurement
    "controller": (71 / 240, [0.53045414, 0.205112466]),  # a user's file, which is rewound and then fails
    "no-plan": (0.2, [-1.196627492, 0.001460077]),
}


@pytest.mark.parametrize("name", AT_ONE_SECOND)
def test_a_scene_opens_whole_and_moves_as_it_did(name):
    path = FOLDER / f"{name}.toml"
    scene = load_scene(path, warn=pytest.fail)
    assert to_document(scene) == tomllib.loads(path.read_text("utf-8"))
    assert Simulation(scene).rows_at(1.0)[:4, -1] == pytest.approx(AT_ONE_SECOND[name], abs=1e-7)


@pytest.mark.parametrize("name", ENDINGS)
def test_a_take_replays_without_leaning_on_its_checkpoints(name):
    replay = Replay(load_take(FOLDER / f"{name}.take", warn=pytest.fail))
    replay.go(99)
    time, q = ENDINGS[name]
    assert replay.finished and replay.largest_correction < 1e-7
    assert replay.world.time == pytest.approx(time)
    assert replay.world.lead[:2, 0] == pytest.approx(q, abs=1e-7)
