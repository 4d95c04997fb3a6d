"""The trust horizon: until when the computed motion is the true one, to within a distance.

A shadow of the lead takes a finer step, which shows the step's error. Twins of the shadow start one
float away in each variable, which shows what rounding alone does; no step can outlast those.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from physics.arrays import WORK_ROW, Array
from physics.chaos.dynamics import BURST, Dynamics
from physics.compiled.lanes import WIDTH
from physics.errors import Runaway
from physics.integrate.methods import RK4
from physics.integrate.solver import Solver
from physics.integrate.stepper import Stepper

FINER = 4  # the shadow's steps to each of the lead's, for 1/256 of RK4's error
LOOKS_A_BEAT = 4

# Rounding takes the blame once the twins have strayed this share of the lead's error.
ROUNDING_SHARE = 0.1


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
    shadows, trusted = _with_twins(rows[:, :1], dynamics.scales), start
    interval = dynamics.beat(rows[:, :1], start) / LOOKS_A_BEAT
    while trusted < until:
        try:
            dt = lead.dt
            lead.stride(trusted + 1.5 * dt + min(interval, until - trusted), BURST // (2 * FINER))
        except Runaway:
            yield Trust(trusted, "step")
            return
        finer.step(shadows, dt / FINER, FINER * round((lead.time - trusted) / dt), trusted)
        points = mechanism.points(np.hstack([shadows, lead.rows[:, :1]]), lead.time)
        strays = np.linalg.norm(points - points[..., :1], axis=1).max(axis=0)
        if not strays.max() <= distance:
            yield Trust(
                min(trusted, until), "rounding" if strays[:-1].max() > ROUNDING_SHARE * strays[-1] else "step"
            )
            return
        trusted = lead.time
        yield Trust(min(trusted, until), None)


def _with_twins(lead: Array, scales: Array) -> Array:
    """The lead, then twins that fill its block, where they cost nothing."""
    rows = np.repeat(lead, WIDTH, axis=1)
    last_bits = np.spacing(np.maximum(np.abs(lead[:WORK_ROW]), scales[:, None]))
    rows[:WORK_ROW, 1:] += last_bits * np.random.default_rng(0).choice([-1, 1], (len(scales), WIDTH - 1))
    return rows
