"""Checking a system without running it: whether it is valid, how far it reaches, and where rods fit."""

from functools import cached_property
from math import pi

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array
from physics.custom.equations import SystemEquations
from physics.custom.parsed import Tie
from physics.errors import InvalidValue
from physics.mechanisms.mechanism import SINGULAR
from swinglab_language import N_, tr

SAMPLES = 1024
SECONDS = 10.0  # over which moving supports are watched
UNBOUNDED = 6.0  # a system that can go this many times its own size is taken to go on for ever

# The faults that are no one coordinate's.
INDEFINITE = -1
NOT_FINITE = -2

# A row for each coordinate. The last two rows choose distances and times.
_NOISE = np.random.default_rng(0).uniform(-1, 1, (16, SAMPLES))
_TIMES = SECONDS * _NOISE[-1] ** 2


class SystemCheck:
    """`home` holds q and v. If none is given it is the simplest valid pose, at rest."""

    def __init__(
        self, equations: SystemEquations, values: Array, is_angle: list[bool], home: Array | None
    ) -> None:
        self._equations = equations
        self._parsed = equations.parsed
        self._values = values
        self._is_angle = np.array(is_angle)
        self._size = len(is_angle)
        self.home = np.zeros((2, self._size)) if home is None else home
        if self.fault(*self.home) is not None:
            self._move_home(given=home is not None)
        self.weights = equations.weights(values, *self.home).reshape(-1, 3)  # mass, mass and inertia
        for k, (mass, _, inertia) in enumerate(self.weights):
            if mass < 0:
                raise self._negative(k, "mass")
            if inertia < 0:
                raise self._negative(k, "inertia")
        if jump := equations.state_jumps.of_energy(values, self.home):
            raise InvalidValue(*jump)

    @cached_property
    def reach(self) -> float:
        """As far as any point goes with every angle free, or with the lengths too, on its energy at home."""
        size = self._farthest(self._poses(0.0), np.full(SAMPLES, True), _TIMES) or 1.0
        if self._is_angle.all():
            return size
        poses = self._poses(size * 2 * UNBOUNDED * 10 ** (-2 * _NOISE[-2] ** 2))
        energy = self._equations.terms(self._values, *self.home)[:2].sum()
        allowed = self._equations.potential(self._values, poses)[0] <= energy
        farthest = self._farthest(poses, allowed, 0.0)
        return max(size, 1.05 * farthest) if farthest < UNBOUNDED * size else 2 * size

    @cached_property
    def rods(self) -> tuple[Tie, ...]:
        """From each body to the latest point before it that keeps its distance, as a rod would."""
        some = slice(1, 16)
        points = self._points(self._poses(0.1 * self.reach)[:, some], _TIMES[some])
        points = points[:, np.isfinite(points).all(axis=0)]
        supports = range(1 + len(self._parsed.anchors))
        first_body = self._parsed.first_body
        rods = []
        for end in range(first_body, len(points)):
            for start in reversed([*supports, *range(first_body, end)]):
                lengths = np.abs(points[end] - points[start])
                if len(lengths) > 2 and np.ptp(lengths) < 1e-9 * lengths[0]:
                    rods.append(Tie("rod", start, end))
                    break
        return tuple(rods)

    def typical_mass(self, equations: SystemEquations) -> float:
        """For each body that is only drawn, so that they have about the Lagrangian's inertia at home."""
        inertia = equations.terms(self._values, *self.home)[2 + 2 * self._size :: self._size + 1].sum()
        levers = np.square(equations.jacobians(self._values, self.home[0])).sum()
        return float(inertia / levers) if 1e-30 < levers < np.inf else 1.0

    def fault(self, q: Array, v: Array, t: float = 0.0) -> int | None:
        """The first coordinate that moves no mass of its own here, or one of the other faults."""
        terms = self._equations.terms(self._values, q, v, t)
        if not np.isfinite(terms).all():
            return NOT_FINITE
        n = self._size
        mass = terms[2 + 2 * n :].reshape(n, n)
        diagonal = np.abs(mass.diagonal())
        if self._parsed.lagrangian is not None:
            sizes = np.sqrt(np.where(diagonal > 0, diagonal, diagonal.max() or 1.0))
            if np.linalg.eigvalsh(mass / sizes / sizes[:, None])[0] < -SINGULAR:
                return INDEFINITE
        for k in range(n):
            if abs(mass[0, 0]) <= SINGULAR * diagonal[k]:
                return k
            mass = mass[1:, 1:] - mass[1:, :1] * (mass[:1, 1:] / mass[0, 0])
        return None

    def reason(self, fault: int) -> str:
        """Why a pose with this fault is not valid."""
        if fault == NOT_FINITE:
            return tr("a formula or its slope is not finite in this pose")
        if fault == INDEFINITE:
            return tr(
                "the mass matrix is not positive definite in this pose: some "
                "motions would have a negative kinetic energy"
            )
        name = self._parsed.definition.coordinates[fault]
        return tr("the mass matrix is singular in this pose, where {name} moves no mass", name=name)

    def _poses(self, slide: Array | float) -> Array:
        """Home, then poses around it. Half have right angles only, where linkages are stretched out."""
        noise = _NOISE[: self._size]
        angles = pi * np.where(np.arange(SAMPLES) < SAMPLES // 2, noise, np.round(2 * noise) / 2)
        poses = np.where(self._is_angle[:, None], angles, self.home[0, :, None] + slide * noise)
        poses[:, 0] = self.home[0]
        return poses

    def _points(self, poses: Array, t: Array | float) -> NDArray[np.complex128]:
        """As x + iy, in shape (points, poses). NaN where a point is undefined."""
        points = self._equations.points(self._values, poses, (), t)
        x, y = points[0::2], points[1::2]
        x = np.where(np.isfinite(x) & np.isfinite(y), x, np.nan)
        return np.asarray(x + 1j * np.nan_to_num(y))

    def _farthest(self, poses: Array, allowed: NDArray[np.bool_], t: Array | float) -> float:
        drawn = np.delete(self._points(poses, t), list(self._parsed.heading_points.values()), axis=0)
        distances = np.nan_to_num(np.abs(drawn[:, allowed])).max(axis=0, initial=0)
        most = distances.max(initial=0)
        usual = np.median(distances) if len(distances) else 0
        # Where a formula has a pole, as tan has, the few poses beside it are left out.
        return float(most if most < 50 * usual or not usual else 2 * usual)

    def _move_home(self, given: bool) -> None:
        """Home is not valid. Report it as the cause if other poses are valid, and otherwise the system."""
        q, v = self.home
        poses = [q + ~self._is_angle]
        poses += [q + size * _NOISE[: self._size, k] for k, size in enumerate([1, 0.1, 10] * 5)]
        faults = [self.fault(pose, 0 * v) for pose in poses]
        if None not in faults:
            k = max(each for each in faults if each is not None)
            if k != NOT_FINITE:
                refusal = self._massless if self._parsed.lagrangian is None else self._unsound_lagrangian
                raise refusal(k, poses[faults.index(k)])
        elif not given:
            self.home = np.array([poses[faults.index(None)], v])
            return
        fault = self.fault(q, v)
        if fault is None or fault == NOT_FINITE:
            raise self._not_finite()
        raise InvalidValue("home", q.tolist(), self.reason(fault))

    def _massless(self, k: int, q: Array) -> InvalidValue:
        name = self._parsed.definition.coordinates[k]
        if self._equations.jacobians(self._values, q).reshape(self._size, -1)[k].any():
            reason = N_(
                "{name} moves no mass: what it moves has none, or other coordinates can undo the move"
            )
        else:
            reason = N_("{name} moves no mass: no x, y or angle changes with it")
        return InvalidValue("coordinates", name, tr(reason, name=name))

    def _unsound_lagrangian(self, fault: int, q: Array) -> InvalidValue:
        definition = self._parsed.definition
        name = definition.coordinates[fault]
        masses = self._equations.terms(self._values, q, 0 * q)[-(self._size**2) :].reshape(self._size, -1)
        if fault == INDEFINITE:
            reason = tr(
                "is not positive definite in its rates: some motions would have a "
                "negative kinetic energy; check its signs, as in T - U"
            )
        elif masses[fault, fault]:
            reason = tr(
                "is singular: the other rates can undo {name}', so {name} is a coordinate too many", name=name
            )
        else:
            reason = tr(
                "is singular: its term in {name}'^2 is missing or 0, so {name} moves no mass", name=name
            )
        return InvalidValue("lagrangian", definition.lagrangian, reason)

    def _not_finite(self) -> InvalidValue:
        q = self.home[0].tolist()
        names = self._parsed.definition.coordinates
        pose = ", ".join(f"{name} = {value:g}" for name, value in zip(names, q, strict=True))
        values = self._equations.written(self._values, *self.home)
        for written, value in zip(self._parsed.written, values, strict=True):
            if not np.isfinite(value):
                return InvalidValue(
                    written.key, written.formula, tr("is not a finite, real number at {pose}", pose=pose)
                )
        return InvalidValue("home", q, tr("a formula has no finite slope at {pose}", pose=pose))

    def _negative(self, k: int, key: str) -> InvalidValue:
        definition = self._parsed.definition
        formula = getattr(definition.bodies[k], key)
        if formula in definition.parameters:
            value = float(self._values[definition.parameters.index(formula)])
            if key == "mass":
                reason = tr("the mass of body {k} cannot be negative", k=k + 1)
            else:
                reason = tr("the inertia of body {k} cannot be negative", k=k + 1)
            return InvalidValue(formula, value, reason)
        return InvalidValue(f"bodies.{k + 1}.{key}", formula, tr("cannot be negative"))
