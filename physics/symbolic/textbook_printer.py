"""Expressions as a textbook writes them: (m₁ + m₂) g l₁ sin θ₁, with masses first and functions last."""

from collections.abc import Sequence

import sympy as sp

from physics.symbolic.expressions import Expr
from physics.symbolic.notation import RANKS, SUPERSCRIPTS, joined
from physics.symbolic.prose import Math
from physics.symbolic.sketch import Sketch

# These need no brackets round a single letter, and take a power on their name.
TRIGONOMETRIC = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
NAMES = {"asin": "arcsin", "acos": "arccos", "atan": "arctan", "log": "ln", "sign": "sgn"}
KNOWN_TO_LATEX = (*TRIGONOMETRIC, "arcsin", "arccos", "arctan", "ln")


class TextbookPrinter:
    def __init__(self, sketch: Sketch) -> None:
        self._spellings = sketch.notation.spellings
        self._variables = {sketch.t, *sketch.q, *sketch.v, *sketch.a}
        # A typed Lagrangian does not say which of its parameters are masses.
        self._masses = {
            symbol for name, symbol in sketch.p.items() if name.rstrip("0123456789") in ("m", "M")
        }

    def math(self, expression: Expr) -> Math:
        pieces = self.sum("", ordered_terms(expression))
        text = " ".join(f"{sign.replace('-', '−')} {term.text}".lstrip() for sign, term in pieces)
        return Math(text, " ".join(f"{sign} {term.latex}".lstrip() for sign, term in pieces))

    def sum(self, sign: str, terms: Sequence[Expr]) -> list[tuple[str, Math]]:
        """Each term with the sign before it. That of the first is given, and may be = or none."""
        pieces = [self._signed(term) for term in terms or [sp.S.Zero]]
        own_sign, first = pieces[0]
        if own_sign == "-":
            first = Math(f"−{first.text}", f"{{-}}{first.latex}")
        return [(sign, first), *pieces[1:]]

    def _signed(self, term: Expr) -> tuple[str, Math]:
        number, rest = term.as_coeff_Mul()
        sign = "-" if number < 0 else "+"
        factors = sorted((each for each in sp.Mul.make_args(rest) if each != 1), key=self._place)
        above = [each for each in factors if not _divides(each)]
        below = [each.base**-each.exp for each in factors if _divides(each)]
        if below or rest == sp.pi:
            numerator, denominator = abs(number).as_numer_denom()
            return sign, self._fraction([numerator, *above], [denominator, *below])
        return sign, self._product([abs(number), *above])

    def _place(self, factor: Expr) -> tuple[int, str]:
        """Constants come first, then t and the coordinates, then the rates, and then functions of those."""
        base = factor.base if factor.is_Pow else factor
        names = sorted(symbol.name for symbol in factor.free_symbols)  # which sort by their rank
        if not names:
            return 0, ""
        if base in self._masses:
            return 2 * RANKS.index("mass") + 1, names[0]
        if base.is_Symbol:
            return 2 * _rank(names[0]) + 1, names[0]
        if factor.free_symbols & self._variables:
            is_bracket = base.is_Add and _rank(names[-1]) < RANKS.index("rate")
            if is_bracket:
                return 2 * RANKS.index("rate"), names[-1]
            return 2 * len(RANKS) + (not base.is_Add) + isinstance(base, sp.cos), names[-1]
        if base.is_Add and (_rank(names[0]) == RANKS.index("mass") or factor.free_symbols & self._masses):
            return 2 * RANKS.index("gravity"), names[0]
        return 2 * RANKS.index("time"), names[0]

    def _fraction(self, above: list[Expr], below: list[Expr]) -> Math:
        top, bottom = ([each for each in side if each != 1] for side in (above, below))
        if not bottom:
            return self._product(top)
        over = self._product(top)
        under = self._product(bottom)
        text = f"{over.text}/({under.text})" if len(bottom) > 1 else f"{over.text}/{under.text}"
        over, under = (
            self.math(side[0]) if len(side) == 1 else self._product(side) for side in (top, bottom)
        )
        return Math(text, rf"\frac{{{over.latex}}}{{{under.latex}}}")

    def _product(self, factors: list[Expr]) -> Math:
        pieces = [self._factor(each) for each in factors if not (each.is_Number and float(each) == 1)]
        return joined(" ", pieces) if pieces else Math("1", "1")

    def _factor(self, factor: Expr) -> Math:
        if factor.is_Symbol:
            return self._spellings[factor]
        if factor.is_Number:
            return _number(factor)
        if factor in (sp.pi, sp.E):
            return Math("π", r"\pi") if factor == sp.pi else Math("exp(1)", "e")
        if factor.is_Pow:
            return self._power(factor.base, factor.exp)
        if factor.is_Function:
            return self._function(factor)
        if factor.is_Add or factor.is_Mul:
            return _bracketed(self.math(factor))
        return Math(str(factor), sp.latex(factor))

    def _power(self, base: Expr, exponent: Expr) -> Math:
        if exponent == sp.S.Half:
            inner = self.math(base)
            return Math(f"√({inner.text})", rf"\sqrt{{{inner.latex}}}")
        raised = self.math(exponent)
        if exponent.is_Rational and not exponent.is_Integer:
            raised = Math(str(exponent), str(exponent))
        text = raised.text.translate(SUPERSCRIPTS) if exponent.is_Integer else f"^({raised.text})"
        power = Math(text, f"^{{{raised.latex}}}")
        if exponent.is_Integer and base.func.__name__ in TRIGONOMETRIC:
            return self._function(base, power)
        is_plain = base.is_Symbol or base == sp.pi or (base.is_Integer and base > 0)
        return joined("", [self._factor(base) if is_plain else _bracketed(self.math(base)), power])

    def _function(self, call: Expr, power: Math = Math("", "")) -> Math:  # noqa: B008
        name = NAMES.get(call.func.__name__, call.func.__name__)
        arguments = joined(", ", [self.math(each) for each in call.args])
        if name == "abs":
            return Math(f"|{arguments.text}|", rf"\left|{arguments.latex}\right|")
        if name == "exp" and r"\frac" not in arguments.latex:
            return Math(f"exp({arguments.text})", f"e^{{{arguments.latex}}}")
        word = Math(name, f"\\{name}" if name in KNOWN_TO_LATEX else rf"\mathrm{{{name}}}")
        word = joined("", [word, power])
        if name in TRIGONOMETRIC and call.args[0].is_Symbol:
            return joined(" ", [word, arguments])
        return joined("", [word, _bracketed(arguments)])


def ordered_terms(expression: Expr) -> list[Expr]:
    """A plus before a minus, and then constants before sines and cosines: r - r0, not -r0 + r."""
    return sorted(
        expression.as_ordered_terms(),
        key=lambda term: (bool(term.as_coeff_Mul()[0] < 0), term.has(sp.Function)),
    )


def _rank(name: str) -> int:
    """From a name that `Notation.symbol` made up."""
    return int(name[1])


def _divides(factor: Expr) -> bool:
    return bool(factor.is_Pow and factor.exp.is_Number and factor.exp < 0)


def _number(number: Expr) -> Math:
    if number.is_Integer:
        return Math(str(number), str(number))
    if number.is_Rational:
        return Math("½" if number == sp.S.Half else f"({number})", rf"\frac{{{number.p}}}{{{number.q}}}")
    text = f"{float(number):.12g}"
    digits, _, exponent = text.partition("e")
    return Math(text, rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits)


def _bracketed(inner: Math) -> Math:
    return Math(f"({inner.text})", rf"\left({inner.latex}\right)")
