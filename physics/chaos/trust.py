"""The trust horizon: until when the computed motion is the true one, to within a distance.

A reference run takes a finer step than the lead, which shows the step's error. Twins of the reference start
as far away as rounding carries the lead in its first swing, which shows a limit that no step can outlast.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt
from typing import Literal

import numpy as np

from physics.arrays import Array, state_of
from physics.chaos.dynamics import WORK_PER_YIELD, Dynamics
from physics.compiled.lanes import BLOCK
from physics.errors import Runaway
from physics.integrate.methods import RK4
from physics.integrate.solver import Solver
from physics.integrate.stepper import Stepper

SUBSTEPS = 4  # the reference's steps to each of the lead's, for 1/256 of RK4's error
CHECKS_PER_TIME_SCALE = 4
TIME_SCALES_PER_SWING = 20

# Rounding is the limit once the twins' error is this share of the lead's.
ROUNDING_SHARE = 0.1

# Twins a few floats apart can stall, each step's change being rounded away. So their offsets are held
# this many times too large, until they have grown to MOST_MAGNIFIED_OFFSET of the reach.
MAGNIFICATION = 2.0**12
MOST_MAGNIFIED_OFFSET = 1e-7


@dataclass(frozen=True)
class Trust:
    horizon: float  # the motion is true up to this time
    limit: Literal["step", "rounding"] | None  # what ends it there; None if it was followed no further


def follow_trust(
    dynamics: Dynamics, rows: Array, distance: float, until: float, start: float = 0.0
) -> Iterator[Trust]:
    """For the first of `rows`, with `distance` in metres.

    Pass an ensemble's sample, and its size as `dynamics.count`, to judge the very steps that it takes.
    """
    mechanism = dynamics.mechanism
    method = dynamics.stepper.method
    lead = Solver(dynamics.stepper, rows.copy(), dynamics.dt, start, np.arange(rows.shape[1]), dynamics.count)
    fine_stepper = Stepper(mechanism, method if method.order > RK4.order else RK4, dynamics.forces)
    time_scale = dynamics.time_scale(rows[:, :1], start)
    interval = time_scale / CHECKS_PER_TIME_SCALE
    fine_rows = _with_twins(rows[:, :1], dynamics.scales, TIME_SCALES_PER_SWING * time_scale / lead.dt)
    reference, twins = fine_rows[:, :1], fine_rows[:, 1:]
    magnification = MAGNIFICATION
    trusted = start
    while trusted < until:
        dt = lead.dt
        next_check = trusted + 1.5 * dt + min(interval, until - trusted)
        try:
            lead.step_towards(next_check, WORK_PER_YIELD // (2 * SUBSTEPS))
        except Runaway:
            yield Trust(trusted, "step")
            return
        fine_stepper.step(fine_rows, dt / SUBSTEPS, SUBSTEPS * round((lead.time - trusted) / dt), trusted)

        points = mechanism.points(np.hstack([fine_rows, lead.rows[:, :1]]), lead.time)
        errors = np.linalg.norm(points - points[..., :1], axis=1).max(axis=0)
        rounding_error = errors[:-1].max() / magnification
        step_error = errors[-1]
        if magnification > 1 and rounding_error * magnification > MOST_MAGNIFIED_OFFSET * mechanism.reach:
            twins[:] = reference + (twins - reference) / magnification
            magnification = 1.0
        if not (rounding_error <= distance and step_error <= distance):  # also if either is NaN
            by_rounding = rounding_error > ROUNDING_SHARE * step_error
            yield Trust(min(trusted, until), "rounding" if by_rounding else "step")
            return
        trusted = lead.time
        yield Trust(min(trusted, until), None)


def _with_twins(lead: Array, scales: Array, steps: float) -> Array:
    """The lead, then twins that fill its block, where they cost nothing."""
    rows = np.repeat(lead, BLOCK, axis=1)
    last_bits = np.spacing(np.maximum(np.abs(state_of(lead)), scales[:, None]))
    last_bits *= MAGNIFICATION * max(1.0, sqrt(steps / 12))  # a random walk, up to half a float a step
    state_of(rows)[:, 1:] += last_bits * np.random.default_rng(0).choice([-1, 1], (len(scales), BLOCK - 1))
    return rows
