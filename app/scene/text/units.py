"""Units: what each symbol measures, and its size in SI units and radians."""

import re
from fractions import Fraction
from functools import lru_cache
from math import pi
from typing import NamedTuple

from app.scene.errors import SceneError
from app.scene.text.numerals import in_plain_signs
from swinglab_language import N_, tr


class Powers(NamedTuple):
    mass: int = 0
    length: int = 0
    time: int = 0
    angle: int = 0


class Unit(NamedTuple):
    size: Fraction  # exact, so that 30 cm is the same float as 0.3
    powers: Powers


def _family(powers: Powers, sizes: dict[str, str | float]) -> dict[str, Unit]:
    return {name: Unit(Fraction(size), powers) for names, size in sizes.items() for name in names.split()}


SYMBOLS = {  # not translated
    **_family(Powers(mass=1), {
        "kg kilogram kilo キログラム": 1, "g gram グラム": "1e-3", "mg milligram": "1e-6",
        "t tonne": 1000, "lb pound": "0.45359237", "oz ounce": "0.028349523125",
    }),
    **_family(Powers(length=1), {
        "m metre meter メートル": 1, "km kilometre kilometer": 1000, "dm": "0.1",
        "cm centimetre centimeter センチメートル センチ": "0.01",
        "mm millimetre millimeter ミリメートル": "1e-3", "μm um": "1e-6", "nm": "1e-9",
        "in inch inches": "0.0254", "ft foot feet": "0.3048",
    }),
    **_family(Powers(time=1), {
        "s sec second 秒": 1, "ms msec millisecond ミリ秒": "1e-3", "μs us microsecond": "1e-6",
        "ns": "1e-9", "min minute 分": 60, "h hr hour": 3600, "day": 86400,
    }),
    **_family(Powers(angle=1), {
        "rad radian ラジアン": 1, "mrad": "1e-3", "μrad urad": "1e-6", "nrad": "1e-9",
        "° deg degree 度": pi / 180, "rev revolution turn 回転": 2 * pi,
    }),
    **_family(Powers(angle=1, time=-1), {"rpm": pi / 30}),
    **_family(Powers(time=-1), {"Hz hz ヘルツ": 1, "kHz khz": 1000}),
    **_family(Powers(mass=1, length=1, time=-2), {"N n newton": 1, "kN kn": 1000, "mN": "1e-3"}),
    **_family(Powers(mass=1, length=2, time=-2), {"J j joule": 1, "kJ kj": 1000, "mJ": "1e-3"}),
}  # fmt: skip

HERTZ = "Hz"  # not translated

KINDS = {
    "": N_("a plain number"),
    "kg": N_("a mass"),
    "m": N_("a length"),
    "s": N_("a time"),
    "rad": N_("an angle"),
    "m/s": N_("a speed"),
    "rad/s": N_("an angular rate"),
    HERTZ: N_("a frequency"),
    "m/s²": N_("an acceleration"),
    "kg·m²": N_("a moment of inertia"),
    "N": N_("a force"),
    "N·m": N_("a torque or an energy"),
    "N/m": N_("a stiffness"),
    "N·m·s": N_("a joint's friction"),
    "N·s/m": N_("a slider's friction"),
    "N·m/rad": N_("a joint's stiffness"),
}

ANY_UNIT = "any"  # as the unit wanted: SI, of whatever is measured

_WORD = r"(?:°|[^\W\d_]+)"
_POWER = r"(?:\^[+-]?\d|\^\([+-]?\d\)|(?<=s)-[12]|[23])"
UNIT = re.compile(rf"{_WORD}{_POWER}?(?:(?: ?[*/] ?|[ .-]){_WORD}{_POWER}?)*")

# Products that are commonly written with nothing between their symbols.
_RUN_TOGETHER = re.compile(r"\b(?:([mk]?N)([cm]?m)?(s)?|(k?g)([cm]?m)|(m)(s)(?=\^?\(?-))(?![^\W\d])")


def size_in(given: str, wanted: str) -> Fraction:
    """How many of the unit `wanted` make one of the unit `given`."""
    if wanted == ANY_UNIT:
        return _unit(given).size
    have = _unit(given)
    want = _unit(wanted)
    # Friction and stiffness are quoted both with and without "per radian".
    powers = have.powers
    if want.powers.mass and want.powers.time and powers.angle == -1:
        powers = powers._replace(angle=want.powers.angle)
    if powers != want.powers:
        raise SceneError("", _mismatch(given, wanted))
    return have.size / want.size


def is_si(unit: str) -> bool:
    return _unit(unit).size == 1


@lru_cache(maxsize=256)
def _unit(text: str) -> Unit:
    text = re.sub(r" per |毎", "/", in_plain_signs(text))
    text = _RUN_TOGETHER.sub(lambda run: "*".join(filter(None, run.groups())), text)
    size = Fraction(1)
    powers = Powers()
    for slash, word, exponent in re.findall(rf"(/?) ?({_WORD})({_POWER}?)", text):
        symbol = _symbol(word)
        power = int(exponent.strip("^()") or 1)
        if slash:
            power = -power
        size *= symbol.size**power
        powers = Powers(*(a + power * b for a, b in zip(powers, symbol.powers, strict=True)))
    return Unit(size, powers)


def _symbol(word: str) -> Unit:
    spellings = [word]
    if not re.fullmatch("M(m|g|s|rad)", word):  # mega, which must not pass for milli
        spellings.append(word.lower())
    spellings += [each[:-1] for each in spellings if len(each) > 2 and each.endswith("s")]
    for spelling in spellings:
        if spelling in SYMBOLS:
            return SYMBOLS[spelling]
    raise SceneError(
        "",
        tr(
            "{word} is not a known unit; some known units are kg, g, m, cm, s, min, rad, deg and N", word=word
        ),
    )


def _mismatch(given: str, wanted: str) -> str:
    kind = _kind(given)
    if not wanted:
        return tr("{given} measures {kind}, but this is a plain number, with no unit", given=given, kind=kind)
    return tr(
        "{given} measures {kind}, but this is {needed}, in {unit} for example",
        given=given,
        kind=kind,
        needed=_kind(wanted),
        unit=wanted,
    )


def _kind(unit: str) -> str:
    kinds = (kind for each, kind in KINDS.items() if _unit(each).powers == _unit(unit).powers)
    return tr(next(kinds, N_("something else")))
