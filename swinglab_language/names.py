"""What each language is called. Its catalogue says so, in the translation of the word "English"."""

import re
from functools import cache
from typing import NamedTuple

from swinglab_language import tr_in
from swinglab_language.catalogues import ENGLISH, FOLDER

# not translated
OWN_NAME = re.compile(r'^msgctxt "the name of this language"\s+msgid "English"\s+msgstr "(.+)"', re.MULTILINE)
ENGLISH_NAME = re.compile(r'^"Language-Team: (\w[^<\\]*)', re.MULTILINE)


class LanguageName(NamedTuple):
    own: str
    english: str


def current_language_name() -> str:
    return tr_in("the name of this language", "English")


@cache
def language_name(code: str) -> LanguageName:
    """The file is only searched, as loading a whole catalogue would hold up the window."""
    if code == ENGLISH:
        return LanguageName("English", "English")
    text = (FOLDER / f"{code}.po").read_text("utf-8")
    own, english = OWN_NAME.search(text), ENGLISH_NAME.search(text)
    return LanguageName(own[1] if own else code, english[1].strip() if english else code)
