import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest
import sympy as sp
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from physics import InvalidValue
from physics.formulas.from_sympy import as_formula
from physics.formulas.graph import Graph
from physics.formulas.parser import DEEPEST, LONGEST_FORMULA, parse
from physics.formulas.program import Program
from physics.formulas.tree import FUNCTIONS, Node
from physics.symbolic.expressions import as_expression

Q = {"a": 0.7, "θ₁": -0.4}
P = {"I": 2.0, "E": 0.3, "lambda": 1.5, "µ": 0.25, "sin": 4.0}
NAMES = {name: Node(kind, value=k) for kind, names in (("q", Q), ("p", P)) for k, name in enumerate(names)}
T = 1.1

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def values_of(text, derivatives=0):
    """The formula's value, then that many derivatives along a."""
    graph = Graph(20_000)
    found = [graph.formula(parse("x", text, NAMES))]
    for _ in range(derivatives):
        found += graph.derivatives(found[-1:], {graph.leaf("q", 0): 1})
    return Program(found)(np.array([*P.values()]), np.array([*Q.values()]), (), T)


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "1 + 2*3^2": 19, "-2^2": -4, "2^-1": 0.5, "2^3^2": 512, "2**3**2": 512, "8/2/2": 2, "1/2*4": 2,
        "5 - 2 - 1": 2, "2*-3": -6, "--2": 2, "(-2)^3": -8, "1e-3 + .5 + 2.": 2.501, "I*E + lambda": 2.1,
        "a² − 2·θ1": 1.29, "μ × 4": 1, "10⁻² ÷ ½": 0.02, "√4*3": 6, "sin*sin(30°)": 2, "cos(60deg)": 0.5,
        "Sin(π/2) + ln(exp(t))": 2.1, "max(a, 1) + min(a, 1)": 1.7, "atan2(1, -1)": 0.75 * math.pi,
        "step(0) + 2*step(-a) + 4*Heaviside(a)": 5, "mod(-a, 2)": 1.3, "mod(49 + 0*a, 49) + mod(t, -1)": -0.9,
        "\ta\n+ 1 ": 1.7, "（a＋１）": 1.7, "a^1.5": 0.7**1.5, "θ₁^I": 0.16, "+".join("a" * 1000): 700,
    }.items(),
    ids=lambda each: str(each)[:20],
)  # fmt: skip
def test_formulas_mean_what_they_do_on_paper(text, value):
    assert values_of(text)[0] == pytest.approx(value, rel=1e-13)


@pytest.mark.parametrize(
    ("text", "message"),
    {
        "2*len": "character 3, 'len': len is neither", "lamda": "is lambda meant?", "A": "is a meant?",
        "a.__class__": "character 2, '.__class__'", "__import__('os')": "character 1", "a[0]": "'[' has no",
        "open(a)": "open is not a function", "a if a else a": "character 3", "2a": "write * to multiply",
        "I(a + 1)": "write I*(...)", "cos a": "cos needs brackets", "cos^2(a)": "cos(x)^2", "0,5": "a point",
        "(a + 1": "character 1, '(a + 1': a bracket is not closed", "a)": "not opened", "": "at the end",
        "a +": "at the end", "a * / 2": "character 5", "atan2(a)": "two values", "cos(a, a)": "one value",
        "a/(1 - 1)": "divides by zero", "sqrt(-1)": "not a finite, real", "1e999": "not a finite",
        "1e-999": "too small", "a'": "a rate may stand only", "I'": "only a coordinate", "aⁿ": "character 2",
        "9^9^9^9": "exponent", "((a^9)^9)^9": "exponent", "a^(10^3)": "exponent", "1_000": "character 2",
        "a_dot": "is the rate a' meant?", "adot": "a' meant", "da/dt": "a' meant", "ȧ": "a' meant",
        "θdot1": "θ₁' meant", "diff(a, t)": "with a prime, as in a'", "a_ddot": "an acceleration",
        "sgn(a)": "is sign meant?", "H(t)": "is step meant?", "t % 2": "mod(x, y)", "(t > 1)": "step(x - y)",
        "cot(a)": "write 1/tan(x)", "sech(a)": "1/cosh(x)", "2*[a + 1]": "round brackets", "|a|": "abs(x)",
        "L = a^2": "to the right of it", "theta1": "is θ₁ meant?", "λ": "is lambda meant?",
        "mod(a, 0)": "divides by zero", "mod": "mod(x, y)",
        "(" * 900 + "a" + ")" * 900: f"more than {DEEPEST} deep", "-" * 1900 + "a": "deep",
        "a^" * 900 + "a": "deep", "a" * (LONGEST_FORMULA + 1): "longer than 2,000",
    }.items(),
    ids=lambda each: str(each)[:20],
)  # fmt: skip
def test_a_refusal_points_at_its_cause(text, message):
    with pytest.raises(InvalidValue, match=re.escape(message)) as refusal:
        parse("x", text, NAMES)
    assert refusal.value.key == "x"


