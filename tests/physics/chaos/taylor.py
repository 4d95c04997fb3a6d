"""The driven pendulum of Taylor's Classical Mechanics, solved by SciPy."""

from math import cos, pi, sin

import numpy as np
from scipy.integrate import odeint

NATURAL = 3 * pi
THRESHOLDS = (1.0663, 1.0793, 1.0821, 1.0827)  # of gamma, where the period doubles


def strobed(gamma, numbers, omega=2 * pi, beta=NATURAL / 4, start=(-pi / 2, 0), t0=0):
    """The angle, from -pi to pi, and its rate at the end of each of these periods."""

    def slopes(state, t):
        angle, rate = state
        return rate, NATURAL**2 * (gamma * cos(omega * t) - sin(angle)) - 2 * beta * rate

    times = t0 + 2 * pi / omega * np.arange(max(numbers) + 1)
    states = odeint(slopes, start, times, rtol=1e-11, atol=1e-11, mxstep=10**5)[list(numbers)]
    states[:, 0] = (states[:, 0] + pi) % (2 * pi) - pi
    return states


def period_of(states, tolerance=1e-5):
    return next(
        (k for k in range(1, len(states) // 2) if np.abs(states[k:] - states[:-k]).max() < tolerance), None
    )
