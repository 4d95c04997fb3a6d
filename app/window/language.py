"""The window's language. It is not part of the world, so no scene or take holds it."""

import os
import sys
from functools import partial

import pygame

from app.jobs import Jobs
from app.language import is_language_requested
from app.view import fonts
from app.view.missing_font import font_warning
from app.window.messages import Messages
from swinglab_language import current_language, tr
from swinglab_language.catalogues import (
    ENGLISH,
    choose_language,
    load_catalogue,
    matching_language,
)
from swinglab_language.names import current_language_name, language_name

LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # the first that is set decides


def choose_first_language() -> str:
    """The one that was asked for, or else the system's. Returns a warning if it cannot be drawn."""
    code = current_language() if is_language_requested() else system_language()
    warning = _missing_font_warning(code)
    choose_language(ENGLISH if warning else code)
    return warning


def system_language() -> str:
    """The first of the user's preferred languages that has a catalogue."""
    return next(filter(None, map(matching_language, _preferred_locales())), ENGLISH)


def switch_language(code: str, jobs: Jobs, messages: Messages) -> None:
    """The catalogue is loaded in the background."""

    def switch(_: object) -> None:
        choose_language(code)
        messages.say(tr("Language: {name}", name=current_language_name()))

    if warning := _missing_font_warning(code):
        messages.announce(warning, alarming=True)
    else:
        jobs.start(partial(load_catalogue, code), switch)


def _preferred_locales() -> list[str]:
    if sys.platform == "linux":  # where SDL ignores LC_ALL and LC_MESSAGES, and puts LANG before LANGUAGE
        return next(filter(None, map(os.environ.get, LOCALE_VARIABLES)), "").split(":")
    return [f"{each['language']}_{each['country'] or ''}" for each in pygame.system.get_pref_locales()]


def _missing_font_warning(code: str) -> str:  # not translated
    name = language_name(code)
    if fonts.has_font_for(name.own):
        return ""
    reason = font_warning(name.own) or f"no font for {name.english} is installed"
    return f"The window cannot use {name.english}: {reason}"
