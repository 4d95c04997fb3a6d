"""The window in another language. These tests bring a small catalogue of their own."""

import math
import sys

import pygame
import pytest

from app.view import fonts
from app.window import language
from swinglab_language import catalogues, current_language, names

CATALOGUE = """msgid ""
msgstr ""
"Language-Team: {english}\\n"
"Content-Type: text/plain; charset=utf-8\\n"

msgctxt "the name of this language"
msgid "English"
msgstr "{own}"

msgid "Language"
msgstr "Sprache"

msgid "Help"
msgstr "Hilfe"
"""


@pytest.fixture(autouse=True)
def small_catalogues(tmp_path, monkeypatch):
    (tmp_path / "de.po").write_text(CATALOGUE.format(english="German", own="Deutsch"), "utf-8")
    (tmp_path / "ja.po").write_text(CATALOGUE.format(english="Japanese", own="日本語"), "utf-8")
    monkeypatch.setattr(catalogues, "FOLDER", tmp_path)
    monkeypatch.setattr(names, "FOLDER", tmp_path)
    monkeypatch.setattr("app.language._has_option", False)
    for name in (*language.LOCALE_VARIABLES, "SWINGLAB_LANG"):
        monkeypatch.delenv(name, raising=False)
    forget_catalogues()
    yield
    forget_catalogues()


def forget_catalogues():
    for function in (catalogues.languages, catalogues._catalogue, names.language_name):
        function.cache_clear()


@pytest.fixture
def no_japanese_font(monkeypatch):
    monkeypatch.setattr(fonts, "_installed_fallbacks", tuple)
    fonts.has_font_for.cache_clear()
    yield
    fonts.has_font_for.cache_clear()


@pytest.fixture
def desk(desk):
    opened = desk("classic", paused=True)
    opened.key("1")
    return opened


def open_view_tab(desk):
    desk.click(next(each.id for each in desk.frame.ui.widgets if getattr(each, "name", "") == "view"))


def switch(desk, code):
    desk.click(f"language.{code}")
    desk.run_until(lambda: current_language() == code)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere SDL is asked")
@pytest.mark.parametrize(
    ("variables", "code"),
    [
        ({}, "en"),
        ({"LANG": "de_DE.UTF-8"}, "de"),
        ({"LANG": "fr_FR.UTF-8"}, "en"),
        ({"LANG": "de_DE.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US.UTF-8", "LC_ALL": "de_DE.UTF-8"}, "de"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "fr:de:en"}, "de"),
        ({"LANG": "de_DE.UTF-8", "SWINGLAB_LANG": "en"}, "en"),
    ],
)
def test_the_window_follows_the_system_unless_a_language_was_asked_for(monkeypatch, variables, code):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert language.choose_first_language() == ""
    assert current_language() == code


def test_other_systems_are_asked_through_sdl(monkeypatch):
    preferred = [{"language": "fr", "country": "FR"}, {"language": "ja", "country": None}]
    monkeypatch.setattr(pygame.system, "get_pref_locales", lambda: preferred)
    monkeypatch.setattr(sys, "platform", "win32")
    assert language.system_language() == "ja"


def test_a_switch_redraws_everything_and_leaves_the_world_alone(desk):
    open_view_tab(desk)
    assert desk.frame.ui.find("language.de").label == "Deutsch"
    ids = [each.id for each in desk.frame.ui.widgets]
    scene = desk.world.scene
    switch(desk, "de")
    assert [each.id for each in desk.frame.ui.widgets] == ids
    assert desk.world.scene == scene
    assert desk.frame.ui.find("language.de").on
    assert desk.frame.ui.find("bar.H").label == "Hilfe"
    switch(desk, "en")
    assert desk.frame.ui.find("bar.H").label == "Help"


def test_with_no_font_the_window_stays_in_english_and_names_one(no_japanese_font, desk, monkeypatch):
    monkeypatch.setenv("SWINGLAB_LANG", "ja")
    catalogues.choose_language("ja")
    assert "Noto Sans CJK JP" in language.choose_first_language()
    open_view_tab(desk)
    assert desk.frame.ui.find("language.ja").label == "Japanese"
    desk.click("language.ja")
    assert "Noto Sans CJK JP" in desk.message
    assert current_language() == "en"


@pytest.mark.parametrize("typed", ["100度", "１００度", "１００"])
def test_an_input_method_keeps_its_keys_until_its_text_is_confirmed(desk, typed):
    desk.click("start.q1")
    desk.send(pygame.TEXTEDITING, text="１００ど", start=4, length=0)
    desk.key("Backspace", "Enter")
    assert desk.state.editor.composing == "１００ど"
    desk.type(typed)
    desk.key("Enter")
    assert desk.world.scene.q[0] == pytest.approx(math.radians(100))
