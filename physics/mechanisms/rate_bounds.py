"""How fast a mechanism can move, which is what the automatic step follows."""

from functools import cached_property
from math import hypot, pi, sqrt
from typing import Protocol, Self

import numpy as np

from physics.arrays import (
    Array,
    PerMember,
    coordinates,
    ensemble_of,
    has_variants,
    rates,
    variants,
    with_variants,
)
from physics.geometry import Geometry, within_limits

POSES = 64

# An exponent. One half would resolve a light link's fast turn as finely as a swing, but the turn is brief,
# so its errors weigh less.
SHARPNESS = 0.35

NUDGE = 1e-6  # of a coordinate's scale
INSTANT = 1e-9  # seconds


class MechanismDynamics(Geometry, Protocol):
    """What the bounds ask of a mechanism. `Mechanism` explains each name."""

    @property
    def may_be_singular(self) -> bool: ...

    def energies(self, rows: Array, t: float = 0.0) -> Array: ...
    def mass_matrices(self, rows: Array, t: float = 0.0) -> Array: ...
    def accelerations(self, rows: Array, t: float = 0.0) -> Array: ...


class FeatureSearch(Protocol):
    work: int  # of one search, in member-stages

    def sides(self, rows: Array, t: float) -> Array:
        """A column of signs for each member, which changes as it passes a place for a narrow feature."""

    def rate(self, before: Array, after: Array, t: float, span: float, least: float = ...) -> float | None:
        """The fastest rate of a narrow feature between two states, or None if they pass no place for one.

        A feature counts only if it changes the speed by the share `least`.
        """


