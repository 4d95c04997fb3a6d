"""Make a language's catalogue, or bring it up to date with the source: `python -m tests.language de`."""

import sys

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from swinglab_language.catalogues import FOLDER
from tests.language.texts import all_texts


def template():
    catalogue = Catalog(project="Swinglab", fuzzy=False)
    for each in all_texts():
        message = (each.text, each.plural) if each.plural else each.text
        catalogue.add(message, context=each.context, locations=[(each.file, None)])
    return catalogue


def updated(code):
    path = FOLDER / f"{code}.po"
    catalogue = Catalog(code, project="Swinglab", header_comment="# Swinglab", fuzzy=False)
    if path.exists():
        with path.open("rb") as file:
            catalogue = read_po(file, code)
    catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue:
        message.flags.discard("python-format")  # Babel takes any percent sign for a place
    return catalogue


def save(catalogue, code):
    with (FOLDER / f"{code}.po").open("wb") as file:
        write_po(file, catalogue, width=110, ignore_obsolete=True, include_lineno=False)


if __name__ == "__main__":
    (code,) = sys.argv[1:]
    catalogue = updated(code)
    save(catalogue, code)
    missing = [each for each in catalogue if not all(each.string if each.pluralizable else [each.string])]
    print(f"{FOLDER / code}.po has {len(catalogue):,} texts, and {len(missing):,} need a translation.")
