import json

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
