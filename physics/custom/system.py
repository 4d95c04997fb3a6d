"""Custom: a Mechanism made from formulas for where its bodies are, or from its Lagrangian."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from physics.arrays import Array, Indices, PerMember, coordinates, has_variants, rates
from physics.compiled.kernel import Kernel
from physics.custom import gravity
from physics.custom.arguments import checked_home, checked_ranges, checked_units, usual_range, with_lists
from physics.custom.axes import PathAxes, Variable, laid_out, shown_variables
from physics.custom.axis_ranges import axis_ranges
from physics.custom.check import SystemCheck
from physics.custom.definition import MOST_PARAMETERS, Body, Formula, define, name_table
from physics.custom.dimensions import inferred_units
from physics.custom.equations import OwnForces, equations_of
from physics.custom.jumps import after_jump
from physics.custom.narrow import NarrowFeatures
from physics.custom.parsed import Tie
from physics.custom.rate_bounds import LagrangianRateBounds
from physics.custom.state_jumps import StateJump
from physics.custom.variants import numbers_of, switches_of
from physics.degrees import warn_of_degrees, warn_of_degrees_in_pose
from physics.errors import InvalidValue, warn
from physics.forces.force import Force
from physics.formulas.switch_search import first_switch
from physics.mechanisms.description import Coordinate, Formulas, Parameter, Part, Values
from physics.mechanisms.links import GRAVITY
from physics.mechanisms.mechanism import Equations, Mechanism
from physics.mechanisms.rate_bounds import GeneralRateBounds, RateBounds
from physics.switches import Switches
from swinglab_language import N_, tr, verbatim

Paths = Sequence[Any] | None
REACH = Parameter("reach", N_("reach"), "m", 1.0, (0.0, 0.0), "positive")
FROM_LAGRANGIAN = Formulas(
    M="∂²L/∂v²",
    h="d/dt (∂L/∂v) − M dv/dt − ∂L/∂q − g",
    where=(N_("U = −L at v = 0, and the energy is the Hamiltonian ½ vᵀ M v + U"),),
    C=N_("C v the part of h that is quadratic in v"),
)


class Custom(Mechanism):
    """Any planar system. A formula is text, a number or a SymPy expression.

    Formulas use the `coordinates`, the `parameters` and the time t. Gravity g pulls every body along -y,
    and `potential` is added to that. `dissipation` is Rayleigh's function of the rates, written a'.
    `forces` gives a generalised force on any coordinate, by its name.

    A `lagrangian` takes the place of the bodies' energies, gravity and the potential. It must be quadratic
    in the rates. Bodies are then optional, and are only drawn. The energy is the Hamiltonian.

    The rest leaves the equations alone. `anchors` names further points, and `rods`, `springs`, `strings`
    and `rails` list paths through points, for drawing. `units` says whether a coordinate is in rad or m,
    and labels parameters whose unit the formulas leave open; `ranges` are those of their sliders, and of
    the axes that stand in for bodies. `home` is a typical q, or (q, v), from which the `reach` is
    estimated. With `quiet`, there is no PhysicsWarning about what was probably not meant.
    """

    name = "custom"
    title = N_("Custom system")
    formulas = Formulas(h="d/dt (∂T/∂v) − M dv/dt − ∂T/∂q", where=("Jₖ = ∂(xₖ, yₖ, angleₖ)/∂q",))

    def __init__(
        self, coordinates: Sequence[Any], bodies: Sequence[Body | Mapping[str, Any]] | None = None,
        parameters: Mapping[Any, float | None] | None = None, *,
        potential: Formula = None, dissipation: Formula = None,
        lagrangian: Formula = None, forces: Mapping[Any, Formula] | None = None,
        anchors: Mapping[str, Sequence[Formula]] | None = None,
        rods: Paths = None, springs: Paths = None, strings: Paths = None, rails: Paths = None,
        units: Mapping[Any, str] | None = None, ranges: Mapping[Any, Sequence[float]] | None = None,
        home: ArrayLike | None = None, reach: float | None = None, quiet: bool = False,
    ) -> None:  # fmt: skip
        given = name_table("parameters", parameters, MOST_PARAMETERS)
        names = [*(each for each in given if each != "g"), "g"]
        ties = {"rods": rods, "springs": springs, "strings": strings, "rails": rails}
        self.definition = define(
            coordinates, names, bodies, potential, dissipation, lagrangian, forces, anchors, ties
        )
        self.has_bodies = bool(self.definition.bodies)
        if lagrangian is not None:
            self.formulas = FROM_LAGRANGIAN
        if self.definition.forces:
            self.formulas = self.formulas._replace(Q=N_("Friction and generalised forces"))
        self.system_equations = equations_of(self.definition)
        self.parsed = self.system_equations.parsed
        self.extra_cost = self.system_equations.cost
        self.point_count = self.parsed.first_body + len(self.parsed.bodies)
        self._units = checked_units(units, self.definition.coordinates, names)
        self.coordinates = tuple(
            Coordinate(each, verbatim(each), self._units.get(each, unit))
            for each, unit in zip(self.definition.coordinates, self.parsed.units, strict=True)
        )
        shown = [] if self.has_bodies else shown_variables(self.definition.coordinates)
        spans = checked_ranges(ranges, names, [each.name for each in shown])
        known = self._units | {each.name: each.unit for each in self.coordinates} | {"g": GRAVITY.unit}
        known |= inferred_units(self.parsed, tuple(known.items()))
        self.parameters = tuple(
            self._parameter(each, known.get(each, ""), given.get(each), spans.get(each)) for each in names
        )
        self._reach = None if reach is None else REACH.checked(reach)
        super().__init__(**given)
        self._numbers = np.array(list(self.values.values()))
        is_angle = [each.is_angle for each in self.coordinates]
        state = None if home is None else checked_home(home, self.size)
        self._check = SystemCheck(self.system_equations, self._numbers, is_angle, state)
        self.path_axes: PathAxes = ()
        if shown:
            self._lay_out_axes(shown, spans)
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
        spans |= {each.variable.name: (each.low, each.high) for each in self.path_axes}
        arguments = {
            "coordinates": definition.coordinates,
            "lagrangian": definition.lagrangian,
            "forces": dict(definition.forces) or None,
            "potential": definition.potential,
            "dissipation": definition.dissipation,
            **dict(definition.ties),
            "home": (home if home[1].any() else home[0]).tolist(),
            "reach": self._reach,
            "anchors": dict(definition.anchors) or None,
            "units": self._units or None,
            "ranges": spans or None,
            "bodies": [body.given for body in definition.bodies] or None,
        }
        return {key: with_lists(value) for key, value in arguments.items() if value is not None}

    def replace(self, /, **changes: float | None) -> Self:
        for name, value in changes.items():
            if name not in self.values:
                raise InvalidValue(
                    name, value, tr("the parameters are {names}", names=", ".join(self.values))
                )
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
        is_massless = (terms[2 + 2 * self.size :: self.size + 1] <= 0).any(axis=0)
        return numbers.compress(is_negative | is_massless | ~np.isfinite(terms).all(axis=0))

    def _numbers_of(self, rows: Array) -> list[PerMember]:
        return numbers_of(self.values_of(rows))

    def forces_with(self, values: Values) -> tuple[Force, ...]:
        if "exert" not in self.system_equations.source.kernels:
            return ()
        return (OwnForces(self.system_equations, numbers_of(values)),)

    @property
    def depends_on_time(self) -> bool:
        return any(each.tree.uses("t") for each in self.parsed.acting)

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        searches = (first_switch,) if self.switches else ()
        return (*super().kernels, *(force.kernel for force in self.own_forces), *searches)

    @cached_property
    def rate_bounds(self) -> RateBounds:
        return (GeneralRateBounds if self.definition.lagrangian is None else LagrangianRateBounds)(self)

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
        if dict(self.definition.ties).keys() - {"rails"} or not self.has_bodies:
            return self.parsed.ties
        return self.parsed.ties + self._check.rods

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        """One for each body, from the point that it hangs from, if any."""
        joined = [sorted([tie.start, tie.end]) for tie in self.ties if tie.kind != "rail"]
        masses, _, inertias = self._check.weights.T.tolist()
        if not any(masses):  # flywheels alone still have a size
            masses = inertias
        if not any(masses):
            masses = [self._check.typical_mass(self.system_equations)] * len(masses)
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
        return self._reach or (self._check.reach if self.has_bodies else self._axes_reach)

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

    @property
    def force_jump(self) -> StateJump | None:
        """A formula whose step makes a force jump as the state changes, if there is one."""
        return self.system_equations.state_jumps.of_force(self._numbers, self._check.home)

    def link_jacobians(self, q: Array, t: float = 0.0) -> Array:
        columns = self.system_equations.jacobians(self._numbers, q.T, (), t)
        return columns.reshape(self.size, -1, 3, len(q)).transpose(3, 1, 2, 0)

    def point_jacobians(self, q: Array, t: float = 0.0) -> Array:
        """The dot's are exact, since differences would span the leap where an angle wraps round."""
        if self.has_bodies:
            return super().point_jacobians(q, t)
        dot = self.link_jacobians(q)[:, 0, :2]
        return np.array([0 * dot, dot])

    def check_poses(self, rows: Array, t: float = 0.0) -> None:
        """One pose needs no kernel, so a scene loads before anything is compiled."""
        if rows.shape[1] > 1 or has_variants(rows):
            super().check_poses(rows, t)
            return
        q = rows[: self.size, 0]
        fault = self._check.fault(q, np.zeros(self.size), t)
        if fault is not None:
            raise InvalidValue("q", q.tolist(), self._check.reason(fault))

    def why_singular(self, k: int) -> str:
        return self._check.reason(k)

    def _lay_out_axes(self, shown: list[Variable], given: Mapping[str, tuple[float, float]]) -> None:
        """The dot's place depends on the axes, which depend on the motion. So the equations are made anew."""
        is_angle = [each.is_angle for each in self.coordinates]
        lengths = [each for each in shown if not (each.is_rate or is_angle[each.coordinate])]
        ranges = dict.fromkeys(lengths, (-self._reach, self._reach)) if self._reach else {}
        ranges |= {each: given[each.name] for each in shown if each.name in given}
        if len(ranges) < len(shown):
            accelerations = self.system_equations.own_accelerations
            ranges = axis_ranges(shown, is_angle, accelerations, self._numbers, self._check.home) | ranges
        self._axes_reach = max(((ranges[each][1] - ranges[each][0]) / 2 for each in lengths), default=1.0)
        self.path_axes = laid_out({each: ranges[each] for each in shown}, is_angle, self.reach)
        self.system_equations = equations_of(self.definition, self.path_axes)
        self.parsed = self.system_equations.parsed

    def _warn(self) -> None:
        if self.repeats_gravity:
            warn(f"potential = {self.definition.potential!r}: {tr(gravity.ADVICE)}")
        if jump := self.force_jump:
            warn(f"{jump.key} = {jump.formula!r}: {jump.reason}")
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
        return Parameter(name, verbatim(name), unit, number, span or usual_range(number, unit), "any")

    def __reduce__(self) -> tuple[Any, ...]:
        make = partial(type(self), parameters=dict(self.given), quiet=True, **self.arguments)
        return make, (), {"variation": self.variation}

    def __repr__(self) -> str:
        listed = {"parameters": dict(self.given), **self.arguments}
        arguments = ", ".join(f"{key}={value!r}" for key, value in listed.items())
        return f"Custom({arguments})"
