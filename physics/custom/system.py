"""Custom: a Mechanism made from formulas for where its bodies are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from math import pi
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array, Indices, PerMember, coordinates, has_variants, rates
from physics.checks import real_numbers
from physics.compiled.kernel import Kernel
from physics.custom import gravity
from physics.custom.check import NOT_FINITE, SystemCheck, singular_at
from physics.custom.definition import MOST_COORDINATES, MOST_PARAMETERS, Body, Formula, define, name_table
from physics.custom.dimensions import inferred_units
from physics.custom.equations import OwnForces, equations_of
from physics.custom.jumps import after_jump
from physics.custom.narrow import NarrowFeatures
from physics.custom.parsed import Tie
from physics.custom.variants import numbers_of, switches_of
from physics.degrees import warn_of_degrees, warn_of_degrees_in_pose
from physics.errors import InvalidValue, warn
from physics.forces.force import Force
from physics.formulas.switch_search import first_switch
from physics.mechanisms.description import LARGEST, Coordinate, Formulas, Parameter, Part, Values
from physics.mechanisms.links import GRAVITY
from physics.mechanisms.mechanism import Equations, Mechanism
from physics.switches import Switches

Paths = Sequence[Any] | None
REACH = Parameter("reach", "reach", "m", 1.0, (0.0, 0.0), "positive")


class Custom(Mechanism):
    """Any planar system. A formula is text, a number or a SymPy expression.

    Formulas use the `coordinates`, the `parameters` and the time t. Gravity g pulls every body along -y,
    and `potential` is added to that. `dissipation` is Rayleigh's function of the rates, written a'.

    The rest leaves the equations alone. `anchors` names further points, and `rods`, `springs`, `strings`
    and `rails` list paths through points, for drawing. `units` says whether a coordinate is in rad or m,
    and labels parameters whose unit the formulas leave open; `ranges` are those of their sliders. `home`
    is a typical q, or (q, v), from which the `reach` is estimated. With `quiet`, there is no
    PhysicsWarning about what was probably not meant.
    """

    name = "custom"
    title = "Custom system"
    formulas = Formulas(h="d/dt (∂T/∂v) − M dv/dt − ∂T/∂q", where=("Jₖ = ∂(xₖ, yₖ, angleₖ)/∂q",))

    def __init__(
        self, coordinates: Sequence[Any], bodies: Sequence[Body | Mapping[str, Any]],
        parameters: Mapping[Any, float | None] | None = None, *,
        potential: Formula = None, dissipation: Formula = None,
        anchors: Mapping[str, Sequence[Formula]] | None = None,
        rods: Paths = None, springs: Paths = None, strings: Paths = None, rails: Paths = None,
        units: Mapping[Any, str] | None = None, ranges: Mapping[Any, Sequence[float]] | None = None,
        home: ArrayLike | None = None, reach: float | None = None, quiet: bool = False,
    ) -> None:  # fmt: skip
        given = name_table("parameters", parameters, MOST_PARAMETERS)
        names = [*(each for each in given if each != "g"), "g"]
        ties = {"rods": rods, "springs": springs, "strings": strings, "rails": rails}
        self.definition = define(coordinates, names, bodies, potential, dissipation, anchors, ties)
        self.system_equations = equations_of(self.definition)
        self.parsed = self.system_equations.parsed
        self.extra_cost = self.system_equations.cost
        self.point_count = self.parsed.first_body + len(self.definition.bodies)
        self._units = _checked_units(units, self.definition.coordinates, names)
        self.coordinates = tuple(
            Coordinate(each, each, self._units.get(each, unit))
            for each, unit in zip(self.definition.coordinates, self.parsed.units, strict=True)
        )
        spans = _checked_ranges(ranges, names)
        known = self._units | {each.name: each.unit for each in self.coordinates} | {"g": GRAVITY.unit}
        known |= inferred_units(self.parsed, tuple(known.items()))
        self.parameters = tuple(
            self._parameter(each, known.get(each, ""), given.get(each), spans.get(each)) for each in names
        )
        self._reach = None if reach is None else REACH.checked(reach)
        super().__init__(**given)
        self._numbers = np.array(list(self.values.values()))
        is_angle = [each.is_angle for each in self.coordinates]
        state = None if home is None else _checked_home(home, self.size)
        self._check = SystemCheck(self.system_equations, self._numbers, is_angle, state)
        self._quiet = quiet
        if not quiet:
            self._warn()

    if TYPE_CHECKING:
        # The user names the parameters, so no list of names can be declared.
        def __getattr__(self, name: str) -> float: ...

    @property
    def arguments(self) -> dict[str, Any]:
        """What makes this system again, beside its parameters, as plain lists and dicts."""
        definition = self.definition
        home = self._check.home
        spans = {each.name: each.usual for each in self.parameters if each is not GRAVITY}
        arguments = {
            "coordinates": definition.coordinates,
            "potential": definition.potential,
            "dissipation": definition.dissipation,
            **dict(definition.ties),
            "home": (home if home[1].any() else home[0]).tolist(),
            "reach": self._reach,
            "anchors": dict(definition.anchors) or None,
            "units": self._units or None,
            "ranges": spans or None,
            "bodies": [body.given for body in definition.bodies],
        }
        return {key: _with_lists(value) for key, value in arguments.items() if value is not None}

    def replace(self, /, **changes: float | None) -> Self:
        for name, value in changes.items():
            if name not in self.values:
                raise InvalidValue(name, value, f"the parameters are {', '.join(self.values)}")
        return type(self)(parameters={**self.given, **changes}, quiet=self._quiet, **self.arguments)

    @cached_property
    def equations(self) -> Equations:  # type: ignore[override]
        return Equations(*(self.system_equations.source.kernels[each] for each in Equations._fields))

    def constants_with(self, values: Values) -> list[PerMember]:
        return self.system_equations.constants.results(numbers_of(values))

    def suspect_variants(self, numbers: Indices) -> Indices:
        """A formula for a mass need not be least at either end."""
        values = numbers_of(self.values_at(numbers))
        q, v = np.broadcast_to(self._check.home[..., None], (2, self.size, len(numbers)))
        is_negative = (self.system_equations.weights(values, q, v) < 0).any(axis=0)
        terms = self.system_equations.terms(values, q, v)
        is_massless = (terms[2 + 2 * self.size :: self.size + 1] == 0).any(axis=0)
        return numbers.compress(is_negative | is_massless | ~np.isfinite(terms).all(axis=0))

    def _numbers_of(self, rows: Array) -> list[PerMember]:
        return numbers_of(self.values_of(rows))

    def forces_with(self, values: Values) -> tuple[Force, ...]:
        if "exert" not in self.system_equations.source.kernels:
            return ()
        return (OwnForces(self.system_equations, numbers_of(values)),)

    @property
    def depends_on_time(self) -> bool:
        return any(each.tree.uses("t") for each in self.parsed.written)

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        searches = (first_switch,) if self.switches else ()
        return (*super().kernels, *(force.kernel for force in self.own_forces), *searches)

    @cached_property
    def switches(self) -> Switches | None:
        guards = self.system_equations.guards
        return switches_of(self, guards) if guards else None

    @cached_property
    def narrow_features(self) -> NarrowFeatures | None:
        equations = self.system_equations
        if equations.markers is None:
            return None
        return NarrowFeatures(equations.markers, self._numbers_of, self.scales)

    def carried(self, rows: Array, start: float, end: float) -> Array:
        momenta = self.system_equations.momenta
        if momenta is None or start == end:
            return rows
        numbers = self._numbers_of(rows)
        before, after = (momenta(numbers, coordinates(rows), rates(rows), t) for t in (start, end))
        return after_jump(self, rows, start, end, before - after)

    @property
    def ties(self) -> tuple[Tie, ...]:
        """Unless any rods, springs or strings are listed, rods are drawn wherever there could be one."""
        if dict(self.definition.ties).keys() - {"rails"}:
            return self.parsed.ties
        return self.parsed.ties + self._check.rods

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        """One for each body, from the point that it hangs from, if any."""
        joined = [sorted([tie.start, tie.end]) for tie in self.ties if tie.kind != "rail"]
        masses, _, inertias = self._check.weights.T.tolist()
        if not any(masses):  # flywheels alone still have a size
            masses = inertias
        parts = []
        for end, mass in enumerate(masses, self.parsed.first_body):
            start = next((earlier for earlier, later in joined if later == end), end)
            parts.append(Part("rod", start, end, mass, 1.0))
        return tuple(parts)

    @property
    def gyrations(self) -> list[float]:
        """Each body's radius of gyration."""
        weights = self._check.weights.tolist()
        return [(inertia / mass) ** 0.5 if mass else 0.0 for mass, _, inertia in weights]

    @property
    def reach(self) -> float:
        return self._reach or self._check.reach

    @property
    def hanging(self) -> Array:
        """Its home: a potential that a user writes need have no lowest pose."""
        return self._check.home[0, :].copy()

    @property
    def repeats_gravity(self) -> bool:
        """Whether the potential seems to hold the gravity that is built in."""
        if self.definition.potential is None:
            return False
        return gravity.repeats_gravity(self.parsed, self._numbers, self.hanging, self.scales)

    def link_jacobians(self, q: Array, t: float = 0.0) -> Array:
        columns = self.system_equations.jacobians(self._numbers, q.T, (), t)
        return columns.reshape(self.size, -1, 3, len(q)).transpose(3, 1, 2, 0)

    def check_poses(self, rows: Array, t: float = 0.0) -> None:
        """One pose needs no kernel, so a scene loads before anything is compiled."""
        if rows.shape[1] > 1 or has_variants(rows):
            super().check_poses(rows, t)
            return
        q = rows[: self.size, 0]
        fault = self._check.fault(q, np.zeros(self.size), t)
        if fault == NOT_FINITE:
            raise InvalidValue("q", q.tolist(), "a formula or its slope is not finite in this pose")
        if fault is not None:
            raise InvalidValue("q", q.tolist(), self.why_singular(fault))

    def why_singular(self, k: int) -> str:
        return singular_at(self.coordinates[k].name)

    def _warn(self) -> None:
        if self.repeats_gravity:
            warn(f"potential = {self.definition.potential!r}: {gravity.ADVICE}")
        warn_of_degrees_in_pose("home", self.hanging, self)
        for each in self.parameters:
            if each.unit == "rad":
                warn_of_degrees(each.name, self.values[each.name])
        for key, _, angle in self.parsed.bare_angles():
            warn_of_degrees(key, angle)

    def _parameter(self, name: str, unit: str, value: object, span: tuple[float, float] | None) -> Parameter:
        if name == "g":
            return GRAVITY if span is None else replace(GRAVITY, usual=span)
        number = Parameter(name, name, unit, 0.0, (0.0, 0.0), "any").checked(value)
        return Parameter(name, name, unit, number, span or _usual_range(number, unit), "any")

    def __reduce__(self) -> tuple[Any, ...]:
        make = partial(type(self), parameters=dict(self.given), quiet=True, **self.arguments)
        return make, (), {"variation": self.variation}

    def __repr__(self) -> str:
        listed = {"parameters": dict(self.given), **self.arguments}
        arguments = ", ".join(f"{key}={value!r}" for key, value in listed.items())
        return f"Custom({arguments})"


