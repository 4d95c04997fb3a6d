r"""The telescopic arm: a revolute joint, then a prismatic one.

       /      q1 is measured from +x. q2 is the distance from the pivot to link 2's centre of
     [+]      mass, and may be negative. With I = i1 + i2 + m1 lg1^2:
q2  /
  //              M = diag(I + m2 q2^2, m2)
 // q1            h = (2 m2 q2 v1 v2, -m2 q2 v1^2)
O - - - x         g = (g (m1 lg1 + m2 q2) cos q1, g m2 sin q1 + k (q2 - rest))

A payload joins link 2, whose centre of mass then lies beyond q2 by an offset.
"""

from functools import cached_property
from math import pi
from typing import TYPE_CHECKING, Self, TypedDict, Unpack

import numpy as np

from physics.arrays import Array, PerMember, may_be_nonzero
from physics.calling import Stage, equation
from physics.compiled.kernel import Kernel, inline
from physics.compiled.lanes import Numbers, Rows, splat
from physics.compiled.memory import skip
from physics.forces.stops import Stops, stop_frequency, stored_in_stops
from physics.geometry import within_limits
from physics.kinematics import bearings
from physics.mechanisms.description import Coordinate, Formulas, Parameter, Part, Rail, Values
from physics.mechanisms.linkage import ONSET, Linkage, ends_of_travel
from physics.mechanisms.links import GRAVITY, PAYLOAD, joint_parameters, link_parameters, with_payload
from physics.mechanisms.mechanism import SINGULAR, Equations
from physics.mechanisms.two_links import Matrix, Pair, solve_pair, write_terms
from swinglab_language import N_

# Where each constant stands. The settings of the stops come last.
INERTIA, M2, G1, G2, OFFSET, K, REST, L1, L2, STOPS = range(10)


@inline
def _dynamics(p: Numbers, at: Stage) -> tuple[Matrix, Pair, Pair]:
    r = at.q[1] + p[OFFSET]
    spin = at.v[0]
    m = p[INERTIA] + p[M2] * r * r, splat(0.0), splat(p[M2])
    momentum = p[M2] * r * spin
    g = (p[G1] + p[G2] * r) * at.cos[0], p[G2] * at.sin[0] + p[K] * (at.q[1] - p[REST])
    h = 2.0 * momentum * at.v[1], -momentum * spin
    return m, h, g


@equation
def accelerate(p: Numbers, at: Stage, out: Rows) -> None:
    m, h, g = _dynamics(p, at)
    solve_pair(m, h, g, at, out)


@equation
def terms(p: Numbers, at: Stage, out: Rows) -> None:
    m, h, g = _dynamics(p, at)
    stretch = at.q[1] - p[REST]
    elastic = 0.5 * p[K] * stretch * stretch + stored_in_stops(skip(p, STOPS), at)
    write_terms(m, h, g, (p[G1] + p[G2] * (at.q[1] + p[OFFSET])) * at.sin[0] + elastic, at, out)


@equation
def place(p: Numbers, at: Stage, out: Rows) -> None:
    distances = splat(0.0), splat(p[L1]), at.q[1] - p[L2] / 2, at.q[1] + p[L2] / 2
    for k in range(4):
        out[2 * k], out[2 * k + 1] = distances[k] * at.cos[0], distances[k] * at.sin[0]


class TelescopicArmKeywords(TypedDict, total=False):
    m1: float | None
    l1: float | None
    lg1: float | None
    i1: float | None
    b1: float | None
    m2: float | None
    l2: float | None
    i2: float | None
    b2: float | None
    k: float | None
    rest: float | None
    stop: float | None
    travel: float | None
    g: float | None
    payload: float | None
    c1: float | None
    travel1: float | None
    stop1: float | None
    c2: float | None


