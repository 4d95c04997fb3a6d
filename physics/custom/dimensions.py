"""The units of parameters, where the formulas settle them.

Only masses, inertias, places and angles are asked. A potential or a force often hides a unit in a
number, as 9.81*m does. A parameter that two formulas disagree about is left without a unit.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from physics.arrays import Array
from physics.custom.parsed import ParsedSystem
from physics.formulas.tree import FUNCTIONS, Node, constant

# π counts as a dimension, which tells the f of sin(2*pi*f*t) from the ω of sin(ω*t).
KG, M, S, RAD, PI = np.eye(5)
PLAIN = np.zeros(5)
UNITS = {
    "kg": KG, "kg·m²": KG + 2 * M, "m": M, "m/s": M - S, "m/s²": M - 2 * S, "s": S,
    "rad": RAD, "rad/s": RAD - S, "rad/s²": RAD - 2 * S, "Hz": RAD - S - PI,
}  # fmt: skip
WANTED = {"mass": KG, "inertia": KG + 2 * M, "x": M, "y": M, "angle": RAD}
ALIKE = ("sum", "minus", "abs", "min", "max")  # whose operands have the unit of the result

Known = dict[Node, Array]


@lru_cache(maxsize=64)
def inferred_units(parsed: ParsedSystem, declared: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """`declared` has the name and unit of every coordinate, and of some parameters."""
    leaves, found = parsed.names, dict[Node, set[str]]()
    fixed = {leaves[name]: unit for name, unit in declared}
    demands = [(getattr(body, key), unit) for body in parsed.bodies for key, unit in WANTED.items()]
    demands += [(each, M) for at in parsed.anchors for each in at]
    nodes = {node for _, _, tree in parsed.written for node in tree.walk() if node.uses("p")}
    demands += [(node.operands[0], RAD) for node in nodes if node.kind in ("sin", "cos", "tan")]
    while True:
        settled = {leaf: min(units) for leaf, units in found.items() if len(units) == 1}
        known = {leaf: UNITS[unit] for leaf, unit in (fixed | settled).items() if unit in UNITS}
        known |= {Node("t"): S, Node("pi"): PI}
        sums = [(node, _measure(node, known)) for node in nodes if node.kind == "sum"]
        claims = [
            (leaf, unit)
            for tree, wanted in (*demands, *sums)
            if wanted is not None
            for leaf, powers in _claims(tree, wanted, known)
            if leaf not in fixed and leaf not in found and (unit := _named(powers))
        ]
        if not claims:
            return {name: settled[leaf] for name, leaf in leaves.items() if leaf in settled}
        for leaf, unit in claims:
            found.setdefault(leaf, set()).add(unit)


def _claims(node: Node, wanted: Array, known: Known) -> Iterator[tuple[Node, Array]]:
    """What each parameter must measure, for the formula to measure what is wanted."""
    if node.kind == "p":
        yield node, wanted
    elif node.kind in ALIKE:
        for each in node.operands:
            yield from _claims(each, wanted, known)
    elif exponent := _exponent(node):
        yield from _claims(node.operands[0], wanted / exponent, known)
    elif node.kind == "product":
        measures = [_measure(each, known) for each in node.operands]
        unknown = [each for each, measure in zip(node.operands, measures, strict=True) if measure is None]
        if len(unknown) == 1:
            yield from _claims(unknown[0], wanted - sum(each for each in measures if each is not None), known)


def _measure(node: Node, known: Known) -> Array | None:
    if not node.operands:
        return PLAIN if node.kind == "number" else known.get(node)
    if node.kind == "sum":  # judged by a name that stands alone, since a number may hide a unit
        terms = (each.operands[0] if each.kind == "minus" else each for each in node.operands)
        return next((known[each] for each in terms if each in known and each.kind != "pi"), None)
    if node.kind in FUNCTIONS and node.kind not in (*ALIKE, "sqrt"):
        return RAD if node.kind.startswith("a") else PLAIN
    measures = [each for operand in node.operands if (each := _measure(operand, known)) is not None]
    if len(measures) < len(node.operands):
        return None
    if node.kind == "product":
        return np.sum(measures, axis=0)
    exponent = 1 if node.kind in ALIKE else _exponent(node)
    return None if exponent is None else exponent * measures[0]


def _exponent(node: Node) -> float | None:
    return constant(node.operands[1]) if node.kind == "power" else {"over": -1, "sqrt": 0.5}.get(node.kind)


def _named(powers: Array) -> str | None:
    """Radians drop out of lengths and times, as they do from a wheel's radius."""
    if powers[:2].any() or powers[2] > 0:
        powers = powers * (KG + M + S)
    return next((name for name, each in UNITS.items() if (each == powers).all()), None)
