"""Lingering light is a function of the run and the camera, however it was reached."""

import json
from fractions import Fraction
from itertools import count
from math import inf

import numpy as np
import pytest

from app.film.parallel import ParallelRenderer
from app.film.plan import FilmPlan
from app.film.renderer import Renderer
from app.run.simulation import Simulation
from app.scene.document import to_document
from app.scene.errors import SceneError
from app.scene.storage import load_scene
from app.view.light.light import Tones, no_light
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.stage.grid import grid_of
from app.view.stage.members import member_palette
from app.view.stage.persistence import Persistence
from app.world.commands import Seek, Set, SkipTo
from app.world.take.take import Take
from app.world.world import World
from tests.view.lit_worlds import picture_of

SIZE = 200, 200
MANY = "ensemble.count=60", "ensemble.spread=0.5"
TONES = Tones(np.array([0, 0, 0, 255], np.float32), np.full(4, 255, np.float32))


def world_of(persistence, *settings, name="classic"):
    return World(load_scene(name, [f"view.persistence={persistence}", *settings]))


def camera_of(world, size=SIZE):
    return Camera.framing(world.mechanism, world.view, Rect(0, 0, *size))


def picture(world, persistence=None, size=SIZE):
    """Of the lingering light alone. Without `persistence`, it is made afresh."""
    layer = (persistence or Persistence()).layer(world, camera_of(world, size), size)
    return picture_of(no_light(member_palette(world), TONES)._replace(layer=layer), size)


def play(world, persistence, until, fps=10):
    for t in np.linspace(world.time, until, round((until - world.time) * fps) + 1)[1:]:
        world.run_to(t)
        world.catch_up()
        persistence.layer(world, camera_of(world), SIZE)


def assert_as_if_afresh(world, persistence):
    expected = picture(world)
    assert expected.max() > 60
    assert np.abs(picture(world, persistence) - expected).max() <= 1


def along_the_path(world, pixels, start, stop, size=SIZE):
    x, y = camera_of(world, size).pixels(*world.timeline.history.between(start, stop)["tips"][..., 0].T)
    x, y = (np.concatenate([each, (each[1:] + each[:-1]) / 2]).astype(int) for each in (x, y))
    return pixels.max(axis=2)[y, x]


@pytest.mark.parametrize("settings", [(), MANY])
@pytest.mark.parametrize("seconds", [0.4, "inf"])
def test_any_frame_rate_gives_the_picture_of_a_late_start(settings, seconds):
    world, persistence = world_of(seconds, *settings), Persistence()
    play(world, persistence, 1.5, fps=30)
    assert_as_if_afresh(world, persistence)
    play(world, persistence, 2.2, fps=47)  # between its own instants, which moves its dots a little
    assert np.abs(picture(world, persistence) ** 2 - picture(world) ** 2).max() < 0.02 * 255**2


def test_a_streak_is_continuous_and_lasts_as_long_as_it_is_told():
    size = 720, 720
    world = world_of("inf")
    world.run_to(2.0)
    assert along_the_path(world, picture(world, size=size), 0, 2, size).min() > 100
    world.apply(Set("view.persistence", 0.6))
    fading = picture(world, size=size)
    assert along_the_path(world, fading, 1.9, 2, size).min() > 80
    assert np.median(along_the_path(world, fading, 1.2, 1.4, size)) < 15


def test_it_follows_a_skip_a_kick_a_twin_a_rewind_and_new_colours():
    world, persistence = world_of("inf"), Persistence()
    world.apply(SkipTo(0.5))
    assert_as_if_afresh(world, persistence)
    world.timeline.edit(Simulation.kick, 1)
    world.timeline.edit(Simulation.perturb)
    play(world, persistence, 1.2)
    assert_as_if_afresh(world, persistence)
    world.apply(Seek(0.8))
    assert_as_if_afresh(world, persistence)
    world.apply(Seek(0.6))  # and another future, which is not seen until it has passed the first
    world.timeline.edit(Simulation.kick, -1)
    world.run_to(1.0)
    assert_as_if_afresh(world, persistence)
    world.apply(Set("view.palette", "ice"))
    assert_as_if_afresh(world, persistence)


