import numpy as np
import pytest

from app.scene.storage import load_scene
from app.window.lookahead import Lookahead
from app.world import commands as do
from app.world.world import World
from physics.compiled import threads

SURPRISES = {
    5: do.Kick(), 9: do.SetSpeed(0.25), 12: do.SetSpeed(2), 15: do.Seek(0.05), 16: do.Pause(False),
    20: do.Restart(), 24: do.Spawn(), 27: do.Pause(True), 29: do.Pause(False),
}  # fmt: skip


@pytest.mark.skipif(threads.THREADS == 1, reason="needs a second thread")
def test_guessing_ahead_is_used_and_never_changes_a_bit():
    plain, guessed = (World(load_scene("thousand", ["ensemble.count=100"])) for _ in "ab")
    lookahead, used = Lookahead(), 0
    for frame in range(32):
        for world in (plain, guessed):
            if frame in SURPRISES:
                world.apply(SURPRISES[frame])
            for _ in range(4 + frame % 2):
                world.advance()
        before = guessed.timeline.ensemble
        assert lookahead.collect(guessed, 60)
        used += guessed.timeline.ensemble is not before
        for world in (plain, guessed):
            world.catch_up()
        assert np.array_equal(plain.timeline.ensemble_rows, guessed.timeline.ensemble_rows)
        lookahead.start(guessed, 4)
    assert 20 < used < 30
