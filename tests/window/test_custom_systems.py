import time

import numpy as np
import pygame
import pytest

from app.run.energy_balance import EnergyBalance
from app.scene.presets import presets
from app.view.equations import store
from app.view.panels import equations
from app.view.stage.angles import angles_of
from app.view.stage.solids import bodies_of
from app.window import compiling, watch
from app.world.commands import Set
from physics.compiled.kernel import never_compiling


def pixels_of(d, part):
    points = d.world.mechanism.points(d.world.lead, d.world.time)
    return np.array(d.frame.camera.pixels(*points[d.world.mechanism.parts[part].end, :, 0]))


@pytest.mark.parametrize("name", ["cart-pole", "kapitza", "atwood"])
def test_every_body_can_be_thrown_and_posed_with_every_mark_on(desk, name):
    marks = "view.arcs=true", "view.ellipse=true", "view.arrows=velocity, force"
    d = desk(name, *marks, "view.panels=terms, torques, controls")
    for part in range(len(d.world.mechanism.parts)):
        d.run(7)
        start, before = pixels_of(d, part), EnergyBalance.of(d.world.timeline).work
        d.send(pygame.MOUSEBUTTONDOWN, pos=tuple(start), button=1)
        assert d.world.simulation.hand.part == part
        d.drag(tuple(start), tuple(start + 20), ticks=12)
        assert EnergyBalance.of(d.world.timeline).work != before
    d.key("K", "Space")
    start = pixels_of(d, -1)
    d.drag(tuple(start), tuple(start + 30))
    assert np.hypot(*(pixels_of(d, -1) - start)) > 3
    d.key("Space", "E")
    d.run(8)
    assert d.world.fault is None and abs(EnergyBalance.of(d.world.timeline).error) < 1e-6


def test_an_arc_stands_at_the_link_that_its_angle_turns(desk):
    d = desk("cart-pole", "start.q=[0.3, 0.5]", paused=True)
    bodies = bodies_of(d.world.mechanism, d.world.mechanism.points(d.world.lead)[..., 0], d.frame.camera)
    (angle,) = angles_of(d.world.mechanism, d.world.lead[: d.world.mechanism.size, 0], d.world.time, bodies)
    assert (angle.coordinate, angle.zero, angle.sense) == (1, pytest.approx(np.pi / 2), 1)
    assert angle.vertex == pytest.approx(bodies[0].end)


def test_a_slider_changes_a_parameter_and_books_the_work(desk):
    d = desk("elastic", "view.panels=controls")
    d.run(20)
    d.click("parameters.k:slider", 0.9)
    balance = EnergyBalance.of(d.world.timeline)
    assert d.world.mechanism.k > 100 and balance.work > 1 and abs(balance.error) < 1e-8
    d.session.perform(Set("custom.potential", "log(r - 1.29)"))  # defined at the start, but not by now
    assert "not finite" in d.message and d.world.mechanism.definition.potential.startswith("k/2")


def test_saving_the_file_reloads_it_and_a_fault_leaves_the_old_system_running(desk, tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "INTERVAL", 0)
    d, file, text = desk(), tmp_path / "mine.toml", presets()["elastic"].read_text("utf-8")
    text, calls, call = text.replace(', "equations"', ""), [], compiling.in_subprocess
    monkeypatch.setattr(compiling, "in_subprocess", lambda *job: calls.append(call(*job)))

    def save(content):
        time.sleep(0.01)
        file.write_text(content, "utf-8")
        for _ in range(2):
            d.session.update()

    file.write_text('system = "two-link-arm"')
    d.send(pygame.DROPFILE, file=str(file))
    d.key("L")
    save('system = "two-link-arm"\nparameters.m2 = 3')
    assert d.world.mechanism.m2 == 3 and d.world.view.theme == "light"
    d.run(40)
    save(text.replace("(r - r0)", "(r - rO)"))
    assert "rO is neither" in d.message and d.alarmed and d.world.time > 0
    file.unlink()
    d.session.update()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))  # only now, so that the rest is shared
    with never_compiling():
        save(text.replace("(r - r0)^2", "(r - r0)^4"))
        assert d.session.queue.compiling and d.world.mechanism.name == "two-link-arm"
    d.run_until(lambda: d.world.mechanism.name == "custom")
    assert len(calls) == 1 and d.world.mechanism.equations.place.compiled.cache_hits == 1
    assert d.world.view.zoom == 1.6


def test_the_equations_come_from_another_process_and_then_from_the_cache(desk, tmp_path, monkeypatch):
    monkeypatch.setattr(store._pages, "_results", {})
    d = desk("arm")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with never_compiling():
        d.key("9")
        assert "equations" in d.world.view.panels and store.page_of(d.world.mechanism) is store.WAITING
        d.run_until(lambda: store.page_of(d.world.mechanism) is not store.WAITING)
        rows = store.page_of(d.world.mechanism.replace(m2=3)).rows
        assert [each if isinstance(each, str) else len(each) for each in rows[:3]] == ["Energies", 4, 3]
        monkeypatch.setattr(store._pages, "_results", {})
        monkeypatch.delattr("app.view.typeset_store.in_subprocess")
        store.load_page(d.world.mechanism)
        assert store.page_of(d.world.mechanism).rows == rows


@pytest.mark.parametrize("width", [90, 238, 500])
def test_no_term_is_clipped_or_overlaps_another(desk, width):
    d = desk("triple", paused=True)
    store.load_page(d.world.mechanism)
    pieces, _, height = equations._layout(d.frame.ui, width)
    boxes = np.array([(x, y, x + scale * p.width, y + scale * p.height) for p, x, y, scale in pieces])
    assert len(boxes) > 60 and boxes.min() >= 0 and (boxes[:, 2:] <= (width + 1e-9, height)).all()
    apart = (boxes[:, None, :2] >= boxes[None, :, 2:]).any(axis=2)
    assert (apart | apart.T | np.eye(len(boxes), dtype=bool)).all()
