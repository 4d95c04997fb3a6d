"""The automatic step's bounds for a typed Lagrangian."""

import numpy as np

from physics.arrays import Array, rates
from physics.mechanisms.rate_bounds import GeneralRateBounds


class LagrangianRateBounds(GeneralRateBounds):
    def _watched_masses(self, rows: Array, t: float) -> Array:
        """Without the coordinates that stand still, since their inertia may pass through 0 harmlessly.

        So a spherical pendulum that swings in a plane can pass through the bottom.
        """
        moves = rates(rows).T != 0
        masses = self.mechanism.mass_matrices(rows, t)
        return np.where(moves[:, :, None] & moves[:, None], masses, np.eye(self.mechanism.size))
