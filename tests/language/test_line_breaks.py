import random
import re
import textwrap

import pytest
from rich.cells import cell_len

from swinglab_language.line_breaks import broken

JAPANESE = [
    "振り子",
    "の",
    "エネルギー",
    "ジャンプ",
    "ちょっと",
    "は、",
    "です。",
    "「黒板」",
    "（角度）。",
    "力・熱",
]
LATIN = ["rk4", "0.25", "1,000", "start.q1", " Ctrl+S ", " (rad) ", " .take ", "１２０"]
WORD = re.compile("[0-9A-Za-z０-９][0-9A-Za-z０-９.,+]*")


@pytest.mark.parametrize("seed", range(5))
def test_mixed_text_breaks_by_japanese_rules(seed):
    chance = random.Random(seed)
    for _ in range(40):
        text = "".join(chance.choice([*LATIN, ""]) + chance.choice(JAPANESE) for _ in range(20)).strip()
        width = chance.randrange(18, 60)
        lines = broken(text, cell_len, width)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert [word for line in lines for word in WORD.findall(line)] == WORD.findall(text)
        for line in lines:
            assert cell_len(line) <= width
            assert line[0] not in "」。、）ー・ャょっ"
            assert line[-1] not in "「（"
        assert all(cell_len(line) > width - 16 for line in lines[:-1])


def test_english_breaks_at_spaces_as_textwrap_does():
    chance = random.Random(0)
    for width in range(10, 60):
        text = " ".join(chance.choices(["a", "rod,", "(swings)", ".take", "pi/2", "well-known"], k=30))
        assert list(broken(text, len, width)) == textwrap.wrap(text, width, break_on_hyphens=False)


@pytest.mark.parametrize(
    ("text", "width", "lines"),
    [
        ("E で振り子を増やします", 14, ("E で振り子を", "増やします")),
        ("違いが、未来を変える", 12, ("違いが、", "未来を変える")),
        ("違いが、未来を変える", 10, ("違いが、未", "来を変える")),  # whole phrases would take three lines
        ("これは「振り子」。", 8, ("これは", "「振り", "子」。")),
        ("角度は120度", 9, ("角度は", "120度")),
        ("abcdef。", 6, ("abcde", "f。")),
        ("。。。", 1, ("。", "。", "。")),
    ],
)
def test_examples(text, width, lines):
    assert broken(text, cell_len, width) == lines
