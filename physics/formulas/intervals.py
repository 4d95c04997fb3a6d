"""Interval arithmetic for kernels: bounds on a formula over a whole stretch of time.

A table of instructions is read as data, so one kernel serves every formula. Each row of `bounds` holds the
least and the greatest that one value can be. The bounds may be wider than the truth, but never narrower.
"""

import math
from math import floor, inf, pi

from physics.arrays import Array
from physics.compiled.kernel import inline

# An instruction is an index into this, then the rows of its operands and of its result.
OPERATION_NAMES = (
    "+", "-", "*", "/", "minus", "power", "min", "max", "atan2", "abs", "cosh", "sin", "cos", "tan", "acos",
    "asin", "atan", "sinh", "tanh", "exp", "log", "sqrt", "sign", "step", "floor",
)  # fmt: skip
(
    ADD, SUBTRACT, MULTIPLY, DIVIDE, MINUS, POWER, MIN, MAX, ATAN2, ABS, COSH, SIN, COS, TAN, ACOS,
    ASIN, ATAN, SINH, TANH, EXP, LOG, SQRT, SIGN, STEP, FLOOR,
) = range(len(OPERATION_NAMES))  # fmt: skip

WHOLE = 2.0**52  # every larger number is a whole one


@inline
def _hull(a: float, b: float, c: float, d: float) -> tuple[float, float]:
    return min(a, b, c, d), max(a, b, c, d)


@inline
def _passes(low: float, high: float, at: float, period: float) -> bool:
    """Whether the interval holds `at` plus some multiple of the period."""
    return not high - low < period or floor((high - at) / period) > floor((low - at) / period)


@inline
def _wave(low: float, high: float, at_low: float, at_high: float, crest: float) -> tuple[float, float]:
    least = -1.0 if _passes(low, high, crest + pi, 2 * pi) else min(at_low, at_high)
    greatest = 1.0 if _passes(low, high, crest, 2 * pi) else max(at_low, at_high)
    return least, greatest


@inline
def _rising(operation: int, x: float) -> float:
    """A function that never falls. Beyond its domain it stays level."""
    if operation == ASIN:
        return math.asin(min(max(x, -1.0), 1.0))
    if operation == ATAN:
        return math.atan(x)
    if operation == SINH:
        return math.sinh(x)
    if operation == TANH:
        return math.tanh(x)
    if operation == EXP:
        return math.exp(x)
    if operation == LOG:
        return math.log(max(x, 0.0))
    if operation == SQRT:
        return math.sqrt(max(x, 0.0))
    if operation == STEP:
        return 0.0 if x < 0 else 1.0
    if operation == FLOOR:
        return float(floor(x)) if abs(x) < WHOLE else x
    return math.copysign(1.0, x) if x else 0.0


@inline
def _unary(operation: int, low: float, high: float) -> tuple[float, float]:
    nearest = max(low, -high, 0.0)  # to zero
    farthest = max(-low, high)
    if operation == ABS:
        return nearest, farthest
    if operation == COSH:
        return math.cosh(nearest), math.cosh(farthest)
    if operation == SIN:
        return _wave(low, high, math.sin(low), math.sin(high), pi / 2)
    if operation == COS:
        return _wave(low, high, math.cos(low), math.cos(high), 0.0)
    if operation == TAN:
        return (-inf, inf) if _passes(low, high, pi / 2, pi) else (math.tan(low), math.tan(high))
    if operation == ACOS:
        return pi / 2 - _rising(ASIN, high), pi / 2 - _rising(ASIN, low)
    return _rising(operation, low), _rising(operation, high)


@inline
def _binary(operation: int, a: float, b: float, c: float, d: float) -> tuple[float, float]:
    """Of the intervals [a, b] and [c, d]."""
    if operation == ADD:
        return a + c, b + d
    if operation == SUBTRACT:
        return a - d, b - c
    if operation == MULTIPLY:
        return _hull(a * c, a * d, b * c, b * d)
    if operation == DIVIDE:
        return (-inf, inf) if c <= 0 <= d else _hull(a / c, a / d, b / c, b / d)
    if operation == MINUS:
        return -b, -a
    if operation == MIN:
        return min(a, c), min(b, d)
    if operation == MAX:
        return max(a, c), max(b, d)
    if operation == ATAN2:
        if c <= 0 and a < 0 <= b:
            return -pi, pi
        return _hull(math.atan2(a, c), math.atan2(a, d), math.atan2(b, c), math.atan2(b, d))
    least, greatest = _hull(a**c, a**d, b**c, b**d)
    if a < 0 <= b:
        return _hull(0.0**c, 0.0**d, b**c, b**d) if math.isnan(a**c) else _hull(least, greatest, 0.0**c, 0.0)
    return least, greatest


@inline
def bound(instructions: Array, bounds: Array, start: float, end: float) -> None:
    """Fill `bounds` for the times from `start` to `end`. Row 0 is the time, and the constants are given."""
    bounds[0, 0] = start
    bounds[0, 1] = end
    for k in range(len(instructions)):
        operation = instructions[k, 0]
        first, second, result = instructions[k, 1], instructions[k, 2], instructions[k, 3]
        a, b = bounds[first, 0], bounds[first, 1]
        if operation == MULTIPLY and first == second:  # a square is never negative
            low, high = max(a, -b, 0.0) ** 2, max(-a, b) ** 2
        elif operation < ABS:
            low, high = _binary(operation, a, b, bounds[second, 0], bounds[second, 1])
        else:
            low, high = _unary(operation, a, b)
        bounds[result, 0] = -inf if math.isnan(low) else low
        bounds[result, 1] = inf if math.isnan(high) else high
