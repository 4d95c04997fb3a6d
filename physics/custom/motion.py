"""The equations of a parsed system, M dv/dt + h + g = Q, as a graph of arithmetic.

Here is all that does not depend on whether the energies come from bodies or from a typed Lagrangian.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from physics.custom.parsed import ParsedSystem
from physics.formulas.graph import Graph, Value, needed
from physics.formulas.guards import guards_of
from physics.formulas.polynomial import rate_parts

MOST_NODES = 20_000


class Motion(ABC):
    """Its attributes are Values, or lists of them. Raises TooLarge past MOST_NODES.

    The order in which values are made decides the order of the kernels' arithmetic.
    """

    kinetic: Value
    potential: Value
    mass: list[list[Value]]
    h: list[Value]
    g: list[Value]
    jacobian_columns: list[list[Value]]  # of each x, y and angle, along each coordinate
    _speeds: list[Value]  # of each x, y and angle

    def __init__(self, parsed: ParsedSystem) -> None:
        self.graph = graph = Graph(MOST_NODES)
        formula = graph.formula
        bodies = parsed.bodies
        self.q = [graph.leaf("q", j) for j in range(parsed.size)]
        self.v = [graph.leaf("v", j) for j in range(parsed.size)]
        self.force = [graph.leaf("force", j) for j in range(parsed.size)]
        self._t = graph.leaf("t")
        self.written = [formula(each.tree) for each in parsed.written]
        self.acting = [formula(each.tree) for each in parsed.acting]
        self._positions = [formula(each) for body in bodies for each in (body.x, body.y, body.angle)]
        self.weights = [formula(each) for body in bodies for each in (body.mass, body.mass, body.inertia)]
        self._derive_terms(parsed)
        loads = [f - g - h for f, g, h in zip(self.force, self.g, self.h, strict=True)]
        self.accelerations = self._solve(loads)
        self._derive_own_forces(parsed)
        self.points = self._points(parsed)
        # How fast each sine's angle changes with time alone, which the step must resolve.
        phases = [each.operands[0] for each in needed(self.acting) if each.kind in ("sin", "cos")]
        self.drive_frequencies = [each for each in self._partials(phases, self._t) if each]
        self.guards = guards_of(self.acting)
        self.momenta = self._momenta_at_jumps()

    @abstractmethod
    def _derive_terms(self, parsed: ParsedSystem) -> None:
        """Set the attributes that are declared above."""

    @abstractmethod
    def _power_of_time(self) -> Value:
        """What the time in the formulas of the energies puts in, per second."""

    @abstractmethod
    def _momenta_at_jumps(self) -> list[Value]:
        """They are needed only where the energy can jump in time. Otherwise the list is empty."""

    @property
    def terms(self) -> list[Value]:
        return [self.kinetic, self.potential, *self.h, *self.g, *(each for row in self.mass for each in row)]

    @property
    def along_motion(self) -> dict[Value, Value | float]:
        """The rates of the time and the coordinates."""
        return {self._t: 1, **dict(zip(self.q, self.v, strict=True))}

    def own_loads(self) -> list[Value]:
        """M dv/dt under the system's own forces, and no other."""
        return [own - g - h for own, g, h in zip(self.own_forces, self.g, self.h, strict=True)]

    def own_accelerations(self) -> list[Value]:
        return self._solve(self.own_loads())

    def lone_accelerations(self) -> list[Value]:
        """Of each coordinate with the others held, under the system's own forces."""
        return [(self.own_forces[j] - self.g[j] - self.h[j]) / self.mass[j][j] for j in range(len(self.q))]

    def _follow_positions(self) -> None:
        self.jacobian_columns = [self._partials(self._positions, q) for q in self.q]
        self._speeds = self.graph.derivatives(self._positions, self.along_motion)

    def _derive_own_forces(self, parsed: ParsedSystem) -> None:
        """Q = J^T F of the forces on bodies, with friction and the generalised forces. Also work and heat."""
        formula = self.graph.formula
        bodies = parsed.bodies
        applied = [formula(each) for body in bodies for each in (body.force_x, body.force_y, body.torque)]
        # Drag acts along x and y, and not on the angle.
        frictions = [formula(body.friction) * share for body in bodies for share in (1, 1, 0)]
        drags = times(frictions, self._speeds)
        damping = [self._partial(formula(parsed.dissipation), v) for v in self.v]
        generalised = [formula(each) for each in parsed.forces]
        net = [force - drag for force, drag in zip(applied, drags, strict=True)]
        self.own_forces = [
            self._dot(column, net) - damper + force
            for column, damper, force in zip(self.jacobian_columns, damping, generalised, strict=True)
        ]
        work, heat = self._work_and_heat(generalised)
        self.heat = self._dot(drags, self._speeds) + self._dot(damping, self.v) + heat
        self.work = self._power_of_time()
        supports_move = any("t" in each.varies_with for each in self._positions)
        if any(applied) or (any(drags) and supports_move):
            work = self._dot(self.own_forces, self.v) + self.heat
        self.work += work

    def _work_and_heat(self, generalised: Sequence[Value]) -> tuple[Value, Value]:
        """Heat is what the terms with a rate in them take out. All else is work."""
        zero = self.graph.value(0)
        parts = [rate_parts(each) for each in generalised]
        steady = self._dot([each.constant for each in parts], self.v)
        of_rates = self._dot([each.linear + each.quadratic + each.other for each in parts], self.v)
        return steady + of_rates.call("max", zero), (zero - of_rates).call("max", zero)

    def _solve(self, loads: list[Value]) -> list[Value]:
        """M is positive definite, so elimination needs no pivoting."""
        rows = [list(row) for row in self.mass]
        n = len(loads)
        one = self.graph.value(1)
        for k in range(n):
            for i in range(k + 1, n):
                factor = rows[k][i] * (one / rows[k][k])
                loads[i] -= factor * loads[k]
                for j in range(i, n):
                    rows[i][j] -= factor * rows[k][j]
        for k in reversed(range(n)):
            loads[k] = (loads[k] - self._dot(rows[k][k + 1 :], loads[k + 1 :])) * (one / rows[k][k])
        return loads

    def _points(self, parsed: ParsedSystem) -> list[Value]:
        zero = self.graph.value(0)
        points = [zero, zero]
        points += [self.graph.formula(each) for anchor in parsed.anchors for each in anchor]
        for k in parsed.heading_points:
            x, y, angle = self._positions[3 * k : 3 * k + 3]
            points += [x + angle.call("cos"), y + angle.call("sin")]
        return points + [each for k, each in enumerate(self._positions) if k % 3 < 2]

    def _partials(self, values: Sequence[Value], variable: Value) -> list[Value]:
        return self.graph.derivatives(values, {variable: 1})

    def _partial(self, value: Value, variable: Value) -> Value:
        return self._partials([value], variable)[0]

    def _dot(self, first: Sequence[Value], second: Sequence[Value]) -> Value:
        return self.graph.total(times(first, second))


def times(first: Sequence[Value], second: Sequence[Value]) -> list[Value]:
    return [a * b for a, b in zip(first, second, strict=True)]
