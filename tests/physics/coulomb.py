"""True Coulomb friction, by SciPy: each stretch ends where a joint comes to rest or breaks away."""

from itertools import product

import numpy as np
from scipy.integrate import solve_ivp

from tests.physics.lagrange import Derivation

MARGIN = 1e-9  # so that the event which ended a stretch does not also end the next


def follow(mechanism, q, v, until, torque=lambda t, q, v: 0.0):
    """q, v and the heat at `until`. A joint's way is 1 or -1 while it slides, and 0 while it sticks."""
    derived = Derivation(mechanism)
    n = mechanism.size
    joints = derived.joints
    most = np.array([mechanism.values[f"c{k + 1}"] for k in range(n)])

    def solved(t, state, ways):
        """dv/dt, and each joint's dry friction."""
        q, v = state[:n], state[n : 2 * n]
        mass, bias = derived.dynamics(q, v)
        friction = -most * ways
        load = joints.T @ (torque(t, q, v) - derived.friction * (joints @ v) + friction) - bias
        stuck = joints[ways == 0]
        system = np.block([[np.array(mass), -stuck.T], [stuck, np.zeros((len(stuck),) * 2)]])
        found = np.linalg.solve(system, [*load, *np.zeros(len(stuck))])
        friction[ways == 0] = found[n:]
        return found[:n], friction

    def slopes(t, state, ways):
        acceleration, friction = solved(t, state, ways)
        own = joints @ state[n : 2 * n]
        return [*state[n : 2 * n], *acceleration, (derived.friction * own - friction) @ own]

    def margin(t, state, ways):
        speeds = joints @ state[n : 2 * n]
        return np.where(ways, ways * speeds, most - np.abs(solved(t, state, ways)[1])).min() + MARGIN

    def consistent_ways(t, state):
        speeds = joints @ state[n : 2 * n]
        at_rest = np.abs(speeds) < 10 * MARGIN
        state[n : 2 * n] = np.linalg.solve(joints, speeds * ~at_rest)
        for ways in product(
            *([0, 1, -1] if rests else [np.sign(u)] for u, rests in zip(speeds, at_rest, strict=True))
        ):
            ways = np.array(ways, float)
            acceleration, friction = solved(t, state, ways)
            if np.where(ways, ways * (joints @ acceleration) > 0, np.abs(friction) <= most)[at_rest].all():
                return ways
        raise AssertionError("no state of the joints is consistent")

    margin.terminal = True
    t = 0.0
    state = np.array([*q, *v, 0.0], float)
    while t < until:
        ways = consistent_ways(t, state)
        stretch = solve_ivp(
            slopes,
            (t, until),
            state,
            "DOP853",
            events=margin,
            args=(ways,),
            rtol=1e-10,
            atol=1e-12,
            max_step=0.05,
        )
        t, state = stretch.t[-1], stretch.y[:, -1]
    return state
