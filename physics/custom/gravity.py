"""Noticing a potential that repeats the gravity which every body already feels.

The potential is multiplied out into terms, and each term is compared with the bodies' weights over poses
around home. So it does not matter how gravity was spelt.
"""

from itertools import product
from math import prod
from typing import TypeAlias

import numpy as np

from physics.arrays import Array
from physics.custom.parsed import ParsedSystem
from physics.formulas.tree import FUNCTIONS, Node, fold
from swinglab_language import N_

ADVICE = N_(
    "seems to include gravity, which already pulls every body, so gravity would count "
    "twice; leave it out of the potential, or set the parameter g to 0"
)

POSES = 256
SPREAD = 0.5  # of the poses around home, in radians or reaches
MOST_TERMS = 64  # beyond this, a product of sums is not multiplied out

EARTH = (9.79, 9.83)  # a factor in this range is taken for g, whatever its name
SAME_SIZE = 0.05  # how far, as a share, an energy may be from a weight's and still be taken for it
ALIKE = 0.7  # the correlation with a weight's energy, above which the terms with g are taken for it

Term: TypeAlias = tuple[Node, ...]  # its factors

MINUS_ONE = Node("number", value=-1)


def repeats_gravity(parsed: ParsedSystem, values: Array, home: Array, scales: Array) -> bool:
    poses = home + SPREAD * scales * np.random.default_rng(0).uniform(-1, 1, (POSES, len(home)))
    g = parsed.names["g"]

    def leaf(node: Node) -> Array:
        if node.kind == "q":
            return poses[:, int(node.value)]
        if node.kind == "p":
            return np.full(POSES, values[int(node.value)])
        return np.full(POSES, np.pi if node.kind == "pi" else float(node.value))

    def evaluated(*factors: Node) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(fold(Node("product", factors), leaf, FUNCTIONS | {"power": np.power}))

    def is_g(factor: Node) -> bool:
        is_constant = factor.kind in ("number", "p")
        return factor == g or (is_constant and EARTH[0] <= abs(evaluated(factor)[0]) <= EARTH[1])

    terms = [each for each in _terms(parsed.potential) if not any(factor.uses("t") for factor in each)]
    weights = [evaluated(body.mass, g, body.y) for body in parsed.bodies]
    table = np.array([*(evaluated(*each) for each in terms), *weights, np.sum(weights, axis=0)])
    changes = _changes(table)
    energies = changes[: len(terms)]
    with_g = energies[[any(map(is_g, each)) for each in terms]].sum(axis=0)
    return any(
        _rises_with(with_g, weight) or _some_add_up_to(energies, weight)
        for weight in changes[len(terms) :]
        if weight.any()
    )


def _terms(node: Node) -> list[Term]:
    if node.kind == "sum":
        return [term for each in node.operands for term in _terms(each)]
    if node.kind == "minus":
        return [(MINUS_ONE, *term) for term in _terms(node.operands[0])]
    if node.kind == "product":
        choices = [_terms(each) for each in node.operands]
        if prod(map(len, choices)) <= MOST_TERMS:
            return [sum(chosen, ()) for chosen in product(*choices)]
    return [(node,)]


def _changes(table: Array) -> Array:
    """Each row less its mean, over the poses where all are defined. A row that only rounding moves is 0."""
    table = table[:, (np.abs(table) < 1e100).all(axis=0)]
    if table.shape[1] < POSES // 16:
        return np.zeros_like(table)
    varies = np.ptp(table, axis=1) > 1e-12 * np.abs(table).max(axis=1)
    return np.where(varies[:, None], table - table.mean(axis=1, keepdims=True), 0.0)


def _rises_with(energy: Array, weight: Array) -> bool:
    """This also finds gravity with a mass left out, or in its form for small angles."""
    return bool(energy @ weight > ALIKE * np.linalg.norm(energy) * np.linalg.norm(weight))


def _some_add_up_to(energies: Array, weight: Array) -> bool:
    """Whether the terms that have the weight's shape also have its size, with either sign."""
    energies = energies[energies.any(axis=1)]
    shapes = energies / np.linalg.norm(energies, axis=1, keepdims=True)
    size = np.linalg.norm(weight)
    shares = np.linalg.lstsq(shapes.T, weight / size)[0]
    if np.linalg.norm(shares @ shapes - weight / size) > 1e-6:
        return False
    total = energies[np.abs(shares) > 1e-6].sum(axis=0)
    return bool(min(np.linalg.norm(total - weight), np.linalg.norm(total + weight)) < SAME_SIZE * size)
