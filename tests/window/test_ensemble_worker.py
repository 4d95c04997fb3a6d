import numpy as np
import pytest

from app.run.ensemble import WholeEnsemble
from app.scene.storage import load_scene
from app.window.ensemble_worker import EnsembleWorker
from app.world import commands as do
from app.world.world import World
from physics.compiled import threads

SURPRISES = {
    5: do.Kick(), 9: do.SetSpeed(0.25), 12: do.SetSpeed(2), 15: do.Seek(0.05), 16: do.Pause(False),
    20: do.Restart(), 24: do.Spawn(), 27: do.Pause(True), 29: do.Pause(False),
}  # fmt: skip


@pytest.mark.skipif(threads.THREADS == 1, reason="needs a second thread")
def test_looking_ahead_is_used_and_never_changes_a_bit(monkeypatch):
    plain, predicted = (World(load_scene("thousand", ["ensemble.count=100"])) for _ in "ab")
    worker = EnsembleWorker()
    ahead = []
    accepted = []
    work_ahead = WholeEnsemble.work_ahead
    accept = WholeEnsemble.accept
    monkeypatch.setattr(
        WholeEnsemble, "work_ahead", lambda *given: ahead.append(work_ahead(*given)) or ahead[-1]
    )
    monkeypatch.setattr(WholeEnsemble, "accept", lambda *given: accepted.append(given[1]) or accept(*given))
    for frame in range(32):
        for world in (plain, predicted):
            if frame in SURPRISES:
                world.apply(SURPRISES[frame])
            for _ in range(4 + frame % 2):
                world.advance()
        plain.catch_up()
        assert worker.catch_up(predicted.timeline.ensemble, 60)
        assert np.array_equal(plain.timeline.ensemble.rows, predicted.timeline.ensemble.rows)
        worker.look_ahead(predicted.timeline.ensemble, predicted.time_after(4))
    assert 20 < sum(work in accepted for work in ahead) < 30
