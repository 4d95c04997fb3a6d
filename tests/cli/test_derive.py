import json

import pytest
from typer.testing import CliRunner

from app.cli.program import program


def swinglab(*words):
    return CliRunner().invoke(program, words, catch_exceptions=False)


def test_the_python_module_holds_the_scenes_numbers():
    scene, module = ("cart-pole", "--set", "parameters.M=5", "--set", "start.v=[1, 2]"), {}
    exec(swinglab("derive", *scene, "--format", "python").stdout, module)
    terms = json.loads(swinglab("terms", *scene, "--json").stdout)
    assert module["acceleration"](terms["q"], terms["v"]) == pytest.approx(terms["acceleration"], abs=1e-12)


@pytest.mark.parametrize(
    ("form", "start"), [("text", "Kapitza's"), ("Markdown", "# Kapitza's"), ("latex", r"\documentclass")]
)
def test_each_format_goes_to_standard_output(form, start):
    assert swinglab("derive", "kapitza", "--format", form).stdout.startswith(start)


def test_an_unknown_format_is_refused():
    result = swinglab("derive", "classic", "--format", "pdf")
    assert result.exit_code == 2 and '--format = "pdf": use one of text' in result.stderr


def test_without_gravity_a_cyclic_coordinate_shows_as_one():
    assert "∂ℒ/∂θ = 0\n" not in swinglab("derive", "elastic").stdout
    assert "∂ℒ/∂θ = 0\n" in swinglab("derive", "elastic", "--set", "parameters.g=0").stdout
