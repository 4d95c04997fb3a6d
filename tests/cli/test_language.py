"""Commands in another language. Most tests use a made-up one, which wraps every text in wide brackets."""

import io
import json
import sys
from gettext import NullTranslations

import pytest
from rich.cells import cell_len

from app.cli.program import COMMANDS, program
from app.language import is_language_requested
from swinglab_language import catalogues, current_language
from swinglab_language.columns import wrapped
from tests.cli.invoke import swinglab
from tests.language.texts import help_texts

WORDS = {"mode": "モード", "omega (rad/s)": "角振動数", "period (s)": "周期"}


class Bracketed(NullTranslations):
    def gettext(self, message):
        return WORDS.get(message, f"「{message}」")

    def pgettext(self, context, message):
        return self.gettext(message)


@pytest.fixture(autouse=True)
def made_up_language(monkeypatch):
    known = {"en": NullTranslations(), "xx": Bracketed()}
    monkeypatch.setattr(catalogues, "_catalogue", known.__getitem__)
    monkeypatch.setattr(catalogues, "languages", lambda: tuple(known))
    monkeypatch.setattr("app.language.languages", lambda: tuple(known))


@pytest.mark.parametrize(
    ("line", "variable", "language", "is_requested"),
    [
        ("scenes", "", "en", False),
        ("scenes", "xx_YY.UTF-8", "xx", True),
        ("--lang xx scenes", "", "xx", True),
        ("scenes --lang=XX", "", "xx", True),
        ("scenes --lang en", "xx", "en", True),
        ("scenes --lang xx", "nonsense", "xx", True),
    ],
)
def test_only_the_option_and_the_variable_choose(monkeypatch, line, variable, language, is_requested):
    monkeypatch.setenv("SWINGLAB_LANG", variable)
    monkeypatch.setenv("LC_ALL", "xx_YY.UTF-8")
    result = swinglab(line)
    assert result.exit_code == 0
    assert ("「" in result.stdout) == (language == "xx")
    assert is_language_requested() == is_requested


def test_the_option_alone_opens_the_window(monkeypatch):
    opened = []
    monkeypatch.setattr("app.window.play.play", lambda *_: opened.append(current_language()) or True)
    assert swinglab("--lang xx").exit_code == 0
    assert opened == ["xx"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("scenes --lang de", '--lang = "de"'), ("scenes --lang", '--lang = ""'), ("scenes", "SWINGLAB_LANG")],
)
def test_an_unknown_language_is_refused_with_the_known_ones(monkeypatch, line, cause):
    monkeypatch.setenv("SWINGLAB_LANG", "de")
    result = swinglab(line)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert "en and xx" in result.stderr


def test_the_help_shows_each_text_that_a_translator_is_given_and_keeps_its_examples():
    names = ["", *(command.__name__ for command in COMMANDS)]
    pages = [swinglab(f"{name} --help --lang xx").stdout for name in names]
    assert all("--lang CODE" in page for page in pages)
    shown = "".join("".join(pages).split())
    for each in help_texts():
        assert "".join(f"「{each.text}」".split()) in shown
    assert "\n    swinglab simulate classic --until 15 -o run.csv\n" in pages[0]


def test_japanese_lines_fit_and_begin_with_neither_punctuation_nor_a_particle():
    text = "表の列は value,q1 で、角度の範囲は -pi から pi までです。「黒板」と同じように、項を省きます。" * 2
    for width in range(22, 60):
        lines = wrapped(text, width)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert all(cell_len(line) <= width and line[0] not in "、。」でとを" for line in lines)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("modes", "「Missing argument 'SCENE'.」"),
        ("simulate classic", "「Missing option '--until'"),
        ("simulate classic --until", "「Option '--until' requires an argument.」"),
        ("dance", "「No such command 'dance'.」"),
    ],
)
def test_a_mistake_in_the_command_line_is_translated(line, message):
    result = swinglab(f"--lang xx {line}")
    assert result.exit_code == 2
    assert result.stderr.startswith("「Usage: ")
    assert message in result.stderr


@pytest.mark.parametrize(
    "line",
    [
        "modes classic --set parameters.b1=0.1 --json",
        "linearise reach --json",
        "terms arm --json",
        "simulate classic --until 0.1",
        "derive classic --format python",
    ],
)
def test_output_for_programs_is_the_same_in_every_language(line):
    english = swinglab(line)
    assert english.exit_code == 0
    assert swinglab(f"{line} --lang xx").stdout_bytes == english.stdout_bytes
    if line.startswith("modes"):
        assert json.loads(english.stdout)["notes"]


def test_a_table_with_wide_characters_lines_up():
    table = swinglab("modes classic --lang xx").stdout.splitlines()[-3:]
    assert table[0].startswith("モード")
    assert len({cell_len(line) for line in table}) == 1


def test_a_terminal_that_lacks_the_characters_is_told_what_to_do(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), "latin-1", errors="backslashreplace")
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.setattr(sys, "stderr", terminal)
    with pytest.raises(SystemExit) as ended:
        program(["--lang", "xx", "--help"], prog_name="swinglab")
    assert ended.value.code == 0
    assert b"Set the terminal to UTF-8" in terminal.buffer.getvalue()
