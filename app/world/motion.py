"""How the lead's centres of mass are moving."""

import numpy as np

from app.world.timeline import Timeline
from physics.arrays import Array


def centre_motion(timeline: Timeline) -> tuple[Array, Array]:
    """Velocities and accelerations, each of shape (parts, 2), from a short step to either side."""
    solver, lead, t = timeline.simulation.solver, timeline.scouts[:, :1], timeline.time
    mechanism, dt = solver.stepper.mechanism, min(solver.dt, 1e-4)
    centres = []
    for step in (-dt, 0.0, dt):
        moved = lead.copy()
        solver.stepper.step(moved, step, origin=t)
        points = mechanism.points(moved, t + step)[..., 0]
        centres.append(
            [points[p.start] + p.centre * (points[p.end] - points[p.start]) for p in mechanism.parts]
        )
    before, now, after = np.array(centres)
    return (after - before) / (2 * dt), (after - 2 * now + before) / dt**2
