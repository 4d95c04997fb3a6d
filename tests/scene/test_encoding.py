import random

import pytest

from app.scene.errors import SceneError
from app.scene.text.encoding import decode
from app.scene.text.syntax import parse

HEAD = 'system = "double-pendulum"\n'
TITLES = ["x", "°", "二重振り子", "🎉🎉🎉🚀", "Ã©Ã¨ â€œ Â°", "═" * 60, "→←±×÷§¶" * 9, "coding: cp1252 é"]
TEXTS = [text for title in TITLES for text in (f'title="{title}"\n{HEAD}', f"{HEAD * 200}# {title}")]
MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("encoding", MARKED)
def test_unicode_with_a_mark_is_read_without_a_warning(encoding):
    for text in ("", *TEXTS):
        assert decode(f"\ufeff{text}".encode(encoding), pytest.fail) == text


@pytest.mark.parametrize("encoding", MARKED[:3])
def test_unicode_with_no_mark_is_read_without_a_warning(encoding):
    for text in ("", HEAD, *TEXTS):
        assert decode(text.encode(encoding), pytest.fail) == text


@pytest.mark.parametrize(
    ("content", "text"), [(b"\xb0", "°"), (b"# 90\xb0 ", "# 90° "), (b"\x80 \x81", "€ \ufffd")]
)
def test_other_text_is_read_as_windows_1252_with_a_warning(content, text):
    warnings = []
    assert decode(content, warnings.append) == text
    assert len(warnings) == 1
    assert "Windows-1252" in str(warnings[0])


def test_zeros_left_at_the_end_by_a_crash_do_not_hide_the_text():
    text = HEAD * 40 + "\0" * 4096
    assert decode(text.encode(), pytest.fail) == text


def test_binary_data_is_refused():
    with pytest.raises(SceneError, match="is not a text file"):
        parse(random.Random(1).randbytes(5000), lambda warning: None)
