"""The terms of M dv/dt + h + g = Q at one state, and what follows from them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array, ensemble_of, rates
from physics.checks import real_numbers
from physics.degrees import warn_of_degrees_in_pose
from physics.errors import InvalidValue
from physics.forces.force import Force
from physics.mechanisms.mechanism import Mechanism, check_mechanism

JSON_KEYS = (
    "M", "eigenvalues", "h", "C", "g", "J", "tip", "tip_jacobian", "tip_inverse_mass",
    "kinetic", "potential", "friction", "acceleration",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Terms:
    """In SI units and radians, for a mechanism with n coordinates."""

    M: Array
    h: Array  # centrifugal and Coriolis
    C: Array  # in Christoffel's form: C v = h, and dM/dt - 2 C is skew-symmetric
    g: Array
    J: Array  # (links, 3, n): from v to the rates of each link's centre of mass (x, y) and heading
    tip: Array
    tip_jacobian: Array  # (2, n)
    kinetic: float
    potential: float
    friction: Array  # the Q of the mechanism's own friction and stops
    _joints: Array = field(repr=False)

    @property
    def eigenvalues(self) -> Array:
        """Of M, least first."""
        return np.linalg.eigvalsh(self.M).astype(float)

    @property
    def acceleration(self) -> Array:
        """dv/dt with the motors off."""
        return self._solve(self.friction - self.h - self.g)

    @property
    def tip_inverse_mass(self) -> Array:
        """J M^-1 J^T, from a force on the tip to its acceleration. Its eigenvalues are inverse masses."""
        return self.tip_jacobian @ self._solve(self.tip_jacobian.T)

    def forward(self, torque: ArrayLike) -> Array:
        """Forward dynamics: dv/dt under a torque, or a force, at each joint."""
        generalised = self._joints.T @ real_numbers("torque", torque, [self.h.shape])
        return self.acceleration + self._solve(generalised)

    def inverse(self, acceleration: ArrayLike) -> Array:
        """Inverse dynamics: the torque, or force, at each joint that gives this dv/dt."""
        inertial = self.M @ real_numbers("acceleration", acceleration, [self.h.shape])
        return self.at_joints(inertial + self.h + self.g - self.friction)

    def at_joints(self, generalised: Array) -> Array:
        """The joint torques that amount to a generalised force. They differ where angles are absolute."""
        return np.linalg.solve(self._joints.T, generalised).astype(float)

    def as_dict(self) -> dict[str, Any]:
        """As lists and floats, ready for JSON."""
        return {key: (np.asarray(getattr(self, key)) + 0.0).tolist() for key in JSON_KEYS}

    def _solve(self, forces: Array) -> Array:
        return np.linalg.solve(self.M, forces).astype(float)


def terms(mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None = None, t: float = 0.0) -> Terms:
    """The terms of the equation of motion at the state (q, v), by default at rest."""
    state = _state(mechanism, q, v)
    t = float(real_numbers("t", t, [()]))
    mechanism.check_poses(state, t)
    n = mechanism.size
    pose, speeds = state[:n, 0], rates(state)[:, 0]
    warn_of_degrees_in_pose("q", pose, mechanism)
    # h is quadratic in v, so these differences give C exactly, at any size of nudge.
    nudges = mechanism.scales * (np.abs(speeds / mechanism.scales).max() or 1.0)
    more, less = speeds + np.diag(nudges), speeds - np.diag(nudges)
    found = mechanism.term_rows(ensemble_of(pose, np.vstack([speeds, more, -more, less, -less])), t)
    if not np.isfinite(found).all():
        if np.isfinite(found[1, 0]) and speeds.any():
            raise InvalidValue("v", v, "the terms are not finite here")
        raise InvalidValue("q", q, "the terms are not finite here")
    h = found[2 : 2 + n, 1:].reshape(n, 4, n)
    coriolis = (h[:, 0] + h[:, 1] - h[:, 2] - h[:, 3]) / (8 * nudges)
    if not speeds.any():
        coriolis *= 0.0  # at rest, only rounding is left
    frictions = [mechanism.generalised(own, state, t)[:, 0] for own in mechanism.own_forces]
    tip = mechanism.parts[-1].end
    return Terms(
        M=found[2 + 2 * n :, 0].reshape(n, n),
        h=found[2 : 2 + n, 0],
        C=coriolis,
        g=found[2 + n : 2 + 2 * n, 0],
        J=mechanism.link_jacobians(pose, t),
        tip=mechanism.points(state, t, only=tip)[0, :, 0],
        tip_jacobian=mechanism.point_jacobians(pose[None], t)[tip, 0],
        kinetic=float(found[0, 0]),
        potential=float(found[1, 0]),
        friction=sum(frictions, np.zeros(n)),
        _joints=mechanism.joints,
    )


def generalised_force(
    force: Force, mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None = None, t: float = 0.0
) -> Array:
    """The Q that a hand, motors, a controller or friction exerts at one state, from its own kernel."""
    return mechanism.generalised(force, _state(mechanism, q, v), t)[:, 0]


def _state(mechanism: Mechanism, q: ArrayLike, v: ArrayLike | None) -> Array:
    check_mechanism(mechanism)
    shape = [(mechanism.size,)]
    return ensemble_of(real_numbers("q", q, shape), 0.0 if v is None else real_numbers("v", v, shape))
