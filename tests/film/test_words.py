import shutil
from pathlib import Path

import matplotlib
import numpy as np
import pytest

from app.film.captions import Readout, _wrap, wrap_caption
from app.film.lettering import TextBlock, TextLine, draw_text
from app.film.margins import Margins
from app.film.renderer import FilmPlan, Renderer
from app.film.typeface import Typeface, typeface_named
from app.scene.caption import caption_of
from app.scene.errors import SceneError
from app.scene.film import TEXT_POSITIONS
from app.scene.storage import load_scene
from app.view.canvas import Canvas
from app.view.missing_font import NO_JAPANESE_FONT
from app.view.rect import Rect
from app.view.theme import Transparent, contrast
from app.view.widgets.ui import Ui
from app.world.commands import Grab, Move
from app.world.take.take import Record, Take
from app.world.world import World

FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
LONG_TITLE = "title=" + "Long words " * 40
WHITE = (255, 255, 255)


def still(take, size=(320, 180), moment=0.2):
    return Renderer(FilmPlan(take, 0, 1, size, 30)).still(moment).copy()


def words(size, *settings):
    """Which pixels they cover, and the stage in pixels."""
    scene = load_scene("thousand", ["ensemble.count=1", *settings])
    ui = Ui(Canvas(size, min(size) / 720), World(scene))
    ui.canvas.clear(ui.theme.background)
    blank = ui.canvas.packed_pixels.copy()
    readout = Readout("12.34 s", "100,000 pendulums", "0.25× speed")
    margins = Margins(ui, scene.film, ui.theme, caption_of(scene), readout)
    margins.draw()
    return ui.canvas.packed_pixels != blank, margins.stage.scaled(ui.canvas.unit)


@pytest.mark.parametrize("size", [(640, 360), (360, 640), (400, 400), (480, 360), (1000, 200), (100, 900)])
@pytest.mark.parametrize("panels", ["none", "energy,angles,rates,phase,energy-plot"])
def test_words_leave_the_stage_free(size, panels):
    for position in TEXT_POSITIONS if panels == "none" else ("auto", "bottom-right"):
        drawn, stage = words(size, f"film.panels={panels}", f"film.text_position={position}")
        x, y, width, height = map(round, stage)
        assert drawn.any()
        assert not drawn[y : y + height, x : x + width].any()
        assert width >= min(size) * (0.7 if panels == "none" else 0.39)


@pytest.mark.parametrize("setting", [LONG_TITLE, "film.text_size=2", "film.text_position=bottom-right"])
def test_an_upright_film_is_full_and_keeps_words_clear_of_a_phones_overlays(setting):
    drawn, stage = words((360, 640), setting)
    rows, columns = np.nonzero(drawn)
    assert 0.12 < rows.min() / 640 < rows.max() / 640 < 0.77
    assert columns.max() / 360 < 0.88
    assert stage.width > 0.97 * 360
    assert 0 <= stage.y < stage.bottom <= 640


@pytest.mark.parametrize("size", [(640, 360), (400, 400), (360, 640)])
def test_the_caption_goes_where_it_is_told_and_grows(size):
    def middle(position):
        drawn, _ = words(
            size, "film.readout=off", "title=Hi", "description=''", f"film.text_position={position}"
        )
        return np.mean(np.nonzero(drawn), axis=1) / size[::-1]

    for position in TEXT_POSITIONS[1:]:
        down, across = middle(position)
        assert (down < 0.5) == position.startswith("top")
        assert round(2 * across) == ("right" in position) - ("left" in position) + 1
    small, large = (words(size, f"film.text_size={each}")[0].sum() for each in (0.7, 1.4))
    assert large > 2.2 * small


def test_text_is_legible_over_the_brightest_art_and_its_shadow_has_no_edge():
    canvas = Canvas((720, 400))
    canvas.clear(WHITE)
    line = TextLine("A few small words here", 16, (6, 8, 13), Typeface())  # in the shadow's colour
    draw_text(canvas, [TextBlock((line,), Rect(200, 190, 320, 25), "centre")], (6, 8, 13))
    green = canvas.pixels[..., 1].astype(int)
    assert contrast(WHITE, (np.quantile(green[197:208, 275:445], 0.9),) * 3) > 4.5
    green[180:225, 250:470] = -99  # the letters and their close shadow
    for axis in range(2):
        steps = np.abs(np.diff(green, axis=axis))
        assert steps[steps < 99].max() <= 3
    assert green[0].min() == green[:, 0].min() == 255


