import ast
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from swinglab_language import in_english, listed, tr
from swinglab_language.catalogues import FOLDER, choose_language, languages, matching_language
from tests.language.texts import MARKERS, all_texts, sources, unmarked_prose

TRANSLATED = languages()[1:]


def places(text):
    return {
        (name, form, conversion) for _, name, form, conversion in Formatter().parse(text) if name is not None
    }


def messages(code):
    with (FOLDER / f"{code}.po").open("rb") as file:
        return [message for message in read_po(file) if message.id]


def forms(value):
    return [value] if isinstance(value, str) else list(value)


def test_all_prose_in_the_source_is_marked_for_translation():
    assert list(unmarked_prose()) == []


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_catalogue_has_every_text_and_no_other(code):
    """To mend it, run `python -m tests.language CODE`, and fill in the empty translations."""
    done = {
        (each.context, forms(each.id)[0])
        for each in messages(code)
        if all(forms(each.string)) and not each.fuzzy
    }
    assert done == {(each.context, each.text) for each in all_texts()}


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_translation_has_the_places_of_its_text(code):
    for message in messages(code):
        if message.context != "scene":
            wanted = places(forms(message.id)[-1])
            assert places(forms(message.string)[-1]) == wanted, message.id


def test_each_call_fills_the_places_of_its_text():
    for name, _, tree in sources():
        for call in ast.walk(tree):
            function = getattr(getattr(call, "func", None), "id", None)
            if function not in MARKERS or function == "N_":
                continue
            _, first, plural = MARKERS[function]
            text = call.args[plural or first]
            assert not isinstance(text, ast.JoinedStr), f"{name}:{call.lineno}"
            given = {each.arg for each in call.keywords}
            if isinstance(text, ast.Constant) and None not in given:
                wanted = {field.partition(".")[0] for field, _, _ in places(text.value)}
                assert wanted - ({"count"} if plural else set()) == given, f"{name}:{call.lineno}"


def test_nothing_is_translated_while_it_is_imported():
    """Such a text would keep its language when the window switches."""

    def calls(node):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            children = [node.args]
        else:
            children = list(ast.iter_child_nodes(node))
        if getattr(getattr(node, "func", None), "id", None) in ("tr", "tr_in", "tr_count"):
            yield node.lineno
        for child in children:
            yield from calls(child)

    assert [f"{name}:{line}" for name, _, tree in sources() for line in calls(tree)] == []


@pytest.mark.parametrize("name", ["ja", "JA", "ja-JP", "ja_JP.UTF-8"])
def test_a_language_is_found_under_its_usual_names(name):
    assert matching_language(name) == "ja"
    assert matching_language("java") is None


def test_text_for_programs_stays_in_english():
    choose_language("ja")
    assert listed("abc") == "a、b、c"
    assert tr("") == ""
    with in_english():
        assert listed("abc") == "a, b and c"
    assert listed("ab") == "a、b"