class Formula(NamedTuple):
    text: str
    of_a: Callable[[float], float]  # the same, in Python's own arithmetic


def _combined(inner):
    signs = {
        "+": float.__add__,
        "-": float.__sub__,
        "*": float.__mul__,
        "/": float.__truediv__,
        "^": math.pow,
    }
    plain = {"abs": abs, "min": min, "max": max, "sign": lambda x: float((x > 0) - (x < 0))}
    plain |= {"step": lambda x: float(x >= 0), "mod": float.__mod__}

    def joined(sign, x, y):
        return Formula(f"({x.text}) {sign} ({y.text})", lambda a: signs[sign](x.of_a(a), y.of_a(a)))

    def called(name, *operands):
        operands = operands[: FUNCTIONS[name].nin]
        function = plain.get(name) or getattr(math, name)
        text = f"{name}({', '.join(x.text for x in operands)})"
        return Formula(text, lambda a: function(*(x.of_a(a) for x in operands)))

    operations = st.builds(joined, st.sampled_from([*signs]), inner, inner)
    calls = st.builds(called, st.sampled_from([*FUNCTIONS]), inner, inner)
    return operations | calls


_fixed = {"θ₁": Q["θ₁"], "t": T, "0.37": 0.37, "3": 3.0, "-2": -2.0, **P}
_leaves = [Formula("a", float)] * 6
_leaves += [Formula(name, lambda _, value=value: value) for name, value in _fixed.items()]
formulas = st.recursive(st.sampled_from(_leaves), _combined, max_leaves=6)


def smooth_values(function):
    """Around a, where the formula is defined and smooth."""
    try:
        around = np.array([function(Q["a"] + 1e-4 * k) for k in range(-2, 3)])
    except (ArithmeticError, ValueError):
        around = np.full(5, np.inf)
    assume(np.abs(around).max() < 50 and np.abs(np.diff(around, 3)).max() < 1e-10)
    return around


@seeded
@given(formulas)
def test_any_formula_has_pythons_value_and_its_derivatives(formula):
    around = smooth_values(formula.of_a)
    found = values_of(formula.text, 2)
    assert found[0] == pytest.approx(around[2], abs=1e-11)
    # Such as sqrt(a - a), which is constant, though its slope is 0 / 0 to the chain rule.
    assume(np.isfinite(found).all() or np.ptp(around) > 0)
    differences = (around[3] - around[1]) / 2e-4, np.diff(around, 2)[1] / 1e-8
    assert found[1:] == pytest.approx(differences, rel=1e-4, abs=1e-4)


@seeded
@given(formulas)
def test_any_formula_comes_back_from_sympy_with_its_value(formula):
    value = smooth_values(formula.of_a)[2]
    leaves = {"q": sp.symbols([*Q]), "p": sp.symbols([*P]), "t": [sp.Symbol("t")]}
    expression = as_expression(parse("x", formula.text, NAMES), leaves)
    assert values_of(as_formula("x", expression))[0] == pytest.approx(value, abs=1e-10)


@settings(seeded, max_examples=400)
@given(
    st.text(max_size=12)
    | st.lists(st.sampled_from([*NAMES, *"+-*/^(),'.²½√°e 90", "cos", "1e"])).map("".join)
)
@example("\ud800")
def test_any_text_is_a_tree_of_known_kinds_or_is_refused(text):
    try:
        tree = parse("x", text, NAMES, rates=True)
    except InvalidValue as refusal:
        assert re.match(r"at (character \d+|the end)", refusal.reason)
    else:
        kinds = {
            "number",
            "pi",
            "t",
            "q",
            "v",
            "p",
            "sum",
            "product",
            "minus",
            "reciprocal",
            "power",
            *FUNCTIONS,
        }
        assert all(each.kind in kinds and math.isfinite(each.value) for each in tree.walk())
