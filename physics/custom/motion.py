"""Lagrange's equations for a blueprint, as a graph of arithmetic.

Each x, y and angle is a place s(q, t) with a weight w, its mass or inertia, and T = sum w s'^2 / 2.
With J = ds/dq, and f = d(w s')/dt as it would be if no coordinate accelerated:

    M = sum w J^T J        h = sum (J^T f - (dw/dq) s'^2 / 2)        g = dU/dq

Where the formulas depend on time, whatever moves them puts in this power, with f now the true one:

    sum (f ds/dt - (dw/dt) s'^2 / 2) + dU/dt        (each derivative at constant q)
"""

from collections.abc import Sequence

from physics.custom.parsed import ParsedSystem
from physics.formulas.graph import Graph, Value, needed

MOST_NODES = 20_000


class Motion:
    """Its attributes are Values, or lists of them. Raises TooLarge past MOST_NODES."""

    def __init__(self, parsed: ParsedSystem) -> None:
        self.graph = graph = Graph(MOST_NODES)
        n, formula = parsed.size, graph.formula
        self.q, self.v, self.force = ([graph.leaf(kind, j) for j in range(n)] for kind in ("q", "v", "force"))
        self._t, bodies = graph.leaf("t"), parsed.bodies
        self.written = [formula(tree) for _, _, tree in parsed.written]
        self._places = [formula(each) for body in bodies for each in (body.x, body.y, body.angle)]
        self.weights = [formula(each) for body in bodies for each in (body.mass, body.mass, body.inertia)]
        weights, heights = self.weights[::3], self._places[1::3]
        gravity = graph.leaf("p", parsed.definition.parameters.index("g"))
        self.potential = self._dot([w * gravity for w in weights], heights) + formula(parsed.potential)
        self._derive()
        self.accelerations = self._solve(
            [f - g - h for f, g, h in zip(self.force, self.g, self.h, strict=True)]
        )
        self._exert(parsed)
        self.points = self._points(parsed)
        # How fast each sine's angle runs on by itself, which the step must resolve.
        waves = [each.operands[0] for each in needed(self.written) if each.kind in ("sin", "cos")]
        self.tempos = [each for each in graph.slopes(waves, {self._t: 1}) if each]

    @property
    def terms(self) -> list[Value]:
        return [self.kinetic, self.potential, *self.h, *self.g, *(each for row in self.mass for each in row)]

    def _derive(self) -> None:
        graph, weights, n = self.graph, self.weights, len(self.q)
        onward: dict[Value, Value | float] = {self._t: 1, **dict(zip(self.q, self.v, strict=True))}
        self.columns = [graph.slopes(self._places, {q: 1}) for q in self.q]  # of J
        self._speeds = graph.slopes(self._places, onward)
        self._half_squares = [speed * speed * 0.5 for speed in self._speeds]
        self._inertial = graph.slopes(_times(weights, self._speeds), onward)
        self._weighted = [_times(weights, column) for column in self.columns]
        self.kinetic = self._dot(weights, self._half_squares)
        self.mass = [
            [self._dot(self._weighted[min(i, j)], self.columns[max(i, j)]) for j in range(n)]
            for i in range(n)
        ]
        self.h = [
            self._dot(column, self._inertial) - self._dot(graph.slopes(weights, {q: 1}), self._half_squares)
            for q, column in zip(self.q, self.columns, strict=True)
        ]
        self.g = [graph.slopes([self.potential], {q: 1})[0] for q in self.q]

    def _exert(self, parsed: ParsedSystem) -> None:
        """Q = J^T F of the applied forces and friction, and the rates of work and heat."""
        graph, formula, bodies = self.graph, self.graph.formula, parsed.bodies
        applied = [formula(each) for body in bodies for each in (body.force_x, body.force_y, body.torque)]
        drags = _times([formula(body.friction) * on for body in bodies for on in (1, 1, 0)], self._speeds)
        rubs = [graph.slopes([formula(parsed.dissipation)], {v: 1})[0] for v in self.v]
        net = [push - drag for push, drag in zip(applied, drags, strict=True)]
        self.own = [self._dot(column, net) - rub for column, rub in zip(self.columns, rubs, strict=True)]
        self.heat = self._dot(drags, self._speeds) + self._dot(rubs, self.v)
        self.work = self._support_power()
        if any(applied) or (any(drags) and any("t" in each.varies for each in self._places)):
            self.work += self._dot(self.own, self.v) + self.heat

    def _support_power(self) -> Value:
        drifts, gains, (lift,) = (
            self.graph.slopes(each, {self._t: 1}) for each in (self._places, self.weights, [self.potential])
        )
        power = self._dot(self._inertial, drifts) - self._dot(gains, self._half_squares) + lift
        couplings = [self._dot(weighted, drifts) for weighted in self._weighted]
        if not any(couplings):
            return power
        loads = zip(self.force, self.own, self.g, self.h, strict=True)
        return power + self._dot(couplings, self._solve([f + own - g - h for f, own, g, h in loads]))

    def _solve(self, loads: list[Value]) -> list[Value]:
        """M is positive definite, so elimination needs no pivoting."""
        rows, n, one = [list(row) for row in self.mass], len(loads), self.graph.value(1)
        for k in range(n):
            for i in range(k + 1, n):
                share = rows[k][i] * (one / rows[k][k])
                loads[i] -= share * loads[k]
                for j in range(i, n):
                    rows[i][j] -= share * rows[k][j]
        for k in reversed(range(n)):
            loads[k] = (loads[k] - self._dot(rows[k][k + 1 :], loads[k + 1 :])) * (one / rows[k][k])
        return loads

    def _points(self, parsed: ParsedSystem) -> list[Value]:
        points = [self.graph.value(0)] * 2 + [
            self.graph.formula(each) for at in parsed.anchors for each in at
        ]
        for k in parsed.heading_points:
            x, y, angle = self._places[3 * k : 3 * k + 3]
            points += [x + angle.call("cos"), y + angle.call("sin")]
        return points + [each for k, each in enumerate(self._places) if k % 3 < 2]

    def _dot(self, first: Sequence[Value], second: Sequence[Value]) -> Value:
        return self.graph.total(_times(first, second))


def _times(first: Sequence[Value], second: Sequence[Value]) -> list[Value]:
    return [a * b for a, b in zip(first, second, strict=True)]
