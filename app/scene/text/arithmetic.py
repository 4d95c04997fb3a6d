"""A small parser for arithmetic in numbers and pi. Nothing is ever handed to Python to evaluate."""

import math
import re

from app.scene.errors import SceneError
from app.scene.text.numerals import NUMERAL, read_numeral
from swinglab_language import tr

PI = re.compile(r"(?:pi(?![^\W\d])|pi(?=rad|ラジアン)|π)", re.IGNORECASE)
ROOT = re.compile(r"sqrt(?= ?\()|√", re.IGNORECASE)
SIGN = re.compile("[+-]")
OPEN = re.compile(r"\(")
CLOSE = re.compile(r"\)")
POWER = re.compile(r"\^")
TIMES_OR_OVER = re.compile(r"[*/]|[xX](?= ?\d)")


class Arithmetic:
    """Reads from the left of `text`, and leaves `rest` for the caller."""

    def __init__(self, text: str, angle: bool) -> None:
        self.rest = text
        self._angle = angle

    def take(self, pattern: re.Pattern[str]) -> str:
        """Consume the pattern if it comes next."""
        found = pattern.match(self.rest)
        if not found:
            return ""
        self.rest = self.rest[found.end() :].lstrip()
        return found[0]

    def product(self) -> float:
        value = self._signed()
        divided = False
        while True:
            if operator := self.take(TIMES_OR_OVER):
                divided = operator == "/"
                value = value / self._signed() if divided else value * self._signed()
            elif PI.match(self.rest) or ROOT.match(self.rest):
                # As an angle, 2/3 pi can only mean two thirds of pi.
                if divided and not (self._angle and PI.match(self.rest)):
                    reason = tr("the division is ambiguous; use brackets, as in (1/2)*pi or 1/(2*pi)")
                    raise SceneError("", reason)
                value *= self._power()
            else:
                return value

    def _sum(self) -> float:
        value = self.product()
        while SIGN.match(self.rest):
            value += self.product()
        return value

    def _signed(self) -> float:
        return -self._power() if self.take(SIGN) == "-" else self._power()

    def _power(self) -> float:
        base = self._atom()
        return math.pow(base, self._signed()) if self.take(POWER) else base

    def _atom(self) -> float:
        if numeral := self.take(NUMERAL):
            return read_numeral(numeral)
        if self.take(PI):
            return math.pi
        if self.take(ROOT):
            return math.sqrt(self._atom())
        if not self.take(OPEN):
            raise SceneError("", tr('must be a number, such as 1.5, "1/240", "2*pi/3" or "30 cm"'))
        value = self._sum()
        if not self.take(CLOSE):
            raise SceneError("", tr("a bracket is not closed; a unit goes after the brackets"))
        return value
