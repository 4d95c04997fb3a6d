"""The section and the bifurcation diagram of a driven system, as a user meets them."""

from math import pi

import numpy as np
import pygame
import pytest
from numpy.testing import assert_allclose

from app.instruments import driven
from app.instruments.driven import BifurcationInstrument, StroboscopicInstrument
from app.view.panels.driven import cycle_of, lead_states
from app.view.plots.recent import RecentPast
from tests.physics.chaos.taylor import NATURAL, strobed
from tests.window.test_instruments import on_chart

QUICK = "solver.dt=1/60", "view.trust=false"
SIZE = 800, 500


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(driven, "PERIODS", range(1, 61))


def lit(d, name):
    """Which pixels of a chart have the dots' colour."""
    canvas = d.frame.ui.canvas
    accent = np.array(d.frame.ui.theme.accent[::-1])
    pixels = np.ascontiguousarray(canvas.pixels_in(d.frame.ui.find(name).rect))
    return np.abs(pixels[..., None].view(np.uint8)[..., :3] - accent).max(axis=2) < 60


def test_a_click_on_the_diagram_launches_that_value_in_step_with_the_drive(desk):
    d = desk("bifurcation", *QUICK, "parameters.gamma=1", "view.bifurcation_range=1.05;1.09", size=SIZE)
    points = d.settle().of(BifurcationInstrument).value
    assert (points.values[0], points.values[-1], points.inaccurate) == (1.05, 1.09, False)
    assert_allclose(points.states[:, 0], strobed(1.05, range(31, 61)), atol=1e-4)
    nearest = [np.abs(points.values - gamma).argmin() for gamma in (1.05, 1.075, 1.087)]
    assert [len(cycle_of(d.world.mechanism, points, k)) for k in nearest] == [1, 2, 0]
    branches = np.diff(lit(d, "bifurcation"), axis=0).sum(axis=0) // 2
    assert branches[[10, nearest[1]]].tolist() == [1, 2]

    d.run(100)
    d.drag(on_chart(d, "bifurcation", 0.625, 0.5))
    assert (d.world.mechanism.gamma, d.world.time) == (1.075, 0)
    d.run(3 * 240 + 10)
    assert d.settle().of(BifurcationInstrument).value is points
    assert_allclose(lead_states(d.frame.ui), strobed(1.075, [1, 2, 3]), atol=1e-4)


def test_the_parameter_and_the_range_can_be_chosen(desk, monkeypatch):
    monkeypatch.setattr(driven, "PERIODS", range(1, 3))
    d = desk("period-doubling", *QUICK, paused=True, size=SIZE)
    d.key("Shift+7")
    assert d.settle().of(BifurcationInstrument).value.values[[0, -1]].tolist() == [1.04, 1.09]
    d.fill("bifurcation.first", "1.2")
    d.fill("bifurcation.last", "1.5")
    assert d.world.view.bifurcation_range == (1.2, 1.5)
    d.send(pygame.MOUSEMOTION, pos=on_chart(d, "bifurcation", 0.5, 0.5))
    d.send(pygame.MOUSEWHEEL, precise_y=1.0)
    assert d.world.view.bifurcation_range == pytest.approx((1.25, 1.45))
    d.click("bifurcation.show")
    d.click("bifurcation.vary")
    assert (d.world.view.bifurcation_vary, d.world.view.bifurcation_show) == ("omega", "v1")
    points = d.settle().of(BifurcationInstrument).value
    assert_allclose(
        points.states[-1, [0, -1]], [strobed(1.078, [2], omega)[0] for omega in (4, 10)], atol=1e-4
    )
    d.fill("bifurcation.first", "0")
    assert "frequency is 0" in d.settle().of(BifurcationInstrument).refusal


def test_a_diagram_that_does_not_apply_or_is_inaccurate_says_so(desk):
    d = desk("classic", "view.panels=bifurcation", size=SIZE)
    assert "needs a periodic drive" in d.settle().of(BifurcationInstrument).refusal
    d = desk("bifurcation", *QUICK, "solver.method=euler", size=SIZE)
    assert d.settle().of(BifurcationInstrument).value.inaccurate
    d = desk("bifurcation", "view.bifurcation_vary=nothing", size=SIZE)
    assert d.settle().of(BifurcationInstrument).value is None


def test_the_lead_lands_on_the_attractor_and_a_click_launches_from_the_section(desk):
    d = desk("strange-attractor", *QUICK, size=SIZE)
    d.run(20 * 240)
    attractor = d.settle().of(StroboscopicInstrument).value.states.reshape(-1, 2)
    reference = strobed(1.5, range(10, 40), beta=NATURAL / 8)
    for state in (*reference, *lead_states(d.frame.ui)[10:]):
        assert np.abs((attractor - state) / [pi, 10]).max(axis=1).min() < 0.02
    assert 0.005 < lit(d, "section").mean() < 0.2

    d.drag(on_chart(d, "section", 0.75, 0.5))
    assert (d.world.time, d.world.lead[0, 0]) == (0, pytest.approx(pi / 2))
    assert d.world.lead[1, 0] == d.world.scene.v[0] > 0


def test_the_plots_keep_a_swing_that_only_just_passes_the_top_whole(desk):
    d = desk("period-doubling", *QUICK, size=SIZE)
    d.run(20 * 240)
    angle = RecentPast(d.frame.ui).coordinate(0)
    assert 180 < angle.values.max() < 200 and not angle.gaps[1:].any()
    d = desk("strange-attractor", *QUICK, "view.panels=angles", size=SIZE)
    d.run(5 * 240)
    angle = RecentPast(d.frame.ui).coordinate(0)
    assert np.abs(angle.values).max() <= 180 and angle.gaps[1:].any()
