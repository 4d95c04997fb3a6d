"""Normal modes, against closed forms, SciPy and the simulation itself."""

from math import pi, sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import eigh
from scipy.special import roots_laguerre

import physics
from physics import Body, Chain, Custom, DoublePendulum, Link, NotApplicable, TelescopicArm, TwoLinkArm
from physics import normal_modes as modes_of
from tests.physics.specimens import SPECIMENS, without_friction

G = 9.81

# One system for every case, since each would compile. A parameter that is 0 switches its term off.
PARTICLE = Custom(
    ["x", "y"],
    [Body("m", "x", "y", force=["B*y' - c*x' + F*cos(w*t) + s*y", "-B*x' - c*y' - s*x"])],
    {"m": 1, "g": 0, "kx": 0, "ky": 1, "w": 0, "width": 1} | dict.fromkeys("BcFsabVWPL", 0),
    potential="kx*x^2/2 + ky*y^2/2 + a*x^3 + b*x^4 + P/(x^2 + 1e-20) + L*x + V*abs(x) - W*exp(-(x/width)^2)",
    reach=1,
)  # fmt: skip


def test_equal_bobs_have_the_textbooks_modes():
    modes = modes_of(DoublePendulum(), [2, 2])
    assert modes.q.tolist() == [0, 0]
    assert_allclose(modes.omega**2, [(2 - sqrt(2)) * G, (2 + sqrt(2)) * G], rtol=1e-10)
    assert_allclose(modes.shapes, [[sqrt(0.5), 1], [sqrt(0.5), -1]], rtol=1e-10)
    assert not modes.rates.any() and modes.notes == ()


@pytest.mark.parametrize("seed", range(20))
def test_any_double_pendulum_agrees_with_scipy(seed):
    random = np.random.default_rng(seed)
    m1, m2, l1, l2, g = 10 ** random.uniform(-2, 2, 5)
    mass = [[(m1 + m2) * l1**2, m2 * l1 * l2], [m2 * l1 * l2, m2 * l2**2]]
    squares, shapes = eigh(np.diag([(m1 + m2) * g * l1, m2 * g * l2]), mass)
    start = random.uniform(-20, 20, 2)
    modes = modes_of(DoublePendulum(m1=m1, m2=m2, l1=l1, l2=l2, g=g), start)
    assert_allclose(modes.q, 2 * pi * np.round(start / (2 * pi)), atol=1e-9)
    assert_allclose(modes.omega**2, squares, rtol=1e-7)
    assert_allclose(modes.shapes[:, 1] / modes.shapes[:, 0], shapes[1] / shapes[0], rtol=1e-6)


def test_a_hanging_chain_has_the_zeros_of_a_laguerre_polynomial():
    modes = modes_of(Chain([Link(l=0.2)] * 20), np.zeros(20))
    assert_allclose(modes.omega**2, roots_laguerre(20)[0] * G / 0.2, rtol=1e-7)


@pytest.mark.parametrize(
    "mechanism",
    [
        *(without_friction(SPECIMENS[name]) for name in ("pendulum", "arm", "telescopic", "triple")),
        PARTICLE.replace(kx=4, B=1.5),
        PARTICLE.replace(kx=-0.2, ky=-0.2, B=2),
        PARTICLE.replace(kx=4, s=1),
    ],
)
def test_a_launched_mode_swings_as_it_says(mechanism):
    modes = modes_of(mechanism)
    times = np.linspace(0, 3, 7)
    size = 1e-6
    assert len(modes.omega) == mechanism.size
    for omega, shape, rates in zip(modes.omega, modes.shapes, modes.rates, strict=True):
        run = physics.simulate(mechanism, modes.q + size * shape, size * rates, times, dt=1e-3)
        wanted = np.outer(np.cos(omega * times), shape) + np.outer(np.sin(omega * times), rates / omega)
        assert_allclose((run.q - modes.q) / size, wanted, atol=1e-4)


def test_a_free_cart_has_a_frequency_of_zero_and_stays_where_it_starts():
    modes = modes_of(Chain([Link("prismatic", m=2, l=0), Link(m=1, l=0.5)]), [0.7, 1.2])
    assert_allclose(modes.q, [0.7, -pi / 2], atol=1e-9)
    assert modes.omega[0] == 0 and modes.omega[1] == pytest.approx(sqrt(1.5 * G / 0.5))
    assert modes.shapes[0].tolist() == [1, 0]
    assert modes.shapes[1, 0] / modes.shapes[1, 1] == pytest.approx(-0.5 / 3)  # the centre of mass is still
    assert modes.notes == ("Nothing pulls a small move back in mode 1, so the frequency is 0.",)


def test_without_gravity_the_start_is_the_equilibrium():
    modes = modes_of(TwoLinkArm(g=0), [0.3, 1])
    assert (modes.q.tolist(), modes.omega.tolist(), modes.shapes.tolist()) == (
        [0.3, 1],
        [0, 0],
        [[1, 0], [0, 1]],
    )


@pytest.mark.parametrize("start", [(pi, pi), (0, pi)])
def test_a_start_that_balances_but_is_unstable_is_named(start):
    modes = modes_of(DoublePendulum(), start)
    assert modes.q.tolist() == [0, 0]
    assert "not a stable one" in modes.notes[0]


@pytest.mark.parametrize(("start", "well"), [(0.1, 1), (-0.1, -1), (30, 1)])
def test_the_nearest_of_two_wells_is_chosen(start, well):
    modes = modes_of(PARTICLE.replace(kx=-4, b=1), [start, 0.5])
    assert_allclose([*modes.q, *modes.omega], [well, 0, 1, sqrt(8)], atol=1e-9)


