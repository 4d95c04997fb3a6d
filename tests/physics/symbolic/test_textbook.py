"""The blackboard's derivation, read back from the very text and LaTeX that are shown."""

import re
import unicodedata

import numpy as np
import pytest
from numpy.testing import assert_allclose

import physics
from physics import Body, Chain, Custom, DoublePendulum, Link, TelescopicArm, TwoLinkArm
from physics.symbolic.formats import derive_textbook
from physics.symbolic.line_breaks import lines_of
from physics.symbolic.notation import spelt
from physics.symbolic.simplifications import Simplifications
from physics.symbolic.textbook import Textbook
from tests.physics.specimens import SPECIMENS, starts
from tests.physics.symbolic.latex import check_compiles

T = 0.8
FUNCTIONS = {name: getattr(np, name) for name in ("sin", "cos", "tanh", "exp", "sqrt", "arcsin", "pi", "e")}
FUNCTIONS |= {"ln": np.log, "sgn": np.sign, "step": lambda x: float(x >= 0), "mod": np.mod}
FUNCTIONS |= {"frac": lambda a: lambda b: a / b, "power": lambda f, n: lambda x: f(x) ** n}

SHAKEN = Custom(
    ["r", "θ"],
    [Body("m", "r*sin(θ + φ)", "A*cos(ω*t) - r*cos(θ + φ)", force=["-c*r'*abs(r')", "z"])],
    {"m": 1.3, "A": 0.2, "ω": 3.0, "k": 7.0, "c": 0.4, "φ": 0.0, "z": 0.0},
    potential="k/2*(r - 1.5)^2 + c/(1 + r^2) + 2.5e-7*exp(-r/k) + sqrt(4 + r)/3 + log(2 + sin(θ)^2)",
)
TYPED = Custom(
    ["θ", "φ"],
    parameters={"m": 1.3, "l": 0.7, "B": 0.4, "c": 0.2, "F": 0.0},
    lagrangian="m*l^2/2*(θ'^2 + (2 + sin(θ))^2*φ'^2) + m*g*l*cos(θ) + B*sin(3*t)*θ*φ' + F*φ",
    forces={"θ": "step(t - 0.5)*mod(t, 0.3) - c*θ'", "φ": "F*cos(t)"},
)
MECHANISMS = {
    "typed": TYPED,
    "classic": DoublePendulum(),
    "loaded": DoublePendulum(payload=0.4, c2=0.3),
    "loaded chain": Chain([Link(c=0.2), Link()], payload=0.4),
    "uniform arm": TwoLinkArm(m2=2, l1=0.7),
    "level arm": TwoLinkArm(g=0, b2=0.3),
    "sprung": TelescopicArm(k=30, rest=0.8),
    "one link": Chain([Link(b=0.1)]),
    "hanging triple": Chain(m2=2, l3=0.6, b2=0.1),
    "shaken": SHAKEN,
    **{name: SPECIMENS[name] for name in ("pendulum", "gantry")},
}


def value_of(equation, form, values):
    """Left less right, from what is printed."""
    source = " ".join(f"{sign} {getattr(term, form)}" for sign, term in equation.pieces).strip()
    numbers = {getattr(symbol, form): f"({value:.17g})" for symbol, value in values.items()}
    names = "|".join(map(re.escape, sorted(numbers, key=len, reverse=True)))
    words = r"\\mathrm\{\w+\}|\\[a-z]+|[a-z]{2,}|\de-\d+" if form == "latex" else r"[a-z]{2,}|\de-\d+"
    greek = names if form == "text" else "|".join(each for each in names.split("|") if each.startswith(r"\\"))
    pattern = f"{words}|{names}" if form == "text" else f"{greek}|{words}|{names}"
    source = re.sub(pattern, lambda found: numbers.get(found[0], found[0]), source)
    for old, new in [
        (r"[⁰¹²³⁴-⁹]+", lambda power: f"^{{{unicodedata.normalize('NFKC', power[0])}}}"),
        (r"\\mathrm\{(\w+)\}", r"\1"), (r"\\left|\\right|\\(?!times)", ""), (r" \\times ", " "),
        (r"\{-\}|−", "-"), ("½", "(1/2)"), ("√", "sqrt"), ("π", "pi"), (r"\|(.*?)\|", r"abs(\1)"),
        (r"(sin|cos|tanh) \(", r"\1("), (r"(sin|cos|tanh)\^\{(\d+)\} ?", r"power(\1,\2)"),
        (r"\{", "("), (r"\}", ")"), (r"\^", "**"), (r" ?([-+=,]) ", r"\1"), (" ", "*"),
    ]:  # fmt: skip
        source = re.sub(old, new, source)
    left, right = source.split("=")
    return eval(left, FUNCTIONS) - eval(right, FUNCTIONS)


