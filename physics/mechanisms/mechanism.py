"""What every mechanism is: parameters, coordinates, parts and three equations."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple, Self

import numpy as np

from physics.arrays import Array, ensemble_of
from physics.compiled.kernel import Callback, Kernel
from physics.errors import InvalidValue
from physics.forces.force import Force
from physics.mechanisms.description import Coordinate, Parameter, Part
from physics.mechanisms.evaluate import evaluate, evaluate_blocks
from physics.mechanisms.pace import Agility


class Equations(NamedTuple):
    """Each fills `out` for a block of members; see `physics.compiled.calling`."""

    accelerate: Callback  # dv/dt under the generalised force `at.force`
    terms: Callback  # T, U, then h, g and M (row by row) of M dv/dt + h + g = Q
    place: Callback  # x and y of each point in turn


class Mechanism(ABC):
    """Immutable. Methods that take `rows` work on an ensemble, laid out as in `physics.arrays`."""

    name: str  # in scene files
    title: str
    coordinates: tuple[Coordinate, ...]
    parameters: tuple[Parameter, ...]
    equations: Equations
    point_count: int

    def __init__(self, **given: float | None) -> None:
        """Parameters by name. One left out, or None, keeps its default."""
        names = [parameter.name for parameter in self.parameters]
        for name in given.keys() - names:
            raise InvalidValue(name, given[name], f"{self.name} has only the parameters {', '.join(names)}")
        values: dict[str, float] = {}
        for parameter in self.parameters:
            value, default = given.get(parameter.name), parameter.default
            if value is not None:
                values[parameter.name] = parameter.checked(value)
            else:
                values[parameter.name] = default(values) if callable(default) else default
        self._values = values
        self._given = {name: values[name] for name in names if given.get(name) is not None}

    @property
    def values(self) -> Mapping[str, float]:
        """Every parameter's value."""
        return MappingProxyType(self._values)

    @property
    def given(self) -> Mapping[str, float]:
        """The parameters that were set. The others keep following their defaults."""
        return MappingProxyType(self._given)

    def replace(self, **changes: float | None) -> Self:
        return type(self)(**{**self._given, **changes})

    @property
    def size(self) -> int:
        return len(self.coordinates)

    @property
    @abstractmethod
    def constants(self) -> Array:
        """The numbers that the equations read. They are data, so a new value never recompiles."""

    @property
    @abstractmethod
    def parts(self) -> tuple[Part, ...]: ...

    @property
    @abstractmethod
    def reach(self) -> float:
        """How far from the origin it extends, in metres."""

    @property
    @abstractmethod
    def hanging(self) -> Array:
        """The coordinates of its lowest pose."""

    @property
    def joints(self) -> Array:
        """The matrix that turns v into each joint's own rate. Its transpose turns torques into Q."""
        return np.eye(self.size)

    @property
    def own_forces(self) -> tuple[Force, ...]:
        """Forces outside the potential that belong to the mechanism, such as friction."""
        return ()

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        return (evaluate_blocks, *self.equations)

    @cached_property
    def agility(self) -> Agility:
        return Agility(self)

    def energies(self, rows: Array, t: float = 0.0) -> Array:
        """Kinetic and potential energy: shape (2, members)."""
        return self._terms(rows, t, range(2))

    def mass_matrices(self, rows: Array, t: float = 0.0) -> Array:
        """Shape (members, coordinates, coordinates)."""
        n = self.size
        return self._terms(rows, t, range(2 + 2 * n, 2 + 2 * n + n * n)).T.reshape(-1, n, n)

    def points(self, rows: Array, t: float = 0.0, only: int | None = None) -> Array:
        """Where each point is, or `only` one of them: shape (points, 2, members)."""
        outputs = 2 * self.point_count
        wanted = range(outputs) if only is None else range(2 * only, 2 * only + 2)
        placed = evaluate(self.equations.place, self.constants, outputs, rows, t, wanted)
        return placed.reshape(len(wanted) // 2, 2, -1)

    def point_on(self, part: int, fraction: float, q: Array, t: float = 0.0) -> Array:
        """The point a fraction of the way along a part, for q of shape (poses, coordinates): (poses, 2)."""
        points, held = self.points(ensemble_of(q), t), self.parts[part]
        return ((1 - fraction) * points[held.start] + fraction * points[held.end]).T

    def jacobian_of(self, part: int, fraction: float, q: Array, t: float = 0.0) -> Array:
        """The derivative of `point_on` by central differences: shape (poses, 2, coordinates)."""
        nudge = 1e-6 * np.diag([1.0 if each.is_angle else self.reach for each in self.coordinates])
        around = q[:, None, None] + np.stack([nudge, -nudge])
        moved = self.point_on(part, fraction, around.reshape(-1, self.size), t).reshape(len(q), 2, -1, 2)
        return (moved[:, 0] - moved[:, 1]).transpose(0, 2, 1) / (2 * np.diag(nudge))

    def _terms(self, rows: Array, t: float, wanted: range) -> Array:
        outputs = 2 + 2 * self.size + self.size**2
        return evaluate(self.equations.terms, self.constants, outputs, rows, t, wanted)

    def __getattr__(self, name: str) -> Any:
        """Parameters read as attributes: `pendulum.m2`."""
        if name in self.__dict__.get("_values", ()):
            return self._values[name]
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __setattr__(self, name: str, value: object) -> None:
        if name in self.__dict__.get("_values", ()):
            raise AttributeError(f"a mechanism is immutable; use .replace({name}={value!r})")
        super().__setattr__(name, value)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and repr(other) == repr(self)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self._given.items())})"
