"""The units of parameters, where the formulas settle them.

Only masses, inertias, positions and angles are used. A potential or a force often hides a unit in a
number, as 9.81*m does. A parameter that two formulas disagree about is left without a unit.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from physics.arrays import Array
from physics.custom.parsed import ParsedSystem
from physics.formulas.tree import FUNCTIONS, TRIG_FUNCTIONS, Node, constant

# A dimension is a vector of powers. π has one of its own,
# which tells the f of sin(2*pi*f*t) from the ω of sin(ω*t).
KG, M, S, RAD, PI = np.eye(5)
DIMENSIONLESS = np.zeros(5)
UNITS = {  # not translated
    "kg": KG, "kg·m²": KG + 2 * M, "m": M, "m/s": M - S, "m/s²": M - 2 * S, "s": S,
    "rad": RAD, "rad/s": RAD - S, "rad/s²": RAD - 2 * S, "Hz": RAD - S - PI,
}  # fmt: skip
BODY_DIMENSIONS = {"mass": KG, "inertia": KG + 2 * M, "x": M, "y": M, "angle": RAD}
SAME_DIMENSION = ("sum", "minus", "abs", "min", "max", "mod")  # whose operands have the unit of the result

Known = dict[Node, Array]


@lru_cache(maxsize=64)
def inferred_units(parsed: ParsedSystem, declared: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """`declared` has the name and unit of every coordinate, and of some parameters."""
    declared_units = {parsed.names[name]: unit for name, unit in declared}
    nodes = {node for each in parsed.written for node in each.tree.walk() if node.uses("p")}
    required = [(getattr(body, key), each) for body in parsed.bodies for key, each in BODY_DIMENSIONS.items()]
    required += [(tree, M) for anchor in parsed.anchors for tree in anchor]
    required += [(node.operands[0], RAD) for node in nodes if node.kind in TRIG_FUNCTIONS]
    candidates: dict[Node, set[str]] = {}
    while True:
        settled = {leaf: min(units) for leaf, units in candidates.items() if len(units) == 1}
        known = {leaf: UNITS[unit] for leaf, unit in (declared_units | settled).items() if unit in UNITS}
        known |= {Node("t"): S, Node("pi"): PI}
        sums = [(node, _dimension(node, known)) for node in nodes if node.kind == "sum"]
        new: dict[Node, set[str]] = {}
        for tree, wanted in (*required, *sums):
            if wanted is None:
                continue
            for leaf, dimension in _implied(tree, wanted, known):
                unit = _unit_name(dimension)
                if unit and leaf not in declared_units and leaf not in candidates:
                    new.setdefault(leaf, set()).add(unit)
        if not new:
            return {name: settled[leaf] for name, leaf in parsed.names.items() if leaf in settled}
        candidates |= new


def _implied(node: Node, wanted: Array, known: Known) -> Iterator[tuple[Node, Array]]:
    """The dimension that each parameter must have, for the formula to have the wanted one."""
    if node.kind == "p":
        yield node, wanted
    elif node.kind in SAME_DIMENSION:
        for each in node.operands:
            yield from _implied(each, wanted, known)
    elif exponent := _exponent(node):
        yield from _implied(node.operands[0], wanted / exponent, known)
    elif node.kind == "product":
        dimensions = [_dimension(each, known) for each in node.operands]
        unknown = [each for each, found in zip(node.operands, dimensions, strict=True) if found is None]
        if len(unknown) == 1:
            others = sum(each for each in dimensions if each is not None)
            yield from _implied(unknown[0], wanted - others, known)


def _dimension(node: Node, known: Known) -> Array | None:
    if not node.operands:
        return DIMENSIONLESS if node.kind == "number" else known.get(node)
    if node.kind == "sum":  # judged by a name that stands alone, since a number may hide a unit
        terms = (each.operands[0] if each.kind == "minus" else each for each in node.operands)
        return next((known[each] for each in terms if each in known and each.kind != "pi"), None)
    if node.kind in FUNCTIONS and node.kind not in (*SAME_DIMENSION, "sqrt"):
        return RAD if node.kind in ("asin", "acos", "atan", "atan2") else DIMENSIONLESS
    dimensions = []
    for operand in node.operands:
        dimension = _dimension(operand, known)
        if dimension is None:
            return None
        dimensions.append(dimension)
    if node.kind == "product":
        return sum(dimensions, DIMENSIONLESS)
    exponent = 1 if node.kind in SAME_DIMENSION else _exponent(node)
    return None if exponent is None else exponent * dimensions[0]


def _exponent(node: Node) -> float | None:
    if node.kind == "power":
        return constant(node.operands[1])
    return {"reciprocal": -1, "sqrt": 0.5}.get(node.kind)


def _unit_name(dimension: Array) -> str | None:
    """Radians drop out of lengths and times, as they do from a wheel's radius."""
    kilograms, metres, seconds = dimension[:3]
    if kilograms or metres or seconds > 0:
        dimension = dimension * (KG + M + S)
    return next((name for name, each in UNITS.items() if (each == dimension).all()), None)
