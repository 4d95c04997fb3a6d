"""Whether tracked points are those of a pendulum. A check raises NotApplicable, or returns its warnings."""

from collections.abc import Sequence

import numpy as np

from physics.arrays import Array, even_sample
from physics.errors import NotApplicable
from physics.fitting.circles import FITTED_POINTS, Points, TrackCircle
from physics.fitting.gravity import Down
from physics.fitting.unwrapping import Marks
from swinglab_language import N_

LEAST_FRAMES = 10

# Shares of a link's length, past which there is a warning, and then a refusal.
DOUBTFUL_PIVOT = 0.003
UNKNOWN_PIVOT = 0.1
MOVING_SUPPORT = 0.1
LOOSE_SUPPORT = 0.5
DISTORTED = 0.005
NOT_RIGID = 0.06

# Shares of the frames, likewise.
MANY_SLIPS = 0.1
MOST_SLIPS = 0.4

WRONG_COUNT = N_(
    "The number of tracked points is {count}, but this mechanism needs {links}, or "
    "{with_pivot} with the pivot."
)
EMPTY_TRACK = N_("Track {name} has no positions.")
FEW_FRAMES = N_("The number of frames that show every link is {count}, and at least {least} are needed.")
NO_CIRCLE = N_(
    "Track {name} should go round the pivot, but it does not follow a circle. Check that the "
    "pendulum swings, that the camera stands still, and that the end of the first link is tracked."
)
SMALL_SWINGS = N_("The swings are too small to show where the pivot is. Track the pivot too.")
ROUGH_PIVOT = N_(
    "The tracks give the pivot's place only to {share:.1%} of the first link's length. "
    "This makes the errors of a fit larger. Track the pivot too."
)
STILL_LINK = N_("The end of the first link does not move.")
NOT_A_PIVOT = N_(
    "Track {name} should be the pivot, but it does not stay in one place. Check which track is "
    "which, and that the scene has as many links as the real pendulum."
)
PIVOT_MOVES = N_(
    "Track {name} is taken as the pivot, but it moves by {share:.0%} of the first link's "
    "length. That does no harm if the camera moved. If the pivot itself moved, the results are wrong."
)
NOT_A_LINK = N_(
    "Track {name} does not keep a fixed distance from the joint before it, so it is not the "
    "end of a rigid link. Track each joint and the tip, with the same scale for x and y."
)
SLIPPED = N_("A point has slipped in {share:.0%} of the frames. Check the tracking.")
DISTORTION = N_(
    "A link's length changes by {share:.1%} with its direction, so the angles are distorted. "
    "The camera may look from the side, or a tracked mark may be off its joint."
)
NO_DOWN = N_("The motion does not show clearly which way is down. Check that the picture is upright.")


def check_tracks(tracks: Points, links: int, names: Sequence[str]) -> None:
    if len(tracks) not in (links, links + 1):
        raise NotApplicable(N_(WRONG_COUNT, count=len(tracks), links=links, with_pivot=links + 1))
    seen = np.isfinite(tracks)
    for name, each in zip(names, seen, strict=True):
        if not each.any():
            raise NotApplicable(N_(EMPTY_TRACK, name=name))
    fullest = np.argsort(seen.sum(axis=1))[-links:]
    _check_count(seen[fullest])


def _check_count(seen: Marks) -> None:
    whole = seen.all(axis=0).sum()
    if whole < LEAST_FRAMES:
        raise NotApplicable(N_(FEW_FRAMES, count=whole, least=LEAST_FRAMES))


def check_pivot(circle: TrackCircle, name: str) -> list[str]:
    """Of a pivot that was found as the centre of this track's circle."""
    if circle.spread > NOT_RIGID * circle.radius:
        raise NotApplicable(N_(NO_CIRCLE, name=name))
    share = circle.error / circle.radius
    if share > UNKNOWN_PIVOT:
        raise NotApplicable(SMALL_SWINGS)
    if share > DOUBTFUL_PIVOT:
        return [N_(ROUGH_PIVOT, share=share)]
    return []


def check_support(motion: float, next_motion: float, length: float, name: str) -> list[str]:
    """Of a tracked pivot, given how far it and the end of the first link move."""
    if next_motion == 0:
        raise NotApplicable(STILL_LINK)
    if motion > LOOSE_SUPPORT * length:
        raise NotApplicable(N_(NOT_A_PIVOT, name=name))
    if motion > MOVING_SUPPORT * length or (motion > next_motion / 4 and motion > length / 100):
        return [N_(PIVOT_MOVES, name=name, share=motion / length)]
    return []


def check_rigid(bars: Points, lengths: Array, spreads: Array, slips: Marks, names: Sequence[str]) -> None:
    """`bars` are the links in each frame, and `names` are those of the tracks at their ends."""
    for name, length, spread in zip(names, lengths, spreads, strict=True):
        if not spread < NOT_RIGID * length:
            raise NotApplicable(N_(NOT_A_LINK, name=name))
    if slips.mean() > MOST_SLIPS:
        raise NotApplicable(N_(SLIPPED, share=slips.mean()))
    _check_count(np.isfinite(bars))


def doubts(bars: Points, lengths: Array, slips: Marks, down: Down) -> list[str]:
    found = []
    if slips.mean() > MANY_SLIPS:
        found.append(N_(SLIPPED, share=slips.mean()))
    distortion = max(_distortion(bar / length) for bar, length in zip(bars, lengths, strict=True))
    if distortion > DISTORTED:
        found.append(N_(DISTORTION, share=distortion))
    if not down.is_clear:
        found.append(NO_DOWN)
    return found


def _distortion(bar: Points) -> float:
    """The RMS of the part of a link's length that depends on its direction, beyond what noise would give."""
    bar = bar[np.isfinite(bar)]
    bar = bar[even_sample(len(bar), FITTED_POINTS)]
    phases = np.outer(np.angle(bar), [1, 2])
    waves = np.column_stack([np.ones(len(bar)), np.cos(phases), np.sin(phases)])
    regular = waves @ np.linalg.lstsq(waves, np.abs(bar))[0]
    by_chance = 4 * waves.shape[1] * np.var(np.abs(bar) - regular) / len(bar)
    return float(np.sqrt(max(regular.var() - by_chance, 0.0)))
