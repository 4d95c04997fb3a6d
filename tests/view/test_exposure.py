import numpy as np
import pytest

from tests.view.lit_worlds import light_of, picture_of


def picture(q, side, *settings):
    light, camera = light_of(q, (side, side), *settings)
    return picture_of(light, (side, side)), camera


def fan(count):
    along = np.linspace(0, 1, count)
    return np.column_stack([2 * along - 1, 7 * along])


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
