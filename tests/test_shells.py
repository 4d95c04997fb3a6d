"""Every example can be typed as it stands in bash, zsh, PowerShell 5.1 and cmd."""

import re

import pytest

from tests.examples import PAGES, PRESETS, ROOT, SOURCES, examples_in

# Only signs that no shell reads. zsh expands a leading =, and PowerShell splits -a.b in two.
BARE = r"[\w./][\w./:=+-]*|--?[a-z][\w-]*|-[\d.]+"
# In double quotes, bash still reads $ ` \ and !, PowerShell $ ` and curly quotes, and cmd %.
QUOTED = r'"[^"$`\\!%“”„]+"'
WORD = f"(?:{BARE}|{QUOTED})"
# cmd ends a program's name at a slash, and only bash and zsh set a variable in front of it.
FIRST_WORD = r"[\w-]+"


def is_portable(example):
    return bool(re.fullmatch(rf"{FIRST_WORD}(?: +{WORD})*", example))


def test_every_example_is_portable():
    found = [(file, each) for file in PAGES + SOURCES + PRESETS for each in examples_in(file)]
    assert len(found) > 150
    assert [f"{file.relative_to(ROOT)}: {each}" for file, each in found if not is_portable(each)] == []


def test_what_some_shell_would_change_is_refused():
    faults = ["'a b'", "q=[1]", "1,2", "r^4", "k*r", "sin(a)", "@a", "# why", "> a", "&& a", "a;b", "~/a"]
    faults += ["\\", "-o.png", '"a="b""', '"$a"', '"5%"', '"a!"', '""']
    assert [each for each in faults if is_portable(f"swinglab play {each}")] == []
    assert not is_portable("A=1 pytest") and not is_portable(".venv/bin/swinglab play")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("block.md", "```sh\nswinglab play --set q=[1]\n```"),
        ("output.md", "```console\n$ swinglab play --set q=[1]\nSaved\n```"),
        ("span.md", "Try `--set q=[1]`."),
        ("help.py", '"""Examples:\n  swinglab play --set q=[1]\n"""'),
        ("message.py", 'say(f"{reason}; add --set q=[1].")'),
        ("preset.toml", "# swinglab play --set q=[1]"),
    ],
)
def test_an_example_is_found_wherever_it_stands(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    (example,) = examples_in(tmp_path / name)
    assert example.endswith("--set q=[1]")
