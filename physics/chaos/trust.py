"""The trust horizon: until when the computed motion is the true one, to within a distance.

A shadow of the lead takes a finer step, which shows the step's error. Twins of the shadow start as
far away as rounding carries the lead in its first swing, which shows a limit that no step can outlast.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt
from typing import Literal

import numpy as np

from physics.arrays import WORK_ROW, Array
from physics.chaos.dynamics import WORK_PER_YIELD, Dynamics
from physics.compiled.lanes import WIDTH
from physics.errors import Runaway
from physics.integrate.methods import RK4
from physics.integrate.solver import Solver
from physics.integrate.stepper import Stepper

FINER = 4  # the shadow's steps to each of the lead's, for 1/256 of RK4's error
LOOKS_A_BEAT, BEATS_A_SWING = 4, 20

# Rounding takes the blame once the twins have strayed this share of the lead's error.
ROUNDING_SHARE = 0.1

# Twins a few floats apart can stall, each step's change being rounded away. So their offsets are held
# this many times too large, until they have grown to GROWN of the reach.
MAGNIFIED, GROWN = 2.0**12, 1e-7


@dataclass(frozen=True)
class Trust:
    horizon: float  # the motion is true up to this time
    limit: Literal["step", "rounding"] | None  # what ends it there; None if it was followed no further


def follow_trust(
    dynamics: Dynamics, rows: Array, distance: float, until: float, start: float = 0.0
) -> Iterator[Trust]:
    """For the first of `rows`, with `distance` in metres.

    Pass an ensemble's scouts, and its size as `dynamics.count`, to judge the very steps that it takes.
    """
    mechanism, method = dynamics.mechanism, dynamics.stepper.method
    lead = Solver(dynamics.stepper, rows.copy(), dynamics.dt, start, np.arange(rows.shape[1]), dynamics.count)
    finer = Stepper(mechanism, method if method.order > RK4.order else RK4, dynamics.forces)
    beat = dynamics.time_scale(rows[:, :1], start)
    shadows = _with_twins(rows[:, :1], dynamics.scales, BEATS_A_SWING * beat / lead.dt)
    interval, trusted, magnified = beat / LOOKS_A_BEAT, start, MAGNIFIED
    while trusted < until:
        try:
            dt = lead.dt
            lead.step_towards(
                trusted + 1.5 * dt + min(interval, until - trusted), WORK_PER_YIELD // (2 * FINER)
            )
        except Runaway:
            yield Trust(trusted, "step")
            return
        finer.step(shadows, dt / FINER, FINER * round((lead.time - trusted) / dt), trusted)
        points = mechanism.points(np.hstack([shadows, lead.rows[:, :1]]), lead.time)
        strays = np.linalg.norm(points - points[..., :1], axis=1).max(axis=0)
        strays[:-1] /= magnified
        if magnified > 1 and strays[:-1].max() * magnified > GROWN * mechanism.reach:
            shadows[:, 1:] = shadows[:, :1] + (shadows[:, 1:] - shadows[:, :1]) / magnified
            magnified = 1.0
        if not strays.max() <= distance:
            yield Trust(
                min(trusted, until), "rounding" if strays[:-1].max() > ROUNDING_SHARE * strays[-1] else "step"
            )
            return
        trusted = lead.time
        yield Trust(min(trusted, until), None)


def _with_twins(lead: Array, scales: Array, steps: float) -> Array:
    """The lead, then twins that fill its block, where they cost nothing."""
    rows = np.repeat(lead, WIDTH, axis=1)
    last_bits = np.spacing(np.maximum(np.abs(lead[:WORK_ROW]), scales[:, None]))
    last_bits *= MAGNIFIED * max(1.0, sqrt(steps / 12))  # a random walk, of up to half a float each step
    rows[:WORK_ROW, 1:] += last_bits * np.random.default_rng(0).choice([-1, 1], (len(scales), WIDTH - 1))
    return rows
