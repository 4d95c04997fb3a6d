"""The periods with which formulas repeat in time."""

from collections.abc import Iterable
from math import pi
from typing import NamedTuple

from physics.formulas.graph import Value, needed


class Periods(NamedTuple):
    values: list[Value]  # constants, of either sign: one for each function that repeats as time passes
    complete: bool  # whether the time enters in no other way


def periods_of(values: Iterable[Value]) -> Periods:
    """A function repeats in time if its argument does, apart from a steady growth, as in cos(x - w*t)."""
    outputs = list(values)
    growths: dict[Value, Value | None] = {}  # per second; None if it is not steady
    periods = []
    for each in needed(outputs):
        rates = [growths[operand] for operand in each.operands]
        steady = [rate for rate in rates if rate is not None]
        cycle = _cycle(each)
        if cycle is not None and rates[0]:
            periods.append(cycle / rates[0])
            growths[each] = each.graph.value(0)
        elif len(steady) < len(rates):
            growths[each] = None
        elif any(steady):
            growths[each] = _growth(each, steady[0], steady[-1])
        else:
            growths[each] = each.graph.value(each.kind == "t")
    complete = all(growths[each] is not None and not growths[each] for each in outputs)
    return Periods(list(dict.fromkeys(periods)), complete)


def _cycle(value: Value) -> Value | None:
    """By how much a function's first operand must grow for it to repeat."""
    match value.kind, value.operands:
        case "sin" | "cos", _:
            return value.graph.value(2 * pi)
        case "tan", _:
            return value.graph.value(pi)
        case "-", (x, multiple):  # a graph holds mod(x, y) as x - y * floor(x / y)
            for whole in (each for each in (multiple, *multiple.operands) if each.kind == "floor"):
                dividend, y = whole.operands[0].operands
                if dividend is x and not y.varies_with and multiple is y * whole:
                    return y
    return None


def _growth(value: Value, first: Value, last: Value) -> Value | None:
    """From the growths of its operands."""
    match value.kind, value.operands:
        case "+", _:
            return first + last
        case "-", _:
            return first - last
        case "minus", _:
            return -first
        case "*", (a, b) if not (a.varies_with and b.varies_with):
            return first * b + a * last
        case "/", (_, divisor) if not divisor.varies_with:
            return first / divisor
    return None
