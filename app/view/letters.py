"""Text made ready for a font."""

import unicodedata

# These choose the look of the character before them, which only a colour emoji font can do.
VARIATION_SELECTORS = (*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0))
SKIN_TONES = range(0x1F3FB, 0x1F400)
MODIFIERS = frozenset(map(chr, (*VARIATION_SELECTORS, *SKIN_TONES)))


def drawable(text: str) -> str:
    """Accents are joined to their letters. What has no shape of its own is dropped, or becomes a space."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(map(_drawn_as, unicodedata.normalize("NFC", text)))


def _drawn_as(character: str) -> str:
    if character in MODIFIERS or unicodedata.category(character) == "Cf":  # not translated
        return ""
    return character if character.isprintable() else " "