def test_art_under_a_caption_is_not_cut_away():
    settings = "ensemble.spread=6", "view.zoom=3", "view.bloom=4", "view.exposure=4", "film.readout=off"
    captioned, bare = (
        still(Take(load_scene("thousand", [*settings, f"film.caption={each}"]))) for each in ("on", "off")
    )
    assert bare[90:, :60, :3].max() > 60
    assert np.array_equal(captioned[90:], bare[90:])


def test_text_on_nothing_is_premultiplied_and_leaves_the_rest_clear():
    canvas = Canvas((300, 100))
    line = TextLine("Words", 30, (250, 200, 100), Typeface(), bold=True)
    draw_text(canvas, [TextBlock((line,), Rect(0, 30, 300, 41), "centre")], Transparent((6, 8, 13)))
    assert (canvas.pixels[..., :3].max(axis=2) <= canvas.pixels[..., 3]).all()
    assert [100, 200, 250, 255] in canvas.pixels.reshape(-1, 4).tolist()
    assert not canvas.pixels[:20].any()


def test_a_font_by_its_family_or_by_a_file_beside_the_scene(tmp_path):
    shutil.copy(FONTS / "cmr10.ttf", tmp_path / "mine.ttf")
    (tmp_path / "scene.toml").write_text('system = "double-pendulum"\nfilm.font = "mine.ttf"')
    by_file = still(Take(load_scene(tmp_path / "scene.toml")))
    assert np.array_equal(by_file, still(Take(load_scene(tmp_path / "scene.toml", ["film.font=CMR10"]))))
    assert not np.array_equal(
        by_file, still(Take(load_scene(tmp_path / "scene.toml", ["film.font=default"])))
    )
    serif = typeface_named("dejavu serif")
    assert serif.regular != serif.bold


def test_characters_that_a_font_lacks_fall_back_and_digits_do_not_shake():
    typeface = typeface_named("cmr10")
    pieces = typeface.pieces("Tau Жук", 20, bold=False)
    assert [(each.text, each.font_file) for each in pieces] == [("Tau ", typeface.regular), ("Жук", None)]
    assert typeface.can_draw("Tau Жук", bold=False)
    assert not typeface.can_draw("Tau \U00016fe4\U0001b170", bold=False)
    digits = typeface_named("STIXGeneral").pieces("10.8", 40, bold=False, even_digits=True)
    assert len({each.width for each in digits if each.text != "."}) == 1


@pytest.mark.parametrize(
    ("font", "reason"),
    [
        ("DejaVu Serf", "no such font is installed; did you mean DejaVu Serif"),
        ("missing.ttf", "no such file"),
        (__file__, "cannot be read as a font"),
    ],
)
def test_a_font_that_is_not_there_is_refused_at_once(font, reason):
    with pytest.raises(SceneError, match=f"film.font.*{reason}"):
        Renderer(FilmPlan(Take(load_scene("classic", [f"film.font={font}"])), 0, 1, (64, 36), 30))


def test_the_hand_is_labelled_only_beside_other_words_or_when_asked():
    def held(*settings):
        scene = load_scene("classic", ["film.caption=off", "film.readout=off", *settings])
        records = Record(0, Grab(1, 1.0)), Record(1, Move(-1.0, -1.0)), Record(60, Move(-1.0, -1.0))
        return still(Take(scene, records=records), (360, 360), 0.02)

    def differing(a, b):
        return (a != b).any(axis=2).sum()

    art = held("film.pointer=off")
    assert differing(art, held("film.pointer=off", "film.labels=off", "view.panels=none")) == 0
    assert differing(art, held("film.pointer=off", "film.labels=on")) > 500
    assert 0 < differing(art, held("film.labels=off")) < differing(art, held()) - 500


def test_japanese_with_no_font_gives_one_warning_that_names_a_font(monkeypatch):
    monkeypatch.setattr("app.view.fonts.has_font_for", str.isascii)
    scene = load_scene("classic", ["title=字体のない題", "description=説明"])
    warnings = []
    Renderer(FilmPlan(Take(scene), 0, 1, (320, 180), 30), warnings.append).still(0)
    wrap_caption.cache_clear()
    assert warnings == [NO_JAPANESE_FONT]


def test_a_japanese_title_breaks_between_phrases(monkeypatch):
    monkeypatch.setattr(TextLine, "width", lambda line, unit: len(line.text))
    title = TextLine("わずかな違いが、未来を大きく変える", 1, WHITE, typeface_named(""))
    for width in range(9, 14):
        lines, _ = _wrap("title", title, width, 1, 3)
        assert [line.text for line in lines] == ["わずかな違いが、", "未来を大きく変える"]
