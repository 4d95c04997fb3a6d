"""Viscous friction on each joint's own rate."""

from dataclasses import dataclass

import numpy as np

from physics.arrays import Array, PerMember, may_be_nonzero
from physics.calling import HEAT, Model, Stage, force
from physics.compiled.lanes import Numbers, Rows, splat
from physics.forces.force import Demand, Force, MechanismLike


@force
def apply_friction(damping: Numbers, model: Model, at: Stage, power: Rows) -> None:
    n = model.size
    for i in range(n):
        drag = splat(0.0)
        for j in range(n):
            drag += damping[i * n + j] * at.v[j]
        at.force[i] -= drag
        power[HEAT] += drag * at.v[i]


@dataclass(frozen=True)
class Friction(Force):
    coefficients: tuple[PerMember, ...]

    kernel = apply_friction

    def settings(self, mechanism: MechanismLike) -> Array:
        """Where members differ, those of the greatest friction."""
        greatest = [each.max() if isinstance(each, np.ndarray) else each for each in self.coefficients]
        return np.asarray(mechanism.joints.T @ np.diag(greatest) @ mechanism.joints)

    def member_settings(self, mechanism: MechanismLike) -> list[PerMember]:
        damping: list[PerMember] = [0.0] * mechanism.size**2
        for joint, coefficient in zip(mechanism.joints, self.coefficients, strict=True):
            shares = np.outer(joint, joint).ravel()
            for k in np.flatnonzero(shares):
                damping[k] = damping[k] + shares[k] * coefficient
        return damping

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        return Demand(decay=mechanism.rate_bounds.response(self.settings(mechanism), rows, t))


def joint_friction(*coefficients: PerMember) -> tuple[Force, ...]:
    """The force for these coefficients, one for each joint, or no force if all are 0."""
    return (Friction(coefficients),) if any(map(may_be_nonzero, coefficients)) else ()
