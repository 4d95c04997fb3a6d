"""Figures about a session, for bug reports, benchmarks and tests."""

from collections import deque
from typing import Any

import numpy as np

from app.run.energy_balance import EnergyBalance
from app.scene.caption import written_caption
from app.view.frame import Frame
from app.window.session import Session
from physics.arrays import coordinates, rates

PARTS = ("input", "physics", "drawing", "showing")
REMEMBERED = 36_000  # frames: ten minutes


class Timings:
    """The seconds that each part of each recent frame took."""

    def __init__(self) -> None:
        self.frames = 0
        self._recent: deque[tuple[float, ...]] = deque(maxlen=REMEMBERED)

    def add(self, *moments: float) -> None:
        """When the frame began, and when each of its PARTS ended."""
        self.frames += 1
        self._recent.append(moments)

    def milliseconds(self) -> dict[str, Any]:
        parts = 1000 * np.diff(self._recent or [[0] * (len(PARTS) + 1)])
        median, p99 = np.percentile(parts.sum(axis=1), [50, 99]).tolist()
        by_part = dict(zip(PARTS, np.median(parts, axis=0).tolist(), strict=True))
        return {"median": median, "p99": p99, "parts": by_part}


def report(session: Session, frame: Frame, timings: Timings, seconds: float) -> dict[str, Any]:
    world = session.world
    balance = EnergyBalance.of(world.timeline)
    ends = world.mechanism.points(world.lead, world.time)[[part.end for part in world.mechanism.parts], :, 0]
    return {
        "frames": timings.frames,
        "seconds": seconds,
        "frame_ms": timings.milliseconds(),
        "dropped_video_frames": session.outputs.dropped,
        "gpu": session.lighting.gpu.adapter,
        "members_with_rods": session.ui_state.lighting.rods_drawn(world),
        "title": written_caption(world.scene).title,
        "system": world.mechanism.name,
        "time": world.time,
        "paused": world.paused,
        "dt": world.simulation.solver.latest_dt,
        "members": world.simulation.count,
        "q": coordinates(world.lead)[:, 0].tolist(),
        "v": rates(world.lead)[:, 0].tolist(),
        "work": balance.work,
        "heat": balance.heat,
        "energy": balance.total,
        "energy_error": balance.error,
        "points_px": (np.column_stack(frame.camera.pixels(*ends.T)) / session.display.density).tolist(),
    }
