"""Breaking text into lines: at spaces, and beside Japanese characters by the rules of kinsoku."""

import re
from bisect import bisect_right
from collections.abc import Callable

from swinglab_language.japanese import JAPANESE

NEVER_FIRST = (
    "、。，．・：；？！）］｝」』】〕〉》ー〜～々ゝゞヽヾ％ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ"
)
NEVER_LAST = "（［｛「『【〔〈《"

# Latin punctuation clings to the Japanese beside it, but may follow a space, as in "a .take file".
_LATIN_CLOSING = re.escape(".,:;?!)]}%…”’'\"")
_LATIN_OPENING = re.escape("([{“‘'\"")
_FULL_WIDTH_WORD = "[０-９Ａ-Ｚａ-ｚ．]"

_ALLOWED = f"(?<![ {NEVER_LAST}])(?! *[{NEVER_FIRST}])"
_BESIDE_JAPANESE = (
    f"(?:(?<={JAPANESE.pattern})|(?={JAPANESE.pattern}))"
    f"(?<![0-9０-９{_LATIN_OPENING}])(?![{_LATIN_CLOSING}\u3099\u309a])"  # a number stays with its unit
    f"(?!(?<={_FULL_WIDTH_WORD}){_FULL_WIDTH_WORD})"
)

# Places where a line may end.
_BETWEEN_WORDS = re.compile(f"{_ALLOWED}(?:(?= )|{_BESIDE_JAPANESE})")
_WITHIN_A_WORD = re.compile(_ALLOWED)


def broken(
    text: str, width_of: Callable[[str], float], width: float, by_words: bool = True
) -> tuple[str, ...]:
    """Lines no wider than `width`. A word is cut only if it needs more than a whole line."""
    lines = []
    while width_of(text) > width and len(text) > 1:
        fits = max(1, bisect_right(range(1, len(text)), width, key=lambda n: width_of(text[:n])))
        cut = _last_break(text, fits) if by_words else fits
        lines.append(text[:cut].rstrip())
        text = text[cut:].lstrip()
    return (*lines, text)


def _last_break(text: str, latest: int) -> int:
    for place in (_BETWEEN_WORDS, _WITHIN_A_WORD):
        for cut in range(latest, 0, -1):
            if place.match(text, cut):
                return cut
    return latest
