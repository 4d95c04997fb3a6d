"""What moves the lead just now: its centres of mass, its balance of forces, and its ideal course."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from app.run.simulation import Simulation
from app.run.timeline import Timeline
from physics.arrays import Array, coordinates, ensemble_of, rates
from physics.dynamics import Terms, terms
from physics.forces.controller import Controller


@dataclass(frozen=True)
class ForceBalance:
    terms: Terms
    applied: Array  # Q, friction included
    acceleration: Array
    parts: dict[str, Array]  # of each joint's torque. The first three add up to the last three.
    usual: float  # the size of a large torque

    @staticmethod
    def of(timeline: Timeline) -> "ForceBalance":
        return _balance(timeline.simulation, timeline.time)


@lru_cache(maxsize=1)  # the panels and marks of one frame share it
def _balance(simulation: Simulation, t: float) -> ForceBalance:
    mechanism, lead = simulation.scene.mechanism, simulation.rows_at(t)[:, :1]
    found = terms(mechanism, coordinates(lead)[:, 0], rates(lead)[:, 0], t)
    hand, motors = (
        sum((mechanism.generalised(force, lead, t)[:, 0] for force in forces if force), 0 * found.h)
        for forces in (
            [simulation.hand],
            [*simulation.motors, *simulation.motor_state.twist_forces(mechanism)],
        )
    )
    applied = found.friction + hand + motors
    inertial = applied - found.h - found.g
    parts = {
        "inertial": inertial, "Coriolis": found.h, "gravity": found.g,
        "friction": found.friction, "hand": hand, "motor": motors,
    }  # fmt: skip
    at_joints = {name: found.at_joints(part) for name, part in parts.items()}
    usual = mechanism.rate_bounds.depth + abs(found.kinetic + found.potential) or 1.0
    return ForceBalance(found, applied, np.linalg.solve(found.M, inertial).astype(float), at_joints, usual)


def ideal_curves(simulation: Simulation, times: Array) -> Array | None:
    """Each joint's error and torque if computed torque had a true model and no limit: (2, times, joints)."""
    mechanism, (start, q, v) = simulation.scene.mechanism, simulation.motor_state.engaged
    if not (simulation.motors and simulation.scene.control.follows):
        return None
    (controller,), instant = simulation.motors, 1e-7
    assert isinstance(controller, Controller)
    both = controller.ideal_error(mechanism, q, v, np.append(times, times + instant), start)
    error, later = np.split(both, 2)
    lag, (wanted_q, wanted_v, wanted_a) = (later - error) / instant, controller.reference(mechanism, times)
    joints, n = mechanism.joints, mechanism.size
    feedback = np.multiply(controller.kp, error @ joints.T) + np.multiply(controller.kd, lag @ joints.T)
    acceleration = wanted_a + feedback @ np.linalg.inv(joints).T
    found = mechanism.term_rows(ensemble_of(wanted_q - error, wanted_v - lag), start)[2:].T
    needed = np.einsum("tij,tj->ti", found[:, 2 * n :].reshape(-1, n, n), acceleration)
    return np.array([error @ joints.T, (needed + found[:, :n] + found[:, n : 2 * n]) @ np.linalg.inv(joints)])


def centre_motion(timeline: Timeline) -> tuple[Array, Array]:
    """Velocities and accelerations, each of shape (parts, 2), from a short step to either side."""
    solver, lead, t = timeline.simulation.solver, timeline.sample_rows[:, :1], timeline.time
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
