"""Quantities as a Japanese keyboard types them."""

import pytest

from app.scene.errors import SceneError
from app.scene.storage import load_scene
from app.scene.text.quantities import in_degrees_if_bare, read_quantity


@pytest.mark.parametrize(
    ("typed", "meant", "unit"),
    [
        ("120度", "120deg", "rad"),
        ("１２０　度", "120deg", "rad"),
        ("１２０°", "120deg", "rad"),
        ("１２０゜", "120deg", "rad"),
        ("１２０ｄｅｇ", "120deg", "rad"),
        ("ー３０度", "-30deg", "rad"),
        ("－０．５ラジアン", "-0.5", "rad"),
        ("１。５ﾗｼﾞｱﾝ", "1.5", "rad"),
        ("２π／３ラジアン", "2*pi/3", "rad"),
        ("１ｅー８", "1e-8", "rad"),
        ("９０度／秒", "90deg/s", "rad/s"),
        ("90度毎秒", "90deg/s", "rad/s"),
        ("2ラジアン/秒", "2", "rad/s"),
        ("30回転/分", "30 rpm", "rad/s"),
        ("８秒", "8", "s"),
        ("５ミリ秒", "5 ms", "s"),
        ("３０センチメートル", "30 cm", "m"),
        ("５００グラム", "500 g", "kg"),
        ("２Ｎ・ｍ", "2", "N·m"),
    ],
)
def test_a_quantity_means_what_it_does_in_ascii(typed, meant, unit):
    assert read_quantity(typed, unit) == pytest.approx(read_quantity(meant, unit), rel=1e-15, abs=0)


@pytest.mark.parametrize(
    ("typed", "unit"), [("120度", "m"), ("3秒", "rad"), ("120度30分", "rad"), ("90度・秒", "rad/s")]
)
def test_a_unit_of_another_kind_is_refused(typed, unit):
    with pytest.raises(SceneError):
        read_quantity(typed, unit)


@pytest.mark.parametrize("typed", ["１２０", "120度"])
def test_a_field_for_degrees_takes_them_with_or_without_the_unit(typed):
    assert read_quantity(in_degrees_if_bare(typed), "rad") == read_quantity("120deg", "rad")


@pytest.mark.parametrize(
    "override",
    [
        "start.q=90度、ー45度",
        "start.q＝［９０度，－４５度］",
        "start.q=「90度；-45度」",
        'start.q=["90度", "-45度"]',
    ],
)
def test_a_list_has_japanese_separators(override):
    assert load_scene("classic", [override]).q == load_scene("classic", ["start.q=90deg, -45deg"]).q


def test_gains_and_points_are_lists_too():
    control = load_scene(
        "letter", ["control.kp=［１０、２０］", "control.points=［［１、０］、［１、０．５］］"]
    ).control
    assert control.kp == (10, 20)
    assert control.points == ((1, 0), (1, 0.5))


def test_a_scene_file_and_its_formulas_take_degrees(tmp_path):
    path = tmp_path / "slope.toml"
    path.write_text(
        'system = "custom"\nstart.q = ["１２０度"]\n'
        '[custom]\ncoordinates = ["a"]\nbodies = [{mass = 1, x = "sin(a + 30度)", y = "-cos(a + 30度)"}]\n',
        "utf-8",
    )
    japanese = load_scene(path)
    path.write_text(path.read_text("utf-8").replace("度", "deg"), "utf-8")
    english = load_scene(path)
    assert japanese.q == english.q == (read_quantity("120deg", "rad"),)
    assert [each.tree for each in japanese.mechanism.parsed.written] == [
        each.tree for each in english.mechanism.parsed.written
    ]
