"""Ranges for the axes of a system with no bodies, from a rough run that needs nothing compiled."""

from bisect import bisect_left
from collections.abc import Sequence
from math import ceil, floor, log10, pi

import numpy as np

from physics.arrays import Array
from physics.custom.axes import Variable
from physics.formulas.program import Program
from physics.mechanisms.description import LARGEST, SMALLEST

SECONDS = 10.0  # that are always shown; a slower motion is shown until it has turned back twice
MOST_GROWTH = 20.0  # of the distance from the start, as the time doubles
FIRST_STEP = 1e-6
TOLERANCE = 3e-4  # of a step's error, as a share of the range so far
LEAST_STEP = 1e-4  # as a share of the time so far, which gets a step past a jump in a force

# Together these keep the run to about 50 ms.
MOST_STEPS = 600
MOST_OPERATIONS = 200_000

MARGIN = 0.08  # of a range, at each end
MOST_UNEQUAL = 10.0  # lengths share a scale, so that a circle is round, unless their ranges differ by more

Range = tuple[float, float]


def axis_ranges(
    variables: Sequence[Variable],
    is_angle: Sequence[bool],
    accelerations: Program,
    values: Array,
    home: Array,
) -> dict[Variable, Range]:
    """`accelerations` include the system's own forces, and `home` holds q and v."""
    path = _rough_path(accelerations, values, home)
    if not _moves(path[:, 0]).any():  # at rest, so show what a push would do
        pushed = home.copy()
        pushed[0] += np.where(is_angle, 2.0, np.abs(home[0]) / 2 + (home[0] == 0))
        path = np.concatenate([path[:1], _rough_path(accelerations, values, pushed)])
    ranges = {}
    lengths = []
    for variable in variables:
        taken = path[:, int(variable.is_rate), variable.coordinate]
        low, high = _with_zero(float(taken.min()), float(taken.max())) if _moves(taken) else taken[[0, 0]]
        if not is_angle[variable.coordinate] and not variable.is_rate:
            lengths.append(variable)
        ranges[variable] = float(low), float(high)
    widest = max((ranges[each][1] - ranges[each][0] for each in lengths), default=0.0)
    for variable, (low, high) in ranges.items():
        if variable in lengths and not 0 < high - low < widest / MOST_UNEQUAL:
            low, high = (low + high - widest) / 2, (low + high + widest) / 2
        is_turn = is_angle[variable.coordinate] and not variable.is_rate
        ranges[variable] = (-pi, pi) if is_turn and not 0 < high - low < 5 else _padded(low, high)
    return ranges


def _moves(taken: Array) -> Array:
    return np.asarray(np.ptp(taken, axis=0) > 1e-9 * np.abs(taken).max(axis=0) + SMALLEST)


def _with_zero(low: float, high: float) -> Range:
    """The axes meet at 0 where it is near, and a range around it is made even."""
    if min(-low, high) > (high - low) / 4:
        return -max(-low, high), max(-low, high)
    if min(abs(low), abs(high)) < high - low:
        return min(low, 0.0), max(high, 0.0)
    return low, high


def _padded(low: float, high: float) -> Range:
    """To numbers of few digits, for the saved scene."""
    margin = MARGIN * (high - low) or (abs(low) if abs(low) > SMALLEST else 1.0)
    digit = 10.0 ** floor(log10(margin / 4))
    ends = np.array([floor((low - margin) / digit), ceil((high + margin) / digit)]) * digit
    low, high = (float(f"{each:.15g}") for each in ends.clip(-LARGEST, LARGEST))
    return low, high


def _rough_path(accelerations: Program, values: Array, start: Array) -> Array:
    """States of shape (steps, 2, coordinates), by the third-order pair of Bogacki and Shampine."""

    def slope(state: Array, t: float) -> Array:
        return np.array([state[1], accelerations(values, state[0], state[1], t)])

    times, states = [0.0], [start]
    low = high = start
    k1 = slope(start, 0.0)
    dt = FIRST_STEP
    with np.errstate(all="ignore"):
        for _ in range(min(MOST_STEPS, MOST_OPERATIONS // (3 * len(accelerations)))):
            t, state = times[-1], states[-1]
            k2 = slope(state + dt / 2 * k1, t + dt / 2)
            k3 = slope(state + 0.75 * dt * k2, t + 0.75 * dt)
            after = state + dt / 9 * (2 * k1 + 3 * k2 + 4 * k3)
            k4 = slope(after, t + dt)
            spans = (np.maximum(high, after) - np.minimum(low, after)).max(axis=1, keepdims=True)
            errors = dt / 72 * np.abs(6 * k2 + 8 * k3 - 5 * k1 - 9 * k4)
            error = float((errors / (TOLERANCE * spans + 1e-300)).max())
            least = LEAST_STEP * max(t, FIRST_STEP)
            if error <= 1 or dt <= least:
                if not (np.abs([after, k4]) < 1e25).all():
                    break
                times.append(t + dt)
                states.append(after)
                low, high, k1 = np.minimum(low, after), np.maximum(high, after), k4
            growth = 0.9 * max(error, 0.01) ** (-1 / 3) if error < 100 else 0.2
            dt = max(dt * growth, least)
            if times[-1] < SECONDS:
                dt = min(dt, SECONDS / 50)
    path = np.array(states)
    end = 1 + max(bisect_left(times, SECONDS), _second_turn(path[:, 1]))
    return path[: 1 + _before_runaway(np.array(times[:end]), path[:end, 0])]


def _before_runaway(times: Array, q: Array) -> int:
    """The last step that is not part of an exponential growth, which would dwarf all before it."""
    distances = np.maximum.accumulate(np.abs(q - q[0]).max(axis=1))
    at_half_time = np.interp(times / 2, times, distances)
    return int(np.flatnonzero((distances <= MOST_GROWTH * at_half_time) | (at_half_time == 0))[-1])


def _second_turn(rates: Array) -> int:
    """The step by which every coordinate that turns back twice has done so."""
    turns = np.cumsum(rates[1:] * rates[:-1] < 0, axis=0)
    return int((turns >= 2).argmax(axis=0).max()) + 1 if len(turns) else 0
