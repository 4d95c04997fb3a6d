from itertools import product

import numpy as np
import pytest

from app.film.renderer import FilmPlan, Renderer
from app.scene.errors import SceneError
from app.scene.storage import load_scene
from app.scene.view import View
from app.view.canvas import Canvas
from app.view.palette import palette_on_stage
from app.view.theme import WHITE, contrast, theme_of
from app.world.take.take import Take

TRANSPARENT = View(background="transparent")


def frame_of(name, *settings):
    plan = FilmPlan(Take(load_scene(name, settings)), 0.8, 1, (320, 180), 20)
    return Renderer(plan).picture(0).astype(float)


@pytest.mark.parametrize(
    ("given", "read"),
    [("#F04", "#ff0044"), ("00ccff", "#00ccff"), ("Sky Blue", "#87ceeb"), ("Transparent", "transparent")],
)
def test_a_background_is_read(given, read):
    view = load_scene("classic", [f"view.background={given}"]).view
    assert view.background == read
    assert view.transparent == (read == "transparent")


@pytest.mark.parametrize(("given", "advice"), [("#12345", "#ff0044"), ("navvy", "did you mean navy")])
def test_what_is_no_colour_is_refused(given, advice):
    with pytest.raises(SceneError, match=f"view.background.*{advice}"):
        load_scene("classic", [f"view.background={given}"])


def test_words_rods_and_light_are_legible_on_any_background():
    for channels in product(range(0, 256, 51), repeat=3):
        view = View(background=f"#{bytes(channels).hex()}")
        theme = theme_of(view)
        assert min(contrast(each, channels) for each in palette_on_stage(view)[::15, :3].tolist()) >= 1.9
        assert theme.background == channels
        assert min(contrast(ink, channels) for ink in (theme.text, theme.muted, theme.metal)) >= 4.5
        assert min(contrast(ink, channels) for ink in (theme.accent, *theme.series)) >= 3


@pytest.mark.parametrize("settings", [[], ["ensemble.count=300", "ensemble.spread=3"]])
def test_a_transparent_frame_over_black_is_the_frame_on_black(settings):
    clear = frame_of("classic", "view.background=transparent", *settings)
    black = frame_of("classic", "view.background=black", *settings)
    assert (black[..., 3] == 255).all()
    assert clear[0, 0].tolist() == [0, 0, 0, 0]
    assert clear[..., 3].max() > 200
    assert (clear[..., :3].max(axis=2) <= clear[..., 3] + 1).all()
    assert np.abs(clear - black)[..., :3].max() <= 4  # rods are mixed with a little of the theme's background


def test_white_shapes_and_text_leave_no_fringe_over_white():
    canvas = Canvas((120, 60))
    canvas.clear(theme_of(TRANSPARENT).background)
    canvas.disc((30, 30), 12, WHITE, 0.6, soft=20)
    canvas.polyline([0, 50, 119], [5, 50, 20], 3, WHITE, [0.1, 0.5, 1])
    canvas.text("Swing lab", 20, 30, WHITE, 20)
    alpha = canvas.pixels[..., 3:].astype(int)
    assert len(np.unique(alpha)) > 100
    assert np.abs(canvas.pixels[..., :3] + (255 - alpha) - 255).max() <= 1


def test_painting_with_a_transparent_background_erases():
    canvas = Canvas((20, 20))
    canvas.clear(WHITE)
    canvas.disc((10, 10), 5, theme_of(TRANSPARENT).background)
    assert canvas.pixels[[10, 0], 10].tolist() == [[0] * 4, [255] * 4]
