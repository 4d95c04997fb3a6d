"""The samples that a fit uses, and what they show before any model is tried."""

from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array, Indices
from physics.errors import NotApplicable
from physics.fitting.measurement import Measurement
from physics.fitting.torques import torques_of
from swinglab_language import N_

Flags: TypeAlias = NDArray[np.bool_]

FEWEST_SAMPLES = 30
FEWEST_IN_A_RUN = 5
MOST_NUMBERS = 80_000  # samples times coordinates
LONGEST = 1500  # time scales
ABOVE_NOISE = 3.0  # a motion is so many times the noise
MAD_TO_SIGMA = 1.4826

TOO_FEW = N_(
    "A fit needs at least {least} samples in which every coordinate is given, but there are {count}."
)
NO_MOTION = N_(
    "No motion stands out from the noise, so there is nothing to fit. "
    "The pendulum may be at rest, the samples may be too far apart, or the columns may be the wrong ones."
)


@dataclass(frozen=True, eq=False)
class Samples:
    """Those of a measurement that have no gap in any column."""

    index: Indices  # in the measurement
    t: Array
    q: Array
    longest_gap: float = np.inf  # that a window may span

    def __getitem__(self, kept: Indices | slice) -> Self:
        return replace(self, index=self.index[kept], t=self.t[kept], q=self.q[kept])

    @property
    def interval(self) -> float:
        return float(np.median(np.diff(self.t)))

    @property
    def runs(self) -> Indices:
        """The first sample after each long gap, with 0 before them and the number of samples after."""
        return np.concatenate([[0], np.flatnonzero(np.diff(self.t) > self.longest_gap) + 1, [len(self.t)]])

    def in_runs(self, longest_gap: float) -> Self:
        """Without the samples that stand almost alone between long gaps."""
        parted = replace(self, longest_gap=longest_gap)
        lengths = np.diff(parted.runs)
        return parted[np.flatnonzero(np.repeat(lengths >= FEWEST_IN_A_RUN, lengths))]


@dataclass(frozen=True, eq=False)
class MotionScales:
    """Its arrays have an item for each coordinate."""

    size: Array  # its standard deviation, and at most a radian
    noise: Array  # too large if the samples are far apart
    time_scale: float  # about a ninth of a swing


def complete_samples(measurement: Measurement) -> Samples:
    torque = torques_of(measurement)
    given = np.isfinite(measurement.q).all(axis=1)
    if torque is not None:
        given &= np.isfinite(torque).all(axis=1)
    return Samples(np.flatnonzero(given), measurement.t[given], measurement.q[given])


