"""step and mod, of the time and of the state."""

import re
from math import cos, log2, pi, sin, sqrt

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose

from physics import Body, Custom, InvalidValue, PhysicsWarning, simulate
from physics.formulas.from_sympy import as_formula
from physics.integrate.methods import METHODS

# Its parameters have the functions' names, as a scene's may.
BLOCK = Custom(
    ["x"],
    [Body(1, "x", 0)],
    {"k": 0, "wall": 0, "step": 0, "mod": 0, "patch": 0, "width": 1},
    potential="k*x^2/2 + wall*step(x - 1)*(x - 1)^2/2",
    forces={"x": "step*step(t - 0.618) + mod*mod(t, 1.3) + patch*step(x - 2)*step(2 + width - x)"},
)


@pytest.mark.filterwarnings("ignore:the energy went wrong")
@pytest.mark.parametrize("method", METHODS)
def test_each_method_keeps_its_order_through_a_step_and_a_sawtooth(method):
    end = 4.0
    # From rest: the responses to the step, to the ramp, and to each drop of the ramp.
    exact = 3 * (1 - cos(end - 0.618)) + 2 * (end - sin(end))
    exact -= sum(2 * 1.3 * (1 - cos(end - 1.3 * k)) for k in (1, 2, 3))
    spring = BLOCK.replace(k=1, step=3, mod=2)
    order = METHODS[method].order
    steps = (1.0, 0.25) if order == 8 else (0.04, 0.01)
    coarse, fine = (
        abs(simulate(spring, [0], times=[end], dt=dt, method=method).q[0, 0] - exact) for dt in steps
    )
    assert log2(coarse / fine) / 2 > order - (1 if order == 8 else 0.2)


def test_a_step_may_join_two_pieces_of_a_potential():
    run = simulate(BLOCK.replace(wall=100), [0], [1], times=[2])
    assert_allclose([*run.q[0], *run.v[0]], [pi / 10, -1], atol=1e-6)


@pytest.mark.parametrize("width", [0.5, 1e-3])
def test_a_force_on_a_short_stretch_is_felt_and_its_jump_is_warned_of(width):
    with pytest.warns(PhysicsWarning, match="forces.x = .* makes a force jump at x = 2"):
        patched = BLOCK.replace(patch=1 / width, width=width)
    assert simulate(patched, [0], [1], times=[3]).v[0, 0] == pytest.approx(sqrt(3), abs=1e-4)


@pytest.mark.parametrize(
    ("formulas", "place"),
    [
        ({"potential": "step(x)*x"}, "x = 0"), ({"forces": {"x": "-step(x' - 2)"}}, "x' = 2"),
        ({"dissipation": "step(x')*x'"}, "x' = 0"), ({"forces": {"x": "mod(x + 0.5, 2)"}}, "x = -0.5"),
    ],
)  # fmt: skip
def test_so_is_any_other_jump_of_a_force_with_the_state(formulas, place):
    with pytest.warns(PhysicsWarning, match=f"makes a force jump at {place},"):
        Custom(["x"], [Body(1, "x", 0)], **formulas)


@pytest.mark.parametrize(
    ("potential", "place"),
    [
        ("step(x - 1)", "x = 1"), ("step(x - 3) - step(x - 3.0001)", "x = 3"), ("mod(x, 2)", "x = 0"),
        ("step(1e-6 - (x - 40)^2)", "x = 39.999"), ("step(t - 50)*step(x + 1)", "x = -1"),
        ("100*x + 1e-3*step(x)", "x = 0"), ("step(x - 1e-9)*x^2*1e18", "x = 1e-09"),
        ("step(sign(x))", "x = 0"), ("step(x - sin(t))*x", "x = "),
    ],
)  # fmt: skip
def test_an_energy_that_jumps_along_a_coordinate_is_refused(potential, place):
    for system in (
        {"bodies": [Body(1, "x", 0)], "potential": potential},
        {"lagrangian": f"x'^2 - {potential}"},
    ):
        with pytest.raises(InvalidValue, match=re.escape(f"jumps at {place}")):
            Custom(["x"], **system, home=[0.3])


@pytest.mark.parametrize(
    "system",
    [
        {"bodies": [Body("1 + step(x)", "x", 0)]}, {"lagrangian": "(1 + step(x))*x'^2"},
        {"lagrangian": "x'^2 - sign(x)"}, {"bodies": [Body(1, "x + step(t - 1)", 0)]},
        {"bodies": [Body(1, "mod(x, 1)", 0)]},
    ],
)  # fmt: skip
def test_so_is_a_mass_or_a_position_that_jumps(system):
    with pytest.raises(InvalidValue, match="would need an impact"):
        Custom(["x"], **system, home=[0.3])


@pytest.mark.parametrize(
    "potential",
    [
        "step(x)*x", "step(x - 1)*(x^2 - 2*x + 1)", "step(x)*cos(x) + (1 - step(x))*exp(x)",
        "(mod(x, 2) - 1)^2", "step(x^2 + 1)", "step(t - 1)*x", "step(x - sin(t))*(x - sin(t))^3",
        "(mod(x + 1, 2) - 1)^2", "abs(mod(x, 0.7) - 0.35)",
        "step(x - 1e6)*(x - 1e6)", "step(x)*tanh(x/1e-6)", "cos(2*pi*mod(x, 1))",
    ],
)  # fmt: skip
def test_a_continuous_energy_is_accepted(potential):
    system = Custom(["x"], [Body(1, "x", 0)], potential=potential, home=[0.3], quiet=True)
    assert system.definition.potential == potential


x = sp.Symbol("x")


@pytest.mark.parametrize(
    "expression",
    [
        sp.Heaviside(x - 1, 1) ** 2, 2 * sp.Heaviside(1 - x, 0), 1 / (1 + sp.Mod(x, 0.75)), sp.Mod(3 * x, -2),
        sp.Piecewise((x, x < 0), (2 - x, x <= 1), (7, True)) ** 2,
        -sp.Piecewise((1, (x > -1) & (x < 1)), (2, (x < -1.5) | (x >= 2)), (x - 3, True)),
    ],
)  # fmt: skip
def test_sympys_pieces_keep_their_values_even_on_their_edges(expression):
    system = Custom([x], [Body(1, x, 0)], forces={x: expression}, quiet=True)
    places = np.arange(-2, 2.5, 0.25)
    found = system.system_equations.written(np.array([9.81]), places[None], 0 * places[None])[-1]
    assert_allclose(found, [float(expression.subs(x, each)) for each in places], rtol=1e-14)


def test_a_piecewise_with_a_gap_or_an_equality_is_refused():
    assert as_formula("f", sp.Heaviside(x)) == "step(x)"
    with pytest.raises(InvalidValue, match="last piece"):
        as_formula("f", sp.Piecewise((1, x > 0)))
    with pytest.raises(InvalidValue, match="may only compare"):
        as_formula("f", sp.Piecewise((1, sp.Eq(x, 0)), (2, True)))
