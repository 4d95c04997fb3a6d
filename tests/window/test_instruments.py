"""The instruments as a user meets them, against runs computed another way."""

from math import pi

import numpy as np
import pygame
import pytest

import physics
from app.instruments import lyapunov, section
from app.instruments.angle_map import MovingMapInstrument, StillMapInstrument, angle_cells
from app.instruments.burst import BurstInstrument
from app.instruments.divergence import DivergenceInstrument
from app.instruments.lyapunov import LyapunovInstrument
from app.instruments.map import MapInstrument
from app.instruments.section import LeadOrbitInstrument, SectionInstrument
from app.instruments.trust import Horizon, TrustInstrument
from app.run.energy_balance import EnergyBalance
from app.view.chrome.track import TimelineTrack
from app.view.chrome.trust import draw_trust, trust_text
from app.view.maps import angle_colours, packed
from app.view.panels.map import MapZoom
from app.view.rect import Rect
from app.world.commands import Seek, Set
from app.world.take.replay import Replay
from app.world.take.take import load_take
from physics.chaos.trust import Trust

PENDULUM, START = physics.DoublePendulum(), np.full(2, 2 * pi / 3)
QUICK = "solver.dt=1/240", "view.trust=false", "view.map_seconds=1"
SIZE = 640, 400


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(lyapunov, "SECONDS", 300.0)
    monkeypatch.setattr(section, "SECONDS", 30.0)


def on_chart(d, name, across, up):
    rect = d.frame.ui.find(name).rect.scaled(d.frame.ui.canvas.unit)
    return rect.x + across * rect.width, rect.bottom - up * rect.height


def test_the_trust_mark_is_where_the_run_parts_from_a_finer_one_by_a_pixel(desk):
    d, times, horizons = desk("classic", "solver.dt=1/240", size=SIZE), np.linspace(0, 13, 1301), []
    runs = [physics.simulate(PENDULUM, START, times=times, dt=dt).q for dt in (1 / 240, 1 / 7680)]
    miss = np.abs(np.subtract(*(np.exp(1j * q).cumsum(axis=1) for q in runs))).max(axis=1)
    for zoom in (1, 50):
        d.session.perform(Set("view.zoom", zoom))
        start, trust, _ = d.settle().of(TrustInstrument).value
        assert (start, trust.limit) == (0, "step")
        assert trust.horizon == pytest.approx(times[(miss > 1 / d.frame.camera.scale).argmax()], abs=0.05)
        assert f"true motion until {trust.horizon:.1f} s" in d.frame.ui.find("timeline").tip
        horizons.append(trust.horizon)
    assert horizons[1] < horizons[0] - 1

    d.run(480)
    d.key("K")
    assert d.settle().of(TrustInstrument).value.start == 2
    d.session.perform(Seek(1.0))
    assert d.settle().of(TrustInstrument).value[:2] == (0, trust)
    d.key("0")
    assert d.settle().of(TrustInstrument).value is None


def test_delayed_motors_start_the_trust_again(desk):
    d = desk("reach", "control.delay=1", "solver.dt=1/480", size=SIZE)
    assert d.settle().of(TrustInstrument).value.trust.horizon == 1
    d.run(300)
    assert d.settle().of(TrustInstrument).value.start == 1


def test_divergence_follows_spawns_kicks_and_rewinds_past_the_history(desk):
    d = desk("classic", *QUICK, "view.panels=divergence", size=SIZE)

    def agrees(spawned_at):
        separations, q = d.settle().of(DivergenceInstrument).value, d.world.timeline.ensemble.rows[:2]
        shown = np.interp(d.world.time, separations.t, separations.farthest)
        return (separations.t[0], shown) == pytest.approx((spawned_at, np.abs(q - q[:, :1]).max()), rel=0.1)

    d.run(240)
    alone = d.settle().of(DivergenceInstrument).value
    pair = physics.simulate(PENDULUM, [START, START + 1e-9], times=alone.t, dt=1 / 240).q
    assert alone.unseen and alone.farthest == pytest.approx(np.ptp(pair, axis=1).max(axis=1), rel=1e-3)
    d.key("P")
    d.run(240)
    assert d.settle().of(DivergenceInstrument).value.t[0] == pytest.approx(1, abs=0.03)
    d.key("E", "Down", "Down")
    d.run(240)
    d.key("K")
    d.run(240 * 22)
    assert agrees(2)
    d.session.perform(Seek(2.5))
    assert agrees(2)
    d.session.perform(Seek(0.5))
    assert d.settle().of(DivergenceInstrument).value.unseen


