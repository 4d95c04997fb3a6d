"""The language that the user asks for, with --lang or SWINGLAB_LANG."""

import os

from app.scene.errors import SceneError
from swinglab_language import listed, tr
from swinglab_language.catalogues import ENGLISH, choose_language, languages, matching_language

OPTION = "--lang"
VARIABLE = "SWINGLAB_LANG"

_has_option = False


def use_requested_language(option: str | None) -> None:
    """The option comes before the variable. With neither, the language is English."""
    global _has_option
    _has_option = option is not None
    key, name = (VARIABLE, os.environ.get(VARIABLE) or ENGLISH) if option is None else (OPTION, option)
    code = matching_language(name)
    choose_language(code or ENGLISH)
    if code is None:
        reason = tr("there is no such language. The languages are {codes}.", codes=listed(languages()))
        raise SceneError(key, reason, name)


def is_language_requested() -> bool:
    """If none is, the window follows the system's language."""
    return _has_option or bool(os.environ.get(VARIABLE))
