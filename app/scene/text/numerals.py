"""Numbers as keyboards, word processors and other countries write them."""

import re
import unicodedata

from app.scene.errors import SceneError
from physics.formulas.signs import FRACTION, LOOKALIKES, SUPERSCRIPT
from swinglab_language import tr

# Digits with whatever might separate them. `read_numeral` decides what the separators mean.
NUMERAL = re.compile(r"(?:\d+(?:[.,'_]\d+| \d{3}(?!\d))*\.?|[.,]\d+)(?:[eE][+-]?\d+)?")

# A whole number as much of Europe groups it, and a fraction to everyone else.
DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")

_PLAIN = re.compile(r"(\d+(_\d+)*)?([.,](\d+(_\d+)*)?)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<gap>[ ,.'])\d{3}(?:(?P=gap)\d{3})*(?:(?!(?P=gap))[.,]\d+)?")

# What the keys for signs give while a Japanese keyboard is typing words.
_KANA_SIGNS = {r"(?<![ァ-ヶｦ-ﾟ])[ーｰ]": "-", r"(?<=\d)。(?=\d)": ".", r"(?<=\d)[゜ﾟ]": "°", "[・･]": "*"}
_LIST_SIGNS = str.maketrans({"，": ",", "、": ", ", "；": ";", "［": "[", "］": "]", "「": "[", "」": "]"})


def in_plain_signs(text: str) -> str:
    """The text with ASCII digits and operators.

    Unicode's own folding would turn 10² into 102 and 1½ into 11/2, so those are spelt out first.
    """
    if not text.isascii():
        for typed, meant in _KANA_SIGNS.items():
            text = re.sub(typed, meant, text)
    text = re.sub(SUPERSCRIPT, lambda power: f"^{_folded(power[0])}", text)
    text = re.sub(rf"(?<![\d.,])(\d+) ?({FRACTION})", r"(\1+\2)", text)
    text = re.sub(FRACTION, lambda fraction: f"({_folded(fraction[0])})", text)
    text = "".join(map(_plain_sign, text.translate(LOOKALIKES))).translate(LOOKALIKES)
    text = unicodedata.normalize("NFC", text)  # half-width kana come as a letter and its mark
    return " ".join(text.split()).replace("**", "^")


def in_plain_list_signs(text: str) -> str:
    """The text with ASCII brackets and separators."""
    return text.translate(_LIST_SIGNS)


def read_numeral(text: str) -> float:
    """The value of a match of NUMERAL."""
    digits, _, exponent = text.lower().partition("e")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        as_thousands = digits.replace(",", "")
        as_fraction = digits.replace(",", ".").rstrip("0").rstrip(".")
        raise SceneError(
            "",
            tr(
                "the comma is ambiguous; write {as_thousands} or {as_fraction}",
                as_thousands=as_thousands,
                as_fraction=as_fraction,
            ),
        )
    if not _PLAIN.fullmatch(digits):
        grouped = _GROUPED.fullmatch(digits)
        if not grouped:
            raise SceneError("", tr("{text} is not one number; write it like 1234.5", text=text))
        digits = digits.replace(grouped["gap"], "")
    number = float(f"{digits.replace(',', '.')}e{exponent or 0}")
    if number == 0 and re.search("[1-9]", digits):
        raise SceneError("", tr("is too small to tell from 0"))
    return number


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _plain_sign(sign: str) -> str:
    if sign.isdecimal():
        return str(int(sign))
    # Subscripts, circled numbers and the like are not digits of the number beside them.
    return sign if sign.isnumeric() else _folded(sign)
