"""Text as pictures: DejaVu Sans from Matplotlib's data, or a system font for scripts that it lacks."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from unicodedata import bidirectional, normalize

import pygame

from app.view.letters import drawable
from app.view.theme import Colour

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


class RenderedText(NamedTuple):
    surface: pygame.Surface
    middle: float  # how far down it the middle of a digit lies


@lru_cache(maxsize=1024)
def rendered(text: str, pixels: int, colour: Colour, bold: bool, file: str | None = None) -> RenderedText:
    """In the font of that `file`, if one is given."""
    runs = _runs(drawable(text), pixels, bold, file)
    ascent = max(font.get_ascent() for _, font in runs)
    pictures = [(_picture(font, run, colour), ascent - font.get_ascent()) for run, font in runs]
    return RenderedText(_joined(pictures), ascent - 0.365 * pixels)


@lru_cache(maxsize=4096)
def measured(text: str, pixels: int, bold: bool, file: str | None = None) -> int:
    return sum(font.size(run)[0] for run, font in _runs(drawable(text), pixels, bold, file))


@lru_cache(maxsize=256)
def wrapped(text: str, width: int, pixels: int, bold: bool, by_words: bool) -> tuple[str, ...]:
    return broken(text, lambda part: measured(part, pixels, bold), width, by_words)


def broken(text: str, width_of: Callable[[str], float], width: float, by_words: bool) -> tuple[str, ...]:
    """Lines no wider than `width`, broken between words where there are any."""
    lines = []
    while width_of(text) > width and len(text) > 1:
        fits = bisect_right(range(1, len(text)), width, key=lambda n: width_of(text[:n]))
        space = text.rfind(" ", 0, fits + 1) if by_words else -1
        cut = space if space > 0 else max(1, fits)
        lines.append(text[:cut].rstrip())
        text = text[cut:].lstrip()
    return (*lines, text)


@lru_cache(maxsize=64)
def has_font_for(text: str) -> bool:
    text = drawable(text)
    return not _count_missing(_best_font(text, bold=False), text)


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


def _runs(text: str, pixels: int, bold: bool, file: str | None) -> list[tuple[str, pygame.font.Font]]:
    """Only what the bundled font lacks is set in another, so the rest of the line keeps its look."""
    pixels = max(1, pixels)
    bundled = _bundled(bold)
    other = file or _best_font(text, bold)
    if file or other in (bundled, _bundled(bold=False)) or _reads_leftwards(text):
        return [(text, _font(other, pixels))]
    by_lack = groupby(text, lambda each: _count_missing(bundled, each))
    return [("".join(run), _font(other if lacks else bundled, pixels)) for lacks, run in by_lack]


def _reads_leftwards(text: str) -> bool:
    return any(bidirectional(each) in ("R", "AL") for each in text)


def _best_font(text: str, bold: bool) -> str:
    """The first of those that lack the fewest characters, so that one emoji does not spoil a whole line."""
    bundled = _bundled(bold)
    if text.isascii() or not _count_missing(bundled, text):
        return bundled
    return min([bundled, _bundled(bold=False), *_system_fonts()], key=lambda path: _count_missing(path, text))


def _count_missing(path: str, text: str) -> int:
    return sum(not _has_glyph(path, each) for each in text if not each.isascii())


@cache
def _has_glyph(path: str, character: str) -> bool:
    """A font draws whatever it lacks as it draws a code that is no character at all."""
    font = _font(path, 16)
    drawn = _picture(font, character, WHITE)
    missing = _picture(font, NONCHARACTER, WHITE)
    return pygame.image.tobytes(drawn, "RGBA") != pygame.image.tobytes(missing, "RGBA")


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
