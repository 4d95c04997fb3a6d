"""Torques that are held from one sample to the next."""

from dataclasses import dataclass

import numpy as np

from physics.arrays import Array
from physics.forces.force import Demand, Force, MechanismLike
from physics.forces.memory import Memory
from physics.forces.motors import apply_motors


@dataclass(frozen=True)
class HeldTorques(Force):
    """They come from outside, `rate` times a second, through `Solver.hold`. Until then they are 0."""

    rate: float
    limits: tuple[float, ...]  # of each joint's motor

    kernel = apply_motors  # for when it is asked with no memory

    @property
    def memory(self) -> Memory:
        return Memory(held_for=1 / self.rate)

    def settings(self, mechanism: MechanismLike) -> Array:
        return np.zeros(mechanism.size)

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        return Demand(needs_trial_steps=True)

    def generalised(self, mechanism: MechanismLike, torques: Array) -> Array:
        """Of torques with the shape (joints,) or (joints, members): shape (coordinates, 1 or members)."""
        limits = np.array(self.limits)[:, None]
        return np.asarray(mechanism.joints.T @ np.reshape(torques, (len(limits), -1)).clip(-limits, limits))
