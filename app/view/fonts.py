"""Text as pictures: DejaVu Sans from Matplotlib's data, or a system font for scripts that it lacks."""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from unicodedata import bidirectional, normalize

import pygame

from app.view.letters import drawable
from app.view.theme import Colour
from swinglab_language.line_breaks import broken

HIRAGINO_FILE = "ヒラギノ角ゴシック W3"

# Matplotlib knows a font by its family. So does pygame on Linux, but on Windows it goes by the name in
# the registry, and on macOS by the file's name, whose accents may be separate characters.
FALLBACKS = (
    # Japanese
    "notosanscjkjp", "notosansjp", "sourcehansans", "hiraginosans", "hiraginokakugothicpro", HIRAGINO_FILE,
    normalize("NFD", HIRAGINO_FILE), "yugothicmedium", "yugothic", "meiryo", "msgothic", "ipaexgothic",
    "ipagothic", "takaogothic", "vlgothic",
    # Chinese
    "pingfangsc", "pingfang", "hiraginosansgb", "microsoftyahei", "wenquanyimicrohei",
    # Korean
    "applesdgothicneo", "malgungothic",
    # Many scripts
    "droidsansfallback", "arialunicodems", "arialunicode",
)  # fmt: skip
NONCHARACTER = "\ufdd0"
WHITE = (255, 255, 255)
LEGIBLE_PIXELS = 11  # a smaller kanji loses strokes, so it is set up to two pixels larger
PIXELS_PER_THICKENING = 24


class TextRun(NamedTuple):
    text: str
    font: pygame.font.Font
    thickening: int = 0  # pixels, in place of a bold face


class RenderedText(NamedTuple):
    surface: pygame.Surface
    middle: float  # how far down it the middle of a digit lies


@lru_cache(maxsize=1024)
def rendered(text: str, pixels: int, colour: Colour, bold: bool, file: str | None = None) -> RenderedText:
    """In the font of that `file`, if one is given."""
    runs = _runs(drawable(text), pixels, bold, file)
    ascent = max(run.font.get_ascent() for run in runs)
    pictures = [(_run_picture(run, colour), ascent - run.font.get_ascent()) for run in runs]
    return RenderedText(_joined(pictures), ascent - 0.365 * pixels)


@lru_cache(maxsize=4096)
def measured(text: str, pixels: int, bold: bool, file: str | None = None) -> int:
    return sum(run.font.size(run.text)[0] for run in _runs(drawable(text), pixels, bold, file))


@lru_cache(maxsize=256)
def wrapped(text: str, width: int, pixels: int, bold: bool, by_words: bool) -> tuple[str, ...]:
    return broken(text, lambda part: measured(part, pixels, bold), width, by_words)


@lru_cache(maxsize=64)
def has_font_for(text: str) -> bool:
    text = drawable(text)
    return not _count_missing(_best_font(text, bold=False), text)


def font_file_for(text: str) -> str:
    return _best_font(drawable(text), bold=False)


def _run_picture(run: TextRun, colour: Colour) -> pygame.Surface:
    """SDL's own emboldening is so heavy that it closes the gaps in a kanji."""
    picture = _picture(run.font, run.text, colour)
    for shift in [(1, 0)] * run.thickening + [(0, 1)] * (run.thickening - 1):
        picture.blit(picture.copy(), shift)
    return picture


def _picture(font: pygame.font.Font, text: str, colour: Colour) -> pygame.Surface:
    width, height = font.size(text)
    if width == 0:  # pygame refuses to render it
        return pygame.Surface((0, height), pygame.SRCALPHA)
    return font.render(text, True, colour)


def _joined(pictures: list[tuple[pygame.Surface, int]]) -> pygame.Surface:
    """Side by side, each so many pixels from the top."""
    if len(pictures) == 1:
        return pictures[0][0]
    width = sum(picture.width for picture, _ in pictures)
    line = pygame.Surface((width, max(picture.height + top for picture, top in pictures)), pygame.SRCALPHA)
    x = 0
    for picture, top in pictures:
        line.blit(picture, (x, top))
        x += picture.width
    return line


def _runs(text: str, pixels: int, bold: bool, file: str | None) -> list[TextRun]:
    """Only what the bundled font lacks is set in another, so the rest of the line keeps its look."""
    pixels = max(1, pixels)
    bundled = _bundled(bold)
    other = file or _best_font(text, bold)
    if file or other in (bundled, _bundled(bold=False)) or _reads_leftwards(text):
        return [TextRun(text, _font(other, pixels))]
    usual = _font(bundled, pixels)
    face = _bold_face(other) if bold else other
    fallback = _font(face, max(pixels, min(pixels + 2, LEGIBLE_PIXELS)))
    thickening = max(1, pixels // PIXELS_PER_THICKENING) if bold and face == other else 0
    return [
        TextRun("".join(run), usual) if has_glyph else TextRun("".join(run), fallback, thickening)
        for has_glyph, run in groupby(text, lambda each: each.isascii() or _has_glyph(bundled, each))
    ]


@cache
def _bold_face(path: str) -> str:
    family = next(name for name in FALLBACKS if pygame.font.match_font(name) == path)
    return pygame.font.match_font(family, bold=True) or path


def _reads_leftwards(text: str) -> bool:
    return any(bidirectional(each) in ("R", "AL") for each in text)


def _best_font(text: str, bold: bool) -> str:
    """The first of those that lack the fewest characters, so that one emoji does not spoil a whole line."""
    bundled = _bundled(bold)
    if text.isascii() or not _count_missing(bundled, text):
        return bundled
    missing = {}
    for path in (bundled, _bundled(bold=False), *_installed_fallbacks()):
        missing[path] = _count_missing(path, text)
        if not missing[path]:
            break
    return min(missing, key=missing.__getitem__)


def _count_missing(path: str, text: str) -> int:
    return sum(not _has_glyph(path, each) for each in text if not each.isascii())


@cache
def _has_glyph(path: str, character: str) -> bool:
    """A font draws whatever it lacks as it draws a code that is no character at all."""
    font = _font(path, 16)
    drawn = _picture(font, character, WHITE)
    missing = _picture(font, NONCHARACTER, WHITE)
    return pygame.image.tobytes(drawn, "RGBA") != pygame.image.tobytes(missing, "RGBA")


def find_system_fonts() -> None:
    """The first search is slow, so the window makes it in the background."""
    _installed_fallbacks()


@cache
def _installed_fallbacks() -> tuple[str, ...]:
    return tuple(_system_fonts())


def _system_fonts() -> Iterator[str]:
    for name in FALLBACKS:
        if path := pygame.font.match_font(name):
            yield path


@cache
def _bundled(bold: bool) -> str:
    # Found without importing Matplotlib, which would double the launch time.
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    fonts = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf"
    return str(fonts / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"))


@lru_cache(maxsize=64)
def _font(path: str, pixels: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(path, pixels)
