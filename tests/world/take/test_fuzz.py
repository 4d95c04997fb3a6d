"""Seeded damage to a take. SWINGLAB_STRESS=5000 tries that many."""

import os
import random
import re
from pathlib import Path

import numpy as np

from app.errors import Failure
from app.instruments.instrument import Readings
from app.scene.errors import SceneError
from app.view.cache import DrawingCache
from app.view.canvas import Canvas
from app.view.frame import Frame
from app.view.ui_state import UiState
from app.world.take.replay import Replay
from app.world.take.take import load_take
from physics import Runaway

WHOLE = (Path(__file__).parents[2] / "released" / "format-1" / "performance.take").read_bytes()
VALUES = [
    b"0", b"-1", b"7", b"99999", b"1e308", b"-1e-320", b"NaN", b"null", b"true", b'""', b'"a.b.c"', b"[]",
    b"[1]", b"{}", b"9" * 400, b"[" * 5000,
]  # fmt: skip
VALUE = re.compile(rb'(?<=[:\[,])(-?\d[\d.e+-]*|"[^"]*"(?!:)|true|false|null|\[[-\d.,]*\])')


def damaged(rng, whole=WHOLE):
    lines = whole.splitlines(keepends=True)
    k = rng.randrange(len(lines))
    if rng.random() < 0.2:
        lines.insert(rng.randrange(len(lines)), lines.pop(k)[: rng.choice([9, 9999])])
    else:
        found = rng.choice(list(VALUE.finditer(lines[k])))
        lines[k] = lines[k][: found.start()] + rng.choice(VALUES) + lines[k][found.end() :]
    return b"".join(lines)


def test_a_damaged_take_is_refused_in_a_line_or_plays_and_draws(tmp_path):
    path = tmp_path / "a.take"
    canvas = Canvas((64, 48))
    outcomes = set()
    for seed in range(int(os.environ.get("SWINGLAB_STRESS", 60))):
        path.write_bytes(damaged(random.Random(seed)))
        try:
            replay = Replay(load_take(path, warn=lambda _: outcomes.add("warned")))
            for seconds in (0.2, 0.6, 0.9, 1.4):
                replay.go(seconds)
                Frame(canvas, replay.world, UiState(), DrawingCache()).draw(Readings())
                assert np.isfinite(replay.world.lead).all(), seed
            outcomes.add("played")
        except (SceneError, Failure, Runaway) as refusal:
            assert "\n" not in str(refusal), seed
            outcomes.add("refused")
    assert outcomes == {"played", "warned", "refused"}
