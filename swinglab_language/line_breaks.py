"""Breaking text into lines: at spaces, and beside Japanese characters by the rules of kinsoku."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise

from swinglab_language.japanese import JAPANESE, has_japanese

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

# A Japanese phrase ends with punctuation, or with a particle or a verb's ending that no hiragana follows.
_AFTER_A_PHRASE = "(?:(?<=[、。！？：])|(?<=[はがをにでとのへもやてたらばくるなか])(?![ぁ-ゖ]))"
PHRASE_REACH = 6  # how many characters a line may give up, so that it ends with a phrase

# Places where a line may end.
_BETWEEN_PHRASES = re.compile(f"{_ALLOWED}(?:(?= )|{_AFTER_A_PHRASE}{_BESIDE_JAPANESE})")
_BETWEEN_WORDS = re.compile(f"{_ALLOWED}(?:(?= )|{_BESIDE_JAPANESE})")
_WITHIN_A_WORD = re.compile(_ALLOWED)


def broken(
    text: str, width_of: Callable[[str], float], width: float, by_words: bool = True
) -> tuple[str, ...]:
    """Lines no wider than `width`. A word is cut only if it needs more than a whole line.

    Japanese may break between most characters. It breaks between phrases if that takes no more lines.
    """

    def lines_by(last_break: Callable[[str, int], int]) -> tuple[str, ...]:
        lines, rest = [], text
        while width_of(rest) > width and len(rest) > 1:
            fits = max(1, bisect_right(range(1, len(rest)), width, key=lambda n: width_of(rest[:n])))
            cut = last_break(rest, fits) if by_words else fits
            lines.append(rest[:cut].rstrip())
            rest = rest[cut:].lstrip()
        return (*lines, rest)

    ways = (_last_phrase_break, _last_break) if by_words and has_japanese(text) else (_last_break,)
    return min(map(lines_by, ways), key=len)


def count_split_phrases(lines: Sequence[str]) -> int:
    return sum(not _BETWEEN_PHRASES.match(line + following, len(line)) for line, following in pairwise(lines))


def _last_phrase_break(text: str, latest: int) -> int:
    near = range(latest, max(0, latest - PHRASE_REACH - 1), -1)
    return next((cut for cut in near if _BETWEEN_PHRASES.match(text, cut)), _last_break(text, latest))


def _last_break(text: str, latest: int) -> int:
    for place in (_BETWEEN_WORDS, _WITHIN_A_WORD):
        for cut in range(latest, 0, -1):
            if place.match(text, cut):
                return cut
    return latest
