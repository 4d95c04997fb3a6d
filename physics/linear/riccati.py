"""The gain that makes the integral of x' Q x + u' R u least, and the modes for which there is none."""

from typing import NamedTuple

import numpy as np

from physics.arrays import Array
from physics.linear.poles import Poles
from physics.linear.state_space import StateSpace

NO_EFFECT = 1e-8  # as a share of the greatest effect
TAKES_PART = 0.1  # in a mode, as a share of the greatest move
MOST_RESIDUAL = 1e-5  # of Riccati's equation, as a share of its greatest term


class Mode(NamedTuple):
    pole: complex
    coordinates: list[int]  # those that it moves


class OptimalGain(NamedTuple):
    K: Array
    S: Array  # the cost to go is x' S x
    poles: Poles


def unreachable_mode(system: StateSpace, share: float = NO_EFFECT) -> Mode | None:
    """Of the modes that do not die away, the one on which the motors have least effect, if that is none."""
    scales = system.scales
    pushes = system.B[len(scales) :] / scales[:, None]
    pushes = pushes / np.linalg.norm(pushes, axis=0)
    effects: list[tuple[float, Mode]] = []
    for pole in system.eigenvalues[system.eigenvalues.real >= 0].tolist():
        combinations, sizes, _ = np.linalg.svd(np.hstack([_equations_at(system, pole), pushes]))
        shape = np.linalg.solve(system.mass * np.outer(scales, scales), combinations[:, -1])
        effects.append((sizes[-1], _mode(pole, shape)))
    effect, mode = min(effects, key=lambda each: each[0], default=(np.inf, None))
    return mode if effect < share else None


def unweighted_mode(system: StateSpace, state_weights: Array) -> Mode | None:
    """One that neither grows nor dies away, and costs nothing. The best gain would leave it alone."""
    of_q, of_v = np.split(state_weights > 0, 2)
    for pole in system.eigenvalues[system.eigenvalues.real == 0].tolist():
        costs = np.diag(of_q | (of_v & (pole != 0)))
        _, sizes, shapes = np.linalg.svd(np.vstack([_equations_at(system, pole), costs]))
        if sizes[-1] < NO_EFFECT:
            return _mode(pole, shapes[-1])
    return None


@np.errstate(all="ignore")
def optimal_gain(system: StateSpace, state_weights: Array, torque_weights: Array) -> OptimalGain | None:
    """For the diagonals of Q and R. None if rounding leaves no stabilising gain that can be trusted."""
    from scipy.linalg import solve_continuous_are

    # The state, the time and the cost are scaled to about 1, so that a molecule is as easy as a crane.
    n = len(system.scales)
    inputs = system.B / np.sqrt(torque_weights)
    closed_pace = np.sqrt(np.linalg.norm(np.sqrt(state_weights[:n, None]) * inputs[n:]))
    pace = max(closed_pace, np.abs(system.eigenvalues).max()) or 1.0
    units = np.concatenate([system.scales, pace * system.scales])
    a = system.A * units / units[:, None] / pace
    b = inputs / units[:, None] / pace
    strength = np.linalg.norm(b)
    b /= strength
    q = np.diag(state_weights * (units * strength) ** 2)
    try:
        s = solve_continuous_are(a, b, q, np.eye(b.shape[1]))
        k = b.T @ s
        poles = pace * np.linalg.eigvals(a - b @ k).astype(complex)
    except ValueError:  # as LinAlgError is
        return None
    terms = np.array([a.T @ s, s @ a, -k.T @ k, q])
    if poles.real.max() >= 0 or np.abs(terms.sum(axis=0)).max() > MOST_RESIDUAL * max(np.abs(terms).max(), 1):
        return None
    gain = k / units / strength / np.sqrt(torque_weights)[:, None]
    return OptimalGain(gain, s / np.outer(units, units) / (pace * strength**2), poles)


def _equations_at(system: StateSpace, pole: complex) -> Poles:
    """The matrix that a mode's shape makes 0, with entries of about 1."""
    along_q, along_v = system.scaled_slopes
    terms = np.array([pole**2 * np.eye(len(along_q)), -pole * along_v, -along_q])
    return np.asarray(terms.sum(axis=0) / (np.abs(terms).max() or 1.0))


def _mode(pole: complex, shape: Array | Poles) -> Mode:
    return Mode(pole, np.flatnonzero(np.abs(shape) > TAKES_PART * np.abs(shape).max()).tolist())
