"""A definition with its formulas parsed and its points numbered.

Points: the origin, the anchors, a point along each turning body's heading, then the bodies.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from physics.custom.definition import MOST_TIES, Body, Definition, Formula
from physics.errors import InvalidValue
from physics.formulas.parser import parse
from physics.formulas.tree import ZERO, Node

LONGEST_IN_ALL = 20_000  # characters of all the formulas together


class Tie(NamedTuple):
    """What is drawn between two points. It exerts nothing: the formulas already say what holds."""

    kind: str  # rod, spring, string or rail
    start: int
    end: int


class BodyTrees(NamedTuple):
    """What was left out is ZERO."""

    mass: Node
    inertia: Node
    x: Node
    y: Node
    angle: Node
    friction: Node
    force_x: Node
    force_y: Node
    torque: Node


class ParsedSystem:
    def __init__(self, definition: Definition) -> None:
        self.definition, self.size = definition, len(definition.coordinates)
        self.names = {name: Node("q", value=k) for k, name in enumerate(definition.coordinates)}
        self.names |= {name: Node("p", value=k) for k, name in enumerate(definition.parameters)}
        self.written: list[tuple[str, Formula, Node]] = []  # each formula, under its key

        self.bodies = [self._body(f"bodies.{k}", body) for k, body in enumerate(definition.bodies, 1)]
        self.potential = self._tree("potential", definition.potential)
        self.dissipation = self._tree("dissipation", definition.dissipation, rates=True)
        self.anchors = [[self._tree(f"anchors.{key}", each) for each in at] for key, at in definition.anchors]

        turning = [k for k, body in enumerate(definition.bodies) if body.angle is not None]
        self.heading_points = {k: 1 + len(self.anchors) + j for j, k in enumerate(turning)}
        self.first_body = 1 + len(self.anchors) + len(turning)
        self.ties = self._ties()
        self.units = [self._unit(Node("q", value=k)) for k in range(self.size)]
        used = {node for _, _, tree in self.written for node in tree.walk()}
        self.unused = [name for name in definition.parameters if name != "g" and self.names[name] not in used]

    def bare_angles(self) -> Iterator[tuple[str, Formula, float]]:
        """Each plain number that is an angle or is added to one, after its formula's key and text."""
        for key, formula, tree in self.written:
            angles = [node.operands[0] for node in tree.walk() if node.kind in ("sin", "cos", "tan")]
            angles += [tree] if key.startswith("bodies.") and key.endswith(".angle") else []
            while angles:
                angle = angles.pop()
                if angle.kind == "number":
                    yield key, formula, angle.value
                elif angle.kind in ("sum", "minus"):
                    angles += angle.operands

    def _tree(self, key: str, formula: Formula, rates: bool = False, smooth: bool = False) -> Node:
        if formula is None:
            return ZERO
        if sum(len(str(text)) for _, text, _ in self.written) > LONGEST_IN_ALL:
            raise InvalidValue(key, formula, f"the formulas have over {LONGEST_IN_ALL:,} characters in all")
        text = isinstance(formula, str)
        tree = parse(key, formula, self.names, rates, smooth) if text else Node("number", value=formula)
        self.written.append((key, formula, tree))
        return tree

    def _body(self, key: str, body: Body) -> BodyTrees:
        fixed = [
            self._tree(f"{key}.{each}", getattr(body, each), smooth=each in ("x", "y", "angle"))
            for each in BodyTrees._fields[:5]
        ]
        fx, fy = body.force or (None, None)
        acting = ("friction", body.friction), ("force", fx), ("force", fy), ("torque", body.torque)
        return BodyTrees(*fixed, *(self._tree(f"{key}.{each}", text, rates=True) for each, text in acting))

    def _ties(self) -> tuple[Tie, ...]:
        definition = self.definition
        points: dict[str | int, int] = {"origin": 0}
        anchors = [("anchors", name, k) for k, (name, _) in enumerate(definition.anchors, 1)]
        bodies = [
            (f"bodies.{k + 1}.name", name, self.first_body + k)
            for k, body in enumerate(definition.bodies)
            for name in (body.name, k + 1)
            if name
        ]
        for key, name, point in (*anchors, *bodies):
            if points.setdefault(name, point) != point:
                raise InvalidValue(key, name, "is already the name of another point")
        ties: list[Tie] = []
        for kind, paths in definition.ties:
            for path in paths:
                for each in (each for each in path if each not in points):
                    raise InvalidValue(kind, each, f"is not a point; there are {', '.join(map(str, points))}")
                ties += [Tie(kind[:-1], points[start], points[end]) for start, end in pairwise(path)]
            if len(ties) > MOST_TIES:
                raise InvalidValue(kind, "...", f"at most {MOST_TIES} pairs of points may be joined")
        return tuple(ties)

    def _unit(self, coordinate: Node) -> Literal["rad", "m"]:
        """An angle is added into a body's angle, or into a sine's or the like, and is not itself x or y."""
        places = [each for body in self.bodies for each in (body.x, body.y)]
        nodes = (node for tree in (*places, self.potential) for node in tree.walk())
        angles = [node.operands[0] for node in nodes if node.kind in ("sin", "cos", "tan")]
        angles += [body.angle for body in self.bodies]
        turns = any(coordinate in _addends(angle) for angle in angles)
        return "rad" if turns and coordinate not in places else "m"


def _addends(node: Node) -> Iterator[Node]:
    """The terms of a sum, without their signs and plain numerical factors."""
    inner = [each for each in node.operands if each.uses("q", "p", "t")]
    if node.kind in ("sum", "minus") or (node.kind == "product" and len(inner) == 1):
        for each in inner:
            yield from _addends(each)
    else:
        yield node
