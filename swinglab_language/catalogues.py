"""The gettext catalogues, which are the .po files in this folder, and the one that is in use."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

ENGLISH = "en"
FOLDER = Path(__file__).parent

_chosen = ENGLISH
_needs_english = ContextVar("needs_english", default=False)


@cache
def languages() -> tuple[str, ...]:
    """Their codes, English first."""
    return ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po"))


def matching_language(name: str) -> str | None:
    """For a name such as ja, JA, ja-JP or ja_JP.UTF-8."""
    wanted = name.strip().partition(".")[0].replace("-", "_").casefold()
    known = {code.casefold(): code for code in languages()}
    return known.get(wanted) or known.get(wanted.partition("_")[0])


def choose_language(code: str) -> None:
    """For the whole process. The code must be one of `languages`."""
    global _chosen
    load_catalogue(code)
    _chosen = code


def load_catalogue(code: str) -> None:
    """It takes a moment, so the window does this in the background before it switches."""
    _catalogue(code)


def current_language() -> str:
    return ENGLISH if _needs_english.get() else _chosen


def current_catalogue() -> NullTranslations:
    return _catalogue(current_language())


@contextmanager
def in_english() -> Iterator[None]:
    """For text that programs read, such as JSON and saved scenes. Other threads are not affected."""
    token = _needs_english.set(True)
    try:
        yield
    finally:
        _needs_english.reset(token)


@cache
def _catalogue(code: str) -> NullTranslations:
    """It is compiled in memory, so a corrected .po file needs no build step."""
    if code == ENGLISH:
        return NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with (FOLDER / f"{code}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return GNUTranslations(compiled)
