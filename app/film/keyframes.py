"""Easing between keyframes: the camera, and the film's clock.

A `moment` is a second of the scene or take. `seconds` are the film's own, which slow motion stretches.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from app.scene.film import Keyframe
from app.scene.view import View

PIECES = 1024  # of each change of speed, for summing the film's time


class Track:
    """One of the keyframes' keys. It holds still before the first that gives it, and after the last."""

    def __init__(self, keyframes: Sequence[Keyframe], key: str) -> None:
        given = [each for each in keyframes if getattr(each, key) is not None]
        self.moments, self.values = [each.at for each in given], [getattr(each, key) for each in given]

    def around(self, moment: float) -> tuple[int, int, float]:
        """The keyframes to either side, and the eased share of the way between them."""
        after = bisect_right(self.moments, moment)
        before, after = max(0, after - 1), min(after, len(self.moments) - 1)
        start, stop = self.moments[before], self.moments[after]
        return before, after, _eased((moment - start) / (stop - start)) if after > before else 0.0

    def factor(self, moment: float, otherwise: float) -> float:
        """Eased in its logarithm, so that each doubling takes as long as the last."""
        if not self.values:
            return otherwise
        before, after, share = self.around(moment)
        return self.values[before] * (self.values[after] / self.values[before]) ** share


class Direction:
    """What the keyframes ask for, up to the moment `until`."""

    def __init__(self, keyframes: Sequence[Keyframe], until: float) -> None:
        self._speed, self._zoom, self._centre = (Track(keyframes, key) for key in ("speed", "zoom", "centre"))
        knots = sorted({0.0, *self._speed.moments, until + 1})
        moments, lengths = [np.zeros(1)], [np.zeros(1)]
        for start, stop in pairwise(knots):
            first, last = self.speed(start), self.speed(stop)
            edges = np.linspace(start, stop, 1 + (1 if first == last else PIECES))
            speeds = [self.speed(middle) for middle in ((edges[1:] + edges[:-1]) / 2).tolist()]
            moments.append(edges[1:])
            lengths.append(np.diff(edges) / speeds)
        self._moments, self._seconds = np.concatenate(moments), np.concatenate(lengths).cumsum()

    def speed(self, moment: float) -> float:
        return self._speed.factor(moment, 1.0)

    def seconds(self, moment: float) -> float:
        return _between(moment, self._moments, self._seconds)

    def moment(self, seconds: float) -> float:
        return _between(seconds, self._seconds, self._moments)

    def aimed(self, view: View, moment: float) -> View:
        view, track = replace(view, zoom=self._zoom.factor(moment, view.zoom)), self._centre
        if not track.values:
            return view
        before, after, share = track.around(moment)
        # Panning in step with the field of view keeps a deep zoom's target in the picture.
        first, last = (self._zoom.factor(track.moments[k], view.zoom) for k in (before, after))
        if abs(first / last - 1) > 1e-6:
            share = ((first / last) ** share - 1) / (first / last - 1)
        ends = zip(track.values[before], track.values[after], strict=True)
        return replace(view, centre=tuple(start + share * (stop - start) for start, stop in ends))


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)


def _between(x: float, xs: Any, ys: Any) -> float:
    return float(np.interp(x, xs, ys))
