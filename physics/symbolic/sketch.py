"""Where each mechanism's bodies are, in symbols. This is all that a derivation starts from."""

from collections.abc import Callable
from typing import Any, NamedTuple

import sympy as sp

from physics.custom.system import Custom
from physics.formulas.tree import Node
from physics.mechanisms.description import Parameter
from physics.mechanisms.links import PAYLOAD
from physics.mechanisms.mechanism import Mechanism
from physics.mechanisms.telescopic_arm import TelescopicArm
from physics.symbolic.expressions import NONSMOOTH, Expr, as_expression
from physics.symbolic.notation import Notation
from physics.symbolic.prose import Sentence
from swinglab_language import N_

ZERO = sp.S.Zero

BETWEEN_STOPS = N_("The equations hold between the stops, which push only when they are reached.")
OPTIONAL_REMARKS = {
    "payload": N_("The last body is the payload, a point mass at the tip."),
    "c": N_("The terms of dry friction hold only while its joint moves."),
    "travel": BETWEEN_STOPS,
}


class BodyGeometry(NamedTuple):
    """Each triple is for x, y and the angle."""

    weights: tuple[Expr, Expr, Expr]  # mass, mass, inertia
    position: tuple[Expr, Expr, Expr]
    applied: tuple[Expr, Expr, Expr] = (ZERO, ZERO, ZERO)
    drag: Expr = ZERO


class Sketch:
    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism = mechanism
        self.notation = Notation()
        custom = isinstance(mechanism, Custom)
        self.t = self.notation.symbol("time", "t", "t")
        self.q = self._coordinate_symbols("coordinate", "q", dots=0)
        self.v = self._coordinate_symbols("rate", "v", dots=1)
        self.a = self._coordinate_symbols("acceleration", "a", dots=2)
        self.parameters = mechanism.parameters_in_use
        self.p = {
            each.name: self.notation.symbol(_rank(each), _written(each), f"p{k}" if custom else each.name)
            for k, each in enumerate(self.parameters, 1)
        }
        # A custom system with g = 0 has no gravity at all, and must show its cyclic coordinates.
        self.gravity = ZERO if custom and not mechanism.g else self.p["g"]
        self.bodies: list[BodyGeometry] = []
        self.potential = ZERO  # beside gravity's
        self.dissipation = ZERO  # Rayleigh's function
        self.lagrangian: Expr | None = None  # if it was typed; there are then no bodies
        self.kinetic = ZERO  # beside the bodies': a typed Lagrangian's terms in the rates
        self.forces: list[Expr] = [ZERO] * mechanism.size  # generalised, as they were typed
        self.joints: list[Expr] = self.q  # each one's own displacement, which its motor drives
        self.abbreviations: dict[Expr, Expr] = {}
        self.remarks: list[Sentence] = []
        SKETCHES[mechanism.name](self, mechanism)
        if not custom:
            self._add_friction()
            self.remarks += self.optional_remarks()

    @property
    def values(self) -> dict[Expr, float]:
        """Of the parameters and the abbreviations."""
        values = {symbol: self.mechanism.values[name] for name, symbol in self.p.items()}
        return values | {short: float(long.xreplace(values)) for short, long in self.abbreviations.items()}

    def add_link(self, start: Expr, direction: Expr, distance: Expr, angle: Expr) -> None:
        k = len(self.bodies) + 1
        mass = self.p[f"m{k}"]
        inertia = self.p[f"i{k}"]
        x, y = start + distance * direction
        self.bodies.append(BodyGeometry((mass, mass, inertia), (x, y, angle)))

    def add_payload(self, tip: Expr) -> None:
        if mass := self.p.get("payload"):
            x, y = tip
            self.bodies.append(BodyGeometry((mass, mass, ZERO), (x, y, ZERO)))

    def add_remark(self, marked: str) -> None:
        self.remarks.append(Sentence(marked))

    def optional_remarks(self) -> list[Sentence]:
        stems = {each.name.rstrip("0123456789") for each in self.parameters if each.optional}
        return [Sentence(remark) for stem, remark in OPTIONAL_REMARKS.items() if stem in stems]

    def _add_friction(self) -> None:
        rates = sp.Matrix(self.joints).jacobian(self.q) * sp.Matrix(self.v)
        for k, rate in enumerate(rates, 1):
            self.dissipation += self.p[f"b{k}"] * rate**2 / 2
            self.dissipation += self.p.get(f"c{k}", ZERO) * NONSMOOTH["abs"](rate)

    def _coordinate_symbols(self, rank: str, letter: str, dots: int) -> list[Expr]:
        coordinates = enumerate(self.mechanism.coordinates, 1)
        return [self.notation.symbol(rank, each.name, f"{letter}{j}", dots) for j, each in coordinates]


def _written(parameter: Parameter) -> str:
    return "m_p" if parameter is PAYLOAD else parameter.name


def _rank(parameter: Parameter) -> str:
    if parameter.name == "g":
        return "gravity"
    return "mass" if parameter.unit.startswith("kg") else "parameter"


