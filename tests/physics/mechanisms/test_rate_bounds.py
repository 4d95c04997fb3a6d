"""The automatic step for a mechanism that tells it nothing beyond its equations."""

from math import pi

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp

from physics import Chain, TelescopicArm, simulate
from physics.calling import equation
from physics.compiled.lanes import splat
from physics.mechanisms.description import Coordinate, Parameter, Part
from physics.mechanisms.links import GRAVITY
from physics.mechanisms.mechanism import Equations, Mechanism


@equation
def accelerate(p, at, out):
    out[0] = at.force[0] - (p[0] + p[1] * np.cos(p[2] * at.t)) * at.sin[0]


@equation
def terms(p, at, out):
    felt = p[0] + p[1] * np.cos(p[2] * at.t)
    out[0] = 0.5 * at.v[0] * at.v[0]
    out[1] = -felt * at.cos[0]
    out[2] = splat(0.0)
    out[3] = felt * at.sin[0]
    out[4] = splat(1.0)


@equation
def place(p, at, out):
    out[0] = splat(0.0)
    out[1] = splat(0.0)
    out[2] = at.sin[0]
    out[3] = -at.cos[0]


class Kapitza(Mechanism):
    """A pendulum of 1 m whose support is shaken up and down, seen from the support."""

    name = title = "kapitza"
    coordinates = (Coordinate("q1", "angle"),)
    parameters = (Parameter("w", "frequency", "rad/s", 1.0, (1, 100)), GRAVITY)
    equations = Equations(accelerate, terms, place)
    point_count = 2
    parts = (Part("rod", 0, 1, 1, 1),)
    reach = 1.0
    hanging = np.zeros(1)

    def constants_with(self, values):
        return [values["g"], 8 * values["w"], values["w"]]


@pytest.mark.parametrize("w", [70, 2 * pi * 240, 2 * pi * 15 * 16 * 25])
def test_a_shaken_support_is_resolved_even_in_time_with_the_ticks(w):
    until = 100 / w
    wanted = solve_ivp(
        lambda t, y: [y[1], -(9.81 + 8 * w * np.cos(w * t)) * np.sin(y[0])],
        (0, until), [3, 0], "DOP853", rtol=1e-12, atol=1e-13,
    ).y[:, -1]  # fmt: skip
    run = simulate(Kapitza(w=w), [3], times=[until])
    assert_allclose([*run.q[0], *run.v[0]], wanted, rtol=0, atol=1e-7)


def test_a_stiff_spring_is_resolved_however_little_it_is_stretched():
    run = simulate(TelescopicArm(g=0, k=1e6, rest=0), [0, 1e-12], times=[0.1])
    assert run.q[0, 1] == pytest.approx(1e-12 * np.cos(100), rel=1e-7, abs=0)


def test_a_chain_at_rest_without_gravity_stays_at_rest():
    assert not simulate(Chain(g=0), [0, 0, 0], times=[2]).q.any()


def test_depth_is_that_of_the_hanging_chain_or_else_a_springs_energy():
    assert Chain().rate_bounds.depth == pytest.approx(6 * 9.81)
    assert 0.1 < TelescopicArm(g=0, k=20).rate_bounds.depth < 10
