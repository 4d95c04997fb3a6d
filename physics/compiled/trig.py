"""Sine and cosine for Lanes, within a few units of 1e-16."""

from math import factorial, pi

from physics.compiled.kernel import inline
from physics.compiled.lanes import Lanes, all_below, flip_where_odd, splat, where_below

# Taylor coefficients in x squared, highest first. Eleven terms reach rounding error at pi / 2.
SINE = tuple((-1) ** k / factorial(2 * k + 1) for k in range(10, 0, -1))
COSINE = tuple((-1) ** k / factorial(2 * k) for k in range(10, 0, -1))

# Six terms do so within this turn.
SMALL_TURN = 0.25
SHORT_SINE, SHORT_COSINE = SINE[-5:], COSINE[-5:]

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
    sine, cosine = x + x * _series(square, SINE), 1.0 + _series(square, COSINE)
    return flip_where_odd(sine, rounded), flip_where_odd(cosine, rounded)


@inline
def turned(sine: Lanes, cosine: Lanes, turn: Lanes, angle: Lanes) -> tuple[Lanes, Lanes]:
    """The sine and cosine of `angle`, from those `turn` before it. Cheap where the turn is small."""
    square = turn * turn
    across, along = turn + turn * _series(square, SHORT_SINE), 1.0 + _series(square, SHORT_COSINE)
    near_sine, near_cosine = sine * along + cosine * across, cosine * along - sine * across
    if all_below(square, SMALL_TURN**2):
        return near_sine, near_cosine
    # Chosen lane by lane, so that no member's bits depend on its neighbours.
    far_sine, far_cosine = sincos(angle)
    return (
        where_below(square, SMALL_TURN**2, near_sine, far_sine),
        where_below(square, SMALL_TURN**2, near_cosine, far_cosine),
    )
