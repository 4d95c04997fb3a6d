"""A mechanism with its motors and its target, as the planner knows it, and the units that suit it."""

from functools import cached_property, lru_cache
from math import pi, sqrt

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array, coordinates, ensemble_of, rates
from physics.linear.periodic import periodic_angles
from physics.mechanisms.description import SMALLEST
from physics.mechanisms.mechanism import Mechanism
from physics.walls import stopped_at_walls

NUDGE = 1e-5
WALL_SEARCH = 4  # how far from the target a wall is looked for, in `Mechanism.scales`
NEGLIGIBLE = 1e-2  # a rate, as a share of the fastest
WHEEL_SHARE = 0.5  # the most inertia that a wheel has, as a share of the heaviest hinge's
ROUNDING = 1e-10

# In the rig's own units.
UP_POSITION = 0.3
UP_SPEED = 0.5


class Rig:
    """Its units make a rig of any size or mass look alike: `rate`, `lengths` and `torques`."""

    @np.errstate(all="ignore")
    def __init__(self, mechanism: Mechanism, target: tuple[float, ...], limits: tuple[float, ...]) -> None:
        self.model = mechanism.nominal
        self.size = mechanism.size
        self.target = np.array(target)
        self.driven = np.flatnonzero(limits)
        self.limits = np.array(limits)[self.driven]
        self.drives = mechanism.joints[self.driven].T  # from the motors' torques to Q
        self._stops = mechanism.limits

        from_joints = np.linalg.inv(mechanism.joints)
        masses, bias = self._terms(np.r_[target, np.zeros(self.size)][None])
        self.holding = (bias[0] @ from_joints)[self.driven]
        self.mobility = np.diag(self.drives.T @ np.linalg.solve(masses[0], self.drives))
        inertias = np.diag(from_joints.T @ masses[0] @ from_joints)

        is_angle = np.array([each.is_angle for each in mechanism.coordinates])
        heaviest = inertias.max(where=is_angle, initial=0)
        # A reaction wheel spins many turns for one swing of the rest, so it is planned for as a cart is.
        self._is_wheel = is_angle & (inertias < WHEEL_SHARE * heaviest) & self._is_cyclic()
        self.swings = is_angle & ~self._is_wheel
        has_stops = np.isfinite(self._stops).any(axis=0) @ np.abs(mechanism.joints) > 0
        self._is_periodic = periodic_angles(self.model, self.target) & ~has_stops
        self.turns: NDArray[np.bool_] = self._is_periodic & self.swings  # whose errors leave out whole turns
        # Every hinge gets the same unit, so that a torque costs the same wherever the motor is.
        inertias = np.where(self.swings, heaviest, inertias)

        self.rate, self.fastest = self._rates(inertias)  # per second
        pendulum = abs(mechanism.g) / self.rate**2 if mechanism.has_bodies and mechanism.g else np.inf
        self.lengths = np.where(is_angle, heaviest / inertias, np.minimum(mechanism.scales, pendulum))
        self.state_units = np.r_[self.lengths, self.lengths * self.rate]
        self.torques = (inertias * self.lengths * self.rate**2)[self.driven]

    @cached_property
    def travel(self) -> Array:
        """Each joint's least and greatest position, between its stops or the walls of the potential."""
        travel = self._stops.copy()
        for k in np.flatnonzero(~self.swings & np.isinf(travel).all(axis=0)):
            for side, sign in enumerate((-1, 1)):
                far = self.target + sign * WALL_SEARCH * self.model.scales * np.eye(self.size)[k]
                reached = stopped_at_walls(self.model, self.target, far, 0.0)
                if reached[k] != far[k]:
                    travel[side, k] = reached[k]
        return travel

    def target_near(self, q: Array) -> Array:
        """The target, or the pose at whole turns from it that is nearest to q."""
        turns = np.round((q - self.target) / (2 * pi)) * self._is_periodic
        return np.asarray(self.target + 2 * pi * turns)

    def errors(self, q: Array, reference: Array) -> Array:
        """q less the reference, and less any whole turns. Both have the coordinates last."""
        error = q - reference
        return np.asarray(error - 2 * pi * np.round(error / (2 * pi)) * self.turns)

    def is_up(self, rows: Array) -> NDArray[np.bool_]:
        """Whether each member is near the target, and slow. A wheel may stand at any angle."""
        errors = np.hstack([self.errors(coordinates(rows).T, self.target), rates(rows).T]) / self.state_units
        bounds = np.r_[np.where(self._is_wheel, np.inf, UP_POSITION), np.full(self.size, UP_SPEED)]
        return np.asarray((np.abs(errors) < bounds).all(axis=1))

    def accelerations(self, states: Array, torques: Array) -> Array:
        """For states of shape (count, 2 coordinates), and torques of shape (count, motors)."""
        masses, bias = self._terms(states)
        return np.linalg.solve(masses, (torques @ self.drives.T - bias)[..., None])[..., 0].astype(float)

    def linearised(self, states: Array, torques: Array, units: Array) -> tuple[Array, Array]:
        """A and B about each state and torque, in SI units. The `units` size the finite differences."""
        n = self.size
        nudges = NUDGE * units
        around = states[:, None, None] + np.array([1, -1])[:, None, None] * np.diag(nudges)
        moved = self.accelerations(around.reshape(-1, 2 * n), torques.repeat(4 * n, axis=0))
        ahead, behind = moved.reshape(-1, 2, 2 * n, n).transpose(1, 0, 3, 2)
        a = np.zeros((len(states), 2 * n, 2 * n))
        a[:, :n, n:] = np.eye(n)
        a[:, n:] = (ahead - behind) / (2 * nudges)
        b = np.zeros((len(states), 2 * n, len(self.driven)))
        b[:, n:] = np.linalg.solve(self._terms(states)[0], self.drives)
        return a, b

    def _terms(self, states: Array) -> tuple[Array, Array]:
        """M, and the Q that would leave each state with no acceleration."""
        n = self.size
        rows = ensemble_of(states[:, :n], states[:, n:])
        terms = self.model.term_rows(rows)
        bias = terms[2 : 2 + n] + terms[2 + n : 2 + 2 * n]
        for force in self.model.own_forces:
            bias -= self.model.generalised(force, rows)
        return terms[2 + 2 * n :].T.reshape(-1, n, n), bias.T

    def _is_cyclic(self) -> NDArray[np.bool_]:
        """For each coordinate, whether the equations are the same wherever it stands."""
        n = self.size
        offsets = np.random.default_rng(0).uniform(-1, 1, 2 * n) * np.tile(self.model.scales, 2)
        state = np.r_[self.target, np.zeros(n)] + offsets
        masses, bias = self._terms(np.vstack([state, state + np.eye(n, 2 * n)]))
        changes = [np.abs(each[1:] - each[0]) / np.abs(each[0]).max() for each in (masses, bias)]
        return np.asarray(np.column_stack([each.reshape(n, -1) for each in changes]).max(axis=1) < ROUNDING)

    def _rates(self, inertias: Array) -> tuple[float, float]:
        """The slowest rate at which it falls or swings, and the fastest of any small motion."""
        n = self.size
        scales = self.model.scales
        # Gravity has no slope at a level pose, so look a quarter turn away too.
        poses = self.target + np.outer([0, pi / 2, pi], self.swings)
        poses = poses[[self.model.singular_joint(ensemble_of(each)) is None for each in poses]]
        at_rest = np.hstack([poses, 0 * poses])
        a, _ = self.linearised(at_rest, np.zeros((len(poses), len(self.driven))), np.tile(scales, 2))
        a = np.nan_to_num(a, posinf=0, neginf=0)
        squares = np.linalg.eigvals(a[:, n:, :n])
        least = max(NEGLIGIBLE**2 * np.abs(squares).max(), SMALLEST)
        falling = squares[0].real
        for found in (falling[falling > least], np.abs(squares)[np.abs(squares) > least]):
            if len(found):
                return sqrt(found.min()), float(np.abs(np.linalg.eigvals(a)).max())
        # With no gravity and no spring, only the motors set a pace.
        pace = sqrt(np.min(self.limits / (inertias * scales)[self.driven], initial=np.inf))
        rate = pace if pace < np.inf else 2 * pi
        return rate, max(rate, float(np.abs(np.linalg.eigvals(a)).max()))


rig_of = lru_cache(maxsize=16)(Rig)
