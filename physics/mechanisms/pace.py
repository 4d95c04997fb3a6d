"""How fast a mechanism can move at a given energy, which is what the automatic step follows."""

from math import pi, sqrt
from typing import TYPE_CHECKING

import numpy as np

from physics.arrays import Array, ensemble_of

if TYPE_CHECKING:
    from physics.mechanisms.mechanism import Mechanism

POSES = 64

# One half would resolve the whip as finely as a swing. It is brief, so its errors weigh less.
SHARPNESS = 0.35


class Agility:
    """Bounds taken over a fixed sample of poses.

    Half the poses have their links square to one another, for that is where the mass matrix has
    its extremes.
    """

    # Whether the pace depends on the energy alone, and so holds for as long as that does.
    follows_energy = True

    def __init__(self, mechanism: "Mechanism") -> None:
        self.mechanism = mechanism
        turns = np.random.default_rng(0).uniform(0, 4, (POSES, mechanism.size))
        turns[: POSES // 2] = np.floor(turns[: POSES // 2])
        turns[0] = 0
        self.poses: Array = mechanism.hanging + turns * pi / 2
        rows = ensemble_of(self.poses)
        self.inverse_masses: Array = np.linalg.inv(mechanism.mass_matrices(rows)).astype(float)
        lightness = np.diagonal(self.inverse_masses, axis1=1, axis2=2)
        self.lightness = float(lightness.max())
        # A light link is whipped round within a narrow range of poses, which takes a finer step.
        self.sharpness = float((lightness.max(axis=0) / lightness.min(axis=0)).max()) ** SHARPNESS
        self.floor = float(mechanism.energies(rows)[1].min())

    @property
    def depth(self) -> float:
        """Of the potential, below the pivot's level."""
        return abs(self.floor)

    def free_energy(self, rows: Array, t: float) -> float:
        """The most kinetic energy that any of these members can come to have."""
        return max(0.0, float(self.mechanism.energies(rows, t).sum(axis=0).max()) - self.floor)

    def pace(self, rows: Array, t: float, gain: float = 0.0) -> float:
        """The fastest rate of change, per second, that these members can reach with `gain` joules more."""
        # Half the depth stands for the frequency of small swings, which is there at any energy.
        energy = self.free_energy(rows, t) + gain + self.depth / 2
        return sqrt(2 * energy * self.lightness) * self.sharpness

    def response(self, coupling: Array) -> float:
        """The largest eigenvalue of M^-1 `coupling`, from above: a damper's rate, a spring's rate squared."""
        return float(np.einsum("pij,...ji->p...", self.inverse_masses, coupling).max())
