"""Each mechanism's page of equations, kept in memory and on disk, since typesetting takes seconds."""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import TypeVar

from app.errors import Failure
from app.jobs import in_subprocess
from app.view.equations.page import Page
from physics.compiled.cache import cache_root, keep, source_digest
from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import N_

T = TypeVar("T")

WAITING = Page((N_("Deriving…"),))

_pages: dict[object, Page] = {}
_one_at_a_time = Lock()


def page_of(mechanism: Mechanism) -> Page:
    """WAITING, until `load_page` has done its work."""
    return _pages.get(page_key(mechanism), WAITING)


def load_page(mechanism: Mechanism) -> None:
    """This may take seconds, so the window calls it as a job."""
    key = page_key(mechanism)
    if key not in _pages:
        with _one_at_a_time:
            _pages[key] = _fetched(mechanism)


def page_key(mechanism: Mechanism) -> object:
    """What the equations depend on. Of the values, it counts only whether some are 0."""
    if isinstance(mechanism, Custom):
        return mechanism.definition, bool(mechanism.g)
    in_use = tuple(
        each.name for each in mechanism.parameters_in_use if each.name.startswith(("payload", "c"))
    )
    return mechanism.name, mechanism.coordinates, bool(mechanism.values.get("k")), in_use


def _fetched(mechanism: Mechanism) -> Page:
    try:
        return typeset_once(Page, Path(__file__).with_name("typeset.py"), page_key(mechanism), mechanism)
    except (Failure, OSError) as error:
        return Page((N_("The equations could not be derived: {error}", error=str(error)),))


def typeset_once(kind: type[T], source: Path, key: object, *arguments: object) -> T:
    """What `typeset` in that file of `app.view` returns, from another process or from the disk.

    Raises Failure or OSError.
    """
    digest = hashlib.sha256(ascii((key, source_digest(source))).encode()).hexdigest()[:24]
    file = cache_root() / f"equations-{digest}" / "page.pickle"
    with suppress(Exception):  # a damaged file fails to unpickle in many ways
        cached = pickle.loads(file.read_bytes())
        if isinstance(cached, kind):
            return cached
    result: T = in_subprocess(f"app.view.{source.parent.name}.{source.stem}:typeset", *arguments)
    with suppress(OSError):
        keep(file, pickle.dumps(result))
    return result
