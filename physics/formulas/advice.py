"""What was probably meant by a name or a function that a formula does not know."""

import re
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches

from physics.formulas.tree import FUNCTIONS
from swinglab_language import N_, tr, tr_in

# How other programs spell a coordinate's rate. The braces stand for its name.
RATE_SPELLINGS = ("{}_?(dot|d|prime|p)", "(d|dot|v)_?{}", "d{}_?dt", "{}_t", "{}\u0307")
ACCELERATION_SPELLINGS = ("{}_?(ddot|dd)", "(dd|ddot)_?{}", "{}\u0308")
NO_ACCELERATIONS = N_("an acceleration may not stand in a formula")

FUNCTIONS_MEANT = {
    "sgn": "sign", "signum": "sign", "h": "step", "u": "step", "theta": "step", "θ": "step",
    "unitstep": "step", "piecewise": "step", "if": "step", "where": "step", "fmod": "mod", "rem": "mod",
    "fabs": "abs", "maximum": "max", "minimum": "min",
}  # fmt: skip
RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin", "coth": "tanh", "sech": "cosh", "csch": "sinh"}
DERIVATIVES = ("d", "diff", "derivative", "dot")

# For a sign that the grammar lacks.
SIGN_ADVICE = {
    "%": N_("write mod(x, y) for a remainder"),
    "=": N_("write only what stands to the right of it"),
    "|": N_("write abs(x) for |x|"),
    **dict.fromkeys("[]{}", N_("use round brackets")),
    **dict.fromkeys("<>≤≥", N_("write step(x - y) for 1 where x ≥ y, and 0 elsewhere")),
}


def unknown_name(name: str, names: Collection[str], coordinates: Collection[str]) -> str:
    if name in FUNCTIONS:
        return tr("{name} needs brackets, as in {call} or {call}^2", name=name, call=_example(name))
    if _coordinate_in(name, ACCELERATION_SPELLINGS, coordinates):
        return tr(
            "{name} is neither a coordinate nor a parameter, and an acceleration may not stand in a formula",
            name=name,
        )
    if coordinate := _coordinate_in(name, RATE_SPELLINGS, coordinates):
        return tr(
            "{name} is neither a coordinate nor a parameter (is the rate {rate} meant?)",
            name=name,
            rate=f"{coordinate}'",
        )
    spellings = {_spelt(each): each for each in sorted(names, key=str.isascii)}
    close = get_close_matches(_spelt(name), spellings, n=1, cutoff=0.7)
    if close or name == "e":
        meant = spellings[close[0]] if close else "exp(1)"
        return tr(
            "{name} is neither a coordinate nor a parameter (is {meant} meant?)", name=name, meant=meant
        )
    return tr("{name} is neither a coordinate nor a parameter", name=name)


def unknown_function(name: str, coordinates: Collection[str]) -> str:
    if name.lower() in DERIVATIVES and coordinates:
        return tr("a rate is written with a prime, as in {name}'", name=next(iter(coordinates)))
    if name.lower() in RECIPROCALS:
        return tr("write 1/{function}(x)", function=RECIPROCALS[name.lower()])
    names = ", ".join(FUNCTIONS)
    if meant := FUNCTIONS_MEANT.get(name.lower()):
        return tr("is {meant} meant? There are {names}", meant=meant, names=names)
    return tr_in("functions", "there are {names}", names=names)


def _spelt(name: str) -> str:
    """In small letters, with each Greek one by its name, so that theta is like θ."""
    letters = (unicodedata.name(each, "").split() for each in name)
    spelt = (words[-1] if words[:1] == ["GREEK"] else each for each, words in zip(name, letters, strict=True))
    return "".join(spelt).lower()


def _example(function: str) -> str:
    return f"{function}(x, y)" if FUNCTIONS[function].nin == 2 else f"{function}(x)"


def _coordinate_in(name: str, spellings: Collection[str], coordinates: Collection[str]) -> str | None:
    """An index may also follow the whole, as in xdot1 for x1."""
    written = unicodedata.normalize("NFKD", name)
    for coordinate in coordinates:
        whole = unicodedata.normalize("NFKD", coordinate)
        stem = whole.rstrip("_0123456789")
        index = whole.removeprefix(stem).lstrip("_")
        patterns = [each.format(re.escape(whole)) for each in spellings]
        patterns += [f"{each.format(re.escape(stem))}_?{index}" for each in spellings if index]
        if any(re.fullmatch(each, written) for each in patterns):
            return coordinate
    return None
