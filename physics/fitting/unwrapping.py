"""Giving wrapped angles their whole turns back.

The shortest way from one sample to the next fails in a turn that is fast for the frame rate, across a gap,
and at a slip. So the turns are chosen together, to make the motion as smooth as it can be.
"""

from math import pi
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array, Indices
from physics.chaos.dynamics import wrapped

Marks: TypeAlias = NDArray[np.bool_]

TURNS = np.array([0, -1, 1, -2, 2])  # that a step may have, beyond the shortest way
SAFE_STEP = 0.8  # radians; a shorter step is taken as it stands, unless it crosses a gap
GAP = 1.8  # times the usual step in time
RATE_MEMORY = 0.14  # seconds for which a rate says something about a later one
MOST_DOUBTFUL_STEPS = 200_000  # a column with more holds no motion that could be followed

# A jump is a change of step, in radians, that is many times the usual one.
JUMP_FACTOR = 12
LEAST_JUMP = 0.1
SURE_JUMP = 1.0
LONGEST_SLIP = 30  # samples


def unwrapped(t: Array, angles: Array) -> Array:
    """Radians, with a row for each time and NaN in gaps. A column that spans over a turn is left alone."""
    if angles.ndim > 1:
        return np.column_stack([unwrapped(t, column) for column in angles.T])
    result = np.array(angles, float)
    seen = np.isfinite(result)
    if seen.sum() > 1 and np.ptp(result[seen]) < 2 * pi + 0.01:
        result[seen] = _continuous(t[seen], result[seen])
    return result


def _continuous(t: Array, angles: Array) -> Array:
    sound = ~jumped(t, angles)
    sound[sound] = ~_spikes(t[sound], angles[sound])
    guide = np.interp(t, t[sound], _smoothest(t[sound], angles[sound]))
    return angles + 2 * pi * np.round((guide - angles) / (2 * pi))


def _spikes(t: Array, angles: Array) -> Marks:
    """Single samples far from where their neighbours point. In a fast turn, they need not be slips."""
    if len(t) < 5:
        return np.zeros(len(t), bool)
    rates = wrapped(np.diff(angles)) / np.diff(t)
    spans = t[3:-1] - t[1:-3]
    expected = (rates[:-3] + rates[3:]) / 2 * spans
    bridge_miss = wrapped(angles[3:-1] - angles[1:-3] - expected)
    between = angles[1:-3] + (expected + bridge_miss) * (t[2:-2] - t[1:-3]) / spans
    is_slow = (np.abs(rates[:-3]) + np.abs(rates[3:])) * spans < 1.5 * pi
    misses = np.pad(is_slow * (np.abs(wrapped(angles[2:-2] - between)) - np.abs(bridge_miss)), 2)
    return (misses > SURE_JUMP) & (misses > np.roll(misses, 1)) & (misses > np.roll(misses, -1))


def jumped(t: Array, angles: Array) -> Marks:
    """Whether each sample lies between a jump away from a smooth motion and a jump back to it."""
    seen = np.isfinite(angles)
    slips = np.zeros(len(angles), bool)
    if seen.sum() > 4:
        slips[seen] = _between_jumps(t[seen], angles[seen])
    return slips


def _between_jumps(t: Array, angles: Array) -> Marks:
    steps = wrapped(np.diff(angles))
    durations = np.diff(t)
    rates = steps / durations
    jump = np.clip(JUMP_FACTOR * np.median(np.abs(np.diff(steps))), LEAST_JUMP, SURE_JUMP)
    inner = np.arange(1, len(steps) - 1)
    outs = inner[np.abs(steps[inner] - rates[inner - 1] * durations[inner]) > jump]
    backs = inner[np.abs(steps[inner] - rates[inner + 1] * durations[inner]) > jump]
    slips = np.zeros(len(angles), bool)
    for out in outs[:MOST_DOUBTFUL_STEPS]:
        if slips[out] or slips[out - 1]:
            continue
        for back in backs[slice(*backs.searchsorted([out, out + LONGEST_SLIP], "right"))]:
            bridges = rates[[out - 1, back + 1]] * (t[back + 1] - t[out])
            is_smooth = np.abs(wrapped(angles[back + 1] - angles[out] - bridges.mean())) < jump / 2
            is_slow = np.abs(bridges).max() < pi and (np.abs(steps[out + 1 : back]) < SAFE_STEP).all()
            if is_smooth and is_slow and np.ptp(bridges) < 2 * jump:
                slips[out + 1 : back + 1] = True
                break
    return slips


def _smoothest(t: Array, angles: Array) -> Array:
    from_mean = wrapped(angles - np.angle(np.exp(1j * angles).sum()))
    steps = wrapped(np.diff(angles))
    durations = np.diff(t)
    gaps = durations > GAP * np.median(durations)
    if np.abs(from_mean).max() < 0.8 * pi and (np.abs(np.diff(from_mean)[~gaps]) < pi / 2).all():
        return from_mean + float(angles[0] - from_mean[0])  # it never goes over the top
    doubtful = (np.abs(steps) > SAFE_STEP) | gaps
    if 0 < doubtful.sum() <= MOST_DOUBTFUL_STEPS:
        free = _with_neighbours(doubtful)
        near = np.flatnonzero(_with_neighbours(free))
        steps[near] += 2 * pi * _turns(steps[near], durations[near], free[near])
    return np.cumsum(np.concatenate([angles[:1], steps]))


def _with_neighbours(marks: Marks) -> Marks:
    padded = np.pad(marks, 1)
    return padded[:-2] | marks | padded[2:]


def _turns(steps: Array, durations: Array, free: Marks) -> Indices:
    """Those with the least integral of acceleration² + (rate / RATE_MEMORY)², by Viterbi's method."""
    rates = (steps[:, None] + 2 * pi * TURNS) / durations[:, None]
    costs = (rates / RATE_MEMORY) ** 2 * durations[:, None]
    costs[~free, 1:] = np.inf
    earlier = np.zeros(rates.shape, np.intp)
    totals = costs[0]
    for k in range(1, len(steps)):
        between = (durations[k - 1] + durations[k]) / 2
        ways = totals + (rates[k][:, None] - rates[k - 1]) ** 2 / between
        earlier[k] = ways.argmin(axis=1)
        totals = ways.min(axis=1) + costs[k]
    chosen = np.full(len(steps), totals.argmin())
    for k in range(len(steps) - 1, 0, -1):
        chosen[k - 1] = earlier[k, chosen[k]]
    return np.asarray(TURNS[chosen])
