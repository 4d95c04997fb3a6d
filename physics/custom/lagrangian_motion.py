"""Lagrange's equations from a typed Lagrangian.

By their degree in the rates, its terms are L = T + L1 - U. With the momenta p = d(T + L1)/dv:

    M = dp/dv        h = dp/dt - d(T + L1)/dq        g = dU/dq

where dp/dt is as it would be if no coordinate accelerated. The energy is the Hamiltonian, p v - L = T + U.
The time in the Lagrangian changes it at the rate -dL/dt, with q and v held.
"""

from physics.custom.motion import Motion
from physics.custom.parsed import ParsedSystem
from physics.errors import InvalidValue
from physics.formulas.graph import Value
from physics.formulas.guards import may_jump
from physics.formulas.polynomial import rate_parts
from swinglab_language import N_, tr

NOT_QUADRATIC = N_(
    "is not quadratic in its rates, and only such a Lagrangian is supported: a term may hold at most "
    "two rates as factors, and no rate may stand in a function, a divisor or a root"
)


class LagrangianMotion(Motion):
    def _derive_terms(self, parsed: ParsedSystem) -> None:
        assert parsed.lagrangian is not None
        graph = self.graph
        self._lagrangian = graph.formula(parsed.lagrangian)
        parts = rate_parts(self._lagrangian)
        if parts.other:
            raise InvalidValue("lagrangian", parsed.definition.lagrangian, tr(NOT_QUADRATIC))
        self.kinetic = parts.quadratic
        self.potential = -parts.constant
        moving = parts.quadratic + parts.linear
        self._momenta = [self._partial(moving, v) for v in self.v]
        slopes = [self._partials(self._momenta, v) for v in self.v]
        n = len(self.q)
        self.mass = [[slopes[min(i, j)][max(i, j)] for j in range(n)] for i in range(n)]
        changes = graph.derivatives(self._momenta, self.along_motion)
        self.h = [change - self._partial(moving, q) for change, q in zip(changes, self.q, strict=True)]
        self.g = [self._partial(self.potential, q) for q in self.q]
        self._follow_positions()

    def _power_of_time(self) -> Value:
        return -self._partial(self._lagrangian, self._t)

    def _momenta_at_jumps(self) -> list[Value]:
        return self._momenta if may_jump([self._lagrangian]) else []