def chosen_samples(samples: Samples, is_angle: Flags, is_driven: bool) -> tuple[Samples, MotionScales, bool]:
    """The part in which the mechanism moves, that motion, and whether the record was too long."""
    _check_count(samples)
    count = len(samples.t)
    samples = _liveliest(samples, MOST_NUMBERS // len(is_angle))
    motion = _motion_of(samples, is_angle)
    samples = _liveliest(samples, round(LONGEST * motion.time_scale / samples.interval))
    is_part = len(samples.t) < count
    samples = _moving(samples, motion)
    _check_count(samples)
    motion = _motion_of(samples, is_angle)
    # The torque within a gap may be unknown.
    longest_gap = max(3.5 * samples.interval, 0 if is_driven else 2 * motion.time_scale)
    samples = samples.in_runs(longest_gap)
    _check_count(samples)
    return samples, motion, is_part


def robust_size(values: Array) -> Array:
    """The standard deviation of each column about 0, whatever a few wild rows hold."""
    return np.asarray(MAD_TO_SIGMA * np.median(np.abs(values), axis=0))


def noise_in(t: Array, q: Array) -> Array:
    """From the fourth differences, in which little of a smooth motion is left."""
    times = np.lib.stride_tricks.sliding_window_view(t, 5)
    apart = (times[:, :, None] - times[:, None]) / (times[:, -1:, None] - times[:, :1, None])
    weights = 1 / (apart + np.eye(5)).prod(axis=2)
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    return robust_size(np.einsum("sk,sjk->sj", weights, np.lib.stride_tricks.sliding_window_view(q, 5, 0)))


def _check_count(samples: Samples) -> None:
    if len(samples.t) < FEWEST_SAMPLES:
        raise NotApplicable(N_(TOO_FEW, least=FEWEST_SAMPLES, count=len(samples.t)))


def _liveliest(samples: Samples, most: int) -> Samples:
    """The earliest stretch of so many samples that travels almost as far as any."""
    if len(samples.t) <= most:
        return samples
    stride = max(most // 2000, 1)
    travelled = np.linalg.norm(np.diff(samples.q[::stride], axis=0), axis=1)
    totals = np.concatenate([[0], np.minimum(travelled, 1.0).cumsum()])
    steps = min(most // stride, len(travelled))
    distances = totals[steps:] - totals[:-steps]
    first = stride * int(np.argmax(distances >= 0.95 * distances.max()))
    return samples[first : first + most]


def _without_spikes(q: Array) -> Array:
    return np.vstack([q[:1], np.median([q[:-2], q[1:-1], q[2:]], axis=0), q[-1:]])


def _motion_of(samples: Samples, is_angle: Flags) -> MotionScales:
    changes = np.abs(np.diff(samples.q, axis=0))
    # An encoder at rest shows no noise, though it rounds.
    rounding = np.where(changes > 0, changes, changes.max(axis=0)).min(axis=0) / 12**0.5
    noise = np.maximum(noise_in(samples.t, samples.q), rounding)
    q = _without_spikes(samples.q)
    spread = np.diff(np.percentile(q, [1, 99], axis=0), axis=0)[0] / 3
    moves = spread > ABOVE_NOISE * noise
    if not moves.any():
        raise NotApplicable(NO_MOTION)
    size = np.maximum(q.std(axis=0), noise)
    size = np.where(is_angle, np.minimum(size, 1.0), size)
    size = np.maximum(size, 1e-9 * size.max())
    return MotionScales(size, noise, _time_scale(samples, q[:, moves] / size[moves], (noise / size)[moves]))


def _time_scale(samples: Samples, q: Array, noise: Array) -> float:
    """The lag at which the second difference of some coordinate reaches half the size of its motion."""
    t = samples.t
    interval = samples.interval
    lag = 1
    bend = 0.0
    for lag in np.unique(np.geomspace(1, len(t) // 4, 40).astype(int)).tolist():
        before, after = t[lag:-lag] - t[: -2 * lag], t[2 * lag :] - t[lag:-lag]
        share = (before / (before + after))[:, None]
        bends = 2 * (q[lag:-lag] - (1 - share) * q[: -2 * lag] - share * q[2 * lag :])
        unbroken = before + after <= 1.3 * np.median(before + after)
        bend = (np.minimum(bends[unbroken] ** 2, 4).mean(axis=0) - 3 * noise**2).max()
        if bend > 0.25:
            return float(lag * np.mean(np.diff(t).clip(max=2 * interval)) * (0.25 / bend) ** 0.25)
    return lag * interval


def _moving(samples: Samples, motion: MotionScales) -> Samples:
    """Without the times at which it rests, or is held."""
    length = max(round(4 * motion.time_scale / samples.interval), 8)
    firsts = np.arange(0, max(len(samples.t) - length, 0) + 1, length)
    q = _without_spikes(samples.q)
    ranges = np.maximum.reduceat(q, firsts) - np.minimum.reduceat(q, firsts)
    least = np.minimum(2 * ABOVE_NOISE * motion.noise, 0.3 * motion.size)
    moves = (ranges > least).any(axis=1)
    return samples[np.flatnonzero(np.repeat(moves, np.diff(firsts, append=len(q))))]
