"""Matching the names people type: letter case, hyphens, underscores and spaces do not matter."""

import re
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches
from functools import lru_cache

from swinglab_language import tr

OTHER_SPELLINGS = {"center": "centre", "color": "colour", "colors": "colours", "colorby": "colourby"}


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    plain = re.sub(r"[\s_\-\u2010-\u2015\u2212]", "", unicodedata.normalize("NFKC", name).casefold())
    return OTHER_SPELLINGS.get(plain, plain)


def matching(name: str, known: Collection[str]) -> str | None:
    """The known name that is meant. An exact match wins, so names may differ by case alone."""
    if name in known:
        return name
    wanted = folded(name)
    return next((each for each in known if folded(each) == wanted), None)


def suggestion(name: str, known: Collection[str]) -> str:
    """What to say about a name that matches nothing."""
    spellings = {folded(each): each for each in known}
    close = get_close_matches(folded(name)[:50], spellings, n=1, cutoff=0.65)
    choices = ", ".join(known)
    if close:
        return tr("did you mean {name}? The choices are {choices}", name=spellings[close[0]], choices=choices)
    return tr("use one of {choices}", choices=choices)
