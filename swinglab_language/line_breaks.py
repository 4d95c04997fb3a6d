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
# After a space or Japanese punctuation, or between a Japanese word's ending and the next word.
_AFTER_A_WORD = re.compile(rf"(?:(?<=[、。])|(?<=[ ぁ-ん])(?![ぁ-ん]))(?![ {NEVER_FIRST}])")


def broken(
    text: str, width_of: Callable[[str], float], width: float, by_words: bool = True
) -> tuple[str, ...]:
    """Lines no wider than `width`. A word is cut only if it needs more than a whole line.

    Japanese may break between most characters. It breaks between phrases if that takes no more lines.
    """
    if not by_words:
        return _lines(text, width_of, width, lambda _, latest: latest)
    ways = (_last_phrase_break, _last_break) if has_japanese(text) else (_last_break,)
    return min((_lines(text, width_of, width, way) for way in ways), key=len)


def broken_keeping_words(text: str, width_of: Callable[[str], float], width: float) -> tuple[str, ...]:
    """A word that is wider than a line stays whole. That suits a terminal, where paths are copied."""
    return _lines(text.rstrip(), width_of, width, _break_after_word)


def _lines(
    text: str, width_of: Callable[[str], float], width: float, line_end: Callable[[str, int], int]
) -> tuple[str, ...]:
    """`line_end` is given the rest of the text, and how many of its characters fit."""
    lines = []
    while width_of(text) > width:
        fits = max(1, bisect_right(range(1, len(text)), width, key=lambda n: width_of(text[:n])))
        cut = line_end(text, fits)
        if cut >= len(text):
            break
        lines.append(text[:cut].rstrip())
        text = text[cut:].lstrip()
    return (*lines, text)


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


def _break_after_word(text: str, latest: int) -> int:
    cuts = [*(place.start() for place in _AFTER_A_WORD.finditer(text)), len(text)]
    return max((cut for cut in cuts if len(text[:cut].rstrip()) <= latest), default=cuts[0])
