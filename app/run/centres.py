"""How the centre of mass of each of the lead's parts is moving."""

from typing import NamedTuple

import numpy as np

from app.run.timeline import Timeline
from physics.arrays import Array
from physics.integrate.step_size import SHORTEST


class CentreMotion(NamedTuple):
    """Each has the shape (parts, 2)."""

    velocities: Array
    accelerations: Array


def centre_motion(timeline: Timeline) -> CentreMotion:
    """From a short step to either side of the present."""
    dt = min(timeline.simulation.solver.latest_dt or SHORTEST, 1e-4)
    before, now, after = (_centres_after(timeline, step) for step in (-dt, 0.0, dt))
    return CentreMotion((after - before) / (2 * dt), (after - 2 * now + before) / dt**2)


def _centres_after(timeline: Timeline, step: float) -> Array:
    dynamics = timeline.simulation.dynamics
    lead = timeline.simulation.full_at(timeline.time)[:, :1].copy()
    dynamics.stepper.step(lead, step, origin=timeline.time)
    points = dynamics.mechanism.points(dynamics.stepper.rows_of(lead), timeline.time + step)[..., 0]
    parts = dynamics.mechanism.parts
    return np.array([points[p.start] + p.centre * (points[p.end] - points[p.start]) for p in parts])
