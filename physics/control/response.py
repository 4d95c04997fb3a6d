"""Overshoot and settling time, measured on the samples of a move.

The step is the last reference less the first sample. Both measures are taken against that reference, and not
against where the motion ends, so a joint that sags below its target has not settled.
"""

from typing import NamedTuple

import numpy as np

from physics.arrays import Array

SETTLING_BAND = 0.02  # of the step, to either side
SETTLED_SHARE = 0.1  # of the run, at its end; a swing that only passes through the band stays there for less
SMALLEST_STEP = 1e-6  # rad or m
LARGEST_JUMP = 0.2  # of a variable's range, between two samples that can still show its peak


class StepResponse(NamedTuple):
    """Each array has the shape of one sample. It holds NaN for a variable that had no step to make."""

    step: Array
    overshoot: Array  # as a share of the step
    settling_time: Array  # from the first sample; infinite if it did not settle
    coarse: bool  # whether the samples lie too far apart to be trusted


def step_response(t: Array, values: Array, goal: Array) -> StepResponse:
    """The first axis of `values` is time."""
    step = goal - values[0]
    step = np.where(np.abs(step) < SMALLEST_STEP, np.nan, step)
    beyond = (values - goal) / step
    overshoot = np.maximum(beyond.max(axis=0), 0)
    jumps = np.abs(np.diff(beyond, axis=0))
    coarse = (jumps > LARGEST_JUMP * np.maximum(np.ptp(beyond, axis=0), 1)).any()
    return StepResponse(step, overshoot, _settling_time(t, beyond), bool(coarse))


def _settling_time(t: Array, beyond: Array) -> Array:
    """It is found between the last sample outside the band and the next, along a straight line."""
    last = len(t) - 1
    outside = last - (np.abs(beyond) > SETTLING_BAND)[::-1].argmax(axis=0)
    inside = np.minimum(outside + 1, last)
    before = np.take_along_axis(beyond, outside[None], axis=0)[0]
    after = np.take_along_axis(beyond, inside[None], axis=0)[0]
    with np.errstate(all="ignore"):
        share = (before - SETTLING_BAND * np.sign(before)) / (before - after)
        seconds = t[outside] + share * (t[inside] - t[outside]) - t[0]
    settled = seconds <= (1 - SETTLED_SHARE) * (t[-1] - t[0])
    return np.where(np.isnan(before), np.nan, np.where(settled, seconds, np.inf))
