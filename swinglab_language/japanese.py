"""Telling Japanese text from other text, since it needs a font of its own."""

import re

# Punctuation and kana, kanji, and the full-width and half-width forms.
JAPANESE = re.compile("[\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f]")


def has_japanese(text: str) -> bool:
    return JAPANESE.search(text) is not None
