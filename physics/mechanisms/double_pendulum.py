r"""The double pendulum.

o            q1 and q2 are both measured from straight down, anticlockwise.
:\           With d = q1 - q2 and the constants of `two_links`:
: \ l1
:q1\             A dv1/dt + B cos d dv2/dt + B v2^2 sin d + G1 sin q1 = Q1
    O            D dv2/dt + B cos d dv1/dt - B v1^2 sin d + G2 sin q2 = Q2
    :`.  l2
    :q2`.    A torque at the elbow acts as +tau on q2 and -tau on q1.
         O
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
def _dynamics(p: Numbers, at: Stage) -> tuple[Matrix, Pair, Pair]:
    sin1, cos1 = at.sin[0], at.cos[0]
    sin2, cos2 = at.sin[1], at.cos[1]
    b_cos = p[B] * (cos1 * cos2 + sin1 * sin2)
    b_sin = p[B] * (sin1 * cos2 - cos1 * sin2)
    v1, v2 = at.v[0], at.v[1]
    m = splat(p[A]), b_cos, splat(p[D])
    h = v2 * v2 * b_sin, -(v1 * v1) * b_sin
    g = p[G1] * sin1, p[G2] * sin2
    return m, h, g


@equation
def accelerate(p: Numbers, at: Stage, out: Rows) -> None:
    m, h, g = _dynamics(p, at)
    solve_pair(m, h, g, at, out)


@equation
def terms(p: Numbers, at: Stage, out: Rows) -> None:
    m, h, g = _dynamics(p, at)
    stored = stored_in_stops(skip(p, STOPS), at)
    write_terms(m, h, g, stored - p[G1] * at.cos[0] - p[G2] * at.cos[1], at, out)


@equation
def place(p: Numbers, at: Stage, out: Rows) -> None:
    write_points((p[L1] * at.sin[0], -p[L1] * at.cos[0]), (p[L2] * at.sin[1], -p[L2] * at.cos[1]), out)


class DoublePendulum(TwoLinks):
    """Two links hanging from a pivot; by default 1 kg point masses on 1 m rods.

    Parameters, in SI units, for k = 1 and 2: mass `mk`, length `lk`, distance to the centre of mass
    `lgk`, inertia about it `ik`, joint friction `bk`; and gravity `g`. A `payload` at the tip,
    dry friction `ck`, and stops at `stopk` and `stopk + travelk` are optional.
    """

    name = "double-pendulum"
    title = N_("Double pendulum")
    coordinates = (
        Coordinate("q1", N_("angle of link {k}", k=1), zero=-pi / 2),
        Coordinate("q2", N_("angle of link {k}", k=2), zero=-pi / 2),
    )
    parameters = (*link_parameters(1, uniform=False), *link_parameters(2, uniform=False), GRAVITY, *OPTIONAL)
    equations = Equations(accelerate, terms, place)
    formulas = Formulas(
        M="[[A, B cos d], [B cos d, D]]",
        h="B sin d (v₂², −v₁²)",
        g="g ((m₁ lg₁ + m₂ l₁) sin q₁, m₂ lg₂ sin q₂)",
        where=("d = q₁ − q₂", *INERTIAS),
    )

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return self._fitted(
            Part("bar" if self.i1 else "rod", 0, 1, self.m1, self.lg1 / self.l1),
            Part("bar" if self.i2 else "rod", 1, 2, self.m2, self.lg2 / self.l2),
        )

    @property
    def hanging(self) -> Array:
        return within_limits(self, np.zeros(2))

    @property
    def joints(self) -> Array:
        return np.array([[1.0, 0.0], [-1.0, 1.0]])
