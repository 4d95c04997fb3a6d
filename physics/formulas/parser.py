"""The grammar of formulas, with the usual precedence: -a^2 is -(a^2), and a^b^c is a^(b^c).

sum      product (("+" | "-") product)*
product  signed (("*" | "/") signed)*
signed   ("+" | "-") signed | atom ("^" signed)?
atom     number ("°" | "deg" | "度")? | name "'"? | function "(" sum ("," sum)* ")" | "(" sum ")" | "√" atom
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from math import isfinite
from typing import NoReturn

from physics.errors import InvalidValue
from physics.formulas.advice import NO_ACCELERATIONS, SIGN_ADVICE, unknown_function, unknown_name
from physics.formulas.tokens import Token, tokens_of
from physics.formulas.tree import FUNCTIONS, Node, constant
from swinglab_language import tr

LONGEST_FORMULA = 2000  # characters
DEEPEST = 24  # brackets, powers and signs within one another
LARGEST_EXPONENT = 100  # where a power is raised again, their product counts

OTHER_SPELLINGS = {
    "ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "arctan2": "atan2",
    "heaviside": "step",
}  # fmt: skip
BUILT_IN = {"t": Node("t"), "pi": Node("pi"), "π": Node("pi")}
DEGREE_FACTORS = Node("pi"), Node("reciprocal", (Node("number", value=180.0),))


def parse(key: str, text: str, names: Mapping[str, Node], rates: bool = False, smooth: bool = False) -> Node:
    """The tree of a formula in `names`. With `rates`, a prime makes a coordinate's rate.

    A `smooth` formula may have no corner or jump along a coordinate or the time.

    Raises InvalidValue under `key`, saying at which character the fault is.
    """
    if len(text) > LONGEST_FORMULA:
        raise InvalidValue(
            key, text[:40] + "...", tr("is longer than {most:,} characters", most=LONGEST_FORMULA)
        )
    return _Parser(key, text, {**BUILT_IN, **names}, rates, smooth).formula()


class _Parser:
    def __init__(self, key: str, text: str, names: Mapping[str, Node], rates: bool, smooth: bool) -> None:
        self._key = key
        self._text = text
        self._names = names
        self._coordinates = [name for name, leaf in names.items() if leaf.kind == "q"]
        self._rates = rates
        self._smooth = smooth
        self._remaining = [*tokens_of(text), Token("end", "", len(text))][::-1]  # the next is last
        self._depth = 0

    def formula(self) -> Node:
        tree = self._sum()
        if self._next.kind != "end":
            self._refuse_next()
        return tree

    @property
    def _next(self) -> Token:
        return self._remaining[-1]

    def _take(self, *signs: str) -> Token | None:
        return self._remaining.pop() if self._next.text in signs else None

    def _sum(self) -> Node:
        return self._series("sum", "+", "-", "minus", self._product)

    def _product(self) -> Node:
        return self._series("product", "*", "/", "reciprocal", self._signed)

    def _series(self, kind: str, sign: str, opposite: str, inverse: str, read: Callable[[], Node]) -> Node:
        first = self._next
        operands = [read()]
        while taken := self._take(sign, opposite):
            operand = read()
            if taken.text == "/" and constant(operand) == 0:
                self._refuse(taken, tr("this divides by zero"))
            operands.append(Node(inverse, (operand,)) if taken.text == opposite else operand)
        return operands[0] if len(operands) == 1 else self._finite(Node(kind, tuple(operands)), first)

    def _signed(self) -> Node:
        if sign := self._take("+", "-"):
            operand = self._nested(self._signed)
            return Node("minus", (operand,)) if sign.text == "-" else operand
        base = self._atom()
        sign = self._take("^")
        if not sign:
            return base
        power = Node("power", (base, self._nested(self._signed)))
        if _total_exponent(power) > LARGEST_EXPONENT:
            self._refuse(
                sign,
                tr("an exponent may be at most {most}, powers of powers included", most=LARGEST_EXPONENT),
            )
        return self._applied(power, sign)

    def _atom(self) -> Node:
        token = self._remaining.pop()
        if token.kind == "number":
            return self._number(token)
        if token.kind == "name":
            return self._call(token) if self._next.text == "(" else self._name(token)
        if token.text == "√":
            return self._applied(Node("sqrt", (self._nested(self._atom),)), token)
        if token.kind == "end" or token.text in ("*", "/", "^", ")", ","):
            self._refuse(token, tr("a number or a name is missing"))
        if token.text != "(":
            self._refuse_sign(token)
        inside = self._nested(self._sum)
        self._close(token)
        return inside

    def _number(self, token: Token) -> Node:
        number = self._finite(Node("number", value=float(token.text)), token)
        if number.value == 0 and re.match(r"[0.]*[1-9]", token.text):
            self._refuse(token, tr("this number is too small to tell from 0"))
        return Node("product", (number, *DEGREE_FACTORS)) if self._take("°", "deg", "度") else number

    def _name(self, token: Token) -> Node:
        leaf = self._known(token.text)
        if self._next.text == "=":  # as in L = ..., where an unknown name is not the fault
            self._refuse_sign(self._next)
        if leaf is None:
            self._refuse(token, unknown_name(token.text, self._names, self._coordinates))
        prime = self._take("'")
        if not prime:
            return leaf
        if leaf.kind != "q":
            self._refuse(prime, tr("only a coordinate has a rate, and {name} is not one", name=token.text))
        if not self._rates:
            fault = tr(
                "a rate may stand only in the lagrangian, a force, a torque, a friction or the dissipation"
            )
            self._refuse(token, fault)
        if self._next.text == "'":
            self._refuse(token, tr(NO_ACCELERATIONS))
        return leaf._replace(kind="v")

    def _call(self, token: Token) -> Node:
        name = OTHER_SPELLINGS.get(token.text.lower(), token.text.lower())
        if name not in FUNCTIONS:
            if self._known(token.text):
                advice = tr("write {name}*(...) to multiply, or {name} alone", name=token.text)
            else:
                advice = unknown_function(token.text, self._coordinates)
            self._refuse(token, tr("{name} is not a function", name=token.text), advice)
        bracket = self._remaining.pop()
        operands = [self._nested(self._sum)]
        while self._take(","):
            operands.append(self._nested(self._sum))
        self._close(bracket)
        if len(operands) != FUNCTIONS[name].nin:
            if FUNCTIONS[name].nin == 1:
                self._refuse(token, tr("{name} takes one value", name=token.text))
            self._refuse(token, tr("{name} takes two values", name=token.text))
        if name == "mod" and constant(operands[1]) == 0:
            self._refuse(token, tr("this divides by zero"))
        return self._applied(Node(name, tuple(operands)), token)

    def _known(self, name: str) -> Node | None:
        """µ and μ, or θ₁ and θ1, are the same name unless both are declared."""
        if name in self._names:
            return self._names[name]
        alike = [leaf for each, leaf in self._names.items() if _normalised(each) == _normalised(name)]
        return alike[0] if len(alike) == 1 else None

    def _nested(self, read: Callable[[], Node]) -> Node:
        self._depth += 1
        if self._depth > DEEPEST:
            self._refuse(self._next, tr("the formula is nested more than {most} deep", most=DEEPEST))
        node = read()
        self._depth -= 1
        return node

    def _close(self, bracket: Token) -> None:
        if self._next.kind == "end":
            self._refuse(bracket, tr("a bracket is not closed"))
        if not self._take(")"):
            self._refuse_next()

    def _applied(self, node: Node, token: Token) -> Node:
        if self._smooth and _has_corner(node):
            fault = tr("this has a corner or a jump, which in a position or an angle would need an impact")
            self._refuse(
                token, fault, tr("round it off, for example with sqrt(x^2 + 0.01^2) in place of abs(x)")
            )
        return self._finite(node, token)

    def _finite(self, node: Node, token: Token) -> Node:
        if not isfinite(constant(node) or 0):
            self._refuse(token, tr("this is not a finite, real number"))
        return node

    def _refuse_next(self) -> NoReturn:
        token = self._next
        if token.kind != "sign" or token.text in ("(", "√"):
            self._refuse(
                token, tr("a sign is missing"), tr("write * to multiply, and leave units to the parameters")
            )
        if token.text == ",":
            self._refuse(token, tr("a comma has no place here"), tr("write decimals with a point"))
        if token.text == ")":
            self._refuse(token, tr("a bracket closes that was not opened"))
        self._refuse_sign(token)

    def _refuse_sign(self, token: Token) -> NoReturn:
        fault = tr("{sign!r} has no meaning here", sign=token.text)
        self._refuse(token, fault, tr(SIGN_ADVICE.get(token.text[0], "")))

    def _refuse(self, token: Token, fault: str, advice: str = "") -> NoReturn:
        rest = self._text[token.at :]
        excerpt = rest[:16] + "..." if len(rest) > 16 else rest
        if rest:
            reason = tr(
                "at character {number}, {excerpt!r}: {fault}",
                number=token.at + 1,
                excerpt=excerpt,
                fault=fault,
            )
        else:
            reason = tr("at the end: {fault}", fault=fault)
        if advice:
            reason = tr("{reason}; {advice}", reason=reason, advice=advice)
        raise InvalidValue(self._key, self._text, reason)


def _has_corner(node: Node) -> bool:
    """Also in the usual indirect forms: sqrt(x^2), asin(sin(x)) and their like."""
    inner = node.operands[0]
    if not node.uses("q", "t"):
        return False
    if node.kind in ("sqrt", "power"):
        root = 0.5 if node.kind == "sqrt" else constant(node.operands[1])
        power = constant(inner.operands[1]) if inner.kind == "power" else None
        return bool(root and power and power % 2 == 0 and 0 < root * power <= 1)
    if node.kind in ("asin", "acos"):
        return inner.kind in ("sin", "cos")
    if node.kind == "atan":
        return inner.kind == "tan"
    return node.kind in ("abs", "sign", "min", "max", "step", "mod")


def _total_exponent(node: Node) -> float:
    own = abs(constant(node.operands[1]) or 1) if node.kind == "power" else 1
    return max(own, 1) * max(map(_total_exponent, node.operands), default=1)


def _normalised(name: str) -> str:
    return unicodedata.normalize("NFKC", name)
