"""Lagrange's equations for a parsed system, as a graph of arithmetic.

Each x, y and angle is a position s(q, t) with a weight w, its mass or inertia, and T = sum w s'^2 / 2.
With J = ds/dq, and f = d(w s')/dt as it would be if no coordinate accelerated:

    M = sum w J^T J        h = sum (J^T f - (dw/dq) s'^2 / 2)        g = dU/dq

Where the formulas depend on time, whatever moves them puts in this power, with f now the true one:

    sum (f ds/dt - (dw/dt) s'^2 / 2) + dU/dt        (each derivative at constant q)
"""

from collections.abc import Sequence

from physics.custom.parsed import ParsedSystem
from physics.formulas.graph import Graph, Value, needed
from physics.formulas.guards import guards_of, may_jump

MOST_NODES = 20_000


class Motion:
    """Its attributes are Values, or lists of them. Raises TooLarge past MOST_NODES.

    The order in which values are made decides the order of the kernels' arithmetic.
    """

    def __init__(self, parsed: ParsedSystem) -> None:
        self.graph = graph = Graph(MOST_NODES)
        formula = graph.formula
        bodies = parsed.bodies
        self.q = [graph.leaf("q", j) for j in range(parsed.size)]
        self.v = [graph.leaf("v", j) for j in range(parsed.size)]
        self.force = [graph.leaf("force", j) for j in range(parsed.size)]
        self._t = graph.leaf("t")
        self.written = [formula(each.tree) for each in parsed.written]
        self._positions = [formula(each) for body in bodies for each in (body.x, body.y, body.angle)]
        self.weights = [formula(each) for body in bodies for each in (body.mass, body.mass, body.inertia)]
        gravity = graph.leaf("p", parsed.definition.parameters.index("g"))
        masses = self.weights[::3]
        heights = self._positions[1::3]
        self.potential = self._dot([mass * gravity for mass in masses], heights) + formula(parsed.potential)
        self._derive_terms()
        loads = [f - g - h for f, g, h in zip(self.force, self.g, self.h, strict=True)]
        self.accelerations = self._solve(loads)
        self._derive_own_forces(parsed)
        self.points = self._points(parsed)
        # How fast each sine's angle changes with time alone, which the step must resolve.
        phases = [each.operands[0] for each in needed(self.written) if each.kind in ("sin", "cos")]
        self.drive_frequencies = [each for each in self._partials(phases, self._t) if each]
        self.guards = guards_of(self.written)
        # Only where the energy can jump in time are the momenta needed.
        jumps = may_jump([*self.weights, *self._positions, self.potential])
        self.momenta = [self._dot(column, self._speeds) for column in self._weighted_columns] if jumps else []

    @property
    def terms(self) -> list[Value]:
        return [self.kinetic, self.potential, *self.h, *self.g, *(each for row in self.mass for each in row)]

    @property
    def along_motion(self) -> dict[Value, Value | float]:
        """The rates of the time and the coordinates."""
        return {self._t: 1, **dict(zip(self.q, self.v, strict=True))}

    def _derive_terms(self) -> None:
        """T, M, h and g."""
        weights = self.weights
        n = len(self.q)
        self.jacobian_columns = columns = [self._partials(self._positions, q) for q in self.q]
        self._speeds = self.graph.derivatives(self._positions, self.along_motion)
        self._half_squares = [speed * speed * 0.5 for speed in self._speeds]
        self._inertial = self.graph.derivatives(_times(weights, self._speeds), self.along_motion)
        self._weighted_columns = weighted = [_times(weights, column) for column in columns]
        self.kinetic = self._dot(weights, self._half_squares)
        self.mass = [[self._dot(weighted[min(i, j)], columns[max(i, j)]) for j in range(n)] for i in range(n)]
        self.h = [
            self._dot(column, self._inertial) - self._dot(self._partials(weights, q), self._half_squares)
            for q, column in zip(self.q, columns, strict=True)
        ]
        self.g = [self._partial(self.potential, q) for q in self.q]

    def _derive_own_forces(self, parsed: ParsedSystem) -> None:
        """Q = J^T F of the applied forces and friction, and the rates of work and heat."""
        formula = self.graph.formula
        bodies = parsed.bodies
        applied = [formula(each) for body in bodies for each in (body.force_x, body.force_y, body.torque)]
        # Drag acts along x and y, and not on the angle.
        frictions = [formula(body.friction) * share for body in bodies for share in (1, 1, 0)]
        drags = _times(frictions, self._speeds)
        damping = [self._partial(formula(parsed.dissipation), v) for v in self.v]
        net = [force - drag for force, drag in zip(applied, drags, strict=True)]
        self.own_forces = [
            self._dot(column, net) - each for column, each in zip(self.jacobian_columns, damping, strict=True)
        ]
        self.heat = self._dot(drags, self._speeds) + self._dot(damping, self.v)
        self.work = self._support_power()
        supports_move = any("t" in each.varies_with for each in self._positions)
        if any(applied) or (any(drags) and supports_move):
            self.work += self._dot(self.own_forces, self.v) + self.heat

    def lone_accelerations(self) -> list[Value]:
        """Of each coordinate with the others held, under the system's own forces."""
        return [(self.own_forces[j] - self.g[j] - self.h[j]) / self.mass[j][j] for j in range(len(self.q))]

    def _support_power(self) -> Value:
        position_rates = self._partials(self._positions, self._t)
        weight_rates = self._partials(self.weights, self._t)
        potential_rate = self._partial(self.potential, self._t)
        power = self._dot(self._inertial, position_rates) - self._dot(weight_rates, self._half_squares)
        power += potential_rate
        couplings = [self._dot(column, position_rates) for column in self._weighted_columns]
        if not any(couplings):
            return power
        terms = zip(self.force, self.own_forces, self.g, self.h, strict=True)
        accelerations = self._solve([f + own - g - h for f, own, g, h in terms])
        return power + self._dot(couplings, accelerations)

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
        return self.graph.total(_times(first, second))


def _times(first: Sequence[Value], second: Sequence[Value]) -> list[Value]:
    return [a * b for a, b in zip(first, second, strict=True)]
