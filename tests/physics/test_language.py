"""Labels and notes stay English in the data, and are translated when they are shown."""

import pickle

import pytest

import physics
from swinglab_language import tr
from swinglab_language.catalogues import choose_language


@pytest.fixture(autouse=True)
def japanese():
    choose_language("ja")


def test_a_numbered_label_is_translated_only_when_it_is_shown():
    label = physics.DoublePendulum().parameters[0].label
    assert label == "mass of link 1"
    assert tr(label) == "リンク1の質量"


def test_a_name_that_a_user_chose_is_never_translated():
    system = physics.Custom(["extension"], [physics.Body(1, "extension", 0)])
    assert tr(system.coordinates[0].label) == "extension" != tr("extension")


def test_a_note_that_quotes_a_refusal_is_english_for_programs():
    control = physics.Controller("pd", [0, 0], passive=[1, 2])
    found = pickle.loads(pickle.dumps(physics.linearise(physics.DoublePendulum(), control=control)))
    assert found.as_dict()["notes"] == ["There are no closed-loop poles, since no joint has a motor."]
    assert "モーターのある関節がありません" in tr(found.notes[0])
