"""Sine and cosine for Lanes, within a few units of 1e-16."""

from fractions import Fraction
from math import comb, factorial, pi

from physics.compiled.kernel import inline
from physics.compiled.lanes import (
    Lanes,
    Rows,
    all_below,
    flip_where_odd,
    multiply_add,
    splat,
    upper_bound,
    where_below,
)


def _coefficients(odd: int, reach: float, count: int) -> tuple[float, ...]:
    """Of (sin x / x - 1) / x^2 or of (cos x - 1) / x^2, in x squared, highest first, for |x| up to `reach`.

    Taylor's series is cut short by taking Chebyshev polynomials from it, which needs fewer terms.
    """
    series = [Fraction((-1) ** k, factorial(2 * k + odd)) for k in range(1, 13)]
    top = Fraction(reach**2)
    for n in range(len(series) - 1, count - 1, -1):
        chebyshev = [(-4 / top) ** k * n * comb(n + k, 2 * k) / (n + k) for k in range(n + 1)]
        series = [a - series[n] * b / chebyshev[n] for a, b in zip(series[:n], chebyshev, strict=False)]
    return tuple(map(float, reversed(series)))


SMALL_TURN = 0.25  # a power of 2, for `upper_bound`

# Each has just enough terms to reach rounding error.
SINE = _coefficients(1, pi / 2, 8)
COSINE = _coefficients(0, pi / 2, 8)
SHORT_SINE = _coefficients(1, SMALL_TURN, 4)
SHORT_COSINE = _coefficients(0, SMALL_TURN, 5)

# Pi in three parts. The first two have 26 bits, so their multiples are exact without fused arithmetic.
PI_HIGH = round(pi * 2**24) / 2**24
PI_MIDDLE = pi - PI_HIGH
PI_LOW = 1.2246467991473532e-16

# Adding this rounds to a whole number, and leaves that number's parity in the last bit.
ROUNDER = 1.5 * 2.0**52


@inline
def _series(square: Lanes, coefficients: tuple[float, ...]) -> Lanes:
    total = splat(coefficients[0])
    for k in range(1, len(coefficients)):
        total = total * square + coefficients[k]
    return total * square


@inline
def sincos(angle: Lanes) -> tuple[Lanes, Lanes]:
    rounded = angle * (1 / pi) + ROUNDER
    half_turns = rounded - ROUNDER
    x = angle - half_turns * PI_HIGH - half_turns * PI_MIDDLE - half_turns * PI_LOW
    square = x * x
    sine = x + x * _series(square, SINE)
    cosine = 1.0 + _series(square, COSINE)
    return flip_where_odd(sine, rounded), flip_where_odd(cosine, rounded)


@inline
def turn_rows(
    angles: Rows, sines: Rows, cosines: Rows, turns: Rows, count: int, q: Rows, sin: Rows, cos: Rows
) -> None:
    """Fill q, sin and cos, from those that were `turns` before them. Cheap where the turns are small."""
    largest = splat(0.0)
    for j in range(count):
        turn = turns[j]
        square = turn * turn
        largest = upper_bound(largest, square)
        turn_sine = turn + turn * _series(square, SHORT_SINE)
        turn_cosine = 1.0 + _series(square, SHORT_COSINE)
        sine, cosine = sines[j], cosines[j]
        q[j] = angles[j] + turn
        sin[j] = multiply_add(cosine, turn_sine, sine * turn_cosine)
        cos[j] = cosine * turn_cosine - sine * turn_sine
    if all_below(largest, SMALL_TURN**2):
        return
    for j in range(count):
        square = turns[j] * turns[j]
        if not all_below(square, SMALL_TURN**2):
            # Chosen lane by lane, so that no member's bits depend on its neighbours.
            sine, cosine = sincos(q[j])
            sin[j] = where_below(square, SMALL_TURN**2, sin[j], sine)
            cos[j] = where_below(square, SMALL_TURN**2, cos[j], cosine)
