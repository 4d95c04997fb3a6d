"""Swinglab's own titles, descriptions and labels are translated. A user's words and saved files are not."""

import pytest

from app.run.compared.runs import compared_scenes
from app.scene.caption import caption_of, marked_texts, title_throughout
from app.scene.document import scene_text
from app.scene.presets import presets
from app.scene.run_labels import run_labels
from app.scene.storage import load_scene
from app.world.lesson import Lesson
from swinglab_language import in_english
from swinglab_language.catalogues import choose_language
from tests.cli.invoke import swinglab


@pytest.fixture(autouse=True)
def japanese():
    choose_language("ja")


def opened(text, tmp_path):
    path = tmp_path / "scene.toml"
    path.write_text(text, "utf-8")
    return load_scene(path)


def is_japanese(text):
    return any("ぁ" <= each <= "鿿" for each in text)


def test_every_preset_is_shown_in_japanese():
    assert [name for name in presets() if not all(map(is_japanese, caption_of(load_scene(name))))] == []


def test_an_open_lesson_follows_a_switch_of_language():
    slides = Lesson(["chaos-lesson"], [], print).slides
    assert all(is_japanese(text) for slide in slides for text in slide.caption)
    choose_language("en")
    assert slides[0].caption.title == "Can you predict it?"


def test_a_users_words_stay_even_if_a_preset_has_them(tmp_path):
    scene = opened(
        'system = "double-pendulum"\ntitle = "Friction"\n'
        '[[compare]]\nlabel = "Euler"\nset = { "solver.method" = "euler" }',
        tmp_path,
    )
    assert caption_of(scene).title == title_throughout([scene]) == "Friction"
    assert run_labels(scene, compared_scenes(scene))[1] == "Euler"
    preset = load_scene("methods")
    assert "オイラー法" in run_labels(preset, compared_scenes(preset))


def test_the_mark_of_a_change_is_shown_in_japanese_and_saved_in_english(tmp_path):
    scene = opened('system = "double-pendulum"\ntitle = "実験1"', tmp_path).edited("parameters.m2", 2)
    assert caption_of(scene).title == "実験1（変更あり）"
    assert marked_texts(scene) == {"title"}
    saved = opened(scene_text(scene), tmp_path)
    assert saved.title == "実験1 (changed)"
    assert caption_of(saved.edited("parameters.m2", 3)).title == "実験1（変更あり）"


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("twins", []),
        ("classic", ["parameters.m2=2", "solver.method=euler"]),
        ("twins", ["parameters.l1=2"]),
        ("beats", ["parameters.m2=0.5"]),
    ],
)
def test_a_saved_scene_is_the_same_in_both_languages_and_reads_as_before(name, overrides, tmp_path):
    scene = load_scene(name, overrides)
    text = scene_text(scene)
    with in_english():
        assert scene_text(scene) == text
    assert text.isascii()
    assert caption_of(opened(text, tmp_path)) == caption_of(scene)
    assert all(map(is_japanese, caption_of(scene)))


def test_a_copy_of_the_lesson_has_japanese_words_to_edit(tmp_path):
    swinglab("--lang ja copy chaos-lesson -o", str(tmp_path / "mine"))
    scene = load_scene(tmp_path / "mine" / "01-predict.toml")
    assert is_japanese(scene.title)
    assert is_japanese(scene.description)
    assert scene.q == load_scene("classic").q
