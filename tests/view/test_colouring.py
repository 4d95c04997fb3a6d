from colorsys import rgb_to_hsv
from math import pi

import numpy as np
import pytest

from app.film.renderer import FilmPlan, Renderer
from app.scene.errors import SceneError
from app.scene.storage import load_scene
from app.scene.view import COLOUR_BY, PALETTES
from app.view.canvas import Canvas
from app.view.palette import gilded, palette_named
from app.view.stage.camera import Camera
from app.view.stage.colouring import colour_legend, member_shades
from app.view.stage.members import present_members
from app.view.stage.stage import draw_stage
from app.world.commands import Seek
from app.world.take.take import Take
from app.world.world import World
from physics.arrays import ensemble_of
from tests.view.lit_worlds import light_of, picture_of, scattered

G = 9.81


def world_of(*settings, name="thousand", until=0.0):
    world = World(load_scene(name, ["ensemble.count=40", *settings]))
    world.run_to(until)
    world.catch_up()
    return world


def shades_of(world):
    return member_shades(world, *present_members(world))


def shares_of(world, q, v=0.0):
    return member_shades(world, ensemble_of(q, v), np.arange(len(q))) / 255


def hue_of(colour):
    return 360 * rgb_to_hsv(*colour)[0]


@pytest.mark.parametrize("given", ["#f04 deepskyblue", "[#ff0044,#00bfff]", '["#FF0044", "00bfff"]'])
@pytest.mark.parametrize("ink", [False, True])
def test_a_gradient_runs_between_the_users_own_colours(given, ink):
    view = load_scene("classic", [f"view.colours={given}"]).view
    assert view.colours == ("#ff0044", "#00bfff")
    assert palette_named(view.gradient, ink)[[0, -1], :3].round().tolist() == [[255, 0, 68], [0, 191, 255]]


@pytest.mark.parametrize(
    ("given", "reason"),
    [("red bleu", "did you mean blue"), ("[1, 2]", "in quotes"), ("red " * 13, "at most 12")],
)
def test_a_bad_gradient_is_refused(given, reason):
    with pytest.raises(SceneError, match=f"view.colours.*{reason}"):
        load_scene("classic", [f"view.colours={given}"])


def test_choosing_a_palette_replaces_the_users_colours():
    assert load_scene("classic", ["view.colors=red"]).edited("view.palette", "ice").view.gradient == "ice"


@pytest.mark.parametrize("colours", ["yellow", "#ffe85a"])
def test_yellow_light_dims_to_gold(colours):
    settings = f"view.colours={colours}", "view.background=black"
    pixels = picture_of(light_of(scattered(300), (200, 200), *settings)[0], (200, 200))[..., ::-1]
    dim = pixels[(pixels[..., 0] > 40) & (pixels[..., 0] < 100)]
    assert len(dim) > 1000
    assert 28 < min(map(hue_of, dim)) < max(map(hue_of, dim)) < 44


@pytest.mark.parametrize("name", PALETTES)
def test_no_palette_turns_olive_and_other_hues_are_kept(name):
    bright = palette_named(name)[:, :3]
    for before, after in zip(bright, gilded(bright, 0.3), strict=True):
        if 45 <= hue_of(before) <= 62:
            assert hue_of(after) < 45
        elif not 27 < hue_of(before) < 90:
            assert after.tolist() == before.tolist()


def test_speed_is_the_tips_on_the_legends_scale():
    world = world_of("view.colour_by=speed")
    top = float(colour_legend(world).high.removesuffix("+ m/s"))
    shares = shares_of(world, [[0, 0], [0, 0], [0, pi / 2], [1, 1]], [[1, 2], [2, -2], [3, 4], [50, 0]])
    assert shares == pytest.approx([3 / top, 0, 5 / top, 1], abs=0.003)


def test_energy_is_kinetic_up_to_all_that_the_fall_can_give():
    world = world_of("view.colour_by=energy")
    assert colour_legend(world).high == f"{4.5 * G:.0f}+ J"
    assert shares_of(world, [[2, 2], [0, 0]], [[0, 0], [2, 2]]) == pytest.approx([0, 10 / 44], abs=0.003)


def test_the_angle_has_no_seam():
    angles = np.linspace(-2 * pi, 2 * pi, 721)
    shares = shares_of(world_of("view.colour_by=angle"), np.column_stack([0 * angles + 1, angles]))
    assert shares[::90] == pytest.approx([0, 0.5, 1, 0.5, 0, 0.5, 1, 0.5, 0], abs=0.003)
    assert np.abs(np.diff(shares)).max() < 0.01


def test_flips_count_from_each_members_own_start():
    assert not shades_of(world_of("view.colour_by=flips", "ensemble.spread=12")).any()
    shares = shares_of(world_of("view.colour_by=flips"), [[3, -3], [0, 3.2], [-3.2, 6 * pi], [0, 200]])
    assert shares == pytest.approx(np.sqrt([0, 1 / 16, 4 / 16, 1]), abs=0.003)


@pytest.mark.parametrize("colour_by", COLOUR_BY[1:])
def test_the_scale_holds_and_a_rewind_gives_the_same_colours(colour_by):
    world = world_of(f"view.colour_by={colour_by}", "ensemble.spread=1", "parameters.b1=0.2", until=3)
    legend, shades = colour_legend(world), shades_of(world)
    assert np.ptp(shades) > 50
    world.run_to(5)
    assert colour_legend(world) == legend
    world.apply(Seek(3))
    world.catch_up()
    assert np.array_equal(shades_of(world), shades)


@pytest.mark.parametrize("look", ["view.colour_by=flips", "view.colour_by=speed", "view.layout=grid"])
def test_a_films_worker_draws_the_same_picture(look):
    scene = load_scene("thousand", ["ensemble.count=100", "ensemble.spread=1", look])
    alone, leader, worker = (Renderer(FilmPlan(Take(scene), 3, 4, (160, 90), 30)) for _ in range(3))
    assert np.array_equal(worker.take_over(2, leader.hand_over(2)), alone.picture(2))


@pytest.mark.parametrize("name", ["gather", "telescopic-horizontal", "cart-pole", "kapitza"])
@pytest.mark.parametrize("colour_by", ["speed", "energy"])
def test_other_mechanisms_use_the_scale(name, colour_by):
    shades = shades_of(world_of(f"view.colour_by={colour_by}", name=name, until=0.4))
    assert 5 < np.median(shades) < 255


def test_without_the_lead_only_the_copies_are_drawn():
    def picture(*settings, until):
        world = world_of(*settings, until=until)
        canvas = Canvas((200, 200))
        draw_stage(canvas, Camera.framing(world.mechanism, world.view, canvas.rect), world)
        return canvas.pixels[..., :3]

    assert np.array_equal(picture("view.lead=off", until=1), picture("view.trails=off", until=1))
    assert picture("view.lead=off", until=1).max() > 200
    parted = "ensemble.spread=3", "view.colours=black", "view.background=black", "view.exposure=0.01"
    assert picture(*parted, "view.lead=off", until=1).max() < 10 < 100 < picture(*parted, until=1).max()
