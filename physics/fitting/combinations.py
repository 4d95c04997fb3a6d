"""The combinations of parameters that a motion determines, with their names and units."""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations as pairs
from math import lcm
from typing import NamedTuple

import numpy as np

from physics.arrays import Array, Indices
from physics.fitting.descent import slopes_of
from physics.fitting.family import Family, TimedStates
from physics.fitting.signature import Signature, row_space
from physics.fitting.units import powers_of, product_text, unit_of
from physics.mechanisms.linkage import Linkage

ROUNDING = 1e-5


class Combinations(NamedTuple):
    units: dict[str, str]  # by name
    values: Callable[[Array], Array]  # from a table of the family's values, to a row of these for each
    unnamed: int = 0  # how many more the motion determines
    has_slopes: bool = False  # whether some are terms of the linearised equations


def combinations_of(signature: Signature, values: Array, random: np.random.Generator) -> Combinations:
    mechanism = signature.family.mechanism
    if isinstance(mechanism, Linkage) and all(each.is_angle for each in mechanism.coordinates):
        return _of_links(signature.family, has_scale=signature.states.torque is not None)
    return _with_slopes(signature, values, _products(signature, values, random))


def _of_links(family: Family, has_scale: bool) -> Combinations:
    """The constants of `two_links` for any number of links, as ratios to A. Torques give them a scale too."""
    units = _link_constants(family, family.guess[None])
    ratios = {"kg·m²": "", "N·m": "1/s²", "N·m·s": "1/s"}
    over_a = [name for name in units if name != "A"]
    whole = [name for name in units if has_scale and name not in family.names]

    def values(table: Array) -> Array:
        found = {name: value for name, (value, _) in _link_constants(family, table).items()}
        return np.array([*(found[name] / found["A"] for name in over_a), *(found[name] for name in whole)]).T

    named = {f"{name}/A": ratios[units[name][1]] for name in over_a}
    return Combinations(named | {name: units[name][1] for name in whole}, values)


def _link_constants(family: Family, table: Array) -> dict[str, tuple[Array, str]]:
    p = family.values(table)
    n = family.mechanism.size
    links = range(1, n + 1)
    inertias = {}
    moments = {}
    for k in links:
        beyond = p["payload"] + sum(p[f"m{j}"] for j in links[k:])
        inertias[k] = p[f"i{k}"] + p[f"m{k}"] * p[f"lg{k}"] ** 2 + beyond * p[f"l{k}"] ** 2
        moments[k] = p[f"m{k}"] * p[f"lg{k}"] + beyond * p[f"l{k}"]
    masses = {"A": inertias[1]}
    masses |= {"B" if n == 2 else f"B{j}_{k}": p[f"l{j}"] * moments[k] for j, k in pairs(links, 2)}
    masses |= {"D" if n == 2 else f"D{k}": inertias[k] for k in links[1:]}
    constants = {name: (value, "kg·m²") for name, value in masses.items()}
    constants |= {f"G{k}": (moments[k] * p["g"], "N·m") for k in links if "g" in family.names}
    constants |= {f"b{k}": (p[f"b{k}"], "N·m·s") for k in links}
    return constants | {f"c{k}": (p[f"c{k}"], "N·m") for k in links if f"c{k}" in family.names}


