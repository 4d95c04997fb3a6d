"""From tracked x, y positions to the angles of a pendulum's links. Within this file, points are complex."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import pi
from typing import NamedTuple

import numpy as np

from physics.arrays import Array
from physics.chaos.dynamics import wrapped
from physics.errors import NotApplicable
from physics.fitting.circles import Points, circle_through, middle_of, spread_of
from physics.fitting.gravity import direction_of_gravity
from physics.fitting.track_checks import check_pivot, check_rigid, check_support, check_tracks, doubts
from physics.fitting.track_order import chain_from, innermost, motions, moving_frames, still_track
from physics.fitting.unwrapping import Marks, jumped, unwrapped
from swinglab_language import tr

# In a slip, a link's length is wrong by more than both of these.
SLIP_DEVIATIONS = 5.0
SLIP_SHARE = 0.02


@dataclass(frozen=True, eq=False)
class TrackedAngles:
    """Positions and lengths are in the tracks' own units."""

    angles: Array  # of each link, anticlockwise from straight down; unwrapped, and NaN in gaps and slips
    pivot_errors: Array  # (times, links, 2 or 0): their changes for each standard error of a found pivot
    order: tuple[int, ...]  # the track at the end of each link
    pivot_track: int | None
    pivot: Array
    follows_pivot: bool  # whether the pivot's track moves, and was subtracted frame by frame
    lengths: Array
    y_down: bool
    tilt: float  # of gravity, anticlockwise from the y axis; an estimate
    slips: Marks  # whether each frame was set aside
    warnings: tuple[str, ...]  # in English, for `tr`


class _Joints(NamedTuple):
    pivot: Points  # in each frame
    order: list[int]
    pivot_track: int | None
    warnings: list[str]
    errors: Sequence[complex] = ()  # of a pivot that was found


def angles_from_positions(
    t: Array, points: Array, links: int, ordered: bool = False, names: Sequence[str] = ()
) -> TrackedAngles:
    """`points` has the shape (times, tracks, 2), with NaN in gaps. One more track than links is the pivot.

    `ordered` tracks run from the pivot outwards. Raises NotApplicable if they are not those of a pendulum.
    """
    tracks = (points[..., 0] + 1j * points[..., 1]).T
    tracks[~np.isfinite(tracks)] = complex(np.nan, np.nan)
    names = names or [str(k + 1) for k in range(len(tracks))]
    check_tracks(tracks, links, names)
    if len(tracks) > links:
        joints = _with_tracked_pivot(tracks, ordered, names)
    else:
        joints = _with_found_pivot(tracks, ordered, names)

    bars = np.diff(np.vstack([joints.pivot, tracks[joints.order]]), axis=0)
    lengths = np.nanmedian(np.abs(bars), axis=1)
    misses = np.abs(bars) - lengths[:, None]
    spreads = np.array([spread_of(each) for each in misses])
    limits = np.maximum(SLIP_DEVIATIONS * spreads, SLIP_SHARE * lengths)
    # A link of the wrong length does not say which of its ends has slipped, so the whole frame goes.
    slips = (np.abs(misses) > limits[:, None]).any(axis=0)
    for bar in bars:
        slips |= jumped(t, np.where(slips, np.nan, np.angle(bar)))  # to another place on its circle
    bars[:, slips] = np.nan
    check_rigid(bars, lengths, spreads, slips, [names[k] for k in joints.order])

    headings = unwrapped(t, np.angle(bars).T)
    down = direction_of_gravity(t, headings, lengths)
    # A mirror image moves by the same laws, so this choice only keeps the picture the right way round.
    y_down = bool(np.sin(down.heading) > np.sqrt(0.5))
    sense = -1 if y_down else 1
    angles = sense * (headings - down.heading)
    first = angles[np.isfinite(angles).argmax(axis=0), range(links)]
    pivot = middle_of(joints.pivot)
    pivot_errors = np.zeros((*angles.shape, len(joints.errors)))
    pivot_errors[:, 0] = -sense * np.outer(np.exp(-1j * headings[:, 0]), joints.errors).imag / lengths[0]
    return TrackedAngles(
        angles=angles + wrapped(first) - first,
        pivot_errors=pivot_errors,
        order=tuple(joints.order),
        pivot_track=joints.pivot_track,
        pivot=np.array([pivot.real, pivot.imag]),
        follows_pivot=bool((joints.pivot != pivot).any()),
        lengths=lengths,
        y_down=y_down,
        tilt=float(np.angle(np.exp(1j * (sense * down.heading + pi / 2)))),
        slips=slips,
        warnings=(*joints.warnings, *doubts(bars, lengths, slips, down)),
    )


def _with_found_pivot(tracks: Points, ordered: bool, names: Sequence[str]) -> _Joints:
    judged = moving_frames(tracks)
    still = still_track(judged)
    if still is not None:
        raise NotApplicable(
            tr(
                "Track {name} hardly moves, so it seems to be the pivot, and then one link has no "
                "track. Track the end of every link, or choose a scene with fewer links.",
                name=names[still],
            )
        )
    candidates = [0] if ordered else range(len(tracks))
    circles = {k: circle for k in candidates if (circle := circle_through(tracks[k], judged[k]))}
    if not circles:
        raise NotApplicable(tr("The tracks do not curve around any point, so the pivot cannot be found."))
    first = innermost(judged, circles)
    order = list(range(len(tracks))) if ordered else chain_from(first, judged)
    circle = circles[first]
    pivot = np.full(tracks.shape[1], circle.centre)
    return _Joints(pivot, order, None, check_pivot(circle, names[first]), circle.shifts.tolist())


def _with_tracked_pivot(tracks: Points, ordered: bool, names: Sequence[str]) -> _Joints:
    # A pivot is often marked in only a few frames.
    frames = np.arange(tracks.shape[1])
    filled = np.array([np.interp(frames, frames[~np.isnan(each)], each[~np.isnan(each)]) for each in tracks])
    judged = moving_frames(filled)
    moved = motions(judged)
    k = 0 if ordered else int(moved.argmin())
    order = list(range(1, len(tracks))) if ordered else chain_from(k, judged)[1:]
    length = float(np.median(np.abs(judged[order[0]] - judged[k])))
    warnings = check_support(moved[k], moved[order[0]], length, names[k])
    if _shakes(tracks[k], filled[k], tracks[order[0]]):
        return _Joints(filled[k], order, k, warnings)
    return _Joints(np.full(len(frames), middle_of(tracks[k])), order, k, warnings)


def _shakes(pivot: Points, filled: Points, elbow: Points) -> bool:
    """Whether the pivot's track holds motion. Following one that holds only noise would add that noise."""
    middle = middle_of(pivot)
    if spread_of(np.abs(elbow - filled)) < spread_of(np.abs(elbow - middle)):
        return True
    # That misses a sideways shake in small swings. But unlike noise, a shake is smooth.
    seen = pivot[~np.isnan(pivot)]
    if len(seen) < len(pivot) / 2:
        return False
    return bool(np.median(np.abs(seen - middle)) > 1.5 * np.median(np.abs(np.diff(seen))) > 0)
