"""Sums in the form a textbook gives them, in a bounded time, which `sympy.simplify` does not promise."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import product
from math import prod
from typing import TypeAlias

import sympy as sp

from physics.symbolic.expressions import Expr

MOST_TERMS = 250  # of a sum that is multiplied out
MOST_SINUSOIDS = 4  # sines and cosines in a product that is turned into a sum
LONGEST_TERM = 14  # operations in a coefficient, past which its terms are listed one by one

Terms: TypeAlias = list[Expr]


class TooLong(Exception):
    """Multiplied out, it would be of no use to a reader."""


def tidy(expression: Expr, rates: Collection[Expr], variables: Collection[Expr]) -> Terms:
    """One term for each product of `rates`, the highest derivatives first, then those with none."""
    terms: Terms = []
    groups = _grouped(_multiplied_out(expression), rates)
    for motion in sorted(groups, key=lambda each: _precedence(each, list(rates))):
        simplest = _grouped(sp.Add.make_args(_with_identities(groups[motion])), variables)
        pieces = [sp.factor_terms(constant) * part for part, constant in simplest.items()]
        if motion != 1 and sp.count_ops(pieces) <= LONGEST_TERM:
            pieces = [sp.factor_terms(sp.Add(*pieces), clear=True)]
        terms += [term for piece in pieces for term in as_written(motion * piece, factored=False)]
    return terms


def as_written(expression: Expr, factored: bool = True) -> Terms:
    """Its terms, with nothing multiplied out: k (r - r0)^2 / 2 is at its best already."""
    terms = expression.as_ordered_terms() if expression else []
    return [sp.factor_terms(each) for each in terms] if factored else terms


def _multiplied_out(expression: Expr) -> Terms:
    """Sums, products and whole powers only. What stands in a function or a denominator is left alone."""
    if expression.is_Add:
        terms = [term for each in expression.args for term in _multiplied_out(each)]
    elif expression.is_Mul or (expression.is_Pow and expression.exp.is_Integer and expression.exp > 0):
        factors = expression.args if expression.is_Mul else [expression.base] * int(expression.exp)
        sums = [_multiplied_out(each) for each in factors]
        if prod(map(len, sums)) > MOST_TERMS:
            raise TooLong
        terms = [sp.Mul(*each) for each in product(*sums)]
    else:
        return [expression]
    terms = list(sp.Add.make_args(sp.Add(*terms)))
    if len(terms) > MOST_TERMS:
        raise TooLong
    return terms


def _grouped(terms: Iterable[Expr], symbols: Collection[Expr]) -> dict[Expr, Expr]:
    """What multiplies each factor that has these symbols in it."""
    groups = defaultdict(list)
    for term in terms:
        rest, factor = term.as_independent(*symbols, as_Add=False)
        groups[factor].append(rest)
    totals = {factor: sp.Add(*each) for factor, each in groups.items()}
    return {factor: total for factor, total in totals.items() if total}


def _precedence(motion: Expr, rates: list[Expr]) -> tuple[list[int], str]:
    indices = sorted(rates.index(each) for each in motion.free_symbols if each in rates)
    if not indices:
        return [2], ""
    # Accelerations and products of two rates come before a rate alone.
    alone = motion.is_Symbol and indices[0] >= len(rates) // 2
    return [int(alone), indices[0], indices[-1]], str(motion)


def _with_identities(total: Expr) -> Expr:
    """The shortest: as it is, with products of sines and cosines as sums, or with cos^2 as 1 - sin^2."""
    terms = sp.Add.make_args(total)
    if len(terms) == 1:
        return total
    squares = {cosine**2: 1 - sp.sin(*cosine.args) ** 2 for cosine in total.atoms(sp.cos)}
    forms = [total, sp.Add(*map(_as_sum, terms)), sp.Add(*_multiplied_out(total.xreplace(squares)))]
    return min(forms, key=lambda form: (len(sp.Add.make_args(form)), sp.count_ops(form)))


def _as_sum(term: Expr) -> Expr:
    powers = (factor.as_base_exp() for factor in sp.Mul.make_args(term))
    sinusoids = [
        base
        for base, times in powers
        if isinstance(base, sp.sin | sp.cos) and times.is_Integer
        for _ in range(min(times, MOST_SINUSOIDS + 1))
    ]
    if not 2 <= len(sinusoids) <= MOST_SINUSOIDS:
        return term
    first, second = sorted(sinusoids[:2], key=lambda each: isinstance(each, sp.cos))
    a, b = first.args[0], second.args[0]
    if first.func is not second.func:
        halves = sp.sin(a + b), sp.sin(a - b)
    elif first.func is sp.cos:
        halves = sp.cos(a - b), sp.cos(a + b)
    else:
        halves = sp.cos(a - b), -sp.cos(a + b)
    return sp.Add(*(_as_sum(term / first / second * half / 2) for half in halves))
