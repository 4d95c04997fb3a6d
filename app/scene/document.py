"""Scenes to and from documents: the plain tables that TOML and JSON hold."""

from collections.abc import Callable, Mapping
from dataclasses import fields

import tomli_w

from app.scene.control import Control, read_control, write_control
from app.scene.ensemble import Ensemble, read_ensemble
from app.scene.errors import SceneError
from app.scene.film import Film, write_film
from app.scene.readers import line_of_text, whole
from app.scene.scene import Scene
from app.scene.solver import SolverSettings
from app.scene.start import read_start
from app.scene.system import SYSTEM_KEYS, read_mechanism, write_mechanism
from app.scene.table import Document, Table, UnknownKey, changed_settings, read_settings
from app.scene.text.names import folded, matching
from app.scene.view import View
from physics.mechanisms.catalogue import CATALOGUE

FORMAT = 1
SECTIONS = {"ensemble": Ensemble, "solver": SolverSettings, "control": Control, "view": View, "film": Film}
TEXT_KEYS = ("title", "description")
KEYS = ("format", *SYSTEM_KEYS, *TEXT_KEYS, "start", *SECTIONS)


def to_document(scene: Scene) -> Document:
    """Defaults are left out, apart from the start."""
    document = {
        "format": FORMAT,
        "title": scene.title if scene.title != scene.mechanism.title else "",
        "description": scene.description,
        **write_mechanism(scene.mechanism),
        "start": {"q": list(scene.q), "v": list(scene.v)},
        "ensemble": changed_settings(scene.ensemble),
        "solver": changed_settings(scene.solver),
        "control": write_control(scene.control, scene.q),
        "view": changed_settings(scene.view),
        "film": write_film(scene.film),
    }
    return {key: value for key, value in document.items() if value}


def scene_text(scene: Scene) -> str:
    """As a scene file holds it."""
    return tomli_w.dumps(to_document(scene))


def from_document(document: object, warn: Callable[[SceneError], None] = lambda _: None) -> Scene:
    """Raises SceneError for what is wrong, and tells `warn` what is allowed but probably not meant."""
    _check_format(document)
    try:
        top = Table("", document, KEYS)
        mechanism = read_mechanism(top, warn)
        q, v = read_start(top.given.get("start"), mechanism, warn)
        return Scene(
            mechanism,
            top.read("title", line_of_text, ""),
            top.read("description", line_of_text, ""),
            q,
            v,
            ensemble=read_ensemble(top.given.get("ensemble"), mechanism),
            solver=read_settings(SolverSettings, "solver", top.given.get("solver")),
            control=read_control(top.given.get("control"), mechanism, q),
            view=read_settings(View, "view", top.given.get("view")),
            film=read_settings(Film, "film", top.given.get("film")),
        )
    except UnknownKey as error:
        raise SceneError(error.key, _misplaced(error.key) or error.reason) from None


def _check_format(document: object) -> None:
    """Before all else, since a newer format will have keys that are unknown here."""
    if isinstance(document, Mapping):
        top = Table("", {k: v for k, v in document.items() if folded(str(k)) == "format"}, ["format"])
        if top.read("format", whole(1, 10**6), FORMAT) > FORMAT:
            raise top.refusal(
                "format", f"is newer than this Swinglab, which reads format {FORMAT}; upgrade it"
            )


def _misplaced(path: str) -> str | None:
    """Where a key belongs, if it is a good one in the wrong table."""
    section, _, name = path.rpartition(".")
    homes = {
        "parameters": [each.name for kind in CATALOGUE.values() for each in kind.parameters],
        "start": ["q", "v", "q1", "q2", "v1", "v2"],
        **{home: [each.name for each in fields(kind)] for home, kind in SECTIONS.items()},
    }
    for home, keys in homes.items():
        if home != section and (key := matching(name, keys)):
            return f"belongs under [{home}], as {home}.{key}"
    if section and matching(name, ("format", "system", *TEXT_KEYS)):
        return "belongs at the top of the file, before any [table]"
    return None
