r"""The two-link robot arm.

        o        q1 is measured from +x, q2 from link 1; both anticlockwise.
    l2 /         With the constants of `two_links`:
      / q2 .
     O  .  '         M = [[A + D + 2 B cos q2, D + B cos q2], [D + B cos q2, D]]
l1 .'                h = B sin q2 (-(2 v1 v2 + v2^2), v1^2)
 .' q1               g = (G1 cos q1 + G2 cos(q1 + q2), G2 cos(q1 + q2))
O - - - - x
"""

from functools import cached_property  # noqa: I001
from math import pi

import numpy as np

from physics.arrays import Array
from physics.calling import Stage, equation
from physics.compiled.kernel import inline
from physics.compiled.lanes import Numbers, Rows, splat
from physics.compiled.memory import skip
from physics.forces.stops import stored_in_stops
from physics.geometry import within_limits
from physics.mechanisms.description import Coordinate, Formulas, Part
from physics.mechanisms.links import GRAVITY, link_parameters
from physics.mechanisms.mechanism import Equations
from physics.mechanisms.two_links import (
    G1, G2, INERTIAS, L1, L2, OPTIONAL, STOPS, A, B, D, Matrix, Pair, TwoLinks,
    solve_pair, write_points, write_terms,
)  # fmt: skip
from swinglab_language import N_


@inline
def _forearm(at: Stage) -> Pair:
    """The cosine and sine of q1 + q2."""
    return at.cos[0] * at.cos[1] - at.sin[0] * at.sin[1], at.sin[0] * at.cos[1] + at.cos[0] * at.sin[1]


@inline
def _dynamics(p: Numbers, at: Stage) -> tuple[Matrix, Pair, Pair]:
    b_cos, b_sin = p[B] * at.cos[1], p[B] * at.sin[1]
    v1, v2 = at.v[0], at.v[1]
    weight = p[G2] * _forearm(at)[0]
    m = p[A] + p[D] + 2.0 * b_cos, p[D] + b_cos, splat(p[D])
    h = -(2.0 * v1 + v2) * v2 * b_sin, v1 * v1 * b_sin
    g = p[G1] * at.cos[0] + weight, weight
    return m, h, g


@equation
def accelerate(p: Numbers, at: Stage, out: Rows) -> None:
    m, h, g = _dynamics(p, at)
    solve_pair(m, h, g, at, out)


@equation
def terms(p: Numbers, at: Stage, out: Rows) -> None:
    m, h, g = _dynamics(p, at)
    stored = stored_in_stops(skip(p, STOPS), at)
    write_terms(m, h, g, stored + p[G1] * at.sin[0] + p[G2] * _forearm(at)[1], at, out)


@equation
def place(p: Numbers, at: Stage, out: Rows) -> None:
    cosine, sine = _forearm(at)
    write_points((p[L1] * at.cos[0], p[L1] * at.sin[0]), (p[L2] * cosine, p[L2] * sine), out)


class TwoLinkArm(TwoLinks):
    """A shoulder and an elbow; by default two uniform rods of 1 kg and 1 m.

    It has the parameters of `DoublePendulum`. With g = 0 it moves on a horizontal plane.
    """

    name = "two-link-arm"
    title = N_("Two-link arm")
    coordinates = (Coordinate("q1", N_("shoulder angle")), Coordinate("q2", N_("elbow angle"), relative=True))
    parameters = (*link_parameters(1, uniform=True), *link_parameters(2, uniform=True), GRAVITY, *OPTIONAL)
    equations = Equations(accelerate, terms, place)
    formulas = Formulas(
        M="[[A + D + 2B cos q₂, D + B cos q₂], [D + B cos q₂, D]]",
        h="B sin q₂ (−2 v₁ v₂ − v₂², v₁²)",
        g="g ((m₁ lg₁ + m₂ l₁) cos q₁ + W, W)",
        where=("W = m₂ lg₂ cos(q₁ + q₂)", *INERTIAS),
    )

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        upper = Part("beam", 0, 1, self.m1, self.lg1 / self.l1)
        return self._fitted(upper, Part("beam", 1, 2, self.m2, self.lg2 / self.l2))

    @property
    def hanging(self) -> Array:
        return within_limits(self, np.array([-pi / 2, 0.0]))
