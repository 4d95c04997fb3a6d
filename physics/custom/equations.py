"""All that follows from a definition alone, shared by every system that differs only in its numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from physics.arrays import Array, PerMember, coordinates, rates
from physics.calling import Routine
from physics.custom.axes import PathAxes
from physics.custom.body_motion import BodyMotion
from physics.custom.definition import Definition
from physics.custom.generated import GeneratedSource, source_of
from physics.custom.lagrangian_motion import LagrangianMotion
from physics.custom.markers import Markers
from physics.custom.parsed import ParsedSystem
from physics.custom.source import KernelWriter
from physics.custom.state_jumps import StateJumps
from physics.errors import InvalidValue
from physics.forces.force import Demand, Force, MechanismLike
from physics.formulas.graph import TooLarge, needed
from physics.formulas.periods import periods_of
from physics.formulas.program import Program
from physics.formulas.switch_search import GuardTable
from swinglab_language import tr

MOST_OPERATIONS = 4000  # in one kernel

# Of an operation, in stages of a two-link mechanism. The C library takes one lane at a time.
PLAIN_COST = 0.01
FROM_C = ("tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "log", "power")
COSTS = dict.fromkeys(FROM_C, 3.0)


class SystemEquations:
    """The Programs give at once, with NumPy, what the kernels give after compiling."""

    def __init__(self, definition: Definition, axes: PathAxes = ()) -> None:
        self.parsed = ParsedSystem(definition, axes)
        is_typed = definition.lagrangian is not None
        try:
            motion = LagrangianMotion(self.parsed) if is_typed else BodyMotion(self.parsed)
            self._writer = KernelWriter(motion)
            markers = Markers.of(motion)
            periods = periods_of([*motion.accelerations, *motion.own_forces])
            if self._writer.longest > MOST_OPERATIONS:
                raise TooLarge
            self.state_jumps = StateJumps(self.parsed, motion)
            self.own_accelerations = Program([] if definition.bodies else motion.own_accelerations())
        except TooLarge:
            reason = tr(
                "the equations take over {most:,} operations; use fewer or simpler formulas",
                most=MOST_OPERATIONS,
            )
            raise InvalidValue("lagrangian" if is_typed else "bodies", "...", reason) from None
        self.constants = Program(self._writer.constants)
        self.terms = Program(motion.terms)
        self.written = Program(motion.written)
        self.weights = Program(motion.weights)
        self.points = Program(motion.points)
        self.potential = Program([motion.potential])
        self.jacobians = Program([each for column in motion.jacobian_columns for each in column])
        self.drive_frequencies = Program(motion.drive_frequencies)
        self.periods = Program(periods.values)
        self.repeats = periods.complete
        self.guards = GuardTable(motion.guards) if motion.guards else None
        self.momenta = Program(motion.momenta) if motion.momenta else None
        stage = needed([*motion.accelerations, *motion.own_forces, motion.work, motion.heat])
        self.cost = sum(COSTS.get(each.kind, PLAIN_COST) for each in stage if each.varies_with)
        self.markers = markers

    @cached_property
    def source(self) -> GeneratedSource:
        return source_of(self._writer.text)


equations_of = lru_cache(maxsize=64)(SystemEquations)


@dataclass(frozen=True, eq=False)
class OwnForces(Force):
    """Friction, applied forces and the work of moving supports. It must see every other force's Q."""

    system_equations: SystemEquations
    values: Sequence[PerMember]

    @property
    def kernel(self) -> Routine:
        return self.system_equations.source.kernels["exert"]

    def settings(self, mechanism: MechanismLike) -> Array:
        return np.empty(0)

    def demand(self, mechanism: MechanismLike, rows: Array, t: float, horizon: float) -> Demand:
        """Trial steps watch q and v, and would miss a drive that shows only in the energy balance."""
        frequencies = self.system_equations.drive_frequencies(self.values, coordinates(rows), rates(rows), t)
        fastest = np.abs(frequencies[np.isfinite(frequencies)]).max(initial=0)
        return Demand(frequency=float(fastest), needs_trial_steps=True)
