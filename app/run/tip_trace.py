"""The line that the lead's tip leaves along waypoints. Unlike the history, it forgets nothing."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

import numpy as np

from app.run.history import HistoryRecord
from app.run.motors import WritingTime
from physics.arrays import Array

MOST_DRAWN = 8000  # points


class TipTrace:
    def __init__(self) -> None:
        self._times = array("d")
        self._points = array("d")  # x and y in turn

    def add(self, records: Iterable[HistoryRecord], span: WritingTime | None) -> None:
        """Those of the records that lie in the span."""
        if not span:
            return
        for record in records:
            if span.start <= record.t <= span.stop:
                self._times.append(record.t)
                self._points.extend(record.tips[:, 0])

    def forget_after(self, t: float) -> None:
        kept = bisect_right(self._times, t)
        del self._times[kept:]
        del self._points[2 * kept :]

    def between(self, start: float, stop: float) -> Array:
        """Shape (points, 2). A long trace is thinned."""
        first = bisect_left(self._times, start)
        last = bisect_right(self._times, stop)
        stride = 2 ** (max(last - first, 0) // MOST_DRAWN).bit_length()
        x, y = (self._points[2 * first + axis : 2 * last : 2 * stride] for axis in (0, 1))
        return np.column_stack([x, y])
