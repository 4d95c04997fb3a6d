"""Where each mechanism's bodies are, in symbols. This is all that a derivation starts from."""

from collections.abc import Callable
from typing import Any, NamedTuple

import sympy as sp

from physics.custom.system import Custom
from physics.formulas.tree import Node
from physics.mechanisms.mechanism import Mechanism
from physics.symbolic.expressions import Expr, as_expression
from physics.symbolic.notation import Notation

ZERO = sp.S.Zero


class BodyGeometry(NamedTuple):
    """Each triple is for x, y and the angle."""

    weights: tuple[Expr, Expr, Expr]  # mass, mass, inertia
    place: tuple[Expr, Expr, Expr]
    applied: tuple[Expr, Expr, Expr] = (ZERO, ZERO, ZERO)
    drag: Expr = ZERO


class Sketch:
    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism, self.notation = mechanism, Notation()
        symbol, custom = self.notation.symbol, isinstance(mechanism, Custom)
        self.t = symbol("time", "t", "t")
        self.q, self.v, self.a = (
            [symbol(rank, each.name, f"{letter}{j}", dots) for j, each in enumerate(mechanism.coordinates, 1)]
            for dots, (rank, letter) in enumerate([("coordinate", "q"), ("rate", "v"), ("acceleration", "a")])
        )
        self.p = {
            each.name: symbol(
                "gravity" if each.name == "g" else "mass" if each.unit.startswith("kg") else "parameter",
                each.name,
                f"p{k}" if custom else each.name,
            )
            for k, each in enumerate(mechanism.parameters, 1)
        }
        # A custom system with g = 0 has no gravity at all, and must show its cyclic coordinates.
        self.gravity = ZERO if custom and not mechanism.values["g"] else self.p["g"]
        self.bodies: list[BodyGeometry] = []
        self.potential = self.dissipation = ZERO  # beside gravity's; Rayleigh's
        self.joints: list[Expr] = self.q  # each one's own displacement, which its motor drives
        self.abbreviations: dict[Expr, Expr] = {}
        self.remarks: list[str] = []
        SKETCHES[mechanism.name](self, mechanism)
        if not custom:
            rates = sp.Matrix(self.joints).jacobian(self.q) * sp.Matrix(self.v)
            self.dissipation = sum(self.p[f"b{k}"] * rate**2 / 2 for k, rate in enumerate(rates, 1))

    @property
    def values(self) -> dict[Expr, float]:
        """Of the parameters and the abbreviations."""
        values = {self.p[name]: value for name, value in self.mechanism.values.items()}
        return values | {short: float(long.xreplace(values)) for short, long in self.abbreviations.items()}

    def add_link(self, start: Expr, direction: Expr, distance: Expr, angle: Expr) -> None:
        mass, inertia = (self.p[f"{key}{len(self.bodies) + 1}"] for key in "mi")
        x, y = start + distance * direction
        self.bodies.append(BodyGeometry((mass, mass, inertia), (x, y, angle)))


def _towards(angle: Expr) -> Expr:
    return sp.Matrix([sp.cos(angle), sp.sin(angle)])


def _two_links(sketch: Sketch, first: Expr, second: Expr, zero: Expr) -> None:
    m1, l1, lg1, i1, m2, lg2, i2 = (sketch.p[each] for each in ("m1", "l1", "lg1", "i1", "m2", "lg2", "i2"))
    sketch.add_link(sp.zeros(2, 1), _towards(zero + first), lg1, first)
    sketch.add_link(l1 * _towards(zero + first), _towards(zero + second), lg2, second)
    meanings = {"A": i1 + m1 * lg1**2 + m2 * l1**2, "B": m2 * l1 * lg2, "D": i2 + m2 * lg2**2}
    sketch.abbreviations = {
        sketch.notation.symbol("abbreviation", k, k): long for k, long in meanings.items()
    }


def _double_pendulum(sketch: Sketch, _: Mechanism) -> None:
    q1, q2 = sketch.q
    _two_links(sketch, q1, q2, -sp.pi / 2)
    sketch.joints = [q1, q2 - q1]
    sketch.remarks.append("Both angles are measured from straight down, anticlockwise.")


def _two_link_arm(sketch: Sketch, _: Mechanism) -> None:
    _two_links(sketch, sketch.q[0], sum(sketch.q), ZERO)
    sketch.remarks.append("The shoulder's angle is measured from +x, and the elbow's from link 1.")


def _telescopic_arm(sketch: Sketch, arm: Mechanism) -> None:
    (angle, extension), p = sketch.q, sketch.p
    for distance in (p["lg1"], extension):
        sketch.add_link(sp.zeros(2, 1), _towards(angle), distance, angle)
    sketch.remarks.append("The angle is measured from +x, and the extension to link 2's centre of mass.")
    if arm.k:
        sketch.potential = p["k"] * (extension - p["rest"]) ** 2 / 2
    if arm.travel:
        sketch.remarks.append("The equations hold between the stops, which push only when they are reached.")


def _chain(sketch: Sketch, chain: Mechanism) -> None:
    start, heading = sp.zeros(2, 1), ZERO
    for k, (q, coordinate) in enumerate(zip(sketch.q, chain.coordinates, strict=True), 1):
        if coordinate.is_angle:
            heading += q
        else:
            start += q * _towards(heading)
        sketch.add_link(start, _towards(heading), sketch.p[f"lg{k}"], heading)
        start += sketch.p[f"l{k}"] * _towards(heading)
    sketch.remarks.append(
        "The heading starts along +x. A joint adds its q to it, or slides that far along it."
    )


def _custom(sketch: Sketch, system: Custom) -> None:
    def read(*trees: Node) -> Any:
        parameters = list((sketch.p | {"g": sketch.gravity}).values())
        leaves = {"q": sketch.q, "v": sketch.v, "p": parameters, "t": [sketch.t]}
        return tuple(as_expression(tree, leaves) for tree in trees)

    for body in system.parsed.bodies:
        weights, place = read(body.mass, body.mass, body.inertia), read(body.x, body.y, body.angle)
        sketch.bodies.append(
            BodyGeometry(weights, place, read(body.force_x, body.force_y, body.torque), *read(body.friction))
        )
    sketch.potential, sketch.dissipation = read(system.parsed.potential, system.parsed.dissipation)


SKETCHES: dict[str, Callable[[Sketch, Any], None]] = {
    "double-pendulum": _double_pendulum,
    "two-link-arm": _two_link_arm,
    "telescopic-arm": _telescopic_arm,
    "chain": _chain,
    "custom": _custom,
}