def _usual_range(value: float, unit: str) -> tuple[float, float]:
    """Around the value, and clear of 0, where a mass or a length would vanish."""
    if unit == "rad":
        return min(-pi, value), max(pi, value)
    low, high = sorted(float(f"{np.clip(value * factor, -LARGEST, LARGEST):.2g}") for factor in (0.1, 5))
    return (low, high) if value else (0.0, 1.0)


def _checked_units(given: object, coordinates: Sequence[str], parameters: Sequence[str]) -> dict[str, Any]:
    units = name_table("units", given, MOST_COORDINATES + MOST_PARAMETERS)
    for name, unit in units.items():
        if name not in (*coordinates, *parameters):
            raise InvalidValue(f"units.{name}", unit, f"{name} is neither a coordinate nor a parameter")
        if name in coordinates and unit not in ("rad", "m"):
            raise InvalidValue(f"units.{name}", unit, 'a coordinate is in "rad" or "m"')
        if not (isinstance(unit, str) and unit.isprintable() and len(unit) <= 20):
            raise InvalidValue(f"units.{name}", unit, 'must be a unit, such as "N/m"')
    return units


def _checked_ranges(given: object, parameters: Sequence[str]) -> dict[str, tuple[float, float]]:
    ranges = {}
    for name, span in name_table("ranges", given, MOST_PARAMETERS + 1).items():
        if name not in parameters:
            raise InvalidValue(f"ranges.{name}", span, f"{name} is not a parameter")
        low, high = real_numbers(f"ranges.{name}", span, [(2,)]).tolist()
        if low >= high:
            raise InvalidValue(f"ranges.{name}", span, "must go from a lower value to a higher")
        ranges[name] = low, high
    return ranges


def _checked_home(given: ArrayLike, size: int) -> Array:
    home = real_numbers("home", given, [(size,), (2, size)])
    return home if home.ndim == 2 else np.array([home, np.zeros(size)])


def _with_lists(value: Any) -> Any:
    """The same value, with every tuple in it made a list."""
    if isinstance(value, dict):
        return {key: _with_lists(each) for key, each in value.items()}
    return [_with_lists(each) for each in value] if isinstance(value, list | tuple) else value
