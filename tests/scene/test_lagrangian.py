"""Scenes with a typed Lagrangian, and their presets' claims."""

import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import ellipj

import physics
from app.scene.errors import SceneError
from app.scene.storage import load_scene, save_scene
from physics.compiled.kernel import never_compiling


@pytest.fixture
def helix(tmp_path):
    """The manual's example."""
    manual = (Path(__file__).parents[2] / "docs" / "custom.md").read_text("utf-8")
    file = tmp_path / "helix.toml"
    file.write_text(re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)[1], "utf-8")
    return file


def run_of(name, times, *overrides):
    scene = load_scene(name, overrides)
    return physics.simulate(scene.mechanism, scene.q, scene.v, times)


def test_the_axes_hold_ten_seconds_of_the_motion_and_are_saved(helix, tmp_path):
    with never_compiling():
        scene = load_scene(helix)
    axes = scene.mechanism.path_axes
    for axis, (low, high) in zip(axes, [(-0.5, 0.5), (-1, 0), (0, 2)], strict=True):
        assert axis.low < low < high < axis.high < axis.low + 2.5
    edited = scene.edited("parameters.B", 9).edited("start.v1", 5)
    save_scene(edited, tmp_path / "saved.toml")
    assert load_scene(tmp_path / "saved.toml").mechanism.path_axes == axes


def test_set_reaches_a_force_and_keeps_the_case_of_its_coordinate():
    overrides = 'custom.coordinates=["r", "R"]', "custom.lagrangian=r'^2 + R'^2", "custom.ranges=default"
    scene = load_scene("charge", [*overrides, "custom.forces.r=1", "custom.forces.R=-R'"])
    assert scene.mechanism.definition.forces == (("r", "1"), ("R", "-R'"))
    assert scene.edited("custom.forces.r", None).mechanism.definition.forces == (("R", "-R'"),)


@pytest.mark.parametrize(
    ("override", "message"),
    {
        "custom.lagrangian=x'^4 + y'^2": "custom.lagrangian = \"x'^4 + y'^2\": is not quadratic",
        "custom.forces.x=-x_dot": "is the rate x' meant?", "custom.forces=3": "must be a table",
        "custom.forces.z=1": "custom.forces.z", "parameters.m=-1": "negative kinetic energy",
        "parameters.B=2 T": "plain number of teslas", "custom.lagrangian=default": "or with a lagrangian",
    }.items(),
)  # fmt: skip
def test_a_fault_is_named(override, message):
    with pytest.raises(SceneError, match=re.escape(message)):
        load_scene("charge", [override])


@pytest.mark.parametrize("lead", [0, 1])
def test_a_force_that_jumps_with_the_state_for_any_member_gets_one_warning(lead):
    warnings = []
    copies = "ensemble.count=3", "ensemble.vary=k", "ensemble.step=0.1"
    load_scene("charge", ["custom.forces.y=k*step(x)", f"parameters.k={lead}", *copies], warn=warnings.append)
    (warning,) = warnings
    assert 'custom.forces.y = "k*step(x)": makes a force jump at x = 0' in warning


def test_the_spherical_pendulum_keeps_its_momentum_about_the_vertical():
    run = run_of("spherical", np.linspace(0, 10, 200))
    assert np.ptp(np.sin(run.q[:, 0]) ** 2 * run.v[:, 1]) < 1e-8
    assert 0.2 < run.q[:, 0].min() < 0.4


@pytest.mark.parametrize("sideways", [0, 1e-3])
def test_it_swings_through_the_bottom_or_close_by_as_a_plain_pendulum_does(sideways):
    times = np.linspace(0, 2, 15)
    run = run_of("spherical", times, f"start.v2={sideways}")
    start = np.radians(55)
    _, cn, dn, _ = ellipj(np.sqrt(9.81) * times, np.sin(start / 2) ** 2)
    wanted = np.sin(2 * np.arcsin(np.sin(start / 2) * cn / dn))
    assert_allclose(np.sin(run.q[:, 0]) * np.sin(run.q[:, 1]), wanted, atol=1e-8 + 10 * sideways**2)


@pytest.mark.parametrize(("rate", "rest"), [(4, np.arccos(9.81 / 16)), (3.0, 0)])
def test_the_bead_settles_where_theory_says(rate, rest):
    run = run_of("hoop", [0, 70], f"parameters.ω={rate}")
    assert run.q[-1, 0] == pytest.approx(rest, abs=1e-3)
    assert np.ptp(run.energy + run.heat) < 1e-8
    assert not run.work.any()


def test_the_charge_follows_its_two_circles_until_the_field_is_too_weak():
    times = np.linspace(0, 20, 41)
    rates = np.roots([1, 3, 1])
    sizes = np.linalg.solve([[1, 1], rates], [0.5, 0.3])
    assert_allclose(
        run_of("charge", times).q @ [1, 1j], np.exp(1j * np.outer(times, rates)) @ sizes, atol=1e-8
    )
    assert np.hypot(*run_of("charge", [20], "parameters.B=1.9").q[0]) > 50
