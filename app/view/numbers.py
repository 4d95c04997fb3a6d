"""Numbers as people read them."""

import math
import re
from typing import NamedTuple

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


def short(value: float, digits: int = 4) -> str:
    """As few characters as hold that many digits, in a form that can be typed back."""
    return _trim_exponent(f"{value:z.{digits}g}")


def scientific(value: float) -> str:
    return _trim_exponent(f"{value:.1e}").replace("-", "−") if value else "0"


def degrees(angle: float) -> str:
    return fixed(math.degrees(angle), 0) + "°"


def step_text(dt: float) -> str:
    """As 1/240 where it is such a fraction of a second."""
    whole = round(1 / dt)
    return f"1/{whole}" if whole > 1 and abs(whole * dt - 1) < 1e-9 else short(dt)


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


def _trim_exponent(text: str) -> str:
    """Turns 1e+05 into 1e5."""
    return re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text)
