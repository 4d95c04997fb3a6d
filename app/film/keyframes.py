"""Easing between keyframes: the camera, and the film's clock.

A `moment` is a second of the scene or take. `seconds` are the film's own, which slow motion lengthens.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from app.scene.film import Keyframe
from app.scene.view import View

T = TypeVar("T")

PIECES = 1024  # of each change of speed, for summing the film's time


class KeyframeInterval(NamedTuple):
    before: int
    after: int
    share: float  # of the way between those two keyframes, eased


class KeyframeTrack(Generic[T]):
    """One of the keyframes' keys. It holds still before the first that gives it, and after the last."""

    def __init__(self, values: dict[float, T]) -> None:
        self.moments = list(values)
        self.values = list(values.values())

    def around(self, moment: float) -> KeyframeInterval:
        passed = bisect_right(self.moments, moment)
        before = max(0, passed - 1)
        after = min(passed, len(self.moments) - 1)
        if before == after:
            return KeyframeInterval(before, after, 0.0)
        start, stop = self.moments[before], self.moments[after]
        return KeyframeInterval(before, after, _eased((moment - start) / (stop - start)))


class KeyframeCurves:
    """The speed and the camera that the keyframes ask for, up to the moment `until`."""

    def __init__(self, keyframes: Sequence[Keyframe], until: float) -> None:
        self._speed = KeyframeTrack({each.at: each.speed for each in keyframes if each.speed is not None})
        self._zoom = KeyframeTrack({each.at: each.zoom for each in keyframes if each.zoom is not None})
        self._centre = KeyframeTrack({each.at: each.centre for each in keyframes if each.centre is not None})
        moments = [np.zeros(1)]
        durations = [np.zeros(1)]
        for start, stop in pairwise(sorted({0.0, *self._speed.moments, until + 1})):
            pieces = 1 if self.speed(start) == self.speed(stop) else PIECES
            edges = np.linspace(start, stop, pieces + 1)
            middles = (edges[1:] + edges[:-1]) / 2
            moments.append(edges[1:])
            durations.append(np.diff(edges) / [self.speed(middle) for middle in middles.tolist()])
        self._moments = np.concatenate(moments)
        self._seconds = np.concatenate(durations).cumsum()

    def speed(self, moment: float) -> float:
        return _factor(self._speed, moment, default=1.0)

    def seconds(self, moment: float) -> float:
        return float(np.interp(moment, self._moments, self._seconds))

    def moment(self, seconds: float) -> float:
        return float(np.interp(seconds, self._seconds, self._moments))

    def aimed(self, view: View, moment: float) -> View:
        """The view, with any zoom and centre that the keyframes give."""
        view = replace(view, zoom=_factor(self._zoom, moment, default=view.zoom))
        track = self._centre
        if not track.values:
            return view
        before, after, share = track.around(moment)
        # Panning in step with the field of view keeps a deep zoom's target in the picture.
        first_zoom = _factor(self._zoom, track.moments[before], default=view.zoom)
        last_zoom = _factor(self._zoom, track.moments[after], default=view.zoom)
        ratio = first_zoom / last_zoom
        if abs(ratio - 1) > 1e-6:
            share = (ratio**share - 1) / (ratio - 1)
        ends = zip(track.values[before], track.values[after], strict=True)
        return replace(view, centre=tuple(start + share * (stop - start) for start, stop in ends))


def _factor(track: KeyframeTrack[float], moment: float, default: float) -> float:
    """Eased in its logarithm, so that each doubling takes as long as the last."""
    if not track.values:
        return default
    before, after, share = track.around(moment)
    first, last = track.values[before], track.values[after]
    return float(first * (last / first) ** share)


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)
