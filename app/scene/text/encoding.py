"""Turning the bytes of a scene, a take or a table into text."""

import re
from math import inf

from app.scene.errors import SceneError, Warn
from swinglab_language import tr

UNICODE = ["utf_8", "utf_16", "utf_32"]  # the last two with a byte order mark
UNMARKED_UTF_16 = ["utf_16_le", "utf_16_be"]
WINDOWS = ["cp1252", "latin_1"]  # Latin-1 takes the five bytes that Windows-1252 leaves undefined
SHIFT_JIS = ["cp932"]  # as Japanese Excel saves it

# The first byte of kana and of common kanji. Windows-1252 has rare marks there, but for ’ and œ.
_JAPANESE_PAIR = re.compile(rb"[\x81-\x91\x93-\x9b][\x40-\xfc]")
JUDGED_START = 8192


def decode(content: bytes, warn: Warn, allow_shift_jis: bool = False) -> str:
    """The text, without a byte order mark. Raises SceneError if the bytes are not text."""
    from charset_normalizer import from_bytes  # here, so that --help does not wait for it

    # Almost any bytes are valid UTF-16, and left to choose the library takes UTF-8 with many symbols for it.
    wide = 0 in content[:4]
    # A lone degree sign is valid Shift JIS too, so that is offered only where a Japanese character shows.
    is_japanese = allow_shift_jis and _JAPANESE_PAIR.search(content, 0, JUDGED_START)
    narrow = SHIFT_JIS + WINDOWS if is_japanese else WINDOWS
    match = from_bytes(
        content,
        cp_isolation=UNICODE + (UNMARKED_UTF_16 if wide else narrow),
        steps=1,
        chunk_size=512 if wide else 0,  # with no sample to judge, valid UTF-8 wins however odd it looks
        threshold=inf,  # rows of symbols are still text
        preemptive_behaviour=False,  # a comment does not name the encoding
    ).best()
    if match is None:
        raise SceneError("", tr("is not a text file; save it as UTF-8"))
    if match.encoding in WINDOWS:
        warn(SceneError("", tr("is not UTF-8, so it is read as Windows-1252; save it as UTF-8")))
        return content.decode("cp1252", "replace")
    return str(match).lstrip("\ufeff")
