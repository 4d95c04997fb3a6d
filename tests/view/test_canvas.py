import unicodedata

import numpy as np
import pygame
import pytest

from app.view import fonts
from app.view.canvas import Canvas
from app.view.palette import PATHS, palette_named
from app.view.rect import Rect

WHITE = 255, 255, 255


def blank(unit=1.0):
    canvas = Canvas((200, 200), unit)
    canvas.clear((0, 0, 0))
    return canvas


def ink(canvas):
    return canvas.pixels[..., 1] / 255


@pytest.mark.parametrize("angle", np.radians([0, 10, 30, 45, 77, 90]))
def test_a_rod_keeps_its_width_as_it_turns(angle):
    canvas = blank()
    along = 80 * np.array([np.cos(angle), np.sin(angle)])
    canvas.line(100.3 - along, 100.3 + along, 3, WHITE)
    assert ink(canvas).sum() == pytest.approx(160 * 3 + np.pi * 1.5**2, rel=0.015)


@pytest.mark.parametrize("x", [100, 100.2, 100.5, 100.85])
def test_a_disc_stands_between_pixels(x):
    canvas = blank()
    canvas.disc((x, 90), 6, WHITE)
    columns = ink(canvas).sum(axis=0)
    assert columns @ (np.arange(200) + 0.5) / columns.sum() == pytest.approx(x, abs=0.02)


def test_a_translucent_line_is_not_darker_at_its_joints():
    canvas = blank()
    canvas.polyline(np.linspace(20, 180, 90), np.full(90, 50.5), 5, WHITE, 0.5)
    assert set(canvas.pixels[50, 25:175, 1]) == {128}


@pytest.mark.parametrize("extreme", [np.nan, np.inf, -1e300, 1e18])
def test_extreme_coordinates_are_harmless_and_stay_clipped(extreme):
    canvas = blank()
    with canvas.clipped(Rect(50, 50, 100, 100)):
        canvas.line((extreme, 3), (100, extreme), 4, WHITE)
        canvas.disc((extreme, extreme), 5, WHITE)
        canvas.polyline([10, extreme, 190, 0], [10, 60, extreme, 0], 3, WHITE)
        canvas.polygon([(0, 0), (extreme, 0), (0, extreme)], WHITE)
    canvas.pixels[50:150, 50:150, :3] = 0
    assert not canvas.pixels[..., :3].any()


def test_text_leaves_the_picture_opaque_and_fits():
    canvas = blank(2.0)
    width = canvas.text("A title that is far too long\0", 5, 50, WHITE, fit=80)
    assert 60 < width <= 80
    assert ink(canvas).any()
    assert (canvas.pixels[..., 3] == 255).all()


@pytest.mark.parametrize(
    ("platform", "name"),
    [
        ("darwin", "ヒラギノ角ゴシック W3"),
        ("darwin", "ヒラキ\u3099ノ角コ\u3099シック W3"),
        ("darwin", "Hiragino Sans GB"),
        ("darwin", "PingFang"),
        ("darwin", "AppleSDGothicNeo"),
        ("darwin", "Arial Unicode"),
        ("win", "Yu Gothic Medium"),
        ("win", "Microsoft YaHei"),
        ("win", "Malgun Gothic (TrueType)"),
    ],
)
def test_system_fonts_are_found_under_the_names_that_pygame_gives_them(platform, name, monkeypatch):
    installed = {}
    getattr(pygame.sysfont, f"_parse_font_entry_{platform}")(name, "the font's file", installed)
    monkeypatch.setattr(pygame.sysfont, "Sysfonts", installed)
    monkeypatch.setattr(pygame.sysfont, "is_init", True)
    assert set(fonts._system_fonts()) == {"the font's file"}


def test_japanese_uses_a_system_font():
    if not any(fonts._system_fonts()):
        pytest.skip("this system has no Japanese font")
    pictures = []
    for text in ("二重振", "り子鬱"):
        canvas = blank()
        canvas.text(text, 5, 50, WHITE, 30)
        pictures.append(ink(canvas))
    assert not np.array_equal(*pictures)  # a font without them draws the same box for each


def test_a_japanese_heading_is_heavier_than_other_text():
    if not fonts.has_font_for("振"):
        pytest.skip("this system has no Japanese font")
    plain, bold = (fonts.rendered("振り子", 20, WHITE, bold).surface for bold in (False, True))
    assert pygame.surfarray.array_alpha(bold).sum() > 1.3 * pygame.surfarray.array_alpha(plain).sum()


@pytest.mark.parametrize("name", sorted(set(PATHS) - {"spectrum"}))
def test_palettes_rise_in_luminance(name):
    luminance = (palette_named(name)[::16, :3] / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722]
    assert (np.diff(luminance) > 0).all()


@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize(
    ("text", "like"),
    [
        ("Chaos ⚠\ufe0f", "Chaos ⚠"),
        ("e\u0301", "é"),
        ("a\u200bb\u200d\u00adc", "abc"),
        ("☝\U0001f3fd", "☝"),
        ("\ufe0f\u200b", ""),
        ("a\udcffb", "a b"),
    ],
)
def test_characters_with_no_shape_leave_no_mark(text, like, bold):
    given, plain = blank(), blank()
    assert given.text(text, 10, 50, WHITE, 20, bold=bold) == plain.text(like, 10, 50, WHITE, 20, bold=bold)
    assert np.array_equal(given.pixels, plain.pixels)
    assert fonts.has_font_for(text)


def test_every_mark_and_separator_can_be_drawn_by_itself():
    canvas = blank()
    characters = map(chr, [*range(0x3200), *range(0xFE00, 0x10000), 0x1F3A2, 0xE0067])
    for each in characters:
        if unicodedata.category(each)[0] in "MZ" or unicodedata.category(each) == "Cf" or each > "\ufe00":
            assert canvas.text(each, 10, 50, WHITE, fit=100) < 100


def test_an_accent_with_no_joined_form_is_still_drawn():
    accented, plain = blank(), blank()
    accented.text("q\u0307", 10, 50, WHITE, 20)
    plain.text("q", 10, 50, WHITE, 20)
    assert ink(accented).sum() > ink(plain).sum() + 1