@pytest.mark.parametrize(("start", "low", "high"), [("120deg", 1.1, 1.7), (0.1, -0.01, 0.02)])
def test_the_exponent_tells_chaos_from_order(desk, start, low, high):
    d = desk("classic", *QUICK, f"start.q={start};{start}", "view.panels=lyapunov", size=SIZE)
    spectrum = d.settle().of(LyapunovInstrument).value
    assert low < spectrum.exponents[0] < high and spectrum.chaotic == (low > 0)


def test_a_click_on_the_section_launches_at_the_sliders_energy_and_is_booked(desk):
    d = desk("poincare", *QUICK, paused=True, size=(800, 600))
    first = EnergyBalance.of(d.world.timeline).total
    assert d.settle().of(SectionInstrument).value.shell.energy == pytest.approx(first)
    d.click("section.energy", 0.3)
    shell = d.settle().of(SectionInstrument).value.shell
    assert shell.energy > first + 1 and d.world.timeline.edit_count == 0

    d.drag(on_chart(d, "section", 0.5, 0.995))
    assert "outside the region" in d.message and d.world.paused
    d.drag(on_chart(d, "section", 0.75, 0.5))
    balance, (q1, q2, v1, v2) = EnergyBalance.of(d.world.timeline), d.world.lead[:4, 0]
    assert (q1, q2, v2 + v1 * np.cos(q2)) == pytest.approx((0, pi / 2, 0), abs=1e-6) and v1 > 0
    assert (balance.total, balance.work) == pytest.approx((shell.energy, shell.energy - first))
    readings = d.settle()
    assert readings.of(SectionInstrument).value.shell is shell and not d.world.paused

    crossing = readings.of(LeadOrbitInstrument).value
    d.world.stop_at = crossing.t[3]
    d.run(240 * 30)
    assert np.exp(1j * d.world.lead[:2, 0]) == pytest.approx(np.exp(1j * crossing.q[3]), abs=1e-6)


def test_the_map_zooms_at_the_pointer_pans_and_launches_the_start_that_it_shows(desk):
    d = desk("flip-map", *QUICK, size=SIZE)
    whole, at = d.settle().of(MapInstrument).value.patch, on_chart(d, "map", 0.93, 0.6)
    d.send(pygame.MOUSEMOTION, pos=at)
    d.send(pygame.MOUSEWHEEL, precise_y=6)
    near = d.state.own(MapZoom).patch(whole.size[0])
    assert near.at(0.93, 0.6) == pytest.approx(whole.at(0.93, 0.6)) and near.span[0] < 1
    d.drag(on_chart(d, "map", 0.5, 0.5), on_chart(d, "map", 0.75, 0.25), button=3)
    picture = d.settle().of(MapInstrument).value
    assert picture.patch.centre == pytest.approx(near.at(0.25, 0.75)) and picture.known_share == 1
    assert d.world.view.zoom == 1 and d.world.timeline.edit_count == 0

    d.click("map.ensemble")
    d.drag(at)
    (column,), (row,) = (
        np.flatnonzero(q == x)
        for q, x in zip((picture.patch.q1, picture.patch.q2), d.world.scene.q, strict=True)
    )
    assert (column, row) == pytest.approx(np.multiply((0.93, 0.6), picture.patch.size), abs=1)
    run = physics.simulate(PENDULUM, d.world.scene.q, times=np.linspace(0, 1, 1001))
    flipped = (np.abs(run.q) > pi).any(axis=1)
    assert picture.values[row, column] == pytest.approx(
        run.t[flipped][0] if flipped.any() else np.inf, abs=2e-3
    )
    assert d.world.simulation.count == 1000

    for _ in range(6):
        d.send(pygame.MOUSEWHEEL, precise_y=20)
    deepest = d.settle().of(MapInstrument).value.patch
    assert deepest.span[0] < 1e-12 and (np.diff(deepest.q1) > 0).all()


def test_the_map_works_by_keyboard(desk):
    d = desk("flip-map", *QUICK, size=SIZE)
    d.key("F6", "Right", "Right", "Down", "Down", "Down", "Down", "PageUp", "Enter")
    assert d.world.scene.q == pytest.approx((0.1 * pi, -0.2 * pi), abs=0.02)
    assert d.state.own(MapZoom).span[0] < pi and (d.world.speed, d.world.scene.title) == (
        1,
        "Which starts flip?",
    )
    d.key("Home", "Tab", "Tab", "Enter")
    assert (
        d.state.own(MapZoom).span[0] == pytest.approx(2 * pi)
        and d.settle().of(MapInstrument).value.quantity == "divergence"
    )


