import numpy as np
import pytest

from app.view.light import processor
from app.view.stage.exposure import LightBlur
from app.view.stage.lighting import LIVE
from tests.view.lit_worlds import fan, light_of, picture_of, scattered


def picture(q, side, *settings):
    light, camera = light_of(q, (side, side), *settings)
    return picture_of(light, (side, side)), camera


def test_brightness_depends_on_neither_count_nor_resolution():
    cases = [(3000, 680), (60_000, 680), (3000, 1360), (3000, 340)]
    means = [picture(fan(count), side)[0].mean() for count, side in cases]
    assert means[0] > 18
    assert means == pytest.approx([means[0]] * 4, rel=0.03)


def test_every_members_tip_is_drawn():
    q = np.zeros((100_000, 2))
    q[54_321] = 2.0
    pixels, camera = picture(q, 680, "view.draw=tips")
    x, y = map(int, camera.pixels(2 * np.sin(2.0), -2 * np.cos(2.0)))
    assert pixels[y, x].sum() > pixels[y, x - 20].sum() + 40


def test_colour_follows_the_index():
    pixels, camera = picture(np.linspace(-1, 1, 1000)[:, None] * [1, 1], 680)
    (first, last), y = camera.pixels([-1.5 * np.sin(0.95), 1.5 * np.sin(0.95)], -1.5 * np.cos(0.95))
    blue, _, red = pixels[int(y), [int(first), int(last)]].T
    assert blue[0] > 2 * red[0]
    assert red[1] > 2 * blue[1]


@pytest.mark.parametrize("zoom", [0.05, 30, 1e9])
def test_any_zoom_is_safe(zoom):
    pixels, _ = picture(fan(500), 101, f"view.zoom={zoom}")
    assert pixels[45:56, 45:56].max() > 60  # every rod passes through the pivot


def test_a_deep_zoom_finds_the_middle_of_a_rod():
    centre = [0.5 * np.sin(1.0), -0.5 * np.cos(1.0)]
    pixels, _ = picture(np.ones((10, 2)), 101, "view.zoom=1e8", f"view.centre=[{centre[0]}, {centre[1]}]")
    assert pixels[50, 50].max() > 100
    assert pixels[40, 50].max() < 30


def test_thinning_is_gradual_and_keeps_the_brightness():
    def linear_light(halvings):
        lighting = LIVE._replace(halvings=halvings)
        light, _ = light_of(scattered(1000), (680, 680), "view.draw=rods", lighting=lighting)
        return picture_of(light, (680, 680)) ** 2

    pictures = {halvings: linear_light(halvings) for halvings in (0, 0.5, 0.999, 1, 2)}
    assert [each.mean() for each in pictures.values()] == pytest.approx([pictures[0].mean()] * 5, rel=0.08)
    assert np.abs(np.sqrt(pictures[0.999]) - np.sqrt(pictures[1])).mean() < 0.1


def test_blurred_marks_follow_the_motion():
    light, camera = light_of(np.zeros((500, 2)), (680, 680), blur=LightBlur(4, 2, 1), turn=0.4)
    tips = np.column_stack(camera.metres(*light.dots.marks[::500, 2:4].T))
    angles = np.array([0.1, 0.2, 0.3, 0.4])
    assert tips == pytest.approx(2 * np.column_stack([np.sin(angles), -np.cos(angles)]), abs=1e-5)
    x, y = camera.metres(*light.lines.marks[:500, 2:4].T)
    assert np.sort(np.arctan2(x, -y)) == pytest.approx(np.linspace(0, 0.4, 500), abs=0.003)


@pytest.mark.parametrize("count", [40, 4000])
def test_threads_change_no_pixel_and_no_light_is_left_behind(monkeypatch, count):
    light, _ = light_of(scattered(count), (900, 704), "view.zoom=1.5", "view.bloom=0")
    expected = picture_of(light, (900, 704))
    monkeypatch.setattr(processor, "share", lambda work, threads: work())
    monkeypatch.setattr(processor, "iter", lambda bands: reversed(bands), raising=False)
    assert np.array_equal(picture_of(light, (900, 704)), expected)