@pytest.mark.parametrize("name", MECHANISMS)
def test_the_shown_equations_give_the_simulations_accelerations(name):
    mechanism = MECHANISMS[name]
    n = mechanism.size
    motors = name in ("pendulum", "hanging triple", "level arm")
    simplifications = Simplifications.of(mechanism, motors)
    textbook = Textbook(mechanism, simplifications)
    (q,), (v,) = starts(mechanism, 1)
    torque = motors * np.linspace(1, 2, n)
    wanted = physics.terms(mechanism, q, v, T).forward(torque)
    if simplifications.from_vertical:
        q, v, wanted = q.cumsum() + np.pi / 2, v.cumsum(), wanted.cumsum()
    values = {symbol: mechanism.values[key] for key, symbol in textbook.parameters.items()} | {spelt("t"): T}
    values |= {spelt(f"tau{k + 1}"): each for k, each in enumerate(torque)}
    symbols = [[spelt(each.text, dots) for each in textbook.coordinates] for dots in range(3)]
    values |= dict(zip(symbols[0] + symbols[1], [*q, *v], strict=True))

    shown = [each for each in textbook.sections() if each.heading.text.startswith("Equations of motion")]
    assert shown
    for section in shown:
        for form in ("text", "latex"):
            at_rest, *pushed = (
                [
                    value_of(each, form, values | dict(zip(symbols[2], a, strict=True)))
                    for each in section.equations[-n:]
                ]
                for a in np.vstack([np.zeros(n), np.eye(n)])
            )
            found = np.linalg.solve(np.subtract(pushed, at_rest).T, np.negative(at_rest))
            assert_allclose(found, wanted, rtol=1e-9, err_msg=f"{section.heading.text}, as {form}")


def test_the_classic_pendulum_reads_as_in_a_textbook():
    text = derive_textbook(DoublePendulum())
    lines = [
        "x₂ = l₁ sin θ₁ + l₂ sin θ₂",
        "= ½ (m₁ + m₂) l₁² θ̇₁² + m₂ l₁ l₂ θ̇₁ θ̇₂ cos(θ₁ − θ₂) + ½ m₂ l₂² θ̇₂²",
        "= −(m₁ + m₂) g l₁ cos θ₁ − m₂ g l₂ cos θ₂",
        "∂ℒ/∂θ̇₂ = m₂ l₁ l₂ θ̇₁ cos(θ₁ − θ₂) + m₂ l₂² θ̇₂",
        "l₁ θ̈₁ cos(θ₁ − θ₂) + l₂ θ̈₂ − l₁ θ̇₁² sin(θ₁ − θ₂) + g sin θ₂ = 0",
    ]
    assert [line for line in lines if line not in text] == []
    assert not re.search(r"\b[ABDQ]\b|lg|[biIcq]₁|τ", text)


@pytest.mark.parametrize(
    ("mechanism", "motors", "present", "absent"),
    [
        (DoublePendulum(b2=0.1), False, ["Q₂ = −b₂ (θ̇₂ − θ̇₁)"], ["b₁", "τ"]),
        (DoublePendulum(), True, ["Q₁ = τ₁ − τ₂"], ["b₁"]),
        (DoublePendulum(lg1=0.3, i2=0.2), False, ["c₁ sin θ₁", "½ I₂ φ̇₂²", "distance c"], ["c₂", "I₁"]),
        (TwoLinkArm(g=0), False, ["U = 0", "on θ₁, so its momentum is conserved"], [" g ", "I₁"]),
        (Chain([Link()]), False, ["x = l sin θ", "l θ̈ + g sin θ = 0"], ["m₁"]),
        (Chain([Link()] * 12), False, ["U = g Σₖ mₖ yₖ", "too long"], ["Partial", "x₄"]),
        (TYPED, False, ["½ m l² (θ̇² + (2 + sin θ)² φ̇²)", "m g l", "Q₂ = 0"], ["Positions", "F c", "F φ"]),
        (SHAKEN, False, ["x = r sin θ"], ["φ", " z"]),
    ],
)  # fmt: skip
def test_only_what_is_in_this_scene_is_written(mechanism, motors, present, absent):
    text = derive_textbook(mechanism, motors=motors)
    assert [each for each in present if each not in text] == []
    assert [each for each in absent if each in text] == []


def test_a_parameter_that_is_zero_stays_if_a_formula_divides_by_it():
    system = Custom(["x"], [Body(1, "x", 0)], {"a": 0}, potential="x^2 * exp(-1/a^2)")
    assert "a²" in derive_textbook(system)


@pytest.mark.parametrize(
    ("signs", "room", "lines"),
    [
        (" =++", 4, [4]),
        (" =+=+", 4, [3, 2]),  # at the second "="
        (" =++++", 5, [3, 3]),  # evenly
        (" +++=", 4, [3, 2]),  # never "= 0" alone
        (" ++=-", 4, [3, 2]),
        (" =+", 1, [2, 1]),  # a name keeps its "="
    ],
)
def test_lines_break_where_a_mathematician_would(signs, room, lines):
    spans = lines_of([each.strip() for each in signs], [1] * len(signs), room, indent=0)
    assert [len(span) for span in spans] == lines
    assert [k for span in spans for k in span] == list(range(len(signs)))


@pytest.mark.parametrize("name", ["hanging triple", "shaken"])
def test_the_latex_compiles_and_fits_the_page(name, tmp_path):
    latex = derive_textbook(MECHANISMS[name], "latex")
    assert "[U+" not in latex
    check_compiles(latex, "pdflatex", tmp_path)
