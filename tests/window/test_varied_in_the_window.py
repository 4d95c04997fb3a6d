"""Members that differ in a parameter: the controls, the instruments and the commands."""

import csv
import io

import numpy as np
import pytest

from app.instruments.burst import BurstInstrument
from app.instruments.lyapunov import LyapunovInstrument
from app.instruments.section import LeadOrbitInstrument
from app.instruments.trust import TrustInstrument
from app.scene.storage import load_scene
from app.world import commands
from app.world.take.log import Log
from app.world.take.replay import Replay
from app.world.take.take import load_take
from app.world.world import World
from physics import DoublePendulum, simulate
from tests.cli.invoke import swinglab

MASSES = "ensemble.count=40", "ensemble.step=1e-3", "ensemble.vary=m2"
SET_MASSES = " ".join(f"--set {each}" for each in MASSES)


def test_a_click_on_a_parameter_replaces_the_starts_and_a_second_one_brings_them_back(desk):
    d = desk("thousand", "view.panels=controls", "ensemble.count=5", size=(1280, 1000))
    d.state.tabs["controls"] = "run"
    d.run(0)
    d.click("ensemble.vary.l2")
    d.run_until(lambda: d.world.mechanism.variation)
    d.fill("ensemble.spread", "40 cm")
    assert d.message == "5 pendulums, 0.1 apart in l2"
    assert d.world.mechanism.values_of(d.world.timeline.sample_rows)["lg2"] == pytest.approx(
        [1, 1.1, 1.2, 1.3, 1.4]
    )
    d.fill("ensemble.spread", "-2")
    assert "Member 4 has l2 = -1" in d.state.editor.refusal
    d.key("Esc")
    d.click("ensemble.vary.l2")
    assert d.world.mechanism.variation is None


def test_the_forecast_burst_is_when_the_heaviest_member_parts():
    world = World(load_scene("classic", MASSES))
    forecast = next(
        each
        for each in BurstInstrument(world.timeline.segment, lambda: 0.0).work()
        if each and each.burst < np.inf
    )
    times = np.linspace(0, 10, 1001)
    light, heavy = (simulate(DoublePendulum(m2=m2), world.scene.q, times=times).q for m2 in (1, 1.039))
    assert forecast.burst == pytest.approx(times[(np.abs(light - heavy).max(axis=1) > 0.1).argmax()], abs=0.1)


def test_the_instruments_of_the_lead_follow_the_lead():
    varied, plain = (
        World(load_scene("classic", [*each, "solver.dt=1e-3"])).timeline for each in (MASSES, ())
    )
    for make, read in [
        (LyapunovInstrument, lambda spectrum: spectrum.exponents),
        (lambda segment: TrustInstrument(segment, 1e-3, lambda: 99.0), lambda horizon: horizon.trust.horizon),
    ]:
        assert read(next(make(varied.segment).work())) == pytest.approx(
            read(next(make(plain.segment).work()))
        )
    crossings = [
        next(each.t[0] for each in LeadOrbitInstrument(timeline.segment).work() if len(each.t))
        for timeline in (varied, plain)
    ]
    assert crossings[0] == pytest.approx(crossings[1])


def test_a_take_replays_every_member_without_corrections(tmp_path):
    log = Log(World(load_scene("classic", MASSES)), pytest.fail)
    log.start(tmp_path / "a.take")
    for command in (commands.Kick(), commands.Set("ensemble.vary", ["g"]), commands.Set("parameters.g", 3)):
        log.advance(70)
        log.apply(command)
    log.stop(tmp_path / "a.take")
    replay = Replay(load_take(tmp_path / "a.take"))
    replay.go(1.0)
    assert np.array_equal(replay.world.timeline.sample_rows, log.world.timeline.sample_rows)
    assert not replay.corrections
    before = replay.world.timeline.sample_rows
    replay._correct_to(replay.world.lead + 1e-9)  # as on another processor
    assert replay.world.timeline.sample_rows - before == pytest.approx(
        np.outer([1, 1, 1, 1, 0, 1, 1], np.full(32, 1e-9)), abs=1e-12
    )


def test_a_table_has_each_members_value_and_its_own_energy(tmp_path):
    printed = swinglab(f"simulate classic --until 1 --every 1 {SET_MASSES}").stdout
    last = list(csv.DictReader(io.StringIO(printed)))[-1]
    assert float(last["parameters.m2"]) == 1.039
    assert float(last["energy"]) == pytest.approx(9.81 * (1 + 2 * 1.039) / 2)
    swinglab(f"simulate classic --until 1 --every 1 {SET_MASSES} -o", str(tmp_path / "a.npz"))
    with np.load(tmp_path / "a.npz") as table:
        assert table["parameters.m2"][1, 39] == 1.039


def test_a_burst_cannot_be_timed_by_the_spread_of_the_starts(tmp_path):
    result = swinglab(f"render classic --burst-at 5 {SET_MASSES} -o", str(tmp_path / "a.png"))
    assert result.exit_code and "these copies differ in m2" in result.stderr