def test_new_copies_begin_a_new_exposure():
    world, persistence = world_of("inf", *MANY), Persistence()
    play(world, persistence, 0.5)
    world.apply(Set("ensemble.count", 40))
    assert picture(world, persistence).max() == 0
    play(world, persistence, 1.0)
    assert_as_if_afresh(world, persistence)


def test_it_keeps_its_place_and_its_brightness_under_any_camera():
    world, persistence = world_of("inf"), Persistence()
    world.run_to(1.5)
    levels = []
    for zoom, centre, side in (1, [0, 0], 600), (0.9, [0.1, 0], 600), (0.7, [0.5, 0], 600), (1, [0, 0], 800):
        world.apply(Set("view.zoom", zoom))
        world.apply(Set("view.centre", centre))
        pixels = picture(world, persistence, (side, side))
        levels.append(along_the_path(world, pixels, 0, 1.5, (side, side)).mean())
    assert levels == pytest.approx([levels[0]] * 4, rel=0.1)


@pytest.mark.parametrize("zoom", [0.05, 1e9])
def test_any_zoom_is_safe(zoom):
    world = world_of("inf", f"view.zoom={zoom}", "view.centre=[0, -2]", "start.q=[0, 0]")
    world.run_to(0.2)
    assert picture(world)[98:102, 98:102].max() > 20


def test_in_a_grid_each_streak_lies_in_its_own_cell():
    size = 600, 600
    world = world_of("inf", "ensemble.count=4", "ensemble.spread=1", "view.layout=grid")
    world.run_to(1.0)
    pixels = picture(world, size=size).max(axis=2)
    camera = camera_of(world, size)
    tips = world.timeline.history.between(0, 1)["tips"]
    for cell in range(4):
        x, y = grid_of(camera, world).camera_of(camera, cell).pixels(*tips[..., cell].T)
        assert pixels[y.astype(int), x.astype(int)].min() > 50


@pytest.mark.parametrize(("members", "first"), [(4, 0), (16, 2), (100, 2)])
def test_in_a_grid_a_streak_has_its_pendulums_colour(members, first):
    """`first` is the channel of the lead's colour: blue for a few, and red for many."""
    world = world_of("inf", f"ensemble.count={members}", "view.layout=grid", "view.colours=red blue")
    world.run_to(1.0)
    corner = picture(world)[: 200 // round(members**0.5)].sum(axis=(0, 1))
    assert corner.argmax() == first


def test_with_little_time_it_catches_up_over_several_pictures():
    def time_limit():
        pieces = count()
        return lambda: next(pieces) >= 50

    world, persistence = world_of("inf"), Persistence(time_limit=time_limit)
    world.run_to(1.0)
    lit = [np.count_nonzero(picture(world, persistence)) for _ in range(5)]
    assert lit == sorted(set(lit))
    assert_as_if_afresh(world, persistence)


@pytest.mark.parametrize("settings", [("start.q=[0, 0]",), ("ensemble.count=1000", "solver.dt=1/240"), MANY])
def test_a_long_exposure_is_bright_but_never_white(settings):
    world, persistence = world_of("inf", *settings), Persistence()
    for t in 1.0, 4.0:
        world.run_to(t)
        pixels = picture(world, persistence)
        assert pixels.max() > 90
        assert pixels.min(axis=2).max() < 170


def test_infinity_is_written_as_text_and_read_back():
    scene = world_of("inf").scene
    assert scene.view.persistence == scene.edited("view.persistence", inf).view.persistence == inf
    assert json.loads(json.dumps(to_document(scene), allow_nan=False))["view"]["persistence"] == "inf"
    for wrong in "-inf", -1, "nan", "long":
        with pytest.raises(SceneError, match='or "inf"'):
            scene.edited("view.persistence", wrong)


def test_a_film_that_starts_late_shows_the_light_before_it_and_uses_no_workers():
    take = Take(load_scene("classic", [*MANY, "view.persistence=inf", "film.caption=false"]))
    whole, late = (Renderer(FilmPlan(take, start, 1.0, (160, 160), Fraction(10))) for start in (0.0, 0.8))
    for frame in range(9):
        expected = whole.picture(frame).astype(int)
    assert np.abs(late.picture(0) - expected).max() <= 1
    assert ParallelRenderer(late, bytes, cores=8)._most_workers() == 0
