"""Typeset equations as pictures of their pieces, and getting them without holding up a frame."""

import hashlib
import pickle
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Lock, Thread
from typing import NamedTuple

from app.errors import Failure
from app.jobs import in_subprocess
from physics.compiled.cache import cache_root, keep, source_digest
from physics.compiled.kernel import may_compile
from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism

EM = 96  # pixels: as large as the equations ever are on a 4K screen, so they are only scaled down


class Piece(NamedTuple):
    width: int
    height: int
    depth: float  # below the baseline
    ink: bytes  # its opacities, row by row, compressed


@dataclass(frozen=True, eq=False)
class Page:
    """PackedPixels, and equations as terms that each follow a sign or none."""

    rows: tuple[str | tuple[tuple[Piece | None, Piece], ...], ...]


WAITING = Page(("Deriving…",))

_pages: dict[object, Page] = {}
_one_at_a_time = Lock()


def page_of(mechanism: Mechanism) -> Page:
    """A thread that must not wait gets WAITING, until another process has done the work."""
    form = _form(mechanism)
    if form not in _pages:
        _pages[form] = WAITING
        if may_compile():
            _fetch(mechanism, aside=False)
        else:
            Thread(target=_fetch, args=(mechanism, True), daemon=True).start()
    return _pages[form]


def _form(mechanism: Mechanism) -> object:
    """What the equations depend on. Of the values, only whether there is a spring, or gravity, counts."""
    if isinstance(mechanism, Custom):
        return mechanism.definition, bool(mechanism.values["g"])
    return mechanism.name, mechanism.coordinates, bool(mechanism.values.get("k"))


def _fetch(mechanism: Mechanism, aside: bool) -> None:
    form, maker = _form(mechanism), Path(__file__).with_name("typeset.py")
    digest = hashlib.sha256(ascii((form, source_digest(maker))).encode()).hexdigest()[:24]
    file = cache_root() / f"equations-{digest}" / "page.pickle"
    with suppress(Exception):  # a damaged file fails to unpickle in many ways
        if isinstance(page := pickle.loads(file.read_bytes()), Page):
            _pages[form] = page
            return
    try:
        if aside:
            with _one_at_a_time:
                page = in_subprocess("app.view.equations.typeset:typeset", mechanism)
        else:
            from app.view.equations.typeset import typeset

            page = typeset(mechanism)
    except (Failure, OSError) as error:
        _pages[form] = Page((f"They could not be derived: {error}",))
        return
    _pages[form] = page
    with suppress(OSError):
        keep(file, pickle.dumps(page))
