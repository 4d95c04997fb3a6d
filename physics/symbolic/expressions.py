"""Formulas as SymPy's expressions. Nothing goes through `sympify`, which evaluates text."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import sympy as sp

from physics.formulas.parser import LARGEST_EXPONENT
from physics.formulas.tree import FUNCTIONS, Node, fold

Expr: TypeAlias = Any


def _nonsmooth(name: str, slope: Callable[..., Expr]) -> Any:
    """SymPy's own versions bring complex parts and delta functions into their derivatives."""

    def value(_: object, *operands: Expr) -> Expr:
        if not all(each.is_Number for each in operands):
            return None
        return number(float(FUNCTIONS[name](*map(float, operands))))

    def fdiff(self: Any, which: int = 1) -> Expr:
        operands = self.args if which == 1 else self.args[::-1]
        return slope(*operands)

    return type(name, (sp.Function,), {"eval": classmethod(value), "fdiff": fdiff})


def _power(base: Expr, exponent: Expr) -> Expr:
    """An exponent that only grew large as names cancelled must not be worked out exactly."""
    if exponent.is_Number and abs(exponent) > LARGEST_EXPONENT:
        exponent = sp.Float(exponent)
    return base**exponent


def _mod_slope(self: Expr, which: int = 1) -> Expr:
    value, period = self.args
    return sp.S.One if which == 1 else (self - value) / period


_sign = _nonsmooth("sign", lambda a: sp.S.Zero)
_mod = type("mod", (_nonsmooth("mod", lambda: None),), {"fdiff": _mod_slope})
NONSMOOTH = {
    "sign": _sign,
    "step": _nonsmooth("step", lambda a: sp.S.Zero),
    "mod": _mod,
    "abs": _nonsmooth("abs", _sign),
    "max": _nonsmooth("max", lambda own, other: (1 + _sign(own - other)) / 2),
    "min": _nonsmooth("min", lambda own, other: (1 - _sign(own - other)) / 2),
}
_FUNCTIONS = {name: NONSMOOTH.get(name) or getattr(sp, name) for name in FUNCTIONS} | {"power": _power}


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
