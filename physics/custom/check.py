"""Looking over a system without running it: whether it is sound, how far it goes, and what holds it."""

from functools import cached_property
from math import pi

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array
from physics.custom.equations import SystemEquations
from physics.custom.parsed import Tie
from physics.errors import InvalidValue
from physics.mechanisms.mechanism import SINGULAR

SAMPLES = 1024
SECONDS = 10.0  # over which moving supports are watched
UNBOUNDED = 6.0  # a system that can go this many times its own size is taken to go on for ever

_NOISE = np.random.default_rng(0).uniform(-1, 1, (16, SAMPLES))


class SystemCheck:
    """`home` holds q and v. If none is given it is the plainest sound pose, at rest."""

    def __init__(
        self, system_equations: SystemEquations, values: Array, angles: list[bool], home: Array | None
    ) -> None:
        self._workings, self._values, self._angles = system_equations, values, np.array(angles)
        self._blueprint, self._n = system_equations.parsed, len(angles)
        self.home = np.zeros((2, self._n)) if home is None else home
        if self.fault(*self.home) is not None:
            self._move_home(given=home is not None)
        self.weights = system_equations.weights(values, *self.home).reshape(-1, 3)
        for k, axis in zip(*np.nonzero(self.weights < 0), strict=True):
            raise self._negative(int(k), "inertia" if axis == 2 else "mass")

    @cached_property
    def reach(self) -> float:
        """As far as any point goes with every angle free, or with the lengths too, on its energy at home."""
        turned = self._poses(0.0)
        size = self._farthest(turned, np.full(SAMPLES, True), SECONDS * _NOISE[-1] ** 2) or 1.0
        if self._angles.all():
            return size
        slid = self._poses(size * 2 * UNBOUNDED * 10 ** (-2 * _NOISE[-2] ** 2))
        energy = self._workings.terms(self._values, *self.home)[:2].sum()
        farthest = self._farthest(slid, self._workings.potential(self._values, slid)[0] <= energy, 0.0)
        return max(size, 1.05 * farthest) if farthest < UNBOUNDED * size else 2 * size

    @cached_property
    def rods(self) -> tuple[Tie, ...]:
        """From each body to the latest point before it that keeps its distance, as a rod would."""
        some = slice(1, 16)
        points = self._points(self._poses(0.1 * self.reach)[:, some], SECONDS * _NOISE[-1, some] ** 2)
        points, parsed, rods = points[:, np.isfinite(points).all(axis=0)], self._blueprint, []
        for end in range(parsed.first_body, len(points)):
            for start in reversed([*range(1 + len(parsed.anchors)), *range(parsed.first_body, end)]):
                lengths = np.abs(points[end] - points[start])
                if len(lengths) > 2 and np.ptp(lengths) < 1e-9 * lengths[0]:
                    rods.append(Tie("rod", start, end))
                    break
        return tuple(rods)

    def _poses(self, slide: Array | float) -> Array:
        """Home, then poses around it. Half keep their angles square, where linkages are stretched out."""
        noise = _NOISE[: self._n]
        turns = pi * np.where(np.arange(SAMPLES) < SAMPLES // 2, noise, np.round(2 * noise) / 2)
        poses = np.where(self._angles[:, None], turns, self.home[0, :, None] + slide * noise)
        poses[:, 0] = self.home[0]
        return poses

    def _points(self, poses: Array, t: Array | float) -> Array:
        x, y = self._workings.points(self._values, poses, (), t).reshape(-1, 2, poses.shape[1]).swapaxes(0, 1)
        return np.where(np.isfinite(x) & np.isfinite(y), x, np.nan) + 1j * np.nan_to_num(y)

    def _farthest(self, poses: Array, allowed: NDArray[np.bool_], t: Array | float) -> float:
        drawn = np.delete(self._points(poses, t), list(self._blueprint.heading_points.values()), axis=0)
        distances = np.nan_to_num(np.abs(drawn[:, allowed])).max(axis=0, initial=0)
        # Where a formula has a pole, as tan has, the few poses beside it are left out.
        most, usual = distances.max(initial=0), np.median(distances) if len(distances) else 0
        return float(most if most < 50 * usual or not usual else 2 * usual)

    def fault(self, q: Array, v: Array, t: float = 0.0) -> int | None:
        """The last coordinate that moves no mass of its own here, or -1 if the terms are not finite."""
        terms, n = self._workings.terms(self._values, q, v, t), self._n
        if not np.isfinite(terms).all():
            return -1
        mass = terms[2 + 2 * n :].reshape(n, n)
        locked = np.abs(mass.diagonal())
        for k in range(n):
            if abs(mass[0, 0]) <= SINGULAR * locked[k]:
                return k
            mass = mass[1:, 1:] - mass[1:, :1] * (mass[:1, 1:] / mass[0, 0])
        return None

    def _move_home(self, given: bool) -> None:
        """Home is not sound. Blame it if other poses are, and otherwise the system."""
        (q, v), names = self.home, self._blueprint.definition.coordinates
        others = [
            q + ~self._angles,
            *(q + size * _NOISE[: self._n, k] for k, size in enumerate([1, 0.1, 10] * 5)),
        ]
        fault, faults = self.fault(q, v), [self.fault(each, 0 * v) for each in others]
        if None in faults and not given:
            self.home = np.array([others[faults.index(None)], v])
        elif None not in faults and (k := max(each or 0 for each in faults)) >= 0:
            moves = self._workings.jacobians(self._values, others[faults.index(k)]).reshape(self._n, -1)[k]
            why = "no x, y or angle changes with it"
            why = "what it moves has none, or other coordinates can undo the move" if moves.any() else why
            raise InvalidValue("coordinates", names[k], f"{names[k]} moves no mass: {why}")
        elif fault is not None and fault >= 0:
            raise InvalidValue("home", q.tolist(), singular_at(names[fault]))
        else:
            raise self._not_finite()

    def _not_finite(self) -> InvalidValue:
        found, q = self._workings.written(self._values, *self.home), self.home[0].tolist()
        pose = ", ".join(map("{} = {:g}".format, self._blueprint.definition.coordinates, q))
        for (key, formula, _), value in zip(self._blueprint.written, found, strict=True):
            if not np.isfinite(value):
                return InvalidValue(key, formula, f"is not a finite, real number at {pose}")
        return InvalidValue("home", q, f"a formula has no finite slope at {pose}")

    def _negative(self, k: int, key: str) -> InvalidValue:
        formula, names = (
            getattr(self._blueprint.definition.bodies[k], key),
            self._blueprint.definition.parameters,
        )
        if formula in names:
            value = float(self._values[names.index(formula)])
            return InvalidValue(formula, value, f"the {key} of body {k + 1} cannot be negative")
        return InvalidValue(f"bodies.{k + 1}.{key}", formula, "cannot be negative")


def singular_at(name: str) -> str:
    return f"the mass matrix is singular in this pose, where {name} moves no mass"