def _towards(angle: Expr) -> Expr:
    return sp.Matrix([sp.cos(angle), sp.sin(angle)])


def _two_links(sketch: Sketch, first: Expr, second: Expr, zero: Expr) -> None:
    m1, l1, lg1, i1, m2, lg2, i2 = (sketch.p[each] for each in ("m1", "l1", "lg1", "i1", "m2", "lg2", "i2"))
    sketch.add_link(sp.zeros(2, 1), _towards(zero + first), lg1, first)
    sketch.add_link(l1 * _towards(zero + first), _towards(zero + second), lg2, second)
    l2, payload = sketch.p["l2"], sketch.p.get("payload", ZERO)
    sketch.add_payload(l1 * _towards(zero + first) + l2 * _towards(zero + second))
    meanings = {
        "A": i1 + m1 * lg1**2 + m2 * l1**2 + payload * l1**2,
        "B": m2 * l1 * lg2 + payload * l1 * l2,
        "D": i2 + m2 * lg2**2 + payload * l2**2,
    }
    for letter, meaning in meanings.items():
        sketch.abbreviations[sketch.notation.symbol("abbreviation", letter, letter)] = meaning


def _double_pendulum(sketch: Sketch, _: Mechanism) -> None:
    q1, q2 = sketch.q
    _two_links(sketch, q1, q2, -sp.pi / 2)
    sketch.joints = [q1, q2 - q1]
    sketch.add_remark(N_("Both angles are measured from straight down, anticlockwise."))


def _two_link_arm(sketch: Sketch, _: Mechanism) -> None:
    _two_links(sketch, sketch.q[0], sum(sketch.q), ZERO)
    sketch.add_remark(N_("The shoulder's angle is measured from +x, and the elbow's from link 1."))


def _telescopic_arm(sketch: Sketch, arm: TelescopicArm) -> None:
    angle, extension = sketch.q
    p = sketch.p
    for distance in (p["lg1"], extension):
        sketch.add_link(sp.zeros(2, 1), _towards(angle), distance, angle)
    sketch.add_payload((extension + p["l2"] / 2) * _towards(angle))
    sketch.add_remark(
        N_("The angle is measured from +x, and the extension is measured to link 2's centre of mass.")
    )
    if arm.k:
        sketch.potential = p["k"] * (extension - p["rest"]) ** 2 / 2
    if arm.travel and not arm.travel1:
        sketch.add_remark(BETWEEN_STOPS)


def _chain(sketch: Sketch, chain: Mechanism) -> None:
    start = sp.zeros(2, 1)
    heading = ZERO
    for k, (q, coordinate) in enumerate(zip(sketch.q, chain.coordinates, strict=True), 1):
        if coordinate.is_angle:
            heading += q
        else:
            start += q * _towards(heading)
        sketch.add_link(start, _towards(heading), sketch.p[f"lg{k}"], heading)
        start += sketch.p[f"l{k}"] * _towards(heading)
    sketch.add_payload(start)
    sketch.add_remark(
        N_("The chain starts along +x. Each joint turns the rest of it by its q, or slides it that far.")
    )


def _custom(sketch: Sketch, system: Custom) -> None:
    parameters = list((sketch.p | {"g": sketch.gravity}).values())
    leaves = {"q": sketch.q, "v": sketch.v, "p": parameters, "t": [sketch.t]}

    def read(tree: Node) -> Expr:
        return as_expression(tree, leaves)

    sketch.dissipation = read(system.parsed.dissipation)
    sketch.forces = [read(each) for each in system.parsed.forces]
    if system.parsed.lagrangian is not None:
        sketch.lagrangian = lagrangian = read(system.parsed.lagrangian)
        sketch.kinetic = _terms_in(sketch.v, lagrangian)
        sketch.potential = -lagrangian.xreplace(dict.fromkeys(sketch.v, ZERO))
        return
    for body in system.parsed.bodies:
        weights = read(body.mass), read(body.mass), read(body.inertia)
        position = read(body.x), read(body.y), read(body.angle)
        applied = read(body.force_x), read(body.force_y), read(body.torque)
        sketch.bodies.append(BodyGeometry(weights, position, applied, read(body.friction)))
    sketch.potential = read(system.parsed.potential)


def _terms_in(rates: list[Expr], expression: Expr) -> Expr:
    """All but its value at rest, with as little multiplied out as may be."""
    factor, rest = expression.as_independent(*rates, as_Add=False)
    if rest.is_Add:
        return factor * sp.Add(*(_terms_in(rates, each) for each in rest.args))
    return factor * (rest - rest.xreplace(dict.fromkeys(rates, ZERO)))


SKETCHES: dict[str, Callable[[Sketch, Any], None]] = {
    "double-pendulum": _double_pendulum,
    "two-link-arm": _two_link_arm,
    "telescopic-arm": _telescopic_arm,
    "chain": _chain,
    "custom": _custom,
}
