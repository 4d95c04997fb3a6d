"""How far the copies have moved from the lead."""

from math import inf

import numpy as np

from app.run.history import Jump
from app.run.timeline import Timeline
from physics.arrays import Array

# The gap swings as the mechanism does. Its largest value in this many seconds grows steadily.
RECENT = 3.0


def widest_gap(timeline: Timeline, enough: float = inf) -> float:
    """In metres: of any point of the sample now, or of its tips in the last seconds.

    If it is now above `enough`, the past is not looked at.
    """
    now = timeline.time
    gap = _widest(timeline.simulation.scene.mechanism.points(timeline.sample_rows, now))
    if gap > enough:
        return gap
    past = timeline.history.between(now - RECENT, now)
    jumps = np.flatnonzero(past["jump"] >= Jump.COPIES)
    return max(gap, _widest(past["tips"][jumps[-1] if len(jumps) else 0 :]))


def _widest(places: Array) -> float:
    """Of shape (points, 2, members), with NaN where there is no member."""
    offsets = places - places[..., :1]
    return float(np.sqrt(np.nanmax(offsets[:, 0] ** 2 + offsets[:, 1] ** 2, initial=0.0)))
