"""A and B from SymPy's equations."""

import numpy as np
from scipy.differentiate import jacobian

from tests.physics.lagrange import Derivation


def derived_state_space(mechanism, q, driven):
    """Also returns the torque that each joint needs."""
    derived = Derivation(mechanism)
    n = mechanism.size
    joints = derived.joints
    mass, bias = derived.dynamics(q, np.zeros(n))
    holding = np.linalg.solve(joints.T, bias)
    applied = np.where(np.isin(range(n), driven), holding, 0)

    def slope(state):
        q, v = np.split(state, 2)
        mass, bias = derived.dynamics(q, v)
        return [*v, *np.linalg.solve(mass, joints.T @ (applied - derived.friction * (joints @ v)) - bias)]

    a = jacobian(lambda x: np.apply_along_axis(slope, 0, x), [*q, *np.zeros(n)], initial_step=0.05, maxiter=2)
    b = np.vstack([np.zeros((n, n)), np.linalg.solve(mass, joints.T)])
    return a.df, b[:, driven], holding
