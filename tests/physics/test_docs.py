import doctest
from pathlib import Path

import pytest

import physics

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    "page", ["mechanics.md", "python.md", "custom.md", "modes.md", "control.md", "fitting.md"]
)
def test_the_manuals_examples_give_what_it_says(page):
    failed, attempted = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert attempted > 0
    assert failed == 0


def test_the_packages_own_example():
    assert doctest.testmod(physics) == (0, 3)
