"""How the lead would follow its target under ideal control."""

import numpy as np

from app.run.simulation import Simulation
from physics.arrays import Array, ensemble_of
from physics.control.controller import Controller

TIME_STEP = 1e-7  # seconds, for the error's rate by a forward difference


def ideal_curves(simulation: Simulation, times: Array) -> Array | None:
    """Each joint's error and torque if computed torque had a true model and no limit: (2, times, joints).

    None unless the motors are following a target with the gains kp and kd.
    """
    dynamics = simulation.dynamics
    controller = next((force for force in dynamics.forces if isinstance(force, Controller)), None)
    if controller is None or not (controller.uses("target") and controller.uses("kp")):
        return None
    mechanism = dynamics.mechanism
    joints = mechanism.joints
    start = simulation.motor_state.engaged
    both = controller.ideal_error(mechanism, start.q, start.v, np.append(times, times + TIME_STEP), start.t)
    error, later_error = np.split(both, 2)
    error_rate = (later_error - error) / TIME_STEP
    joint_error = error @ joints.T
    feedback = np.multiply(controller.kp, joint_error) + np.multiply(controller.kd, error_rate @ joints.T)
    target_q, target_v, target_a = controller.reference(mechanism, times)
    acceleration = target_a + feedback @ np.linalg.inv(joints).T

    # Inverse dynamics along that motion: Q = M dv/dt + h + g.
    n = mechanism.size
    rows = ensemble_of(target_q - error, target_v - error_rate)
    h, g, mass = np.split(mechanism.term_rows(rows, start.t)[2:].T, [n, 2 * n], axis=1)
    generalised = np.einsum("tij,tj->ti", mass.reshape(-1, n, n), acceleration) + h + g
    return np.array([joint_error, generalised @ np.linalg.inv(joints)])
