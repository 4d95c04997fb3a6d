"""The font of a film's words: the maker's own, with the window's fonts for any characters that it lacks."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import groupby
from os.path import expanduser, isfile
from pathlib import Path
from re import findall
from string import digits
from typing import NamedTuple

from app.scene.errors import SceneError
from app.scene.text.names import matching
from app.view import fonts
from app.view.letters import drawable
from swinglab_language import alternatives, tr

FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")


class TextPiece(NamedTuple):
    """Characters that one font draws. Lengths are in pixels."""

    text: str
    font_file: str | None  # None leaves the choice to the window's fonts
    width: int  # of the room that it is centred in


@dataclass(frozen=True)
class Typeface:
    """Two font files. With none, it is the window's own."""

    regular: str | None = None
    bold: str | None = None

    def pieces(self, text: str, pixels: int, bold: bool, even_digits: bool = False) -> list[TextPiece]:
        """With `even_digits` all digits are equally wide, so that a changing number does not shake."""
        pieces = []
        for run, file in self._runs(text, bold):
            for part in findall(r"[0-9]|[^0-9]+", run) if even_digits else [run]:
                alike = digits if even_digits and part in digits else [part]
                width = max(fonts.measured(each, pixels, bold, file) for each in alike)
                pieces.append(TextPiece(part, file, width))
        return pieces

    def can_draw(self, text: str, bold: bool) -> bool:
        return all(file or fonts.has_font_for(run) for run, file in self._runs(text, bold))

    def _runs(self, text: str, bold: bool) -> Iterator[tuple[str, str | None]]:
        file = self.bold if bold else self.regular
        codes = _character_codes(file) if file else frozenset()
        for has_them, run in groupby(drawable(text), lambda each: ord(each) in codes):
            yield "".join(run), file if has_them else None


@lru_cache(maxsize=8)
def typeface_named(name: str | None) -> Typeface:
    """Of a font file or an installed family. Raises SceneError if there is no such font."""
    if not name:
        return Typeface()
    file = expanduser(name)  # noqa: PTH111 - which never raises
    if isfile(file):  # noqa: PTH113 - likewise
        typeface = Typeface(file, file)
    elif name.lower().endswith(FONT_SUFFIXES) or len(Path(name).parts) > 1:
        raise SceneError("film.font", tr("no such file"), name)
    else:
        typeface = _installed(name)
    if not (_character_codes(typeface.regular) and _character_codes(typeface.bold)):
        raise SceneError("film.font", tr("cannot be read as a font; give a TrueType or OpenType file"), name)
    return typeface


def _installed(name: str) -> Typeface:
    """Matplotlib knows fonts by their families on every system, which pygame does not."""
    from matplotlib.font_manager import FontProperties, findfont

    from app.export.figures.style import installed_families

    families = installed_families()
    family = matching(name, families)
    if family is None:
        close = get_close_matches(name.title(), families, n=3)
        if close:
            reason = tr(
                "no such font is installed; did you mean {names}?",
                names=alternatives(close),
            )
        else:
            reason = tr("no such font is installed; give a family's name, or a font file")
        raise SceneError("film.font", reason, name)
    regular, bold = (findfont(FontProperties(family=[family], weight=each)) for each in ("normal", "bold"))
    return Typeface(str(regular), str(bold))


@cache
def _character_codes(file: str) -> frozenset[int]:
    """Empty if the file is no font, or has only bitmaps of fixed sizes."""
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(file)
    except (OSError, RuntimeError, ValueError):
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())