class TelescopicArm(Linkage):
    """A turning sleeve and a rod that slides through it; by default uniform rods of 1 kg and 1 m.

    Parameters, in SI units: `m1`, `l1`, `lg1`, `i1`, `b1`, `m2`, `l2`, `i2`, `b2` and `g`. A spring of
    stiffness `k` pulls q2 towards `rest`. With `travel` above 0, stops keep q2 between `stop` and
    `stop + travel`. The tip is l2 / 2 beyond link 2's centre of mass. A `payload` there, dry friction
    `c1` and `c2`, and the sleeve's `travel1` and `stop1` are optional.
    """

    name = "telescopic-arm"
    title = N_("Telescopic arm")
    coordinates = (Coordinate("q1", N_("arm angle")), Coordinate("q2", N_("extension"), "m"))
    parameters = (
        *link_parameters(1, uniform=True),
        *(each for each in link_parameters(2, True, slides=True, has_length=False) if each.name != "lg2"),
        GRAVITY,
        Parameter("k", N_("stiffness of the spring"), "N/m", 0.0, (0.0, 200.0), title=N_("Spring")),
        Parameter(
            "rest",
            N_("extension at which the spring is slack"),
            "m",
            lambda p: p["l1"],
            (0.0, 2.0),
            "any",
            N_("Slack at"),
        ),
        Parameter("stop", N_("extension at the inner stop"), "m", 0.0, (-1.0, 1.0), "any", N_("Inner")),
        Parameter("travel", N_("travel between the stops"), "m", 0.0, (0.0, 3.0), title=N_("Range")),
        PAYLOAD,
        *joint_parameters(1),
        joint_parameters(2, slides=True)[0],
    )
    equations = Equations(accelerate, terms, place)
    point_count = 4  # the pivot, the sleeve's end, the rod's tail and its tip
    formulas = Formulas(
        M="[[I + m₂ q₂², 0], [0, m₂]]",
        h="m₂ q₂ v₁ (2 v₂, −v₁)",
        g="(g (m₁ lg₁ + m₂ q₂) cos q₁, g m₂ sin q₁ + k (q₂ − rest))",
        where=("I = i₁ + i₂ + m₁ lg₁²",),
    )

    m1: float
    l1: float
    lg1: float
    i1: float
    b1: float
    m2: float
    l2: float
    i2: float
    b2: float
    k: float
    rest: float
    stop: float
    travel: float
    c1: float
    travel1: float
    stop1: float
    c2: float

    if TYPE_CHECKING:
        # The inherited methods, with the only names that they accept.
        def __init__(self, /, **given: Unpack[TelescopicArmKeywords]) -> None: ...
        def replace(self, /, **changes: Unpack[TelescopicArmKeywords]) -> Self: ...  # type: ignore[override]

    def constants_with(self, values: Values) -> list[PerMember]:
        m1, lg1, g = (values[name] for name in ("m1", "lg1", "g"))
        m2, offset, i2 = with_payload(values["m2"], 0.0, values["i2"], values["payload"], values["l2"] / 2)
        inertia = values["i1"] + i2 + m1 * lg1**2
        plain = (values[name] for name in ("k", "rest", "l1", "l2"))
        return [inertia, m2, g * (m1 * lg1), g * m2, offset, *plain, *self._stop_constants(values)]

    @property
    def _unknown_to_controller(self) -> list[str]:
        return [*super()._unknown_to_controller, "travel", "stop"]

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        rod = Part("slider", 2, 3, self.m2, 0.5, Rail(0, 1, self.rest if self.k else None))
        return self._fitted(Part("beam", 0, 1, self.m1, self.lg1 / self.l1), rod)

    @property
    def may_be_singular(self) -> bool:
        is_light = float(self.constants[INERTIA]) <= SINGULAR * self.m2 * self.reach**2
        return is_light or any(each.may_be_singular for each in self.extremes)

    @property
    def reach(self) -> float:
        """A free rod can slide any distance; this is as far as it stays in the sleeve."""
        if self.travel:
            farthest = float(np.abs(self.limits[:, 1]).max())
        elif self.k:
            farthest = abs(self.rest) + max(3 * self._sag, self.l1 / 4)
        else:
            farthest = self.l1 + self.l2 / 2
        return max(self.l1, self.lg1, farthest + self.l2 / 2)

    @property
    def hanging(self) -> Array:
        if self.k:
            extension = self.rest + self._sag
        elif self.travel:
            extension = self.stop + self.travel
        else:
            extension = self.l1
        return within_limits(self, np.array([-pi / 2, extension]))

    def stops_with(self, values: Values) -> list[Stops]:
        sleeve = super().stops_with(values)
        return [*sleeve, _rod_stops(values)] if may_be_nonzero(values["travel"]) else sleeve

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        return (*super().kernels, Stops.kernel)

    def tip_poses(self, targets: Array, near: Array) -> Array:
        """Pointing at the target, or away from it with the rod run back through the pivot."""
        bearing = bearings(targets, near[:, 0])
        distance = np.linalg.norm(targets, axis=1)
        poses = np.array([[bearing, distance - self.l2 / 2], [bearing + pi, -distance - self.l2 / 2]])
        poses[:, 1] = np.clip(poses[:, 1], *self.limits[:, 1])
        return poses.transpose(0, 2, 1)

    @property
    def _sag(self) -> float:
        """Of the spring, under the rod's weight. One too weak to hold the rod in view counts for no more."""
        return min((self.m2 + self.payload) * self.g / self.k, self.l1 + self.l2)


def _rod_stops(values: Values) -> Stops:
    l1 = values["l1"]
    mass = values["m2"] + values["payload"]
    frequency = np.maximum(stop_frequency(values["g"], l1), 10 * np.sqrt(values["k"] / mass))
    return Stops(1, *ends_of_travel(values["stop"], values["travel"]), mass, frequency, ONSET * l1)
