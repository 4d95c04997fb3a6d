"""Guards: formulas of the time that change sign wherever another formula jumps or has a corner."""

from collections.abc import Iterable
from math import pi
from typing import NamedTuple

from physics.formulas.graph import STEPWISE, Value, needed

# The operations whose result can jump.
JUMPING = (*STEPWISE, "atan2", "tan", "/")

# Beside a corner such as that of sqrt(u) at u = 0, the slope is 0 / 0. Stages keep u about this far from 0.
LEAST_GAP = 1e-11


class Guard(NamedTuple):
    value: Value
    slope: Value  # of the value, per second
    gap: Value  # a change of sign counts only where this is 0
    margin: Value  # that the switch needs, in seconds, beyond the usual one


def guards_of(values: Iterable[Value]) -> list[Guard]:
    """For the parts of these values that vary with the time alone."""
    guards = (_guard(each) for each in needed(values))
    return list(dict.fromkeys(guard for guard in guards if guard))


def may_jump(values: Iterable[Value]) -> bool:
    """Whether any of these values could jump as time passes."""
    return any(each.kind in JUMPING and _guard(each) for each in needed(values))


def edge_of(stepwise: Value) -> Value:
    """What changes sign where one of the STEPWISE operations jumps."""
    (argument,) = stepwise.operands
    return (argument * pi).call("sin") if stepwise.kind == "floor" else argument


def _guard(value: Value) -> Guard | None:
    if value.kind in STEPWISE:
        return _crossing(edge_of(value))
    match value.kind, value.operands:
        case ("abs", (a,)) | ("atan2", (a, _)) | ("/", (_, a)):
            return _crossing(a)
        case (("min" | "max"), (a, b)):
            return _crossing(a - b)
        case "tan", (a,):
            return _crossing(a.call("cos"))
        case (("sqrt" | "power"), (a, *_)):
            return _touching(a)
        case (("asin" | "acos"), (a,)):
            return _touching(-(a * a) + 1)
    return None


def _crossing(value: Value) -> Guard | None:
    """Where the value passes through 0."""
    if value.varies_with != {"t"}:
        return None
    zero = value.graph.value(0)
    return Guard(value, _slope(value), zero, zero)


def _touching(value: Value) -> Guard | None:
    """Where the value comes down to 0 and turns back."""
    if value.varies_with != {"t"}:
        return None
    slope = _slope(value)
    curvature = _slope(slope)
    margin = (value.graph.value(2 * LEAST_GAP) / curvature.call("abs")).call("sqrt")
    return Guard(slope, curvature, value, margin)


def _slope(value: Value) -> Value:
    graph = value.graph
    return graph.derivatives([value], {graph.leaf("t"): 1})[0]
