"""The shaders run for real, on any adapter. Mesa's software Vulkan will do."""

import json
import os
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from app.errors import Failure
from app.scene.storage import load_scene
from app.view.light import gpu as gpus
from app.view.light.gpu import Gpu, GpuLink
from app.view.stage.exposure import LightBlur
from app.view.stage.persistence import Persistence
from app.world.world import World
from tests.view.lit_worlds import fan, light_of, picture_of, scattered
from tests.window.real_window import SWINGLAB

SIZE = 300, 200


@pytest.fixture(scope="module")
def link():
    try:
        opened = GpuLink(software_too=True)
    except gpus.FAILURES as failure:
        if os.environ.get("CI") and sys.platform == "linux":
            raise
        pytest.skip(f"needs wgpu and an adapter: {failure}")
    except ImportError:
        pytest.skip("needs the extra gpu")
    with closing(opened):
        yield opened


def assert_alike(link, light, size=SIZE):
    expected = picture_of(light, size)
    difference = np.abs(picture_of(light, size, link.draw) - expected)
    assert expected.std(axis=(0, 1)).max() > 2
    assert difference.mean() < 0.1
    assert difference.max() <= 2


@pytest.mark.parametrize(
    ("count", "size", "settings"),
    [
        (50, (901, 700), ["view.theme=light"]),
        (1000, SIZE, ["view.zoom=3", "view.bloom=30"]),
        (5000, SIZE, []),
        (500, SIZE, ["view.background=transparent"]),
        (500, SIZE, ["view.draw=tips", "view.bloom=0"]),
        (500, SIZE, ["view.draw=rods", "view.zoom=1e9"]),
    ],
)
def test_its_picture_is_the_processors(link, count, size, settings):
    assert_alike(link, light_of(scattered(count), size, *settings)[0], size)


def test_it_blurs_as_the_processor_does(link):
    assert_alike(link, light_of(scattered(300), SIZE, blur=LightBlur(2, 4, 3), turn=0.2)[0])


@pytest.mark.parametrize("blur", [LightBlur(), LightBlur(3, 4, swept=True)])
def test_it_draws_sheets_as_the_processor_does(link, blur):
    light, _ = light_of(fan(300), (800, 720), "ensemble.count=300", "view.zoom=1.3", blur=blur, turn=0.3)
    assert len(light.sheets.marks) >= 600
    assert_alike(link, light, (800, 720))


def test_it_draws_lingering_light_as_the_processor_does(link, monkeypatch):
    world = World(load_scene("thousand", ["ensemble.count=50", "ensemble.spread=3", "view.persistence=inf"]))
    world.run_to(0.5)
    light, camera = light_of(scattered(100), SIZE, "view.zoom=1.3", "view.bloom=0")
    monkeypatch.setattr(link, "_band_pixels", 90 * SIZE[0])
    monkeypatch.setattr(link, "_transfer", link._transfer[: 4 * 90 * SIZE[0]])
    lingering = light._replace(layer=Persistence().layer(world, camera, SIZE))
    assert np.abs(picture_of(lingering, SIZE) - picture_of(light, SIZE)).mean() > 2
    assert_alike(link, lingering)


def test_sums_that_overflow_are_white_hot(link):
    light, _ = light_of(np.ones((3000, 2)), SIZE, "view.exposure=100", "view.bloom=30")
    light.lines.marks[:, -1] *= 50
    assert_alike(link, light)


def test_light_too_faint_for_one_step_still_adds_up(link):
    light, _ = light_of(np.ones((20_000, 2)), (40, 40), "view.draw=rods", "view.exposure=0.01")
    assert light.lines.marks[0, -1] < 2**-18
    assert_alike(link, light, (40, 40))


def test_bands_and_pieces_change_no_pixel(link, monkeypatch):
    light, _ = light_of(scattered(2000), SIZE, "view.bloom=0", blur=LightBlur(1, 3, 1), turn=0.1)
    whole = picture_of(light, SIZE, link.draw)
    monkeypatch.setattr(link, "_band_pixels", 30 * SIZE[0])
    monkeypatch.setattr(link, "_transfer", link._transfer[: 4 * 30 * SIZE[0]])
    assert np.array_equal(picture_of(light, SIZE, link.draw), whole)


@pytest.mark.parametrize(
    ("device", "reason"), [("LostInSubmission", "lost"), ("Lost", "lost"), ("OutOfMemory", "memory")]
)
def test_a_failure_is_told_once_and_loses_no_picture(link, monkeypatch, device, reason):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.setattr(gpus, "GpuLink", partial(GpuLink, factory=f"tests.view.faulty_devices:{device}"))
    light, _ = light_of(scattered(100), SIZE)
    warnings = []
    with closing(Gpu(True, warnings.append)) as gpu:
        assert gpu.open()
        for _ in range(2):
            assert np.array_equal(picture_of(light, SIZE, gpu.draw), picture_of(light, SIZE))
        assert gpu.adapter is None
    assert len(warnings) == 1
    assert reason in warnings[0]


@pytest.mark.skipif(sys.platform != "linux", reason="hides Vulkan's drivers")
def test_with_no_adapter_the_processor_draws_unless_the_gpu_is_insisted_on(link, monkeypatch, tmp_path):
    for name in ("VK_ICD_FILENAMES", "VK_DRIVER_FILES"):
        monkeypatch.setenv(name, str(tmp_path / "none.json"))
    light, _ = light_of(scattered(100), SIZE)
    warnings = []
    gpu = Gpu(None, warnings.append)
    for _ in range(2):
        assert np.array_equal(picture_of(light, SIZE, gpu.draw), picture_of(light, SIZE))
    assert warnings == ["the processor draws, since no GPU can be used: no adapter was found"]
    with pytest.raises(Failure, match="no adapter"):
        Gpu(True, warnings.append).open()


def test_without_the_extra_nothing_is_said_unless_the_gpu_is_insisted_on(monkeypatch):
    monkeypatch.setattr(gpus, "find_spec", lambda name: None)
    assert not Gpu(None, pytest.fail).open()
    with pytest.raises(Failure, match="pip install"):
        Gpu(True, pytest.fail)


def test_the_commands_use_it(link, tmp_path):
    def swinglab(options):
        environment = os.environ | {"SDL_VIDEODRIVER": "dummy"}
        subprocess.run([*SWINGLAB, *options.split()], cwd=tmp_path, env=environment, check=True)

    swinglab("play thousand --gpu --size 320x240 --quit-after 0 --report report.json")
    assert json.loads((tmp_path / "report.json").read_text("utf-8"))["gpu"] == link.adapter
    swinglab("render thousand --gpu --set ensemble.spread=3 --size 160x120 --until 0.05 -o frame-%d.png")
    assert np.array(Image.open(tmp_path / "frame-2.png").convert("L"))[60:].mean() > 10
