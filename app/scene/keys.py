"""The top level of a scene document: its keys, its format, and where a misplaced key belongs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields

from app.scene.control import Control
from app.scene.data import DataSettings
from app.scene.ensemble import Ensemble
from app.scene.errors import SceneError
from app.scene.film import Film
from app.scene.playback import Playback
from app.scene.readers import whole
from app.scene.solver import SolverSettings
from app.scene.system import SYSTEM_KEYS
from app.scene.table import Table, UnknownKey
from app.scene.text.names import folded, matching
from app.scene.view import View
from physics.mechanisms.catalogue import CATALOGUE
from swinglab_language import tr

FORMAT = 1
SECTIONS = {
    "ensemble": Ensemble,
    "solver": SolverSettings,
    "control": Control,
    "view": View,
    "film": Film,
    "playback": Playback,
    "data": DataSettings,
}
TEXTBOOK_NAMES = {"control.q": "control.state_weights", "control.r": "control.torque_weights"}
TEXT_KEYS = ("title", "description")
KEYS = ("format", *SYSTEM_KEYS, *TEXT_KEYS, "start", *SECTIONS, "compare")


@contextmanager
def reading(document: object) -> Iterator[Table]:
    """The document's top level. A key found in the wrong table meanwhile is refused with its right place."""
    _check_format(document)
    try:
        yield Table("", document, KEYS)
    except UnknownKey as error:
        raise SceneError(error.key, _where_it_belongs(error.key) or error.reason) from None


def _check_format(document: object) -> None:
    """This comes before all else, since a newer format will have keys that are unknown here."""
    if not isinstance(document, Mapping):
        return
    given = {key: value for key, value in document.items() if folded(str(key)) == "format"}
    top = Table("", given, ["format"])
    if top.read("format", whole(1, 10**6), FORMAT) > FORMAT:
        raise top.refusal(
            "format",
            tr("is newer than this Swinglab, which reads format {format}; upgrade it", format=FORMAT),
        )


def _where_it_belongs(path: str) -> str | None:
    if key := TEXTBOOK_NAMES.get(path.lower()):
        return tr("is called {key} here", key=key)
    section, _, name = path.rpartition(".")
    keys_by_table = {
        "parameters": [each.name for kind in CATALOGUE.values() for each in kind.parameters],
        "start": ["t", "q", "v", "q1", "q2", "v1", "v2", "mode", "amplitude"],
        **{table: [each.name for each in fields(kind)] for table, kind in SECTIONS.items()},
    }
    if section in ("film", "custom"):  # their fps and unit are not a measurement's
        del keys_by_table["data"]
    for table, keys in keys_by_table.items():
        key = matching(name, keys)
        if key and table != section:
            return tr("belongs under [{table}], as {table}.{key}", table=table, key=key)
    if section and matching(name, ("format", "system", *TEXT_KEYS)):
        return tr("belongs at the top of the file, before any [table]")
    return None
