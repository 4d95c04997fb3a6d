"""The one reader of quantities, for scene files, `--set`, options and typed fields.

What could mean two things is refused, since a silent misread is the worst outcome.
"""

from fractions import Fraction
from math import inf, isfinite, pi
from numbers import Real
from typing import NamedTuple

from app.scene.errors import SceneError
from app.scene.limits import LONGEST_QUANTITY
from app.scene.text.arithmetic import PI, SIGN, Arithmetic
from app.scene.text.numerals import NUMERAL, in_plain_signs
from app.scene.text.units import ANY_UNIT, UNIT, size_in
from swinglab_language import tr


class Term(NamedTuple):
    value: float
    size: Fraction | None  # of its unit, if it has one
    has_pi: bool


def read_quantity(given: object, unit: str) -> float:
    """A finite number of `unit`s, which is "" for a plain number. A bare number is already in that unit."""
    try:
        if isinstance(given, str):
            number = _read_text(given, unit)
        elif isinstance(given, Real) and not isinstance(given, bool):
            number = float(given)
        else:
            raise SceneError("", tr("must be a number"))
    except SceneError as error:
        raise SceneError("", error.reason, given) from None
    except ZeroDivisionError:
        raise SceneError("", tr("divides by zero"), given) from None
    except (OverflowError, ValueError):
        number = inf
    if not isfinite(number):
        raise SceneError("", tr("must be a finite, real number"), given)
    return number


def rate_of(unit: str) -> str:
    return f"{unit}/s"


def looks_like_degrees(given: object) -> bool:
    """Whether an angle is a bare, round number of more than a turn."""
    if isinstance(given, str) and not NUMERAL.fullmatch(in_plain_signs(given).lstrip("+- ")):
        return False
    angle = read_quantity(given, "rad")
    return abs(angle) > 2 * pi and round(angle, 2) == angle


def in_degrees_if_bare(text: str) -> str:
    """The text of an angle, with `deg` added if it is a number that has neither a unit nor pi."""
    plain = in_plain_signs(text)
    if len(text) > LONGEST_QUANTITY or PI.search(plain):
        return text
    reader = Arithmetic(plain, angle=True)
    try:
        reader.product()
    except (ValueError, ArithmeticError):
        return text  # for `read_quantity` to refuse
    return text if reader.rest else f"{text} deg"  # not translated


def radians_advice(angle: float) -> str:
    return tr('is read as radians; for degrees write "{angle:g}deg"', angle=angle)


def _read_text(text: str, unit: str) -> float:
    if len(text) > LONGEST_QUANTITY:
        raise SceneError("", tr("is longer than {most} characters", most=LONGEST_QUANTITY))
    reader = Arithmetic(in_plain_signs(text), angle=unit in ("rad", ANY_UNIT))
    terms = [_term(reader, unit)]
    while SIGN.match(reader.rest):
        terms.append(_term(reader, unit))
    if reader.rest:
        raise SceneError("", tr('cannot read "{text}"; give one number, then its unit', text=reader.rest))
    if len(terms) > 1 and any(term.size is None and not term.has_pi for term in terms):
        if any(term.size not in (None, 1) for term in terms):
            raise SceneError("", tr("it is unclear what the unit applies to; give each term its own unit"))
        # 10-8 is more often a power that lost its superscript, or a range, than a subtraction.
        if not any(term.has_pi for term in terms):
            raise SceneError("", tr("give one number, write a power as 1e-8, or put a sum in brackets"))
    return sum((term.value for term in terms[1:]), terms[0].value)


def _term(reader: Arithmetic, unit: str) -> Term:
    before = reader.rest
    value = reader.product()
    consumed = before[: len(before) - len(reader.rest)]
    has_pi = bool(PI.search(consumed))
    written = reader.take(UNIT)
    if not written:
        return Term(value, None, has_pi)
    size = size_in(written, unit)
    return Term(float(Fraction(repr(value)) * size), size, has_pi)
