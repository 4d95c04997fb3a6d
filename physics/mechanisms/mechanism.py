"""What every mechanism is: parameters, coordinates, parts and three equations."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from physics.arrays import Array, Indices, PerMember, has_variants, variants
from physics.calling import Routine
from physics.compiled.kernel import Kernel
from physics.constants import Constants
from physics.errors import InvalidValue
from physics.forces.force import Force
from physics.mechanisms.description import Coordinate, Formulas, Parameter, Values, Variation
from physics.mechanisms.evaluate import CONSTANTS, evaluate, evaluate_blocks, exert
from physics.mechanisms.moving_parts import MovingParts
from physics.mechanisms.rate_bounds import FeatureSearch, GeneralRateBounds, RateBounds
from physics.switches import Switches
from swinglab_language import tr

# Below this share of its diagonal, rounding swamps what is left of the mass matrix.
SINGULAR = 1e-12

# Poses are checked this many at a time, to bound the memory that their mass matrices take.
POSES_PER_CHECK = 4096


class Equations(NamedTuple):
    """Each fills `out` for a block of members; see `physics.calling`."""

    accelerate: Routine  # dv/dt under the generalised force `at.force`
    terms: Routine  # T, U, then h, g and M (row by row) of M dv/dt + h + g = Q
    place: Routine  # x and y of each point in turn


class Mechanism(MovingParts):
    """Immutable. Methods that take `rows` work on an ensemble, laid out as in `physics.arrays`.

    With a `variation`, rows that have variants get each member's own parameters. All else is the lead's.
    """

    name: str  # in scene files
    title: str  # marked for `tr`
    coordinates: tuple[Coordinate, ...]
    parameters: tuple[Parameter, ...]
    equations: Equations
    point_count: int
    formulas = Formulas()
    has_bodies = True  # if not, its one point is a dot on axes of the coordinates, and is not in metres
    extra_cost = 0.0  # of a stage, beyond what its size suggests, in stages of a two-link mechanism
    variation: Variation | None = None  # see `physics.mechanisms.variation`

    # Parameters read as attributes, such as `pendulum.m2`. Each mechanism declares its own, and all have g.
    g: float

    def __init__(self, /, **given: float | None) -> None:
        """Parameters by name. One left out, or None, keeps its default."""
        names = [parameter.name for parameter in self.parameters]
        for name, value in given.items():
            if name not in names:
                reason = tr(
                    "{mechanism} has only the parameters {names}", mechanism=self.name, names=", ".join(names)
                )
                raise InvalidValue(name, value, reason)
        stated = [each for each in self.parameters if given.get(each.name) is not None]
        self._given = {each.name: each.checked(given[each.name]) for each in stated}
        self._values: dict[str, float] = self._with_defaults(self._given)

    def _with_defaults(self, given: Values) -> dict[str, PerMember]:
        values: dict[str, PerMember] = {}
        for parameter in self.parameters:
            value = given.get(parameter.name, parameter.default)
            values[parameter.name] = value(values) if callable(value) else value
        return values

    @property
    def values(self) -> Mapping[str, float]:
        """Every parameter's value."""
        return MappingProxyType(self._values)

    @property
    def given(self) -> Mapping[str, float]:
        """The parameters that were set. The others keep following their defaults."""
        return MappingProxyType(self._given)

    @property
    def parameters_in_use(self) -> list[Parameter]:
        return [each for each in self.parameters if not each.optional or self._values[each.name]]

    def replace(self, /, **changes: float | None) -> Self:
        return type(self)(**{**self._given, **changes})

    def values_of(self, rows: Array) -> Values:
        """Every parameter's value for these members."""
        numbers = variants(rows)
        return self._values if numbers is None else self.values_at(numbers)

    def values_at(self, numbers: Indices) -> Values:
        """Every parameter's value in these variants."""
        assert self.variation
        return self._with_defaults({**self._given, **self.variation.values(numbers)})

    def variant(self, number: int) -> Self:
        """As a mechanism of its own, with no variation. It is kept, so ask only for a few."""
        if number not in self._variants:
            differing = self.variation.values(np.array([number])) if self.variation else {}
            self._variants[number] = self.replace(
                **{name: float(each[0]) for name, each in differing.items()}
            )
        return self._variants[number]

    @cached_property
    def _variants(self) -> dict[int, Self]:
        return {}

    @cached_property
    def extremes(self) -> tuple[Self, ...]:
        """The variants with the least and the greatest values, if it has a variation."""
        return tuple(map(self.variant, self.variation.extremes if self.variation else ()))

    def suspect_variants(self, numbers: Indices) -> Indices:
        """Those that seem invalid, for a mechanism whose extremes can be valid while others are not."""
        return numbers[:0]

    @cached_property
    def nominal(self) -> Self:
        """As a controller knows it: with the lead's parameters, and no payload, dry friction or stops."""
        return self.variant(0) if self.variation else self

    @property
    def size(self) -> int:
        return len(self.coordinates)

    @cached_property
    def constants(self) -> Array:
        return np.array(self.constants_with(self._values), float)

    @abstractmethod
    def constants_with(self, values: Values) -> Sequence[PerMember]:
        """The numbers that the equations read. They are data, so a new value never recompiles."""

    @property
    @abstractmethod
    def reach(self) -> float:
        """How far from the origin it extends, in metres."""

    @cached_property
    def greatest_reach(self) -> float:
        """Of the lead and its extreme variants."""
        return max(each.reach for each in (self, *self.extremes))

    @property
    @abstractmethod
    def hanging(self) -> Array:
        """The coordinates of its lowest pose."""

    @property
    def joints(self) -> Array:
        """The matrix that turns v into each joint's own rate. Its transpose turns torques into Q."""
        return np.eye(self.size)

    @property
    def limits(self) -> Array:
        """The least and the greatest value of each joint's own position: shape (2, coordinates)."""
        return np.outer([-np.inf, np.inf], np.ones(self.size))

    @property
    def may_be_singular(self) -> bool:
        """Whether there could be a pose with a singular mass matrix, which runs must then watch for."""
        return True

    @property
    def depends_on_time(self) -> bool:
        return False

    @cached_property
    def scales(self) -> Array:
        """A large change in each coordinate: a radian, or the reach."""
        return np.array([1.0 if each.is_angle else self.reach for each in self.coordinates])

    @cached_property
    def own_forces(self) -> tuple[Force, ...]:
        return self.forces_with(self._values)

    def forces_with(self, values: Values) -> tuple[Force, ...]:
        """Forces outside the potential that belong to the mechanism, such as friction."""
        return ()

    @property
    def switches(self) -> Switches | None:
        """The instants at which its equations or its own forces jump or have a corner, if any."""
        return None

    @property
    def narrow_features(self) -> FeatureSearch | None:
        """A search for features that a step could jump, if its equations can have any."""
        return None

    def carried(self, rows: Array, start: float, end: float) -> Array:
        """The state after any jump of its masses or potential between two times that all but coincide."""
        return rows

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        return (evaluate_blocks, exert, *self.equations, *self.varied_kernels)

    @property
    def varied_kernels(self) -> tuple[Kernel, ...]:
        if self.variation is None:
            return ()
        forces = self.forces_with(self.values_at(np.zeros(1, np.intp)))
        return tuple(each.varied for each in (*self.equations, *(force.kernel for force in forces)))

    @cached_property
    def rate_bounds(self) -> RateBounds:
        return GeneralRateBounds(self)

    def energies(self, rows: Array, t: float = 0.0) -> Array:
        """Kinetic and potential energy: shape (2, members)."""
        return self.term_rows(rows, t, range(2))

    def mass_matrices(self, rows: Array, t: float = 0.0) -> Array:
        """Shape (members, coordinates, coordinates)."""
        n = self.size
        return self.term_rows(rows, t, range(2 + 2 * n, 2 + 2 * n + n * n)).T.reshape(-1, n, n)

    def term_rows(self, rows: Array, t: float = 0.0, wanted: range | None = None) -> Array:
        """The rows of the `terms` equation, or the `wanted` ones."""
        outputs = 2 + 2 * self.size + self.size**2
        return self._evaluate(self.equations.terms, outputs, rows, t, wanted or range(outputs))

    def accelerations(self, rows: Array, t: float = 0.0) -> Array:
        """dv/dt with no force at all, not even friction: shape (coordinates, members)."""
        return self._evaluate(self.equations.accelerate, self.size, rows, t, range(self.size))

    def _evaluate(self, equation: Routine, outputs: int, rows: Array, t: float, wanted: range) -> Array:
        if has_variants(rows):
            constants = Constants.of(self.constants_with(self.values_of(rows)))
        else:
            constants = Constants(self.constants)
        return evaluate(equation, constants, outputs, rows, t, wanted)

    def generalised(self, force: Force, rows: Array, t: float = 0.0) -> Array:
        """The Q that a force exerts, always with the lead's parameters: shape (coordinates, members)."""
        return self.exertion(force)(rows, t)

    def exertion(self, force: Force) -> Callable[..., Array]:
        """`generalised`, packed once for many calls. It also takes the force's memory, and a Q to add to."""
        _, terms, place = self.equations
        settings_start = CONSTANTS + len(self.constants)
        header = [force.kernel.address, self.size, terms.address, place.address, settings_start]
        packed = Constants(np.concatenate([header, self.constants, force.settings(self).ravel()]))

        def exerted(rows: Array, t: float, memory: Array | None = None, others: PerMember = 0.0) -> Array:
            given = np.empty((2 * self.size, rows.shape[1]))
            given[: self.size] = 0.0 if memory is None else memory
            given[self.size :] = others
            return evaluate(exert, packed, len(given), rows, t, range(self.size), given)

        return exerted

    def singular_joint(self, rows: Array, t: float = 0.0, share: float = SINGULAR) -> int | None:
        """The outermost coordinate that, for some member, can move while moving (next to) no mass."""
        masses = self.mass_matrices(rows, t) * np.outer(self.scales, self.scales)
        locked = np.diagonal(masses, axis1=1, axis2=2)
        least = share * (locked + share * locked.max(axis=1, keepdims=True))
        for k in reversed(range(self.size)):
            # What is left is the inertia at joint k with the joints beyond it free.
            if (masses[:, k, k] <= least[:, k]).any():
                return k
            masses = masses[:, :k, :k] - masses[:, :k, k:] * (masses[:, k:, :k] / masses[:, k:, k:])
        return None

    def check_poses(self, rows: Array, t: float = 0.0) -> None:
        """Raise InvalidValue if the mass matrix is singular for any member."""
        if not self.may_be_singular:
            return
        for first in range(0, rows.shape[1], POSES_PER_CHECK):
            some = rows[:, first : first + POSES_PER_CHECK]
            k = self.singular_joint(some, t)
            if k is not None:
                shown = some[: self.size, 0].tolist() if rows.shape[1] == 1 else "..."
                raise InvalidValue("q", shown, self.why_singular(k))

    def why_singular(self, k: int) -> str:
        return tr(
            "the mass matrix is singular in this pose, where link {k} has no inertia along {name}",
            k=k + 1,
            name=self.coordinates[k].name,
        )

    def points(self, rows: Array, t: float = 0.0, only: int | None = None) -> Array:
        """Where each point is, or `only` one of them: shape (points, 2, members)."""
        outputs = 2 * self.point_count
        wanted = range(outputs) if only is None else range(2 * only, 2 * only + 2)
        placed = self._evaluate(self.equations.place, outputs, rows, t, wanted)
        return placed.reshape(len(wanted) // 2, 2, -1)

    # Hidden from the type checker, which would otherwise accept any misspelt attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> float:  # not translated
            if name in self.__dict__.get("_values", ()):
                return self._values[name]
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

        def __setattr__(self, name: str, value: object) -> None:  # not translated
            if name in self.__dict__.get("_values", ()):
                raise AttributeError(f"a mechanism is immutable; use .replace({name}={value!r})")
            super().__setattr__(name, value)

    def __deepcopy__(self, copies: object) -> Self:
        return self

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and (repr(other), other.variation) == (repr(self), self.variation)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self._given.items())
        return f"{type(self).__name__}({arguments})"


def check_mechanism(mechanism: object) -> None:
    if not isinstance(mechanism, Mechanism):
        raise InvalidValue(
            "mechanism", mechanism, tr("must be a mechanism, such as physics.DoublePendulum()")
        )