def test_a_launch_replays_in_a_take(desk, tmp_path):
    d, path = desk("flip-map", *QUICK, paused=True, size=SIZE), tmp_path / "launch.take"
    d.session.outputs.start_take(path)
    d.drag(on_chart(d, "map", 0.1, 0.8))
    d.run(120)
    d.session.outputs.stop_take(path)
    replay = Replay(load_take(path, warn=pytest.fail))
    replay.go(1)
    assert replay.corrections == 0 and replay.world.scene.q[0] < 0 < replay.world.time
    assert np.array_equal(replay.world.lead, d.world.lead)


def test_a_paused_animated_map_shows_each_pixels_own_angles_after_a_rewind(desk):
    d = desk("animated-map", *QUICK, size=(320, 240))
    d.run(240)
    assert d.settle().of(MovingMapInstrument).value.t == 1
    d.session.perform(Seek(0.5))
    grid = d.settle().of(StillMapInstrument).value
    patch = grid.patch
    q = physics.simulate(PENDULUM, [[x, patch.q2[-21]] for x in patch.q1], times=[0.5], dt=1 / 240).q[0]
    assert (grid.cells[20] == angle_cells(*q.T)).all()
    assert packed(angle_colours(grid.cells[20])).tobytes() in d.frame.ui.canvas.packed_pixels.tobytes()


@pytest.mark.parametrize(
    ("scene", "of_section", "of_flips"),
    [
        (["friction"], "friction", None),
        (["triple"], "two coordinates", "two angles"),
        (["telescopic"], "travel stops", "slides"),
        (["reach"], "a motor", None),
        (["reach", "control.delay=1"], "control.delay", "control.delay"),
    ],
)
def test_an_instrument_that_does_not_apply_says_why(desk, scene, of_section, of_flips):
    d = desk(*scene, *QUICK, "view.map_seconds=0.05", "view.panels=section", size=SIZE)
    assert of_section in (d.settle().of(SectionInstrument).refusal or "")
    d.key("8")
    readings = d.settle()
    assert (
        of_flips in readings.of(MapInstrument).refusal
        if of_flips
        else readings.of(MapInstrument).value.known_share == 1
    )


def test_instruments_leave_the_run_alone_and_stop_when_closed(desk):
    watched, plain = (
        desk("twins", *QUICK, f"view.panels={names}", size=SIZE)
        for names in ("divergence,lyapunov,section", "none")
    )
    for d in (watched, plain):
        d.run(120)
        d.settle()
        d.key("K")
        d.run(120)
    assert np.array_equal(watched.world.timeline.ensemble.rows, plain.world.timeline.ensemble.rows)
    watched.key("8")
    assert watched.world.view.panels == ("divergence", "lyapunov", "map")
    watched.key("6", "8")
    assert list(watched.frame.ui.readings.by_kind) == [BurstInstrument]
    assert watched.settle().of(BurstInstrument).value.burst == plain.settle().of(BurstInstrument).value.burst


def test_a_section_cut_at_q2_launches_from_there(desk):
    d = desk("elastic", *QUICK, "view.panels=section", paused=True, size=SIZE)
    shell = d.settle().of(SectionInstrument).value.shell
    d.drag(on_chart(d, "section", 0.5, 0.5))
    r, angle, _, turning = d.world.lead[:4, 0]
    assert (r, angle) == pytest.approx((shell.q2.mean(), 0), abs=0.01) and turning > 0


def test_a_trust_band_that_is_still_being_computed_looks_unfinished(desk):
    ui = desk("classic", paused=True).frame.ui
    track = TimelineTrack(Rect(100, 100, 400, 4), start=0, span=20)

    def marks_the_rest(horizon):
        ui.canvas.clear((0, 0, 0))
        draw_trust(ui, track, horizon)
        return len(np.unique(ui.canvas.pixels_in(Rect(300, 100, 200, 4)))) > 1

    so_far = Horizon(0.0, Trust(5.0, None), until=np.inf)
    assert marks_the_rest(so_far) and "still being checked" in trust_text(so_far, track)
    for done in (so_far._replace(until=5.0), so_far._replace(trust=Trust(5.0, "step"))):
        assert not marks_the_rest(done) and "still" not in trust_text(done, track)
