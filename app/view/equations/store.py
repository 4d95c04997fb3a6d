"""Each mechanism's page of equations."""

from pathlib import Path

from app.view.equations.page import Page
from app.view.typeset_store import TypesetStore
from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import N_

WAITING = Page((N_("Deriving…"),))


def _failed(error: str) -> Page:
    return Page((N_("The equations could not be derived: {error}", error=error),))


_pages = TypesetStore(Path(__file__).with_name("typeset.py"), WAITING, _failed)


def page_of(mechanism: Mechanism) -> Page:
    return _pages.get(page_key(mechanism))


def load_page(mechanism: Mechanism) -> None:
    _pages.load(page_key(mechanism), mechanism)


def page_key(mechanism: Mechanism) -> object:
    """What the equations depend on. Of the values, it counts only whether some are 0."""
    if isinstance(mechanism, Custom):
        return mechanism.definition, bool(mechanism.g)
    in_use = tuple(
        each.name for each in mechanism.parameters_in_use if each.name.startswith(("payload", "c"))
    )
    return mechanism.name, mechanism.coordinates, bool(mechanism.values.get("k")), in_use
