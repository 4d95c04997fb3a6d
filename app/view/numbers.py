"""Numbers as people read them."""

import math
import re
from typing import NamedTuple

from app.scene.text.writing import short, trim_exponent

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
PREFIXES = {-4: "p", -3: "n", -2: "µ", -1: "m", 0: "", 1: "k", 2: "M", 3: "G", 4: "T"}


def subscripted(name: str) -> str:
    return re.sub(r"\d+$", lambda digits: digits[0].translate(SUBSCRIPTS), name)


def fixed(value: float, decimals: int) -> str:
    """With a true minus sign, and none before a zero."""
    if not abs(value) < 1e7:
        return short(value, 2).replace("-", "−")
    # Rounded twice, so that noise cannot make a value such as 14.715 flicker in its last digit.
    return f"{round(value, decimals + 5):z.{decimals}f}".replace("-", "−")


def scientific(value: float) -> str:
    return trim_exponent(f"{value:.1e}").replace("-", "−") if value else "0"


def degrees(angle: float) -> str:
    return fixed(math.degrees(angle), 0) + "°"


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10 ... times a power of ten that is at least this."""
    if not (math.isfinite(least) and least > 1e-300):
        return 1.0
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))


class DisplayUnit(NamedTuple):
    divisor: float
    name: str
    decimals: int


def in_units(scale: float, unit: str) -> DisplayUnit:
    """How to show values of about this size."""
    thousands = math.floor(math.log10(scale * 2) / 3) if 0 < scale < math.inf else 0
    divisor = 1000.0**thousands
    name = PREFIXES[thousands] + unit if thousands in PREFIXES else f"{short(divisor)} {unit}"
    if scale < 10 * divisor:
        decimals = 3
    elif scale < 100 * divisor:
        decimals = 2
    else:
        decimals = 1
    return DisplayUnit(divisor, name, decimals)


def with_prefix(value: float, unit: str) -> str:
    """To two digits, as in 23 µm."""
    rounded = float(f"{value:.2g}")
    thousands = math.floor(math.log10(abs(rounded)) / 3) if 0 < abs(rounded) < math.inf else 0
    if thousands not in PREFIXES:
        return f"{short(rounded, 1)} {unit}"
    return f"{rounded / 1000.0**thousands:.3g} {PREFIXES[thousands]}{unit}"
