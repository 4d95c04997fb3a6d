"""The units of parameters, as powers of the kilogram, the metre and the second."""

import re

import numpy as np

from physics.arrays import Array

POWERS = {  # not translated
    "kg": (1, 0, 0), "m": (0, 1, 0), "s": (0, 0, 1), "N": (1, 1, -2), "J": (1, 2, -2),
    "Hz": (0, 0, -1), "rad": (0, 0, 0), "1": (0, 0, 0),
}  # fmt: skip
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
DIGITS = "0123456789"


def powers_of(unit: str) -> Array | None:
    """None if the unit is not given, or not understood."""
    powers = np.zeros(3)
    for k, part in enumerate(unit.split("/")):
        for factor in re.split("[·* ]", part.strip("() ")):
            match = re.fullmatch(r"([A-Za-z]+|1)\^?(\d?)", factor.translate(str.maketrans(RAISED, DIGITS)))
            if not match or match[1] not in POWERS:
                return None
            powers += np.multiply(POWERS[match[1]], int(match[2] or 1) * (-1 if k else 1))
    return powers


def unit_of(powers: Array) -> str:
    return product_text(dict(zip(("kg", "m", "s"), powers.round().astype(int).tolist(), strict=True)), "·")


def product_text(powers: dict[str, int], times: str) -> str:
    """Such as "g/(m l²)". It is empty if all the powers are 0."""
    raised = str.maketrans(DIGITS, RAISED)

    def factors(sign: int) -> list[str]:
        own = {name: sign * power for name, power in powers.items() if sign * power > 0}
        return [name + (str(power).translate(raised) if power > 1 else "") for name, power in own.items()]

    above, below = times.join(factors(1)), factors(-1)
    if not below:
        return above
    return f"{above or 1}/{below[0]}" if len(below) == 1 else f"{above or 1}/({times.join(below)})"
