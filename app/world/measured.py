"""What the world shows of a measured motion and of its fit. A take holds both, so a replay needs no file.

Each record raises ValueError if it is damaged.
"""
# not translated

import re
from dataclasses import dataclass
from functools import cached_property
from math import floor
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.scene.limits import LARGEST_ANGLE
from physics.arrays import Array
from physics.forces.recorded import TorqueTable

MOST_NUMBERS = 750_000  # times and coordinates: for two links, 69 minutes at the lowest rate
HIGHEST_RATE = 240.0  # samples that are kept of a second
LOWEST_RATE = 60.0
GAP_STEPS = 2.5  # a step this many times the usual one is a gap ...
SHORTEST_GAP = 0.02  # ... unless it is shorter than this many seconds
LONGEST_SENTENCE = 2000  # characters
MOST_SENTENCES = 1000
MOST_ERRORS = 400  # points of the curve of the prediction's error

STORED_TIME = "<f8"
STORED_COORDINATE = "<f4"


class Curve:
    """One coordinate against time, as a cubic between each two samples."""

    def __init__(self, t: Array, q: Array) -> None:
        seen = np.isfinite(q)
        self._t = t[seen]
        self._q = q[seen]
        if len(self._t) > 1:
            self._slopes = np.gradient(self._q, self._t)
            self._longest_step = max(GAP_STEPS * float(np.median(np.diff(self._t))), SHORTEST_GAP)

    def at(self, times: Array) -> Array:
        """The values, then their rates. They are NaN in a gap, and beyond the ends."""
        t = self._t
        if len(t) < 2:
            return np.full((2, len(times)), np.nan)
        k = (t.searchsorted(times, "right") - 1).clip(0, len(t) - 2)
        step = t[k + 1] - t[k]
        share = (times - t[k]) / step
        share[(share < 0) | (share > 1) | (step > self._longest_step)] = np.nan
        rise = self._q[k + 1] - self._q[k]
        first = step * self._slopes[k]
        cubic = first + step * self._slopes[k + 1] - 2 * rise
        quadratic = rise - first - cubic
        values = self._q[k] + share * (first + share * (quadratic + share * cubic))
        rates = (first + share * (2 * quadratic + 3 * share * cubic)) / step
        return np.array([values, rates])


@dataclass(frozen=True)
class MeasuredMotion:
    name: str  # of the file
    summary: str  # how it was read
    warnings: tuple[str, ...]
    t: bytes
    q: bytes  # a row for each time
    torque: bytes = b""  # the same, if any was recorded

    @classmethod
    def of(
        cls, name: str, summary: str, warnings: list[str], t: Array, q: Array, torque: ArrayLike = ()
    ) -> Self:
        """Of no more samples than `kept_samples` gives."""
        times = t.astype(STORED_TIME).tobytes()
        poses = q.astype(STORED_COORDINATE).tobytes()
        torques = np.asarray(torque, STORED_COORDINATE).tobytes()
        return cls(legible(name), legible(summary), tuple(map(legible, warnings)), times, poses, torques)

    def __post_init__(self) -> None:
        _check_words(self.name, self.summary, *self.warnings)
        t = self.times
        q = self._poses
        is_in_order = len(t) > 1 and np.abs(t).max() < LARGEST_ANGLE and np.diff(t).min() > 1e-9
        if not is_in_order or not 0 < q.size <= MOST_NUMBERS - t.size or (np.abs(q) > LARGEST_ANGLE).any():
            raise ValueError("these are not the samples of a measurement")
        if self.recorded and not (np.abs(self.recorded.torque) < LARGEST_ANGLE).all():
            raise ValueError("these are not the torques of a measurement")

    @cached_property
    def recorded(self) -> TorqueTable | None:
        if not self.torque:
            return None
        torque = np.frombuffer(self.torque, STORED_COORDINATE).reshape(self._poses.shape)
        return TorqueTable(self.times, torque.astype(float))

    @cached_property
    def times(self) -> Array:
        return np.frombuffer(self.t, STORED_TIME)

    @property
    def start(self) -> float:
        return float(self.times[0])

    @property
    def end(self) -> float:
        return float(self.times[-1])

    @property
    def size(self) -> int:
        return len(self._curves)

    def at(self, times: ArrayLike) -> Array:
        """The coordinates, then their rates: shape (2, coordinates, times)."""
        return np.stack([curve.at(np.ravel(times)) for curve in self._curves], axis=1)

    @property
    def _poses(self) -> Array:
        return np.frombuffer(self.q, STORED_COORDINATE).reshape(len(self.times), -1).astype(float)

    @cached_property
    def _curves(self) -> list[Curve]:
        return [Curve(self.times, column) for column in self._poses.T]


