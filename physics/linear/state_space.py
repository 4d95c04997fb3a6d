"""The equations of motion linearised about a pose at rest: dx/dt = A x + B u.

x is (q - pose, v), and u is what each driven joint gives beyond its holding torque.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from physics.arrays import Array, ensemble_of
from physics.errors import NotApplicable
from physics.forces.dry_friction import without_dry_friction
from physics.forces.force import Force
from physics.linear.eigenmodes import SLOW
from physics.linear.imbalance import FLAT, NUDGE, Imbalance, central_slopes
from physics.linear.length_scale import scales_at
from physics.linear.poles import Poles, tidied
from physics.linear.slopes import ROUNDING, slopes_at
from physics.linear.small_motion import NO_MASS
from physics.mechanisms.mechanism import Mechanism
from physics.mechanisms.moving_parts import STENCIL
from swinglab_language import N_

HELD = 1e-4  # of a joint's usual torque, so that 3.1416 will do for pi


@dataclass(frozen=True, eq=False)
class StateSpace:
    """In SI units and radians."""

    A: Array
    B: Array
    mass: Array
    torque: Array  # what each joint needs to hold the pose
    needs_torque: bool  # beyond what rounding the pose explains
    unheld: list[int]  # the passive joints that need some, counted from 0
    changes_with_time: bool

    @property
    def scales(self) -> Array:
        """A change in each coordinate that moves the same mass, so that they compare in any units."""
        return np.asarray(np.diag(self.mass) ** -0.5)

    @cached_property
    def scaled_slopes(self) -> tuple[Array, Array]:
        """Of dv/dt along q and along v, in the `scales`."""
        n = len(self.scales)
        ratios = self.scales / self.scales[:, None]
        return self.A[n:, :n] * ratios, self.A[n:, n:] * ratios

    @cached_property
    def eigenvalues(self) -> Poles:
        along_q, along_v = self.scaled_slopes
        n = len(along_q)
        poles = np.linalg.eigvals(np.block([[np.zeros((n, n)), np.eye(n)], [along_q, along_v]]))
        if np.linalg.matrix_rank(along_q, rtol=ROUNDING) < n:  # rounding splits a double pole at 0
            poles[np.abs(poles) < SLOW * np.sqrt(np.abs(along_q).max())] = 0
        return tidied(poles)


def smooth_forces(mechanism: Mechanism) -> tuple[Force, ...]:
    """Those of its own that a linear equation can describe."""
    return tuple(without_dry_friction(mechanism.own_forces))


def imbalance_at(
    mechanism: Mechanism, q: Array, t: float, model_mass: float = 1.0, applied: tuple[Force, ...] = ()
) -> Imbalance:
    """With the scales that suit this pose."""
    forces = (*smooth_forces(mechanism), *applied)
    scales = scales_at(Imbalance(mechanism, t, mechanism.scales, forces, model_mass), q)
    return Imbalance(mechanism, t, scales, forces, model_mass)


@lru_cache(maxsize=32)
def state_space(
    mechanism: Mechanism,
    pose: tuple[float, ...],
    driven: tuple[int, ...],
    t: float = 0.0,
    model_mass: float = 1.0,
    applied: tuple[Force, ...] = (),
) -> StateSpace:
    """`driven` counts from 0, and `applied` forces act as well. Raises NotApplicable."""
    n = mechanism.size
    q = np.array(pose)
    # Rounding can make any mechanism singular, so `may_be_singular` is not asked.
    massless = mechanism.singular_joint(ensemble_of(q), t, NO_MASS)
    if massless is not None:
        name = mechanism.coordinates[massless].name
        raise NotApplicable(N_("{name} moves almost no mass at this pose", name=name))
    imbalance = imbalance_at(mechanism, q, t, model_mass, applied)
    scales = imbalance.scales
    mass = _scaled_masses(imbalance, q[None] / scales)[0]
    force, stiffness, damping, usual = slopes_at(imbalance, q / scales, mass)

    to_joints = np.linalg.inv(mechanism.joints.T) / scales
    torque = to_joints @ force
    noise = FLAT * usual.max() * np.abs(to_joints).max(axis=1)
    is_needed = np.abs(torque) > np.maximum(HELD * np.abs(to_joints) @ usual, noise)
    unheld = [k for k in range(n) if is_needed[k] and k not in driven]
    torque[np.abs(torque) <= ROUNDING * np.abs(to_joints) @ usual] = 0
    to_forces = mechanism.joints.T * scales[:, None]
    if unheld:
        acceleration = -np.linalg.solve(mass, to_forces[:, unheld] @ torque[unheld])
        stiffness = stiffness + _slopes_of_inertia(imbalance, q / scales, acceleration)

    to_accelerations = scales[:, None] * np.linalg.inv(mass)
    a = np.eye(2 * n, k=n)
    a[n:] -= to_accelerations @ np.hstack([stiffness / scales, damping / scales])
    b = np.zeros((2 * n, len(driven)))
    b[n:] = to_accelerations @ to_forces[:, list(driven)]
    mass_in_si = mass / np.outer(scales, scales)
    changes = imbalance.changes_with_time(q)
    return StateSpace(a, b, mass_in_si, torque, bool(is_needed.any()), unheld, changes)


def _scaled_masses(imbalance: Imbalance, poses: Array) -> Array:
    scales = imbalance.scales
    masses = imbalance.mechanism.mass_matrices(ensemble_of(poses * scales), imbalance.t)
    return np.asarray(imbalance.model_mass * masses * np.outer(scales, scales))


def _slopes_of_inertia(imbalance: Imbalance, pose: Array, acceleration: Array) -> Array:
    """Of M dv/dt along the coordinates, which counts only away from an equilibrium."""
    n = len(pose)
    around = pose + np.multiply.outer(NUDGE * STENCIL, np.eye(n))
    forces = _scaled_masses(imbalance, around.reshape(-1, n)) @ acceleration
    return np.asarray(central_slopes(forces.reshape(1, -1, n, n), NUDGE)[0])
