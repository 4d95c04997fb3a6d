"""The force that a mechanism needs from outside if it is not to accelerate, and that force's slopes.

Coordinates are in `Imbalance.scales` here, so that angles and lengths compare, and forces are in joules.
"""

from collections.abc import Sequence

import numpy as np

from physics.arrays import Array, ensemble_of
from physics.forces.dry_friction import without_dry_friction
from physics.forces.force import Force
from physics.mechanisms.mechanism import Mechanism
from physics.mechanisms.moving_parts import STENCIL
from physics.switches import PROBE_TIMES

NUDGE = 2.0**-14  # for differences of fourth order, whose error is then about 1e-12
WIDE_NUDGE = 0.1
FLAT = 1e-9  # below this share of the usual stiffness, a direction has none


class Imbalance:
    """`model_mass` times h + g, less the `forces`, by default its own. Arrays have a row for each state."""

    def __init__(
        self,
        mechanism: Mechanism,
        t: float,
        scales: Array,
        forces: Sequence[Force] | None = None,
        model_mass: float = 1.0,
    ) -> None:
        self.mechanism = mechanism
        self.t = t
        self.scales = scales
        self.model_mass = model_mass
        forces = without_dry_friction(mechanism.own_forces) if forces is None else forces
        self._forces = [*map(mechanism.exertion, forces)]

    def __call__(self, poses: Array, rates: Array | float = 0.0) -> Array:
        mechanism = self.mechanism
        n = mechanism.size
        speeds = np.broadcast_to(rates, poses.shape).reshape(-1, n)
        rows = ensemble_of(poses.reshape(-1, n) * self.scales, speeds * self.scales)
        h, g = mechanism.term_rows(rows, self.t, range(2, 2 + 2 * n)).reshape(2, n, -1)
        force = self.model_mass * (h + g) - sum(exert(rows, self.t) for exert in self._forces)
        return np.asarray(force.T * self.scales).reshape(poses.shape)

    def stiffness(self, poses: Array, nudge: float = NUDGE) -> Array:
        """Its derivative along the coordinates, at rest: a matrix for each pose."""
        return central_slopes(self(poses[:, None, None] + self._nudges(nudge)), nudge)

    def rate_slopes(self, poses: Array) -> Array:
        """Its derivative along the rates, at rest: a matrix for each pose."""
        nudges = self._nudges(NUDGE)
        return central_slopes(self(poses[:, None, None] + 0 * nudges, nudges), NUDGE)

    def usual_stiffness(self, poses: Array, stiffness: Array) -> Array:
        """The largest at each pose. Where there is none, as at the bottom of x^4, it is found further out."""
        nudges = WIDE_NUDGE * np.eye(self.mechanism.size)
        changes = [np.abs(self(poses[:, None] + way * nudges) - self(poses)[:, None]) for way in (1, -1)]
        # The smaller change, since there may be a wall on one side.
        wide = np.nan_to_num(np.fmin(*changes), posinf=0.0) / WIDE_NUDGE
        return np.asarray(np.maximum(np.abs(stiffness), wide).max(axis=(1, 2)))

    def changes_with_time(self, near: Array) -> bool:
        """By the accelerations about that pose, since t may stand in a formula and still change nothing."""
        mechanism = self.mechanism
        t = self.t
        scales = self.scales
        if not mechanism.depends_on_time:
            return False
        offsets, rates = np.random.default_rng(0).uniform(-0.5, 0.5, (2, 8, mechanism.size)) * scales
        rows = ensemble_of(near + offsets, rates)

        def accelerations(time: float) -> Array:
            forces = Imbalance(mechanism, time, scales)((near + offsets) / scales, rates / scales)
            masses = mechanism.mass_matrices(rows, time) * np.outer(scales, scales)
            return np.asarray(np.linalg.pinv(np.nan_to_num(masses)) @ forces[..., None])

        with np.errstate(all="ignore"):
            first, *later = (accelerations(t + delay) for delay in PROBE_TIMES)
            usual = np.nan_to_num(np.abs(first)).max(axis=1, keepdims=True)
            return bool((np.abs(later - first) > FLAT * usual).any())

    def _nudges(self, nudge: float) -> Array:
        nudges: Array = np.multiply.outer(nudge * STENCIL, np.eye(self.mechanism.size))
        return nudges


def central_slopes(forces: Array, nudge: float | Array) -> Array:
    """From the shape (poses, STENCIL, nudged coordinate, force)."""
    ahead, behind, far_ahead, far_behind = forces.transpose(1, 0, 3, 2)
    return np.asarray((8 * (ahead - behind) - (far_ahead - far_behind)) / (12 * nudge))
