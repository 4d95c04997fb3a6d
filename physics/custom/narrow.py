"""Narrow features, such as a thin barrier or a brief smooth pulse, which a step could jump without a trace.

The places where a marker changes sign are found along a path, and the accelerations are looked at ever
closer to each.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array, PerMember, coordinates, rates
from physics.custom.markers import Markers
from physics.formulas.program import Program
from physics.switches import usual_margin

# A path is searched in this many pieces, and a piece that holds a place is cut again, this many times.
PIECES = 16
ROUNDS = 6
_EDGES = np.linspace(0, 1, PIECES + 1)

# The first search goes a little beyond both ends, since a feature can lie half on the path.
_FIRST_EDGES = np.linspace(-1 / PIECES, 1 + 1 / PIECES, PIECES + 3)

# Distances from a place, as shares of the path, each with its double and its triple, on either side.
_DISTANCES = np.outer([1, -1], 2.0 ** -np.arange(6, 26)).ravel()
_OFFSETS = np.outer(_DISTANCES, [1, 2, 3])

# A feature that changes the speed by a smaller share does not count.
LEAST_SHARE = 1e-5


class Passage(NamedTuple):
    """Members that go from `before`, at the time t, to `after`, in `span` seconds."""

    before: Array
    after: Array
    t: float
    span: float

    def at(self, members: NDArray[np.intp], s: Array) -> tuple[Array, Array, Array]:
        """q, v and t on the cubic through both ends. `s` has a row of shares of the way for each member."""
        before, after = self.before[:, members, None], self.after[:, members, None]
        move = coordinates(after) - coordinates(before)
        first, last = rates(before) * self.span, rates(after) * self.span
        square, cube = 3 * move - 2 * first - last, first + last - 2 * move
        q = coordinates(before) + s * (first + s * (square + s * cube))
        v = (first + s * (2 * square + 3 * s * cube)) / self.span
        margin = usual_margin(self.t + self.span)  # either end may be a switch
        return q, v, self.t + np.clip(s * self.span, margin, self.span - margin)


class NarrowFeatures:
    """A `FeatureSearch`, which asks for the values of the parameters that any rows have."""

    def __init__(
        self, markers: Markers, values_of: Callable[[Array], list[PerMember]], scales: Array
    ) -> None:
        self._markers = markers.values
        self._accelerations = markers.accelerations
        self._poles = markers.poles
        self._values_of = values_of
        self._scales = scales
        self.work = 150_000 + 600 * ((1 + ROUNDS) * len(self._markers) + len(self._accelerations))

    def sides(self, rows: Array, t: float) -> Array:
        return np.sign(self._markers(self._values_of(rows), coordinates(rows), rates(rows), t))

    def rate(
        self, before: Array, after: Array, t: float, span: float, least: float = LEAST_SHARE
    ) -> float | None:
        if self._poles and (before[self._poles] * after[self._poles]).min() > 0:
            return None
        passage = Passage(before, after, t, span)
        members, places = self._places(passage)
        if not len(members):
            return None
        s = places[:, None] + _OFFSETS.ravel()
        found = self._along(self._accelerations, passage, members, s)
        found /= self._scales[:, None, None]
        near, middle, far = np.moveaxis(found.reshape(len(found), len(members), -1, 3), -1, 0)
        seconds = np.abs(_DISTANCES) * span
        speeds = np.abs(rates(before)[:, members] / self._scales[:, None]).max(axis=0) + 1
        with np.errstate(all="ignore"):
            # For a smooth motion this is the cube of the phase that passes in that time.
            share = np.abs(near - 2 * middle + far) * seconds / speeds[:, None]
            found_rates = np.where(share > least, np.cbrt(np.minimum(share, 1)) / seconds, 0)
        return float(found_rates.max())

    def _along(self, program: Program, passage: Passage, members: NDArray[np.intp], s: Array) -> Array:
        return program(self._values_of(passage.before[:, members, None]), *passage.at(members, s))

    def _places(self, passage: Passage) -> tuple[NDArray[np.intp], Array]:
        """Each change of a marker's sign: the member, and the share of the way."""
        everyone = np.arange(passage.before.shape[1])
        positive = self._along(self._markers, passage, everyone, _FIRST_EDGES[None]) > 0
        markers, members, pieces = np.nonzero(np.diff(positive))
        places = _FIRST_EDGES[pieces]
        width = 1 / PIECES
        for _ in range(ROUNDS if len(members) else 0):
            found = self._along(self._markers, passage, members, places[:, None] + width * _EDGES)
            positive = found[markers, np.arange(len(members))] > 0
            places = places + width * _EDGES[np.diff(positive).argmax(axis=1)]
            width /= PIECES
        return members, places
