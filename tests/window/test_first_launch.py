import pytest

from app.export import yuv
from app.scene.storage import load_scene
from app.view.raster import shapes
from app.view.stage import exposure
from app.window import compiling, startup
from app.world.intents import Action
from physics.compiled.kernel import Kernel, never_compiling


@pytest.fixture
def prepared(monkeypatch):
    """The kernels that a launch asks for, when the later ones are in no cache."""
    asked = []
    prepare = Kernel.prepare
    monkeypatch.setattr(Kernel, "prepare", lambda kernel: asked.append(kernel) or prepare(kernel))
    monkeypatch.setattr(compiling, "_start_compiling", lambda kernels, cores: [])
    monkeypatch.setattr(startup, "is_compiled", lambda kernel: False)
    monkeypatch.setattr(startup, "is_cached", lambda kernel: True)
    return asked


@pytest.mark.parametrize(
    ("scene", "recording", "waits"),
    [("classic", False, False), ("classic", True, True), ("thousand", False, True)],
)
def test_a_launch_waits_only_for_what_it_needs(prepared, scene, recording, waits):
    preparation = startup.Preparation()
    assert preparation.progress == 0
    preparation.run(lambda: load_scene(scene), False, recording)
    assert preparation.progress == 1
    assert {kernel in prepared for kernel in startup.LATER_KERNELS} == {waits}


def test_with_no_cache_to_write_in_a_launch_compiles_everything(prepared, monkeypatch):
    monkeypatch.setattr(startup, "is_cached", lambda kernel: False)
    startup.Preparation().run(lambda: load_scene("classic"), False, False)
    assert set(startup.LATER_KERNELS) <= set(prepared)


def test_another_process_compiles_and_this_one_loads(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(shapes.polygon, "_compiled", None)
    assert compiling.share_compiled([shapes.polygon]) == 0
    compiling.prepare_in_background([shapes.polygon])
    assert shapes.polygon.compiled.stats.cache_hits.total() == 1


def test_an_ensemble_waits_behind_the_progress_bar_for_its_light(desk, monkeypatch):
    d = desk("thousand")
    shown = []
    d.loop.clock.ticks = 4
    with never_compiling():
        with monkeypatch.context() as patch:
            patch.setattr(exposure.KERNELS[0], "_compiled", None)
            patch.setattr(d.session.display, "show_progress", lambda *arguments: shown.append(arguments))
            d.loop.turn()
        assert (len(shown), d.world.tick) == (1, 0)
    for kernel in exposure.KERNELS:
        kernel.prepare()
    with never_compiling():
        d.loop.turn()
    assert d.world.tick == 4


def test_a_recording_starts_once_its_kernels_are_ready(desk, monkeypatch):
    d = desk("classic", size=(640, 480))
    monkeypatch.setattr(yuv.convert, "_compiled", None)
    with never_compiling():
        d.session.perform(Action.RECORD)
        assert d.session.queue.compiling and not d.session.outputs.recorder
        d.run_until(lambda: d.session.outputs.recorder)
    assert yuv.convert.ready
