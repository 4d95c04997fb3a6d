"""Lagrange's equations from where the bodies are.

Each x, y and angle is a position s(q, t) with a weight w, its mass or inertia, and T = sum w s'^2 / 2.
With J = ds/dq, and f = d(w s')/dt as it would be if no coordinate accelerated:

    M = sum w J^T J        h = sum (J^T f - (dw/dq) s'^2 / 2)        g = dU/dq

Where the formulas depend on time, whatever moves them puts in this power, with f now the true one:

    sum (f ds/dt - (dw/dt) s'^2 / 2) + dU/dt        (each derivative at constant q)
"""

from physics.custom.motion import Motion, times
from physics.custom.parsed import ParsedSystem
from physics.formulas.graph import Value
from physics.formulas.guards import may_jump


class BodyMotion(Motion):
    def _derive_terms(self, parsed: ParsedSystem) -> None:
        graph = self.graph
        weights = self.weights
        n = len(self.q)
        gravity = graph.leaf("p", parsed.definition.parameters.index("g"))
        masses = weights[::3]
        heights = self._positions[1::3]
        self.potential = self._dot([mass * gravity for mass in masses], heights)
        self.potential += graph.formula(parsed.potential)
        self._follow_positions()
        columns = self.jacobian_columns
        self._half_squares = [speed * speed * 0.5 for speed in self._speeds]
        self._inertial = graph.derivatives(times(weights, self._speeds), self.along_motion)
        self._weighted_columns = weighted = [times(weights, column) for column in columns]
        self.kinetic = self._dot(weights, self._half_squares)
        self.mass = [[self._dot(weighted[min(i, j)], columns[max(i, j)]) for j in range(n)] for i in range(n)]
        self.h = [
            self._dot(column, self._inertial) - self._dot(self._partials(weights, q), self._half_squares)
            for q, column in zip(self.q, columns, strict=True)
        ]
        self.g = [self._partial(self.potential, q) for q in self.q]

    def _power_of_time(self) -> Value:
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

    def _momenta_at_jumps(self) -> list[Value]:
        if not may_jump([*self.weights, *self._positions, self.potential]):
            return []
        return [self._dot(column, self._speeds) for column in self._weighted_columns]
