"""Between formulas and SymPy's expressions. Nothing goes through `sympify`, which evaluates text."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.printing.str import StrPrinter

from physics.errors import InvalidValue
from physics.formulas.parser import LARGEST_EXPONENT
from physics.formulas.tokens import is_name
from physics.formulas.tree import FUNCTIONS, Node, fold

Expr: TypeAlias = Any


def _kinked(name: str, slope: Callable[..., Expr]) -> Any:
    """SymPy's own versions bring complex parts and delta functions into their derivatives."""

    def value(_: object, *operands: Expr) -> Expr:
        known = all(each.is_Number for each in operands)
        return number(float(FUNCTIONS[name](*map(float, operands)))) if known else None

    def fdiff(self: Any, which: int = 1) -> Expr:
        return slope(*self.args[:: 1 if which == 1 else -1])

    return type(name, (sp.Function,), {"eval": classmethod(value), "fdiff": fdiff})


def _power(base: Expr, exponent: Expr) -> Expr:
    """An exponent that only grew large as names cancelled must not be worked out exactly."""
    return base ** (
        sp.Float(exponent) if exponent.is_Number and abs(exponent) > LARGEST_EXPONENT else exponent
    )


_sign = _kinked("sign", lambda a: sp.S.Zero)
KINKED = {
    "sign": _sign,
    "abs": _kinked("abs", _sign),
    "max": _kinked("max", lambda own, other: (1 + _sign(own - other)) / 2),
    "min": _kinked("min", lambda own, other: (1 - _sign(own - other)) / 2),
}
_FUNCTIONS = {name: KINKED.get(name) or getattr(sp, name) for name in FUNCTIONS} | {"power": _power}


def number(value: float) -> Expr:
    """Whole numbers, halves and quarters are exact; 9.81 stays as it is written."""
    return sp.Rational(value) if abs(value) < 1e9 and (4 * value).is_integer() else sp.Float(value)


def as_expression(tree: Node, leaves: Mapping[str, Sequence[Expr]]) -> Expr:
    """`leaves` lists the symbols of q, v, p and t."""

    def leaf(node: Node) -> Expr:
        if node.kind in leaves:
            return leaves[node.kind][int(node.value)]
        return sp.pi if node.kind == "pi" else number(float(node.value))

    return fold(tree, leaf, _FUNCTIONS)


def as_formula(key: str, expression: Expr) -> str:
    """The text that the grammar reads as this expression. a(t) is the coordinate a, and its derivative a'."""

    def name(symbol: Expr) -> str:
        plain = re.sub(r"[\\{}]", "", symbol.name)
        if not is_name(plain):
            raise InvalidValue(key, symbol.name, "is not a name; use letters, digits and _")
        return plain

    def rate(each: Expr) -> str:
        if not isinstance(each.expr, AppliedUndef) or [str(by) for by in each.variables] != ["t"]:
            raise InvalidValue(key, str(each), "the only derivative in a formula is a coordinate's rate")
        return f"{timed(each.expr)}'"

    def timed(each: Expr) -> str:
        if [str(argument) for argument in each.args] != ["t"]:
            raise InvalidValue(key, str(each), "is not a known function")
        return name(each)

    spellings: dict[Any, Callable[[Expr], str]] = {
        sp.Symbol: name,
        sp.Derivative: rate,
        AppliedUndef: timed,
        sp.Float: lambda each: repr(float(each)),
        type(sp.E): lambda _: "exp(1)",
    }

    class FormulaPrinter(StrPrinter):
        def _print(self, each: Expr, **_: Any) -> str:
            for kind, spell in spellings.items():
                if isinstance(each, kind):
                    return spell(each)
            known = (sp.Add, sp.Mul, sp.Pow, sp.Rational, type(sp.pi))
            if not isinstance(each, known) and type(each).__name__.lower() not in FUNCTIONS:
                raise InvalidValue(key, str(expression), f"{each} cannot stand in a formula")
            return super()._print(each)

    return FormulaPrinter().doprint(expression)