def _products(signature: Signature, values: Array, random: np.random.Generator) -> Combinations:
    """Products of powers that stay the same along every change that the motion cannot show.

    In logarithms their exponents are at right angles to the null space, wherever that is taken.
    """
    family = signature.family
    count = len(values)
    typical = np.maximum(np.abs(values), 0.1 * signature.sizes(values)) * np.where(values < 0, -1, 1)
    unseen = []
    for _ in range(count + 1):
        somewhere = typical * random.uniform(0.8, 1.25, count)
        seen = row_space(slopes_of(signature, somewhere, np.diag(somewhere)))
        unseen.append(np.eye(count) - seen.T @ seen)
    _, singular, rows = np.linalg.svd(np.vstack(unseen), full_matrices=False)
    # Each product is led by one parameter. Those that may be 0 or negative go first, and never divide.
    is_small = np.abs(values) < 0.1 * signature.sizes(values)
    order = np.lexsort((-np.arange(count), family.guess != 0, ~is_small))
    exponents = [_whole(row) for row in _echelon(rows[singular < 1e-4], order)]
    powers = np.array([row for row in exponents if row is not None], int).reshape(-1, count)
    dimensions = [powers_of(each.unit) for each in family.parameters]
    units = {}
    for row in powers:
        parts = [
            None if each is None else power * each
            for power, each in zip(row, dimensions, strict=True)
            if power
        ]
        given = [each for each in parts if each is not None]
        name = product_text(dict(zip(family.names, row.tolist(), strict=True)), " ")
        units[name] = unit_of(np.sum(given, axis=0)) if len(given) == len(parts) else ""
        if name in family.names:
            units[name] = family.parameters[family.names.index(name)].unit
    return Combinations(units, lambda table: (table[:, None] ** powers).prod(axis=2))


def _echelon(rows: Array, order: Indices) -> Array:
    """The reduced row echelon form, with the pivots sought in this order of the columns."""
    pivots: list[int] = []
    for column in order.tolist():
        if len(rows) and np.linalg.matrix_rank(rows[:, [*pivots, column]], 1e-3) > len(pivots):
            pivots.append(column)
    return np.linalg.solve(rows[:, sorted(pivots)], rows).astype(float) if pivots else rows


def _whole(exponents: Array) -> list[int] | None:
    fractions = [Fraction(each).limit_denominator(4) for each in exponents.tolist()]
    if np.abs(np.array(fractions, float) - exponents).max() > 1e-2:
        return None
    return [int(each * lcm(*(each.denominator for each in fractions))) for each in fractions]


def _with_slopes(signature: Signature, values: Array, products: Combinations) -> Combinations:
    """Where products fall short, K and C of dv/dt = -K q - C v near the home pose add what they can."""
    family = signature.family
    coordinates = family.mechanism.coordinates
    n = len(coordinates)
    steps = 1e-3 * np.tile(family.mechanism.scales, 2)
    states = np.concatenate([family.mechanism.hanging, np.zeros(n)]) + np.vstack(
        [np.diag(steps), -np.diag(steps)]
    )
    instants = TimedStates(np.zeros(4 * n), states[:, :n], states[:, n:], None)
    terms = {}
    for letter, per in (("K", -2), ("C", -1)):
        for j, column in enumerate(coordinates, 1):
            for i, row in enumerate(coordinates, 1):
                terms[f"{letter}{i}_{j}"] = unit_of(np.array([0, column.is_angle - row.is_angle, per]))

    def both(table: Array) -> Array:
        found = family.accelerations(table, instants)
        slopes = (found[:, 2 * n :] - found[:, : 2 * n]) / (2 * steps[:, None])
        return np.hstack([products.values(table), slopes.reshape(len(table), -1)])

    changes, sizes = signature.slopes(values)
    seen = row_space(changes)
    gradients = slopes_of(both, values, np.diag(sizes))
    lengths = np.linalg.norm(gradients, axis=1)
    kept = list(range(len(products.units)))
    floor = ROUNDING * lengths[len(kept) :].max()
    gradients /= lengths[:, None] + 1e-100
    for k in range(len(kept), len(gradients)):
        is_seen = np.linalg.norm(gradients[k] @ seen.T) > 1 - ROUNDING
        if lengths[k] > floor and is_seen and np.linalg.matrix_rank(gradients[[*kept, k]], 1e-3) > len(kept):
            kept.append(k)
    named = [*products.units.items(), *terms.items()]
    units = dict(named[k] for k in kept)
    unnamed = max(len(seen) - len(kept), 0)
    return Combinations(units, lambda table: both(table)[:, kept], unnamed, len(kept) > len(products.units))
