"""The force that a mechanism needs from outside if it is not to accelerate, and that force's slopes.

Coordinates are in `Imbalance.scales` here, so that angles and lengths compare, and forces are in joules.
"""

import numpy as np

from physics.arrays import Array, ensemble_of
from physics.mechanisms.mechanism import STENCIL, Mechanism

NUDGE = 2.0**-14  # for differences of fourth order, whose error is then about 1e-12
WIDE_NUDGE = 0.1
FLAT = 1e-9  # below this share of the usual stiffness, a direction has none


class Imbalance:
    """h + g, less the mechanism's own forces. Arrays have a row for each state."""

    def __init__(self, mechanism: Mechanism, t: float, scales: Array) -> None:
        self.mechanism = mechanism
        self.t = t
        self.scales = scales
        self._own_forces = [mechanism.exertion(force) for force in mechanism.own_forces]

    def __call__(self, poses: Array, rates: Array | float = 0.0) -> Array:
        mechanism = self.mechanism
        n = mechanism.size
        speeds = np.broadcast_to(rates, poses.shape).reshape(-1, n)
        rows = ensemble_of(poses.reshape(-1, n) * self.scales, speeds * self.scales)
        h, g = mechanism.term_rows(rows, self.t, range(2, 2 + 2 * n)).reshape(2, n, -1)
        force = h + g - sum(exert(rows, self.t) for exert in self._own_forces)
        return np.asarray(force.T * self.scales).reshape(poses.shape)

    def stiffness(self, poses: Array, nudge: float = NUDGE) -> Array:
        """Its derivative along the coordinates, at rest: a matrix for each pose."""
        return _slopes(self(poses[:, None, None] + self._nudges(nudge)), nudge)

    def rate_slopes(self, poses: Array) -> Array:
        """Its derivative along the rates, at rest: a matrix for each pose."""
        nudges = self._nudges(NUDGE)
        return _slopes(self(poses[:, None, None] + 0 * nudges, nudges), NUDGE)

    def usual_stiffness(self, poses: Array, stiffness: Array) -> Array:
        """The largest at each pose. Where there is none, as at the bottom of x^4, it is found further out."""
        nudges = WIDE_NUDGE * np.eye(self.mechanism.size)
        changes = [np.abs(self(poses[:, None] + way * nudges) - self(poses)[:, None]) for way in (1, -1)]
        # The smaller change, since there may be a wall on one side.
        wide = np.nan_to_num(np.fmin(*changes), posinf=0.0) / WIDE_NUDGE
        return np.asarray(np.maximum(np.abs(stiffness), wide).max(axis=(1, 2)))

    def _nudges(self, nudge: float) -> Array:
        nudges: Array = np.multiply.outer(nudge * STENCIL, np.eye(self.mechanism.size))
        return nudges


def _slopes(forces: Array, nudge: float) -> Array:
    """From the shape (poses, STENCIL, nudged coordinate, force)."""
    ahead, behind, far_ahead, far_behind = forces.transpose(1, 0, 3, 2)
    return np.asarray((8 * (ahead - behind) - (far_ahead - far_behind)) / (12 * nudge))
