"""A derivation's prose in Japanese."""

import pickle
import re

import pytest
from rich.cells import cell_len

from physics import Chain, Link, TelescopicArm
from physics.symbolic.formats import COLUMNS, derive, derive_textbook
from physics.symbolic.simplifications import Simplifications
from physics.symbolic.textbook import Textbook
from swinglab_language.catalogues import choose_language

ARM = TelescopicArm(k=5, c1=0.1)


@pytest.mark.parametrize("write", [derive, derive_textbook])
def test_the_text_is_all_japanese_and_breaks_by_its_rules(write):
    choose_language("ja")
    text = write(ARM)
    assert "ラグランジアン" in text
    assert set(re.findall("[A-Za-z]{3,}", text)) <= {"sin", "cos", "abs", "sign", "sgn", *ARM.values}
    for line in text.splitlines():
        assert cell_len(line) <= COLUMNS
        assert not line.startswith(("。", "、", "」", "）"))


def test_no_markdown_formula_touches_japanese():
    choose_language("ja")
    text = derive_textbook(ARM, "markdown")
    assert "、 $" in text
    assert not re.search(r"[^\x00-\xff]\$|\$[^\x00-\xff]", text)


def test_the_python_module_stays_in_english():
    english = derive(ARM, "python")
    choose_language("ja")
    assert derive(ARM, "python") == english


def test_a_stored_note_follows_the_language():
    pendulum = Chain([Link()] * 2)
    section = next(Textbook(pendulum, Simplifications.of(pendulum)).sections())
    note = pickle.loads(pickle.dumps(section.note))
    assert note.text.startswith("The coordinates are θ₁ and θ₂. Here")
    choose_language("ja")
    assert note.text.startswith("一般化座標は θ₁、θ₂ です。ここでは")
