"""Numbers written so that they can be typed back."""

import re


def short(value: float, digits: int = 4) -> str:
    """As few characters as hold that many digits. Below 0.001 it has an exponent."""
    text = f"{value:z.{digits}g}"
    if 0 < abs(float(text)) < 1e-3:
        text = re.sub(r"\.?0*e", "e", f"{value:.{digits - 1}e}")
    return trim_exponent(text)


def step_text(dt: float) -> str:
    """As 1/240 where it is such a fraction of a second."""
    whole = round(1 / dt)
    return f"1/{whole}" if 1 < whole < 10**6 and abs(whole * dt - 1) < 1e-9 else short(dt)


def capitalised(text: str) -> str:
    """Unless it begins with a symbol such as θ or m2, whose case is part of its name."""
    is_word = re.match(r"[a-z]{2}|a [a-z]", text)
    return text[0].upper() + text[1:] if is_word else text


def trim_exponent(text: str) -> str:
    """Turns 1e+05 into 1e5."""
    return re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text)