def kept_samples(t: Array, size: int) -> NDArray[np.intp]:
    """Which to show, for so many columns beside the time. What even the lowest rate cannot hold is cut."""
    most = MOST_NUMBERS // (size + 1)
    rate = min(max(floor((most - 1) / (t[-1] - t[0])), LOWEST_RATE), HIGHEST_RATE)
    _, first_in_cell = np.unique(np.floor((t - t[0]) * rate + 0.5), return_index=True)
    return first_in_cell[:most] if len(first_in_cell) > 1 else np.array([0, len(t) - 1])


def kept_torques(t: Array, torque: Array, kept: NDArray[np.intp]) -> Array:
    """Each is the mean over its share of the time, so that thinning loses no impulse. Unknown ones are 0."""
    torque = np.nan_to_num(torque)
    if len(kept) == len(t):
        return torque
    impulses = np.cumsum(np.diff(t)[:, None] * (torque[1:] + torque[:-1]) / 2, axis=0)
    edges = np.r_[t[0], (t[kept[1:]] + t[kept[:-1]]) / 2, t[kept[-1]]]
    at_edges = np.array([np.interp(edges, t, np.append(0, each)) for each in impulses.T])
    return np.transpose(np.diff(at_edges) / np.diff(edges))


class Quantity(NamedTuple):
    name: str
    value: str  # with its error and its unit
    meaning: str


@dataclass(frozen=True)
class FitResult:
    headline: str  # how long the model predicts
    explanation: str
    verdict: str
    warnings: tuple[str, ...]
    quantities: tuple[Quantity, ...]
    undetermined: tuple[str, ...]
    notes: tuple[str, ...]
    offset: tuple[float, ...]  # the measured coordinates less the model's
    threshold: float  # the error at which a prediction has failed
    seconds: float  # that `errors` spans, in equal steps from the start of a prediction
    errors: tuple[float, ...]  # the typical error on data that was not fitted, if that was tested

    def __post_init__(self) -> None:
        _check_words(self.headline, self.explanation, self.verdict, *self.warnings, *self.undetermined)
        _check_words(*self.notes, *(words for each in self.quantities for words in each))
        numbers = np.abs([*self.offset, self.threshold, self.seconds, *self.errors])
        is_positive = self.threshold > 1e-9 and self.seconds > 1e-9
        if not (is_positive and (numbers < LARGEST_ANGLE).all() and len(self.errors) <= MOST_ERRORS):
            raise ValueError("these are not the numbers of a fit")


class Measured(NamedTuple):
    motion: MeasuredMotion
    fit: FitResult | None = None

    def at(self, times: ArrayLike) -> Array:
        """As `MeasuredMotion.at`, less any tilt that the fit has found."""
        state = self.motion.at(times)
        if self.fit:
            state[0] -= np.array(self.fit.offset)[:, None]
        return state


def legible(text: str) -> str:
    """Without the characters that no font or file can take. A file's headings may hold any."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text[:LONGEST_SENTENCE])


def _check_words(*texts: str) -> None:
    if len(texts) > MOST_SENTENCES or any(legible(text) != text for text in texts):
        raise ValueError("a text is too long, or holds a control character")
