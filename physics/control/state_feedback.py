"""The kernel of tau = torque - K (x - target), where x is q and then v."""

from math import tau

from physics.calling import Model, Stage, force
from physics.compiled.kernel import inline
from physics.compiled.lanes import Lanes, Numbers, Rows, splat
from physics.compiled.memory import scratch, skip
from physics.compiled.trig import ROUNDER
from physics.control.law import drive_within_limits, law_settings, row_times


@inline
def wrapped(error: Lanes, wraps: float) -> Lanes:
    """Less its whole turns, unless `wraps` is 0."""
    turns = (error * (wraps / tau) + ROUNDER) - ROUNDER
    return error - turns * tau


@inline
def feed_back(gain: Numbers, wraps: Numbers, error: Rows, torque: Rows, n: int) -> None:
    """Take K times the error from each torque. K has a row for every joint. Angles are wrapped in place."""
    for j in range(n):
        error[j] = wrapped(error[j], wraps[j])
    for k in range(n):
        torque[k] -= row_times(gain, k, error, 2 * n)


@force
def apply_state_feedback(settings: Numbers, model: Model, at: Stage, power: Rows) -> None:
    n = model.size
    target = law_settings(settings, n)
    feed_forward = skip(target, n)
    wraps = skip(target, 2 * n)
    gain = skip(target, 3 * n)

    error = scratch(2 * n)
    torque = scratch(n)
    for j in range(n):
        error[j] = at.q[j] - target[j]
        error[n + j] = at.v[j]
        torque[j] = splat(feed_forward[j])
    feed_back(gain, wraps, error, torque, n)
    drive_within_limits(settings, torque, n, at, power)
