"""Taking a value apart as a polynomial in the rates, with nothing subtracted that rounding could spoil."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from physics.formulas.graph import Value, needed


class RateParts(NamedTuple):
    """Terms by their degree in the rates. They add up to the whole."""

    constant: Value
    linear: Value
    quadratic: Value
    other: Value  # of a higher degree, or with a rate inside a function or a divisor


OTHER = 3


def rate_parts(whole: Value) -> RateParts:
    zero = whole.graph.value(0)
    found: dict[Value, Sequence[Value]] = {}
    for value in needed([whole]):
        operands = [found[each] for each in value.operands]
        if "v" not in value.varies_with:
            found[value] = [value, zero, zero, zero]
        elif value.kind == "v":
            found[value] = [zero, value, zero, zero]
        elif value.kind == "+":
            found[value] = [a + b for a, b in zip(*operands, strict=True)]
        elif value.kind == "-":
            found[value] = [a - b for a, b in zip(*operands, strict=True)]
        elif value.kind == "minus":
            found[value] = [-each if each else zero for each in operands[0]]
        elif value.kind == "*":
            found[value] = _product(*operands)
        elif value.kind == "/" and "v" not in value.operands[1].varies_with:
            found[value] = [each / value.operands[1] for each in operands[0]]
        else:
            found[value] = [zero, zero, zero, value]
    return RateParts(*found[whole])


def _product(first: Sequence[Value], second: Sequence[Value]) -> list[Value]:
    parts = [first[0].graph.value(0)] * len(first)
    for (j, a), (k, b) in product(enumerate(first), enumerate(second)):
        if a and b:
            parts[min(j + k, OTHER)] += a * b
    return parts
