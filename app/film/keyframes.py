"""Easing between keyframes: the camera, and the film's clock.

A `moment` is a second of the scene or take. `seconds` are the film's own, which slow motion and holds
lengthen. The `camera_time` is the moment, except that it runs on through a hold, at the pace that it had.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from app.scene.film import Keyframe
from app.scene.limits import LONGEST_DURATION
from app.scene.view import View

T = TypeVar("T")

PIECES = 1024  # of each change of speed, for summing the film's time
LAST_MOMENT = 3 * LONGEST_DURATION  # later than any film's end


class KeyframeInterval(NamedTuple):
    before: int
    after: int
    share: float  # of the way between those two keyframes, eased


class KeyframeTrack(Generic[T]):
    """One of the keyframes' keys. It holds still before the first that gives it, and after the last."""

    def __init__(self, times: Iterable[float], values: Iterable[T | None]) -> None:
        given = [(time, value) for time, value in zip(times, values, strict=True) if value is not None]
        self.times = [time for time, _ in given]
        self.values = [value for _, value in given]

    def around(self, time: float) -> KeyframeInterval:
        passed = bisect_right(self.times, time)
        before = max(0, passed - 1)
        after = min(passed, len(self.times) - 1)
        if before == after:
            return KeyframeInterval(before, after, 0.0)
        start, stop = self.times[before], self.times[after]
        return KeyframeInterval(before, after, _eased((time - start) / (stop - start)))


class KeyframeCurves:
    """The speed, the holds and the camera that the keyframes ask for."""

    def __init__(self, keyframes: Sequence[Keyframe]) -> None:
        self._speed = KeyframeTrack((each.at for each in keyframes), (each.speed for each in keyframes))
        self._holds = defaultdict[float, float](float)  # the seconds spent at each moment
        camera_times = []
        camera_lead = 0.0
        for each in keyframes:
            camera_times.append(each.at + camera_lead)
            if each.hold:
                self._holds[each.at] += each.hold
                camera_lead += each.hold * self.speed(each.at)
        self._zoom = KeyframeTrack(camera_times, (each.zoom for each in keyframes))
        self._centre = KeyframeTrack(camera_times, (each.centre for each in keyframes))
        self._moments, durations, leads = np.concatenate(list(self._pieces()), axis=1)
        self._seconds = durations.cumsum()
        self._camera_times = self._moments + leads.cumsum()

    def speed(self, moment: float) -> float:
        """Apart from any hold."""
        return _factor(self._speed, moment, default=1.0)

    def seconds(self, moment: float) -> float:
        """When the film reaches that moment."""
        if moment in self._holds:
            return float(self._seconds[self._moments.searchsorted(moment)])
        return float(np.interp(moment, self._moments, self._seconds))

    def seconds_after(self, moment: float) -> float:
        """When the film leaves that moment, which is later if it holds there."""
        return self.seconds(moment) + self._holds.get(moment, 0.0)

    def moment(self, seconds: float) -> float:
        return float(np.interp(seconds, self._seconds, self._moments))

    def camera_time(self, seconds: float) -> float:
        return float(np.interp(seconds, self._seconds, self._camera_times))

    def aimed(self, view: View, camera_time: float) -> View:
        """The view, with any zoom and centre that the keyframes give."""
        view = replace(view, zoom=_factor(self._zoom, camera_time, default=view.zoom))
        track = self._centre
        if not track.values:
            return view
        before, after, share = track.around(camera_time)
        # Panning in step with the field of view keeps a deep zoom's target in the picture.
        first_zoom = _factor(self._zoom, track.times[before], default=view.zoom)
        last_zoom = _factor(self._zoom, track.times[after], default=view.zoom)
        ratio = first_zoom / last_zoom
        if abs(ratio - 1) > 1e-6:
            share = (ratio**share - 1) / (ratio - 1)
        ends = zip(track.values[before], track.values[after], strict=True)
        return replace(view, centre=tuple(start + share * (stop - start) for start, stop in ends))

    def _pieces(self) -> Iterator[ArrayLike]:
        """Columns of the moment at which a piece ends, its seconds, and what the camera gains in it."""
        yield np.zeros((3, 1))
        for start, stop in pairwise(sorted({0.0, *self._speed.times, *self._holds, LAST_MOMENT})):
            if hold := self._holds.get(start):
                yield [[start], [hold], [hold * self.speed(start)]]
            count = 1 if self.speed(start) == self.speed((start + stop) / 2) else PIECES
            edges = np.linspace(start, stop, count + 1)
            middles = (edges[1:] + edges[:-1]) / 2
            speeds = [self.speed(middle) for middle in middles.tolist()]
            yield [edges[1:], np.diff(edges) / speeds, np.zeros(count)]


def _factor(track: KeyframeTrack[float], time: float, default: float) -> float:
    """Eased in its logarithm, so that each doubling takes as long as the last."""
    if not track.values:
        return default
    before, after, share = track.around(time)
    first, last = track.values[before], track.values[after]
    return float(first * (last / first) ** share)


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)
