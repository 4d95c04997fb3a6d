"""SymPy's expressions as formulas. Import this only when given one, since SymPy takes a second to load."""

# SymPy's classes have no types.
# mypy: allow-subclassing-any

import re
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.printing.str import StrPrinter

from physics.errors import InvalidValue
from physics.formulas.tokens import is_name
from physics.formulas.tree import FUNCTIONS
from swinglab_language import tr

_ARITHMETIC = (sp.Add, sp.Mul, sp.Pow, sp.Rational, type(sp.pi))


def as_formula(key: str, expression: sp.Basic) -> str:
    """The text that the grammar reads as this expression. a(t) is the coordinate a, and its derivative a'."""
    return str(_FormulaPrinter(key, expression).doprint(expression))


class _FormulaPrinter(StrPrinter):
    def __init__(self, key: str, whole: sp.Basic) -> None:
        super().__init__()
        self._key = key
        self._whole = whole

    def _print(self, part: sp.Basic, **_: Any) -> str:
        if isinstance(part, sp.Symbol):
            return self._name(part)
        if isinstance(part, sp.Derivative):
            return self._rate(part)
        if isinstance(part, AppliedUndef):
            return self._coordinate(part)
        if isinstance(part, sp.Float):
            return repr(float(part))
        if part is sp.E:
            return "exp(1)"
        if isinstance(part, sp.Heaviside):
            return self._heaviside(*part.args)
        if isinstance(part, sp.Piecewise):
            return self._piecewise(part)
        if not isinstance(part, _ARITHMETIC) and type(part).__name__.lower() not in FUNCTIONS:
            raise InvalidValue(
                self._key, str(self._whole), tr("{part} cannot stand in a formula", part=str(part))
            )
        return str(super()._print(part))

    def _heaviside(self, argument: sp.Expr, at_zero: sp.Expr) -> str:
        return f"(1 - step({self._print(-argument)}))" if at_zero == 0 else f"step({self._print(argument)})"

    def _piecewise(self, piecewise: sp.Piecewise) -> str:
        *earlier, (last, otherwise) = piecewise.args
        if otherwise is not sp.true:
            raise InvalidValue(self._key, str(piecewise), tr("needs a last piece (value, True)"))
        text = f"({self._print(last)})"
        for value, condition in reversed(earlier):
            holds = self._condition(condition)
            text = f"({holds}*({self._print(value)}) + (1 - {holds})*{text})"
        return text

    def _condition(self, condition: sp.Basic) -> str:
        """A factor that is 1 where it holds, and 0 elsewhere."""
        if isinstance(condition, sp.GreaterThan | sp.LessThan):
            return f"step({self._print(condition.gts - condition.lts)})"
        if isinstance(condition, sp.StrictGreaterThan | sp.StrictLessThan):
            return f"(1 - {self._condition(~condition)})"
        if isinstance(condition, sp.And):
            return f"({'*'.join(map(self._condition, condition.args))})"
        if isinstance(condition, sp.Or):
            return f"(1 - {'*'.join(f'(1 - {self._condition(each)})' for each in condition.args)})"
        if isinstance(condition, sp.Not):
            return f"(1 - {self._condition(condition.args[0])})"
        reason = tr("a condition may only compare with <, <=, > or >=, and join with &, | or ~")
        raise InvalidValue(self._key, str(condition), reason)

    def _name(self, symbol: sp.Basic) -> str:
        plain = re.sub(r"[\\{}]", "", symbol.name)
        if not is_name(plain):
            raise InvalidValue(self._key, symbol.name, tr("is not a name; use letters, digits and _"))
        return plain

    def _rate(self, derivative: sp.Derivative) -> str:
        variables = [str(each) for each in derivative.variables]
        if not isinstance(derivative.expr, AppliedUndef) or variables != ["t"]:
            reason = tr("the only derivative in a formula is a coordinate's rate")
            raise InvalidValue(self._key, str(derivative), reason)
        return f"{self._coordinate(derivative.expr)}'"

    def _coordinate(self, function: AppliedUndef) -> str:
        if [str(each) for each in function.args] != ["t"]:
            raise InvalidValue(self._key, str(function), tr("is not a known function"))
        return self._name(function)
