"""Neighbours join into curves and sheets, and long shutters blur evenly."""

import numpy as np
import pytest

from app.film.instants import blurred_instants, light_blur
from app.scene.storage import load_scene
from app.view.light.light import AMOUNT
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.stage.exposure import LightBlur
from app.world.world import World
from tests.view.lit_worlds import light_of, picture_of, scattered

SIZE = 720, 720
CLOUD = "ensemble.shape=cloud"


def straight(count, spread):
    """Pendulums that hang straight, from the vertical to that angle."""
    return np.linspace(0, spread, count)[:, None] * [1, 1]


def lit(q, *settings, **options):
    settings = f"ensemble.count={len(q)}", "view.bloom=0", *settings
    light, camera = light_of(q, SIZE, *settings, **options)
    light = light._replace(palette=np.full_like(light.palette, 255))
    light.palette[:, 3] = 1
    return light, picture_of(light, SIZE)[..., 1], camera


def along_arc(pixels, camera, metres, first, last):
    angles = np.linspace(first, last, 500)
    x, y = camera.pixels(metres * np.sin(angles), -metres * np.cos(angles))
    return pixels[y.astype(int), x.astype(int)]


def test_the_tips_of_a_line_make_a_curve_and_those_of_a_cloud_do_not():
    q = straight(200, 6)  # 10 pixels apart
    assert along_arc(*lit(q, "view.draw=tips")[1:], 2, 0.1, 5.9).min() > 200
    assert along_arc(*lit(q, "view.draw=tips", CLOUD)[1:], 2, 0.1, 5.9).min() < 20


@pytest.mark.parametrize(("offsets", "joined"), [(range(1, 12), True), ([2, 1, *range(3, 12)], False)])
def test_listed_offsets_are_joined_only_if_they_are_in_order(offsets, joined):
    light, _ = light_of(straight(12, 0.5), SIZE, f"ensemble.offsets={list(offsets)}")
    assert (len(light.dots.marks) > 12) == joined


def test_members_that_meet_by_chance_are_seldom_joined():
    light, *_ = lit(scattered(1000))
    assert light.dots.marks[1000:, AMOUNT].sum() < 1e-3 * light.dots.marks[:, AMOUNT].sum()


def test_a_curve_fades_into_dots_gradually_and_keeps_its_light():
    totals, joined = [], []
    for gap in np.geomspace(1e-3, 0.3, 300):
        light, _ = light_of(straight(100, 99 * gap), SIZE, "ensemble.count=100")
        totals.append(light.dots.marks[:, AMOUNT].sum())
        joined.append(light.dots.marks[100:, AMOUNT].sum() / totals[-1])
    assert totals == pytest.approx([totals[0]] * 300, rel=1e-4)
    assert joined[0] == joined[-1] == 0
    assert max(joined) > 0.98
    assert np.abs(np.diff(joined)).max() < 0.08


@pytest.mark.parametrize("spread", [2.0, 4.0, 6.0])
def test_close_rods_make_no_moire_and_keep_their_light(spread):
    q = straight(600, spread)
    _, pixels, camera = lit(q, "view.draw=rods")
    _, separate, _ = lit(q, "view.draw=rods", CLOUD)
    assert np.ptp(along_arc(pixels, camera, 1.6, 0.1, 1.9)) <= 3
    assert np.ptp(along_arc(separate, camera, 1.6, 0.1, 1.9)) > 8

    def weight(levels):
        strength = (levels - levels.min()) / (255 - levels.min())
        return (strength**2 / (1.001 - strength**2))[400:].sum()

    assert weight(pixels) == pytest.approx(weight(separate), rel=0.02)


def test_a_long_shutter_sweeps_a_rod_evenly():
    blur = light_blur(travel=320, members=10)
    assert blur.swept
    _, pixels, camera = lit(np.zeros((10, 2)), CLOUD, blur=blur, turn=1.0)
    assert np.ptp(along_arc(pixels, camera, 1.6, 0.02, 0.98)) <= 3
    assert along_arc(pixels, camera, 1.6, 1.02, 1.2).max() == pixels.min()
    assert along_arc(pixels, camera, 2.0, 0.05, 0.95).min() > 150  # the tips


def test_the_usual_shutter_costs_a_large_ensemble_one_span():
    assert light_blur(travel=12, members=100_000) == LightBlur(1, 7, 1)


@pytest.mark.parametrize("count", [1, 100])
def test_a_solid_body_moves_little_between_instants_even_if_it_starts_from_rest(count):
    world = World(load_scene("classic", [f"ensemble.count={count}"]))
    camera = Camera.framing(world.mechanism, world.view, Rect(0, 0, *SIZE))
    instants = blurred_instants(camera, world, 1.0, lambda share, _: world.run_to(share))
    tips = [camera.units(*world.mechanism.points(world.lead)[-1, :, 0]) for _ in instants.each]
    assert np.hypot(*np.diff(tips, axis=0).T).max() < 3.5
