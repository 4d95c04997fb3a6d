"""Posing a mechanism so that a held point comes as near to the pointer as it can."""

import numpy as np

from physics.arrays import Array
from physics.mechanisms.mechanism import Mechanism


def pose_towards(
    mechanism: Mechanism, part: int, fraction: float, q: Array, target: tuple[float, float], t: float
) -> Array:
    """Damped least squares from q, so the pose changes smoothly and keeps its elbow."""
    # A straight linkage sees no way to a target along itself, until it is bent a little.
    q = q + 1e-4 * (-1) ** np.arange(len(q)) * mechanism.jacobian_of(part, fraction, q[None], t)[0].any(
        axis=0
    )
    for _ in range(200):
        gap = target - mechanism.point_on(part, fraction, q[None], t)[0]
        jacobian = mechanism.jacobian_of(part, fraction, q[None], t)[0]
        # Damping in proportion to the gap keeps it steady when the target is out of reach.
        damping = np.linalg.norm(gap) * np.linalg.norm(jacobian) + 1e-12 * mechanism.reach**2
        change = np.linalg.solve(jacobian.T @ jacobian + damping * np.eye(len(q)), jacobian.T @ gap)
        q += change
        if np.abs(change).max() < 1e-9:
            break
    return q
