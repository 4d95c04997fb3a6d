"""What the double pendulum and the two-link arm share: parameters and the algebra of two coordinates.

A = i1 + m1 lg1^2 + m2 l1^2       G1 = (m1 lg1 + m2 l1) g
B = m2 l1 lg2                     G2 = m2 lg2 g
D = i2 + m2 lg2^2

A payload counts in each of them as a second m2, with l2 for its lg2.
"""

from functools import cached_property
from typing import TYPE_CHECKING, Self, TypedDict, Unpack

import numpy as np

from physics.arrays import Array, PerMember
from physics.calling import Stage
from physics.compiled.kernel import inline
from physics.compiled.lanes import Lanes, Rows, splat
from physics.errors import InvalidValue
from physics.kinematics import elbow_poses
from physics.mechanisms.description import Values
from physics.mechanisms.linkage import Linkage
from physics.mechanisms.links import PAYLOAD, joint_parameters
from physics.mechanisms.mechanism import SINGULAR
from physics.mechanisms.rate_bounds import RateBounds
from swinglab_language import tr

# Where each constant stands. The settings of the stops come last.
A, B, D, G1, G2, L1, L2, STOPS = range(8)

OPTIONAL = (PAYLOAD, *joint_parameters(1), *joint_parameters(2))

INERTIAS = "A = i₁ + m₁ lg₁² + m₂ l₁²", "B = m₂ l₁ lg₂", "D = i₂ + m₂ lg₂²"

Pair = tuple[Lanes, Lanes]
Matrix = tuple[Lanes, Lanes, Lanes]  # m11, m12, m22


class TwoLinksKeywords(TypedDict, total=False):
    m1: float | None
    l1: float | None
    lg1: float | None
    i1: float | None
    b1: float | None
    m2: float | None
    l2: float | None
    lg2: float | None
    i2: float | None
    b2: float | None
    g: float | None
    payload: float | None
    c1: float | None
    travel1: float | None
    stop1: float | None
    c2: float | None
    travel2: float | None
    stop2: float | None


class TwoLinks(Linkage):
    """Points: the pivot, the elbow, the tip."""

    point_count = 3
    may_be_singular = False

    m1: float
    l1: float
    lg1: float
    i1: float
    b1: float
    m2: float
    l2: float
    lg2: float
    i2: float
    b2: float
    c1: float
    travel1: float
    stop1: float
    c2: float
    travel2: float
    stop2: float

    def __init__(self, **given: Unpack[TwoLinksKeywords]) -> None:
        super().__init__(**given)
        a, b, d = self.constants[[A, B, D]]
        if d < 1e-100:
            raise InvalidValue(
                "lg2", self.lg2, tr("link 2 then has no inertia; make lg2 or i2 greater than 0")
            )
        if a * d - b * b <= SINGULAR * a * d:
            reason = tr("link 1 then has no inertia compared with link 2; raise m1, lg1 or i1")
            if self.lg1 > 1e-3 * self.l1:
                raise InvalidValue("m1", self.m1, reason)
            raise InvalidValue("lg1", self.lg1, reason)

    if TYPE_CHECKING:
        # The inherited method, with the only names that it accepts.
        def replace(self, /, **changes: Unpack[TwoLinksKeywords]) -> Self: ...  # type: ignore[override]

    def constants_with(self, values: Values) -> list[PerMember]:
        m1, l1, lg1, i1 = (values[name] for name in ("m1", "l1", "lg1", "i1"))
        m2, l2, lg2, i2 = (values[name] for name in ("m2", "l2", "lg2", "i2"))
        payload = values["payload"]
        a = i1 + m1 * lg1**2 + (m2 + payload) * l1**2
        b = m2 * l1 * lg2 + payload * l1 * l2
        d = i2 + m2 * lg2**2 + payload * l2**2
        g1 = (m1 * lg1 + (m2 + payload) * l1) * values["g"]
        g2 = (m2 * lg2 + payload * l2) * values["g"]
        return [a, b, d, g1, g2, l1, l2, *self._stop_constants(values)]

    @property
    def reach(self) -> float:
        return max(self.lg1, self.l1 + max(self.l2, self.lg2))

    @cached_property
    def rate_bounds(self) -> RateBounds:
        return RateBounds(self)

    def tip_poses(self, targets: Array, near: Array) -> Array:
        turns = elbow_poses(self.l1, self.l2, targets, near[:, 0] + self.coordinates[0].zero)
        turns[..., 0] -= self.coordinates[0].zero
        return turns @ np.linalg.inv(self.joints).T


@inline
def solve_pair(m: Matrix, h: Pair, g: Pair, at: Stage, out: Rows) -> None:
    first, second = at.force[0] - g[0] - h[0], at.force[1] - g[1] - h[1]
    scale = 1.0 / (m[0] * m[2] - m[1] * m[1])
    out[0] = (m[2] * first - m[1] * second) * scale
    out[1] = (m[0] * second - m[1] * first) * scale


@inline
def write_terms(m: Matrix, h: Pair, g: Pair, potential: Lanes, at: Stage, out: Rows) -> None:
    v1, v2 = at.v[0], at.v[1]
    out[0] = 0.5 * (m[0] * v1 * v1 + m[2] * v2 * v2) + m[1] * v1 * v2
    out[1] = potential
    out[2], out[3] = h
    out[4], out[5] = g
    out[6], out[7] = m[0], m[1]
    out[8], out[9] = m[1], m[2]


@inline
def write_points(first: Pair, second: Pair, out: Rows) -> None:
    """From each link's extent in x and y."""
    out[0] = out[1] = splat(0.0)
    out[2], out[3] = first
    out[4], out[5] = first[0] + second[0], first[1] + second[1]
