"""A definition with its formulas parsed and its points numbered.

Points: the origin, the anchors, a point along each turning body's heading, then the bodies. With no
bodies, one stands in for the dot on the axes.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from physics.custom.axes import PathAxes, dot_trees
from physics.custom.definition import MOST_TIES, Body, Definition, Formula
from physics.errors import InvalidValue
from physics.formulas.parser import parse
from physics.formulas.tree import TRIG_FUNCTIONS, ZERO, Node
from swinglab_language import tr

LONGEST_IN_ALL = 20_000  # characters of all the formulas together

# A Lagrangian need not show what a coordinate is, as where it is cyclic. These names, with any index, do.
ANGLE_NAME = re.compile(r"(?i)([θϑφϕψαβ]|(var)?(theta|phi)|psi|alpha|beta|angle)(_.*|[\d₀-₉]*)")
LENGTH_NAME = re.compile(r"(?i)[xyzr](_.*|[\d₀-₉]*)")


class Tie(NamedTuple):
    """What is drawn between two points. It exerts nothing: the formulas already say what holds."""

    kind: str  # rod, spring, string or rail
    start: int
    end: int


class BodyTrees(NamedTuple):
    """What was left out is ZERO."""

    x: Node
    y: Node
    mass: Node = ZERO
    inertia: Node = ZERO
    angle: Node = ZERO
    friction: Node = ZERO
    force_x: Node = ZERO
    force_y: Node = ZERO
    torque: Node = ZERO


class WrittenFormula(NamedTuple):
    key: str
    formula: Formula
    tree: Node


class BareAngle(NamedTuple):
    """A plain number that is an angle or is added to one, and the formula that holds it."""

    key: str
    formula: Formula
    angle: float


class ParsedSystem:
    """`acting` has those of the `written` formulas that the motion depends on."""

    def __init__(self, definition: Definition, axes: PathAxes = ()) -> None:
        self.definition = definition
        self.size = len(definition.coordinates)
        self.names = {name: Node("q", value=k) for k, name in enumerate(definition.coordinates)}
        self.names |= {name: Node("p", value=k) for k, name in enumerate(definition.parameters)}
        self.written: list[WrittenFormula] = []

        self.bodies = [self._body(f"bodies.{k}", body) for k, body in enumerate(definition.bodies, 1)]
        self.potential = self._tree("potential", definition.potential)
        self.dissipation = self._tree("dissipation", definition.dissipation, rates=True)
        self.anchors = [[self._tree(f"anchors.{key}", each) for each in at] for key, at in definition.anchors]
        forces = dict(definition.forces)
        self.forces = [self._tree(f"forces.{q}", forces.get(q), rates=True) for q in definition.coordinates]
        self.lagrangian: Node | None = None
        self.acting = self.written
        if definition.lagrangian is not None:
            self.lagrangian = self._tree("lagrangian", definition.lagrangian, rates=True)
            self.acting = [each for each in self.written if not each.key.startswith(("bodies", "anchors"))]

        turning = [k for k, body in enumerate(definition.bodies) if body.angle is not None]
        self.heading_points = {k: 1 + len(self.anchors) + j for j, k in enumerate(turning)}
        self.first_body = 1 + len(self.anchors) + len(turning)
        self.ties = self._ties()
        self.units = [self._unit(name) for name in definition.coordinates]
        self.bodies = self.bodies or [BodyTrees(*dot_trees(axes))]
        used = {node for each in self.written for node in each.tree.walk()}
        self.unused = [name for name in definition.parameters if name != "g" and self.names[name] not in used]
        self.uses_gravity = self.lagrangian is None or self.names["g"] in used

    def bare_angles(self) -> Iterator[BareAngle]:
        for key, formula, tree in self.written:
            angles = _trig_arguments(tree)
            if key.startswith("bodies.") and key.endswith(".angle"):
                angles.append(tree)
            while angles:
                angle = angles.pop()
                if angle.kind == "number":
                    yield BareAngle(key, formula, angle.value)
                elif angle.kind in ("sum", "minus"):
                    angles += angle.operands

    def _tree(self, key: str, formula: Formula, rates: bool = False, smooth: bool = False) -> Node:
        if formula is None:
            return ZERO
        if sum(len(str(each.formula)) for each in self.written) > LONGEST_IN_ALL:
            reason = tr("the formulas have over {most:,} characters in all", most=LONGEST_IN_ALL)
            raise InvalidValue(key, formula, reason)
        if isinstance(formula, str):
            tree = parse(key, formula, self.names, rates, smooth)
        else:
            tree = Node("number", value=formula)
        self.written.append(WrittenFormula(key, formula, tree))
        return tree

    def _body(self, key: str, body: Body) -> BodyTrees:
        force_x, force_y = body.force or (None, None)
        return BodyTrees(
            mass=self._tree(f"{key}.mass", body.mass),
            inertia=self._tree(f"{key}.inertia", body.inertia),
            x=self._tree(f"{key}.x", body.x, smooth=True),
            y=self._tree(f"{key}.y", body.y, smooth=True),
            angle=self._tree(f"{key}.angle", body.angle, smooth=True),
            friction=self._tree(f"{key}.friction", body.friction, rates=True),
            force_x=self._tree(f"{key}.force", force_x, rates=True),
            force_y=self._tree(f"{key}.force", force_y, rates=True),
            torque=self._tree(f"{key}.torque", body.torque, rates=True),
        )

    def _point_numbers(self) -> dict[str | int, int]:
        """The point that each name, or body number, stands for."""
        points: dict[str | int, int] = {"origin": 0}

        def add(key: str, name: str, point: int) -> None:
            if name in points:
                raise InvalidValue(key, name, tr("is already the name of another point"))
            points[name] = point

        for k, (name, _) in enumerate(self.definition.anchors, 1):
            add("anchors", name, k)
        for k, body in enumerate(self.definition.bodies):
            if body.name:
                add(f"bodies.{k + 1}.name", body.name, self.first_body + k)
            points[k + 1] = self.first_body + k
        return points

    def _ties(self) -> tuple[Tie, ...]:
        points = self._point_numbers()
        ties: list[Tie] = []
        for key, paths in self.definition.ties:
            kind = key.removesuffix("s")
            for path in paths:
                for name in path:
                    if name not in points:
                        known = ", ".join(map(str, points))
                        raise InvalidValue(key, name, tr("is not a point; there are {names}", names=known))
                ties += [Tie(kind, points[start], points[end]) for start, end in pairwise(path)]
            if len(ties) > MOST_TIES:
                raise InvalidValue(
                    key, "...", tr("at most {most} pairs of points may be joined", most=MOST_TIES)
                )
        return tuple(ties)

    def _unit(self, name: str) -> Literal["rad", "m"]:
        """An angle is added into a body's angle, or into a sine's or the like, and is not itself x or y."""
        coordinate = self.names[name]
        positions = [each for body in self.bodies for each in (body.x, body.y)]
        angles = _trig_arguments(*positions, self.potential, self.lagrangian or ZERO)
        angles += [body.angle for body in self.bodies]
        turns = any(coordinate in _addends(angle) for angle in angles)
        if self.lagrangian is not None:
            if ANGLE_NAME.fullmatch(name):
                return "rad"
            turns = turns and not LENGTH_NAME.fullmatch(name)
        return "rad" if turns and coordinate not in positions else "m"


def _trig_arguments(*trees: Node) -> list[Node]:
    return [node.operands[0] for tree in trees for node in tree.walk() if node.kind in TRIG_FUNCTIONS]


def _addends(node: Node) -> Iterator[Node]:
    """The terms of a sum, without their signs and plain numerical factors."""
    inner = [each for each in node.operands if each.uses("q", "p", "t")]
    if node.kind in ("sum", "minus") or (node.kind == "product" and len(inner) == 1):
        for each in inner:
            yield from _addends(each)
    else:
        yield node
