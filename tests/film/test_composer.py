from functools import partial

import numpy as np
import pytest

from app.film.motion_blur import MotionBlur
from app.film.plan import FilmPlan
from app.film.renderer import Renderer
from app.film.tracking_canvas import TrackingCanvas
from app.scene.storage import load_scene
from app.world.take.take import Take

BARE = "film.caption=off", "film.readout=off"
SCATTERED = "ensemble.spread=3", "view.trails=off"


def renderer_of(name, *overrides, size=(320, 180), fps=30):
    return Renderer(FilmPlan(Take(load_scene(name, overrides)), 0.8, 1, size, fps))


def still(*arguments, **options):
    return renderer_of(*arguments, **options).still(0.8)[..., :3].astype(float)


def light(picture):
    return ((picture - picture[0, 0]) ** 2).mean()


def test_motion_blur_is_the_mean_in_linear_light():
    def draw_box(x):
        canvas.polygon([(x, 2), (x + 20, 2), (x + 20, 6), (x, 6)], (250, 0, 0))

    canvas = TrackingCanvas((70, 8))
    blur = MotionBlur(canvas)
    for _ in range(2):
        canvas.clear((30, 200, 0))
        blur.draw(canvas, [partial(draw_box, x) for x in (40, 50)])
        half = [0, round(200 / 2**0.5), round(((250**2 + 30**2) / 2) ** 0.5)]
        assert canvas.pixels[3, [10, 45, 55, 69], :3].tolist() == [[0, 200, 30], half, [0, 0, 250], half]


@pytest.mark.parametrize("name", ["classic", "thousand", "arm", "telescopic", "rods", "cart-pole"])
def test_the_blur_searches_all_that_the_bodies_cover(name, monkeypatch):
    def blurred():
        return renderer_of(name, *BARE, "film.shutter=1", "view.zoom=1.5", fps=10).picture(0)

    tracked = blurred()
    monkeypatch.setattr(TrackingCanvas, "take_bounds", lambda canvas: (0, 0, *canvas.size))
    assert np.array_equal(tracked, blurred())


@pytest.mark.parametrize("count", [1, 1000, 6000])
def test_blur_spreads_the_light_and_keeps_it(count):
    settings = *BARE, *SCATTERED, f"ensemble.count={count}", "view.exposure=0.1"
    sharp, blurred = (
        renderer_of("classic", *settings, f"film.shutter={shutter}", fps=12).picture(0)[..., :3] ** 2.0
        for shutter in (0, 1)
    )
    assert (blurred - blurred[0, 0]).mean() == pytest.approx((sharp - sharp[0, 0]).mean(), rel=0.15)
    assert np.abs(np.diff(blurred, 2, axis=1)).mean() < 0.7 * np.abs(np.diff(sharp, 2, axis=1)).mean()


@pytest.mark.parametrize("name", ["classic", "thousand"])
def test_a_large_picture_shrinks_to_the_small_one(name):
    def shrunk_to_90(side):
        picture = still(name, *BARE, "ensemble.spread=3", size=(side, side))
        cells = (picture**2).reshape(90, side // 90, 90, side // 90, 3)
        return np.sqrt(cells.mean((1, 3)))

    small = shrunk_to_90(720)
    large = shrunk_to_90(2160)
    assert light(large) == pytest.approx(light(small), rel=0.15)
    assert np.abs(large - small).mean() < 1


def test_the_views_light_settings():
    def lit(*settings):
        return light(still("thousand", *BARE, *SCATTERED, *settings))

    both = lit()
    for dimmer in ("view.draw=rods", "view.draw=tips", "view.bloom=0"):
        assert lit(dimmer) < both
    assert lit("view.exposure=2") > both
    assert lit("view.draw=rods", "view.bloom=9") == lit("view.draw=rods")