def sample_poses(mechanism: MechanismDynamics) -> Array:
    """The hanging pose, then others all round it: shape (POSES, coordinates).

    Half have their links square to one another, for that is where the mass matrix has its extremes.
    """
    turns = np.random.default_rng(0).uniform(0, 4, (POSES, mechanism.size))
    slides = (turns / 4 - 0.5) * mechanism.reach
    turns[: POSES // 2] = np.floor(turns[: POSES // 2])
    moves = np.where([each.is_angle for each in mechanism.coordinates], turns * pi / 2, slides)
    moves[0] = 0
    poses = within_limits(mechanism, mechanism.hanging + moves)
    if mechanism.may_be_singular:
        # Where a formula is undefined or the mass matrix is singular, the first pose stands in.
        rows = ensemble_of(poses)
        with np.errstate(all="ignore"):
            sign, size = np.linalg.slogdet(mechanism.mass_matrices(rows))
        poses[~((sign > 0) & np.isfinite(size + mechanism.energies(rows)[1]))] = poses[0]
    return poses


class RateBounds:
    """Bounds from the energy, taken over a fixed sample of poses. They hold where all joints turn.

    Its figures are the lead's. Methods that take rows use those of each member's own variant.
    """

    # Whether the fastest rate depends on the energy alone, and so holds for as long as that does.
    follows_energy = True

    def __init__(self, mechanism: MechanismDynamics, rows: Array | None = None) -> None:
        """The `rows` hold the poses, if they are to have a variant."""
        self.mechanism = mechanism
        rows = ensemble_of(sample_poses(mechanism)) if rows is None else rows
        self.poses = coordinates(rows).T.copy()
        self._of_variants: dict[int, Self] = {}
        self.inverse_masses = _inverses(mechanism, rows, 0.0)
        mobility = np.diagonal(self.inverse_masses, axis1=1, axis2=2) / mechanism.scales**2
        # Beside a singular pose it has no bound, so there the worst fifth of the poses is left out.
        greatest = np.quantile(mobility, 0.8 if mechanism.may_be_singular else 1, axis=0)
        self.mobility = float(greatest.max())  # the inverse of the least inertia
        # A light link turns very fast within a narrow range of poses, which takes a finer step.
        self.sharpness: float = float((greatest / mobility.min(axis=0)).max()) ** SHARPNESS
        self.potentials = mechanism.energies(rows)[1]
        self.floor = float(self.potentials.min())

    @cached_property
    def depth(self) -> float:
        """Of the potential, below the pivot's level."""
        return abs(self.floor)

    def free_energy(self, rows: Array, t: float) -> float:
        """The most kinetic energy that any of these members can come to have."""
        return max(self._free_energies(rows, t, self._of_members(rows)))

    def floors(self, rows: Array) -> PerMember:
        """Quick, for any number of members: each one's potential in the lead's lowest pose."""
        numbers = variants(rows)
        if numbers is None:
            return self.floor
        lowest = ensemble_of(self.poses[self.potentials.argmin()])
        return self.mechanism.energies(with_variants(lowest, numbers))[1]

    def fastest_rate(self, rows: Array, t: float, gain: float = 0.0) -> float:
        """The fastest rate of change, per second, that these members can reach with `gain` joules more."""
        members = self._of_members(rows)
        energies = self._free_energies(rows, t, members)
        return max(each._rate_at(energy + gain) for each, energy in zip(members, energies, strict=True))

    def present_rate(self, rows: Array, t: float, gain: float = 0.0) -> float:
        """The rate to resolve. It is the bound itself wherever that can be trusted."""
        return self.fastest_rate(rows, t, gain)

    def determinant_rate(self, rows: Array, t: float) -> float:
        """How fast the mass matrix's determinant changes, per second. At a singular pose it has no bound."""
        if not self.mechanism.may_be_singular:
            return 0.0
        soon = rows.copy()
        coordinates(soon)[:] += INSTANT * rates(rows)
        with np.errstate(all="ignore"):
            now, then = (np.linalg.slogdet(self._watched_masses(each, t))[1] for each in (rows, soon))
            return float(np.nan_to_num(np.abs(then - now), nan=1.0, posinf=1.0).max()) / INSTANT

    def response(self, coupling: Array, rows: Array, t: float) -> float:
        """The largest eigenvalue of M^-1 `coupling`, from above: a damper's rate, a spring's rate squared."""
        return float(np.einsum("pij,ji->p", self._inverse_masses_near(rows, t), coupling).max())

    def _inverse_masses_near(self, rows: Array, t: float) -> Array:
        if not has_variants(rows):
            return self.inverse_masses
        return np.concatenate([each.inverse_masses for each in self._of_members(rows)])

    def _watched_masses(self, rows: Array, t: float) -> Array:
        return self.mechanism.mass_matrices(rows, t)

    def _free_energies(self, rows: Array, t: float, members: list[Self]) -> list[float]:
        """The greatest under each of the bounds of `_of_members`."""
        totals = self.mechanism.energies(rows, t).sum(axis=0)
        greatest = totals.tolist() if has_variants(rows) else [float(totals.max())]
        return [max(0.0, total - each.floor) for each, total in zip(members, greatest, strict=True)]

    def _rate_at(self, free_energy: float) -> float:
        # Half the depth stands for the frequency of small swings, which is there at any energy.
        return sqrt(2 * (free_energy + self.depth / 2) * self.mobility) * self.sharpness

    def _of_members(self, rows: Array) -> list[Self]:
        """The bounds of each, or just these if the rows have no variants. It is meant for a sample."""
        numbers = variants(rows)
        if numbers is None:
            return [self]
        for number in set(numbers.tolist()) - self._of_variants.keys():
            poses = with_variants(ensemble_of(self.poses), number)
            self._of_variants[number] = type(self)(self.mechanism, poses)
        return [self._of_variants[number] for number in numbers.tolist()]


class GeneralRateBounds(RateBounds):
    """For any mechanism: the potential may have no floor, hold stiff springs or depend on time.

    The rate comes from the equations, linearised about the members' present states. It holds only for
    now, so the automatic step also takes trial steps through what comes next. The bound from the energy
    is a guess here, which serves for the members that were not sampled.
    """

    follows_energy = False

    @cached_property
    def depth(self) -> float:
        """Over the sampled poses. With none below the pivot's level, a usual height above the floor."""
        below = min(-self.floor, float(np.ptp(self.potentials)))
        return below if below > 0 else float(np.median(self.potentials)) - self.floor

    def _free_energies(self, rows: Array, t: float, members: list[Self]) -> list[float]:
        kinetic, potential = self.mechanism.energies(rows, t)
        free = kinetic + np.maximum(potential - [each.floor for each in members], 0)
        return list(free.tolist()) if has_variants(rows) else [float(free.max())]

    def present_rate(self, rows: Array, t: float, gain: float = 0.0) -> float:
        mechanism = self.mechanism
        n = mechanism.size
        nudges = NUDGE * np.tile(mechanism.scales, 2)
        around = np.repeat(rows[..., None], 2 * n + 1, axis=2)
        around[range(2 * n), :, range(2 * n)] += nudges[:, None]
        found = mechanism.accelerations(around.reshape(len(rows), -1), t).reshape(n, -1, 2 * n + 1)
        with np.errstate(all="ignore"):
            slopes = ((found[..., :-1] - found[..., -1:]) / nudges[:n, None, None]).transpose(1, 0, 2)
            stiffness = _largest_eigenvalue(slopes[..., :n])
            damping = _largest_eigenvalue(slopes[..., n:])
        turning = rates(rows)[[each.is_angle for each in mechanism.coordinates]]
        return hypot(sqrt(stiffness), damping, np.abs(turning).max(initial=0))

    def _inverse_masses_near(self, rows: Array, t: float) -> Array:
        return _inverses(self.mechanism, rows, t)


def _inverses(mechanism: MechanismDynamics, rows: Array, t: float) -> Array:
    """Of the mass matrices. One that is singular, or overflows, is left out."""
    masses = mechanism.mass_matrices(rows, t)
    with np.errstate(all="ignore"):
        sign, size = np.linalg.slogdet(masses)
    masses = masses[(sign > 0) & np.isfinite(size)]
    return np.linalg.inv(masses).astype(float) if len(masses) else np.full((1, *masses.shape[1:]), np.nan)


def _largest_eigenvalue(matrices: Array) -> float:
    """In size, of any of them, and a little from above: the eighth root of the eighth power's norm."""
    size = float(np.abs(matrices).max())
    if size == 0:
        return 0.0
    powers = np.linalg.matrix_power(matrices / size, 8)
    root: float = float(np.linalg.norm(powers, axis=(1, 2)).max()) ** (1 / 8)
    return size * root
