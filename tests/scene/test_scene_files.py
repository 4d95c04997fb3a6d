import json
import random
import re
from dataclasses import fields
from math import pi
from pathlib import Path

import pytest

from app.scene.caption import captioned
from app.scene.document import from_document, to_document
from app.scene.errors import SceneError
from app.scene.keys import SECTIONS
from app.scene.limits import LARGEST_FILE
from app.scene.presets import presets
from app.scene.storage import load_scene, save_scene

HEAD = 'system = "double-pendulum"\n'
MANUAL = (Path(__file__).parents[2] / "docs" / "scenes.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def load(tmp_path):
    def from_text(text, *overrides, encoding="utf-8", warn=pytest.fail):
        (tmp_path / "my.toml").write_bytes(text.encode(encoding))
        return load_scene(tmp_path / "my.toml", overrides, warn)

    return from_text


def test_presets_load_without_warnings_and_describe_themselves():
    scenes = {name: load_scene(name, warn=pytest.fail) for name in presets()}
    assert next(iter(scenes)) == "classic"
    assert all(scene.description for scene in scenes.values())
    assert scenes["classic"].q == scenes["thousand"].q == scenes["hundred-thousand"].q == (2 * pi / 3,) * 2
    assert scenes["hundred-thousand"].ensemble.gap * 99_999 == pytest.approx(999e-8, rel=1e-15, abs=0)
    assert load_scene("Hundred Thousand") == scenes["hundred-thousand"]


def test_the_manual_names_every_key_and_preset():
    keys = [each.name for kind in SECTIONS.values() for each in fields(kind)]
    assert [name for name in (*keys, *presets()) if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"])
def test_encodings_and_line_ends_change_nothing(load, encoding):
    assert load(EXAMPLE.replace("\n", "\r\n"), encoding=encoding) == load(EXAMPLE)


def test_names_ignore_case_and_separators(load):
    text = (
        'SYSTEM = "Two_Link arm"\n[Parameters]\nL_1 = 2\n[VIEW]\n"Trail seconds" = 1\npanels = "Energy plot"'
    )
    scene = load(text, "parameters.l1=3", "view.center=1,2")
    assert (scene.mechanism.l1, scene.view.trail_seconds, scene.view.centre) == (3, 1, (1, 2))
    assert scene.view.panels == ("energy-plot",)


def test_unlikely_input_is_read_with_a_warning(load):
    warnings = []
    scene = load(HEAD + '[start]\nq = ["90°", 120]', encoding="cp1252", warn=warnings.append)
    assert scene.q == (pi / 2, 120)
    assert "Windows-1252" in warnings[0]
    assert "my.toml: start.q2 = 120: is read as radians" in warnings[1]


def test_a_saved_scene_comes_back_to_the_bit(load, tmp_path):
    scene = load(EXAMPLE, 'title=a "b" \\ $x$ 振り子', "parameters.l2=1/3", "ensemble.shape=cloud")
    scene = captioned(scene.starting_at([0.1 + 0.2, -0.0], [5e-324, 1.234]))
    save_scene(scene, tmp_path / "saved.toml")
    assert repr(load_scene(tmp_path / "saved.toml")) == repr(scene)
    assert from_document(json.loads(json.dumps(to_document(scene)))) == scene
    saved = (tmp_path / "saved.toml").read_text("utf-8")
    assert saved.startswith("format = 1\n")
    assert "lg2" not in saved


def test_overrides_apply_in_order_and_are_checked_together(load):
    for text in ('["90deg", 0]', "[90deg, 0]", "90deg,0", "90,0°; 0"):
        assert load(HEAD, "start.q1=1", f"start.q={text}").q == (pi / 2, 0)
    assert load(HEAD, "parameters.lg2=0", "parameters.i2=1").mechanism.i2 == 1
    assert load(HEAD + "[parameters]\nm1 = -1", "parameters.m1=default").mechanism.m1 == 1
    assert load(HEAD, "ensemble.offsets=1e-3,1e-6").ensemble.offsets == (1e-3, 1e-6)
    assert load(HEAD, "title=1.50").title == "1.50"
    assert load(HEAD, "ensemble.count=1e5", "view.trails=False").ensemble.count == 100_000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[paramters]", "paramters: unknown key; did you mean parameters?"),
        ("m1 = 2", "m1: belongs under [parameters]"),
        ("[start]\ntitle = 'x'", "start.title: belongs at the top"),
        ("format = 2\n[rockets]", "format = 2: is newer"),
        ("[parameters]\nm1 = 0,5", "line 3: cannot read `m1 = 0,5`; write a decimal point"),
        ("[parameters]\nl1 = 30 cm", "in quotes"),
        ("title = “x”", "straight quotes"),
        ("title = 「振り子」", "straight quotes"),
        ('タイトル = "振り子"', "keys in English"),
        ("［start］", "keys in English"),
        ('[start]\nq = ["120度"、"120度"]', "half-width commas"),
        ("[start]\nq = ［1, 2］", "half-width commas and brackets"),
        ("[start]\nq = [120度, 0]  # 上、下", "in quotes"),
        ("[parameters]\nm1 = 1\nm1 = 2", "line 4"),
        ("[parameters]\nl1 = 1\nL1 = 2", "l1 is given twice"),
        ("[parameters]\nm2 = '0 g'", 'parameters.m2 = "0 g": the mass of link 2 must be greater than 0'),
        ("[parameters]\ng = nan", "parameters.g = nan"),
        ("[parameters]\ng = true", "must be a number"),
        ("start = 3", "must be a table"),
        ("[start]\nq = [0,5, 1]", "start.q = [0, 5, 1]: needs a list of 2"),
        ("[ensemble]\ncount = 10_000_001", "from 1 to 10,000,000"),
        ("[ensemble]\ncount = 100.000", "ambiguous"),
        ("[ensemble]\nstep = 1\nspread = 1", "keep one"),
        ("[ensemble]\ncount = 9\noffsets = [1]", "make 2"),
        ("[ensemble]\noffsets = '0,001'", "ambiguous"),
        ("[ensemble]\noffsets = '1,5e-3'", "ambiguous"),
        ("[ensemble]\nvary = ['v1']\nstep = '1 deg'", "an angular rate"),
        ("[solver]\ndt = 0", "solver.dt = 0: must be at least"),
        ("[view]\ntheme = 'drak'", "did you mean dark?"),
        ('title = "\\u001b[2J"', "control character"),
        pytest.param("x = " + "[" * 9000, "too deep", id="deep"),
        pytest.param("#" * LARGEST_FILE, "larger than", id="large"),
    ],
)
def test_a_refusal_names_the_file_the_place_and_the_fix(load, text, message):
    with pytest.raises(SceneError, match=r"my\.toml: ") as caught:
        load(HEAD + text)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("name", "override", "start"),
    [
        ("clasic", "title=x", "clasic: no such preset or file; did you mean classic?"),
        ("x" * 300, "title=x", "x" * 300),
        (".", "title=x", ".: cannot be read"),
        ("classic", "parameters.m2", '--set: "parameters.m2": write KEY=VALUE'),
        ("classic", "parameters.M2=-1", '--set: parameters.m2 = "-1"'),
        ("classic", "paramters.m2=1", "--set: paramters: unknown key"),
        ("classic", "system.name=x", "--set: system.name"),
    ],
    ids=range(7),
)
def test_a_bad_name_or_override_is_named(name, override, start):
    with pytest.raises(SceneError) as caught:
        load_scene(name, [override])
    assert str(caught.value).startswith(start)


def test_a_damaged_file_loads_or_is_refused_in_one_line(load):
    chance = random.Random(1)
    refused = 0
    pieces = [*"[]{}=,.\"'\n#-0\0", "true", "[[start]]", "1979-05-27", "inf", "{a=1}", "[[]]"]
    for _ in range(300):
        cut = chance.randrange(len(EXAMPLE))
        text = EXAMPLE[:cut] + chance.choice(pieces) + EXAMPLE[cut + chance.randrange(5) :]
        try:
            scene = load(text, warn=lambda _: None)
            assert from_document(to_document(scene)) == scene
        except SceneError as error:
            refused += 1
            assert str(error).isprintable()
    assert 50 < refused < 290
