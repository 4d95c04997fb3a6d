import json
from dataclasses import replace
from math import pi

import numpy as np
import pytest

import physics
from app.film import map_film
from app.film.captions import MAP_CAPTIONS, map_caption
from app.film.map_film import MapFilm
from app.film.map_shading import MapShading
from app.film.map_tiles import TilePlace, pixel_means, tile_shades
from app.film.renderer import FilmPlan, Renderer
from app.scene.errors import SceneError
from app.scene.storage import load_scene
from app.world.take.take import Take, load_take
from physics.chaos.patch import Patch, grid_rows

SIZE = 96, 54
QUICK = "view.map_seconds=2", "film.caption=off", "film.readout=off", "film.map=on"
ZOOM = "film.keyframes=[{at = 0, zoom = 1, centre = [0, 0]}, {at = 1, zoom = 4, centre = [2.6, 1]}]"


@pytest.fixture(autouse=True)
def few_ranked_starts(monkeypatch):
    monkeypatch.setattr(map_film, "RANKED_STARTS", 1000)


def renderer_of(*settings):
    return Renderer(FilmPlan(Take(load_scene("classic", [*QUICK, *settings])), 0, 1, SIZE, 10))


def test_a_frame_shows_the_starts_that_the_camera_sees():
    picture = renderer_of("view.zoom=2", "view.centre=[2.4, 1]").still(0)
    across, up = np.multiply(SIZE, pi / 2 / SIZE[1])
    edges = {"q1": (2.4 - across, 2.4 + across), "q2": (1 - up, 1 + up)}
    times = physics.flip_map(load_scene("classic").mechanism, SIZE, until=2, **edges).values[::-1]
    brightness = picture[..., :3].sum(axis=2)
    flips = np.isfinite(times)
    assert 0.1 < flips.mean() < 0.9
    assert ((brightness > 70) == flips).mean() > 0.96
    luminance = picture[..., :3] @ [0.07, 0.72, 0.21]
    assert np.corrcoef(times[flips], luminance[flips])[0, 1] < -0.7


def test_a_frame_does_not_depend_on_the_frames_before_it():
    film = renderer_of(ZOOM)
    last = [film.picture(frame).copy() for frame in range(8)][-1]
    assert np.array_equal(last, renderer_of(ZOOM).picture(7))


def test_a_zoom_keeps_its_colours_and_pays_once_for_each_level(monkeypatch):
    followed = []

    def counting(places, *rest, **options):
        followed.extend(places)
        return tile_shades(places, *rest, **options)

    monkeypatch.setattr(map_film, "tile_shades", counting)
    scene = load_scene("classic", [*QUICK, ZOOM])
    film = MapFilm(scene, SIZE, False, print)
    views = [replace(scene.view, zoom=zoom, centre=(2.9, 0.9)) for zoom in np.geomspace(3, 12, 100)]
    frames = np.array([film.picture(each).copy().view(np.uint8) for each in views], int).reshape(
        100, 54, 96, 4
    )
    assert np.ptp(frames[:, 27, 48], axis=0).max() < 8
    changes = np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3))
    assert changes.max() < 2 * np.median(changes)
    assert len(followed) == len(set(followed))


def test_only_edges_are_followed_closely_and_they_are_anti_aliased():
    followed = []

    def disc(rows):
        followed.append(rows.shape[1])
        return 1.0 * (np.hypot(rows[0] - pi, rows[1] - pi) < 2)

    shades = tile_shades([TilePlace(0, 0, 0)], disc, anti_aliased=True)
    assert sum(followed) < 0.2 * shades.size
    pixels = pixel_means(np.rint(255 * shades).astype(np.uint8))[0] / 255
    fine = Patch((512, 512), (pi, pi))
    exact = disc(grid_rows(fine.q1, fine.q2)).reshape(64, 8, 64, 8).mean(axis=(1, 3))
    assert np.abs(pixels - exact).max() < 0.3


def test_a_longer_step_is_taken_only_where_it_gives_the_same_picture():
    def step(span, *settings):
        views = [Patch((12, 12), (2.258, 1.765), (span, span))]
        return MapShading(load_scene("classic", settings), views, print).quantity.dt

    assert step(1.0, "view.map_seconds=3") > 1 / 240
    assert step(1e-8) == 1 / 480
    assert step(1.0, "view.map_seconds=3", "solver.dt=1/300") == 1 / 300


def test_the_caption_fits_the_map_unless_it_is_the_makers_own():
    assert map_caption(load_scene("flip-map")) == MAP_CAPTIONS["flip-time"]
    assert map_caption(load_scene("thousand", ["view.map_colour=divergence"])) == MAP_CAPTIONS["divergence"]
    assert map_caption(load_scene("flip-map", ["title=Mine", "description=Too"])) == ("Mine", "Too")


def test_only_a_scene_that_asks_for_it_films_its_map():
    assert load_scene("flip-map").film.map
    with_panel, without = (renderer_of("film.map=off", f"view.panels={each}") for each in ("map", "none"))
    assert np.array_equal(with_panel.still(0.5), without.still(0.5))
    with pytest.raises(SceneError, match=r"film\.map: a map needs a mechanism of two angles"):
        MapFilm(load_scene("triple"), SIZE, False, print)


def test_a_take_of_the_map_films_the_performance(tmp_path):
    path = tmp_path / "a.take"
    scene = {"system": "double-pendulum", "film": {"map": True}}
    path.write_text(json.dumps({"swinglab": "take", "format": 1, "scene": scene}))
    assert not load_take(path).scene.film.map
    with pytest.raises(SceneError, match="shows the performance"):
        load_take(path, ["film.map=true"])
