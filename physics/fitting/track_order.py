"""Which tracked point is the pivot, which is the elbow, and so on. A track is a row of complex points."""

import numpy as np

from physics.arrays import Array, even_sample
from physics.fitting.circles import Points, TrackCircle, middle_of, spread_of

JUDGED_FRAMES = 3000

# Small swings keep every distance nearly constant. Spreads within this factor count as equally good.
AS_GOOD = 2.0
STILL = 0.05  # of the next least motion


def moving_frames(tracks: Points) -> Points:
    """Frames that are spread evenly along the motion, since a pendulum at rest shows nothing."""
    from scipy.ndimage import median_filter

    whole = tracks[:, np.isfinite(tracks).all(axis=0)]
    whole = whole[:, even_sample(whole.shape[1], JUDGED_FRAMES)]
    steps = np.abs(np.diff(whole, prepend=whole[:, :1]))
    travelled = np.cumsum(median_filter(steps, (1, 9)).max(axis=0))  # the filter takes out slips
    return whole[:, travelled.searchsorted(np.linspace(0, travelled[-1], JUDGED_FRAMES))]


def motions(tracks: Points) -> Array:
    """How far each track strays from its middle."""
    middles = np.array([middle_of(each) for each in tracks])
    return np.asarray(np.quantile(np.abs(tracks - middles[:, None]), 0.7, axis=1))


def still_track(tracks: Points) -> int | None:
    """One that hardly moves, compared with the others."""
    if len(tracks) < 2:
        return None
    moved = motions(tracks)
    return int(moved.argmin()) if moved.min() < STILL * np.sort(moved)[1] else None


def innermost(tracks: Points, circles: dict[int, TrackCircle]) -> int:
    """The track that goes round the pivot: it fits its circle, and the others hang outside that."""

    def clearance(k: int) -> float:
        others = np.abs(np.delete(tracks, k, axis=0) - circles[k].centre)
        return float(np.median(others, axis=1).min(initial=np.inf)) - circles[k].radius

    misses = {
        k: np.median(np.abs(np.abs(tracks[k] - each.centre) - each.radius)) for k, each in circles.items()
    }
    return max((k for k in circles if misses[k] <= AS_GOOD * min(misses.values())), key=clearance)


def chain_from(first: int, tracks: Points) -> list[int]:
    """Each track is followed by the nearest of those that keep their distance from it."""
    order = [first]
    while left := [k for k in range(len(tracks)) if k not in order]:
        distances = {k: np.abs(tracks[k] - tracks[order[-1]]) for k in left}
        spreads = {k: spread_of(each) for k, each in distances.items()}
        rigid = [k for k in left if spreads[k] <= AS_GOOD * min(spreads.values())]
        order.append(min((np.median(distances[k]), k) for k in rigid)[1])
    return order
