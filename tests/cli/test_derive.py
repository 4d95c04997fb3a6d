import json
from pathlib import Path

import pytest

from tests.cli.invoke import swinglab


def test_the_python_module_holds_the_scenes_numbers():
    scene = "cart-pole --set parameters.M=5 --set 'start.v=[1, 2]'"
    module = {}
    exec(swinglab(f"derive {scene} --format python").stdout, module)
    terms = json.loads(swinglab(f"terms {scene} --json").stdout)
    assert module["acceleration"](terms["q"], terms["v"]) == pytest.approx(terms["acceleration"], abs=1e-12)


@pytest.mark.parametrize(
    ("form", "start"), [("text", "Kapitza's"), ("Markdown", "# Kapitza's"), ("latex", r"\documentclass")]
)
def test_each_format_goes_to_standard_output(form, start):
    assert swinglab(f"derive kapitza --format {form}").stdout.startswith(start)


def test_an_unknown_format_is_refused():
    result = swinglab("derive classic --format pdf")
    assert result.exit_code == 2
    assert '--format = "pdf": use one of text' in result.stderr


def test_without_gravity_a_cyclic_coordinate_shows_as_one():
    assert "∂ℒ/∂θ = 0\n" not in swinglab("derive elastic").stdout
    assert "∂ℒ/∂θ = 0\n" in swinglab("derive elastic --set parameters.g=0").stdout


@pytest.mark.parametrize(
    ("name", "form"), [("a.txt", "text"), ("a.TEX", "latex"), ("a.md", "markdown"), ("a.py", "python")]
)
def test_a_file_is_utf_8_in_the_format_of_its_extension(name, form):
    result = swinglab(f"derive elastic -o {name}")
    assert (result.exit_code, result.stdout) == (0, "")
    assert Path(name).read_text("utf-8") == swinglab(f"derive elastic --format {form}").stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o a.txt", "--force"),
        ("-o a.pdf", ".txt or .tex or .md or .py"),
        ("-o a.txt --force --format latex", "a.txt is a name for text"),
    ],
)
def test_a_refused_output_changes_nothing(options, message):
    Path("a.txt").write_text("earlier")
    result = swinglab(f"derive elastic {options}")
    assert result.exit_code == 2
    assert message in result.stderr
    assert [each.read_text("utf-8") for each in Path().iterdir()] == ["earlier"]


def test_force_replaces_the_file():
    Path("a.tex").write_text("earlier")
    assert swinglab("derive elastic -o a.tex --format latex --force").exit_code == 0
    assert Path("a.tex").read_text("utf-8").startswith(r"\documentclass")


def test_the_textbook_form_follows_the_scene_and_is_no_python_module():
    assert "τ" not in swinglab("derive arm --textbook").stdout
    assert r"Q_{2} = {\tau}_{2}" in swinglab("derive reach --textbook --format markdown").stdout
    refused = swinglab("derive classic --textbook --format python")
    assert refused.exit_code == 2 and "--textbook" in refused.stderr
