"""A scene's title and description as they are shown and saved: true, whatever has been changed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from app.scene.readers import MARK
from app.scene.scene import Scene, SettingValues
from app.scene.summary import saved_summary, summary
from app.scene.topics import EVERYTHING, IN_A_MODE, MOTION, Topics, preset_topics
from swinglab_language import in_english, tr, tr_in

LONGEST_COINCIDENCE = 20  # characters of a user's own text that may equal a preset's by chance


class Caption(NamedTuple):
    title: str
    description: str


def caption_of(scene: Scene) -> Caption:
    """In the user's language. Words stay for as long as the settings that they may speak of do."""
    return Caption(_title(scene), _description(scene))


def written_caption(scene: Scene) -> Caption:
    """As files hold it, whatever the user's language is."""
    with in_english():
        return caption_of(scene)


def marked_texts(scene: Scene) -> set[str]:
    """Which of the user's own title and description a change has put its mark on."""
    shown = written_caption(scene)._asdict()
    return {key for key, text in shown.items() if text.endswith(MARK) and text != getattr(scene, key)}


def captioned(scene: Scene) -> Scene:
    """As it is saved: with its caption for its words."""
    title, description = written_caption(scene)
    return replace(scene, title=title, description=description).written_for(scene.setting_values)


def title_throughout(scenes: Sequence[Scene]) -> str:
    """Of a run that went through these scenes. It is the written one only if that held in all of them."""
    written = _unchanged_title(scenes[-1])
    distinct = {id(scene): scene for scene in scenes}.values()
    return next((title for title in map(_title, reversed(distinct)) if title != written), written)


def shown_words(scene: Scene, text: str) -> str:
    """A title, a description or a label of this scene. It is translated only if Swinglab wrote it."""
    if text.endswith(MARK):
        return _marked(scene, text)
    translated = tr_in("scene", text)
    if translated != text and (len(text) > LONGEST_COINCIDENCE or _has_our_description(scene)):
        return translated
    return text


def _has_our_description(scene: Scene) -> bool:
    description = scene.description.removesuffix(MARK)
    return tr_in("scene", description) != description or saved_summary(scene) is not None


def _marked(scene: Scene, text: str) -> str:
    return tr("{text} (changed)", text=shown_words(scene, text.removesuffix(MARK)))


def _title(scene: Scene) -> str:
    """A preset's gives way to the mechanism's own. A user's is kept, with a mark."""
    title = scene.title
    if title == scene.mechanism.title or not _changed_keys(scene, scene.title_basis):
        return _unchanged_title(scene)
    presets = preset_topics()
    if not _is_outdated(scene, scene.title_basis, presets.of_title.get(title)):
        return _unchanged_title(scene)
    if (title, scene.description) in presets.captions:
        return tr(scene.mechanism.title)
    return _marked(scene, title)


def _unchanged_title(scene: Scene) -> str:
    usual = scene.mechanism.title
    return tr(usual) if scene.title == usual else shown_words(scene, scene.title)


def _description(scene: Scene) -> str:
    """A preset's gives way to a summary. A user's is kept, with a mark."""
    description = scene.description
    changed = _changed_keys(scene, scene.description_basis)
    if not (description and changed):
        return _unchanged_description(scene)
    presets = preset_topics()
    if not _is_outdated(scene, scene.description_basis, presets.of_description.get(description)):
        return _unchanged_description(scene)
    if all(description != written for _, written in presets.captions):
        return _marked(scene, description)
    return summary(scene, changed)


def _unchanged_description(scene: Scene) -> str:
    return saved_summary(scene) or shown_words(scene, scene.description)


def _changed_keys(scene: Scene, basis: SettingValues) -> list[str]:
    if not basis:
        return []
    present = scene.setting_values
    # A user's scene may well have been written for a controller file, but no preset was.
    if scene.controller and (scene.title, scene.description) in preset_topics().captions:
        present = present | {"control.law": scene.controller}
    return [key for key in present | basis if present.get(key) != basis.get(key)]


def _is_outdated(scene: Scene, basis: SettingValues, topics: Topics | None) -> bool:
    """Words whose topics are not known speak of the ensemble and of compared runs only if there were any."""
    if topics is None or (topics == IN_A_MODE and not scene.mode):
        topics = MOTION if basis["ensemble.count"] == 1 else EVERYTHING
        if basis["compare"]:
            topics += ("compare",)
    return any(f"{key}.".startswith(("system", *topics)) for key in _changed_keys(scene, basis))
