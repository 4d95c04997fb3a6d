"""The derivation against the kernels, which owe it nothing, and the formats that it comes in."""

import re

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose

import physics
from physics import Body, Chain, Custom, DoublePendulum, Link, TwoLinkArm
from physics.symbolic.derivation import Derivation
from physics.symbolic.formats import derive
from tests.physics.custom.specimens import DRIVEN
from tests.physics.specimens import random_chain, starts
from tests.physics.symbolic.latex import check_compiles

TITLE = 'A_b & 100% {$x$} \\input{x} #1 <i>*é*</i> ~θ^ 振り子 """'
ODD = Custom(
    ["ω_é", "角"],
    [Body(2.5e-7, "(ω_é + 9)^1.5", "角/max(theta, 1)", inertia="θ", angle="atan2(角, 2) + sign(x_1_b)")],
    {"theta": 2, "θ": 3, "x_1_b": 1},
    potential="exp(-t)*log(2 + 角^2)/3 + asin(ω_é/9) + tanh(角)^2 + abs(ω_é + 3)^1.5 + max(角, -9)",
    units={"theta": "N·m²"},
)
LONG = Custom(["a", "b"], [Body("2 + sin(a)", "(1 + a/9 + b/7 + t/5)^9", "b", friction=0.1)])


def module_of(mechanism):
    namespace = {}
    exec(derive(mechanism, "python", TITLE), namespace)
    return namespace


@pytest.mark.parametrize("mechanism", [DRIVEN, Chain(random_chain(0).links[:8])], ids=["driven", "8 links"])
def test_the_python_module_agrees_with_the_kernels(mechanism):
    (q,), (v,) = starts(mechanism, 1)
    module = module_of(mechanism)
    wanted = physics.terms(mechanism, q, v, 0.8)
    for found, key in zip(module["terms"](q, v, 0.8), ("M", "h", "g", "friction"), strict=True):
        assert_allclose(found, getattr(wanted, key), rtol=0, atol=1e-10, err_msg=key)
    assert_allclose(module["acceleration"](q, v, 0.8), wanted.acceleration, rtol=1e-8)


@pytest.mark.parametrize("system", [ODD, LONG], ids=["odd", "long"])
def test_the_python_module_agrees_with_a_custom_systems_own_arithmetic(system):
    q, v = np.array([0.3, -0.6]), np.array([0.9, 0.4])
    mass, h, g, _ = module_of(system)["terms"](q, v, 0.8)
    wanted = system.system_equations.terms(np.array([*system.values.values()]), q, v, 0.8)[2:]
    assert_allclose([*h, *g, *mass.ravel()], wanted, rtol=1e-11)
    assert (Derivation(system).worked is None) == (system is LONG)


def test_the_python_module_holds_no_title_and_names_only_in_comments():
    source = derive(DRIVEN, "python", TITLE)
    assert source.isascii()
    assert "input" not in source
    assert not re.search(r"\b(lambda|self|reach|I|E)\b", re.sub(r"#.*|With SciPy.*", "", source))


@pytest.mark.parametrize(
    ("mechanism", "lines"),
    [
        (DoublePendulum(), [
            "T = ½ A q̇₁² + B q̇₁ q̇₂ cos(q₁ − q₂) + ½ D q̇₂²", "B = m₂ l₁ lg₂", "Q₂ = τ₂ − b₂ (q̇₂ − q̇₁)",
            "A q̈₁ + B q̈₂ cos(q₁ − q₂) + B q̇₂² sin(q₁ − q₂) + g (m₁ lg₁ + m₂ l₁) sin(q₁) = τ₁ − τ₂",
        ]),
        (TwoLinkArm(), ["⎡ A + D + 2 B cos(q₂)   D + B cos(q₂) ⎤", "B q̇₁² sin(q₂)"]),
        (physics.TelescopicArm(k=3), ["m₂ q̈₂ − m₂ q₂ q̇₁² + m₂ g sin(q₁) + k (q₂ − rest) = τ₂ − b₂ q̇₂"]),
        (Custom(["theta"], [Body("m", "sin(theta)", "-cos(theta)")], {"m": 1}), ["m θ̈ + m g sin(θ) = 0\n"]),
    ],
)  # fmt: skip
def test_results_come_in_the_textbooks_forms(mechanism, lines):
    text = derive(mechanism)
    assert [line for line in lines if line not in text] == []


@pytest.mark.parametrize(
    ("mechanism", "verdict"),
    [
        (DoublePendulum(), "does not apply here: T depends on q₁ and q₂"),
        (TwoLinkArm(), "does not apply here: T depends on q₂,"),
        (TwoLinkArm(lg2=0), "applies here: with these numbers"),
        (Chain([Link()]), "applies here: no coordinate is left in T"),
        (Chain([Link()] * 5), "does not apply here: T depends on q₂, q₃, q₄ and q₅,"),
        (Custom(["x", "y"], [Body(1, "x", "y")], potential="x^2"), "applies here: no coordinate"),
        (Custom(["a"], [Body(1, "sin(a)", "cos(9*t) + cos(a)")]), "does not apply here: T depends on a"),
    ],
)
def test_it_says_whether_the_shortened_form_applies(mechanism, verdict):
    assert verdict in derive(mechanism)


def test_a_derivation_that_would_take_minutes_is_refused():
    product = "*".join(f"(1 + a/{k})" for k in range(2, 90))
    with pytest.raises(physics.InvalidValue, match="300,000"):
        Derivation(Custom(["a"], [Body(1, product, 0)]))


def test_an_exponent_that_grows_as_names_cancel_is_not_worked_out():
    system = Custom(["a"], [Body(1, "a", 0)], potential="0.5^(a - a + 999999999)")
    assert isinstance(Derivation(system).sketch.potential, sp.Float)


def test_titles_stay_plain_text():
    assert derive(ODD, "text", TITLE).startswith(TITLE)
    heading = derive(ODD, "markdown", TITLE).splitlines()[0]
    assert re.sub(r"\\(.)", r"\1", heading) == f"# {TITLE}"
    assert not re.search(r"[<*$_]", re.sub(r"\\.", "", heading))
    latex = derive(ODD, "latex", TITLE)
    assert r"\input" not in latex
    assert r"A\_b \& 100\%" in latex
    assert re.sub("é|振り子|角", "", latex).isascii()


@pytest.mark.parametrize("mechanism", [DoublePendulum(), LONG], ids=["pendulum", "long"])
def test_the_latex_compiles_and_fits_the_page(mechanism, tmp_path):
    check_compiles(derive(mechanism, "latex", TITLE.replace("振り子", "진자")), "pdflatex", tmp_path)


@pytest.mark.parametrize(
    ("program", "needed"), [("lualatex", "luatexja.sty"), ("pdflatex", "ipxm-r-u30.tfm")]
)
def test_japanese_titles_and_names_compile(program, needed, tmp_path):
    latex = derive(ODD, "latex", f"演習①「髙い」{TITLE}")
    assert "演習①「髙い」" in latex
    assert r"\dot{\text{角}}" in latex
    check_compiles(latex, program, tmp_path, needed)


def test_only_japanese_needs_further_packages():
    assert "luatexja" in derive(LONG, "latex", "第1回")
    latex = derive(LONG, "latex", "① 진자")
    assert latex.isascii()
    assert "luatexja" not in latex
    assert "[U+2460]" in latex
