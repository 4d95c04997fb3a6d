"""Scenes to and from documents: the plain tables that TOML and JSON hold."""

import tomli_w

from app.scene.caption import captioned
from app.scene.compared_scenes import check_compared
from app.scene.errors import Warn, ignore
from app.scene.keys import SECTIONS, TEXT_KEYS, reading
from app.scene.scene import Scene
from app.scene.system import read_mechanism
from app.scene.table import Document


def to_document(scene: Scene) -> Document:
    """Defaults are left out, apart from the start. Its title and description are true of it."""
    return captioned(scene).write(("format", *TEXT_KEYS, "system", "start", *SECTIONS, "compare"))


def scene_text(scene: Scene) -> str:
    """As a scene file holds it."""
    return tomli_w.dumps(to_document(scene))


def from_document(document: object, warn: Warn = ignore) -> Scene:
    """Raises SceneError for what is wrong, and tells `warn` what is allowed but probably not meant."""
    with reading(document) as top:
        scene = Scene(read_mechanism(top, warn)).read(top, ("start", *TEXT_KEYS, *SECTIONS, "compare"), warn)
    check_compared(scene, warn)
    return scene.written_for(scene.setting_values)