def test_a_slider_on_its_stop_is_held_there():
    arm = TelescopicArm(stop=0.25, travel=1.2)
    modes = modes_of(arm, [0.9, 0.9])
    r = modes.q[1]
    assert r == pytest.approx(1.45, abs=0.002)
    assert_allclose(modes.omega**2, [G * (0.5 + r) / (2 / 12 + 0.25 + r**2)], rtol=1e-9)
    assert "q2 rests against a stop" in modes.notes[0]


@pytest.mark.parametrize(
    ("values", "omega", "note"),
    [
        ({"kx": 1}, [1, 1], "the same in modes 1 and 2"),
        ({"b": 1}, [0, 1], "the frequency is 0"),
        ({"kx": 4, "c": 0.1}, [1, 2], "Friction is left out"),
        ({"kx": 4, "c": 3}, [1, 2], "so strong in mode 1 that"),
        ({"kx": 4, "c": -0.1}, [1, 2], "the real swing grows"),
        ({"ky": 0, "B": 3, "m": 2}, [0, 1.5], "as a magnetic one does"),  # the cyclotron frequency
        ({"kx": 1, "B": 3}, [sqrt(3.25) - 1.5, sqrt(3.25) + 1.5], "as a magnetic one does"),  # Zeeman's pair
        ({"kx": -1, "ky": -1, "B": 3}, [1.5 - sqrt(1.25), 1.5 + sqrt(1.25)], "Only that force"),  # Penning
        ({"kx": 4, "F": 3}, [1, 2], ""),  # t is in a formula, but the force is constant
        ({"P": 4e-6, "L": 1}, [1, sqrt(150)], ""),  # at the foot of a thin wall, with a fall behind it
        ({"W": 1e-4, "width": 1e-3}, [1, sqrt(200)], ""),  # a well far narrower than the system
    ],
)  # fmt: skip
def test_special_cases_are_right_and_explained(values, omega, note):
    modes = modes_of(PARTICLE.replace(**values), [0.9 if "P" in values else 0.0003, 0.2])
    assert_allclose(modes.omega, omega, rtol=1e-7)
    assert note in " ".join(modes.notes) and bool(note) == bool(modes.notes)


@pytest.mark.parametrize(
    ("mechanism", "reason"),
    [
        (TelescopicArm(), "no stable equilibrium"),  # the rod slides out for ever
        (PARTICLE.replace(kx=-1), "no stable equilibrium"),
        (PARTICLE.replace(a=1), "no stable equilibrium"),
        (PARTICLE.replace(b=-1), "no stable equilibrium"),
        (PARTICLE.replace(kx=-1, ky=-1, B=1), "no stable equilibrium"),  # too weak a field
        (PARTICLE.replace(kx=1, s=0.5), "no stable equilibrium"),  # flutter
        (PARTICLE.replace(V=1), "a jump or a corner"),
        (PARTICLE.replace(kx=4, F=0.01, w=2), "driven"),
    ],
)
def test_what_has_no_modes_is_refused(mechanism, reason):
    with pytest.raises(NotApplicable, match=reason):
        modes_of(mechanism, [0.2, 0.1])


WELLS = Custom(
    ["x"],
    parameters={"s": 1, "morse": 0, "lj": 0, "double": 1},
    lagrangian="x'^2/2 - morse*(1 - exp(2 - 2*x/s))^2 - 4*lj*((s/x)^12 - (s/x)^6) - double*((x/s)^2 - 1)^2",
    home=[1.5],
)


@pytest.mark.parametrize("size", [1e-10, 1e-6, 1e-4, 1e-3, 1, 1e4, 1e10])
@pytest.mark.parametrize(
    ("well", "place", "stiffness"),
    [("morse", 1, 8), ("lj", 2 ** (1 / 6), 72 / 2 ** (1 / 3)), ("double", 1, 8)],
)
def test_a_well_of_any_size_has_its_own_frequency(well, place, stiffness, size):
    modes = modes_of(WELLS.replace(**{"s": size, "double": 0, well: 1}), [1.2 * size])
    assert_allclose([*modes.q, *modes.omega], [place * size, sqrt(stiffness) / size], rtol=1e-7)
    assert modes.shapes.tolist() == [[1]] and modes.notes == ()


def test_a_trojan_asteroid_is_found_though_home_is_inside_the_sun():
    gravity = "(1 - mu)/sqrt((x + mu)^2 + y^2) + mu/sqrt((x - 1 + mu)^2 + y^2)"
    frame = Custom(["x", "y"], None, {"mu": 0.012}, lagrangian=f"((x' - y)^2 + (y' + x)^2)/2 + {gravity}")
    modes = modes_of(frame, [0.5, 0.8])
    assert_allclose(modes.q, [0.488, sqrt(0.75)])
    assert_allclose(modes.omega**2, np.sort(np.roots([1, -1, 27 / 4 * 0.012 * 0.988])), rtol=1e-7)


def test_a_drift_far_slower_than_the_gyration_is_not_taken_for_rounding():
    assert_allclose(modes_of(PARTICLE.replace(kx=-1, ky=-1, B=4e3)).omega, [1 / 4e3, 4e3], rtol=1e-6)
    with pytest.raises(NotApplicable, match="no stable equilibrium"):
        modes_of(PARTICLE.replace(kx=-1, ky=1, B=4e3))  # it drifts away along a hyperbola


def test_bad_arguments_are_named():
    with pytest.raises(physics.InvalidValue, match="q = "):
        modes_of(DoublePendulum(), [1, 2, 3])
    with pytest.raises(physics.InvalidValue, match="mechanism"):
        modes_of("classic")
