"""SciPy's answers, on equations that SymPy derived."""

import numpy as np
from scipy.integrate import solve_ivp

from tests.physics.lagrange import Derivation


def solved(mechanism, q, v, until, push=lambda t: 0.0, tolerance=1e-11, **options):
    """Without friction, under the generalised force `push(t)`."""
    dynamics = Derivation(mechanism).dynamics

    def slope(t, state):
        ((a, b), (_, d)), bias = dynamics(state[:2], state[2:])
        first, second = push(t) - np.array(bias)
        determinant = a * d - b * b
        return [*state[2:], (d * first - b * second) / determinant, (a * second - b * first) / determinant]

    return solve_ivp(slope, (0, until), [*q, *v], "DOP853", rtol=tolerance, atol=tolerance, **options)
