"""A scene's title and description as they are shown and saved: true, whatever has been changed."""

from collections.abc import Sequence
from dataclasses import replace
from math import degrees, isclose, tau
from typing import NamedTuple

from app.scene.ensemble import varied_units
from app.scene.mode_start import ModeStart, home_modes
from app.scene.readers import MARK, common_unit
from app.scene.scene import Scene, SettingValues
from app.scene.text.writing import short
from app.scene.topics import EVERYTHING, IN_A_MODE, MOTION, Topics, preset_topics
from physics.integrate.methods import METHODS

MOST_LISTED = 3  # angles or parameters in a summary

LAW_NAMES = {
    "torque": "a constant torque",
    "gravity": "gravity compensation",
    "pd": "PD control",
    "pid": "PID control",
    "pd-gravity": "PD control with gravity compensation",
    "computed-torque": "computed torque",
    "impedance": "impedance control",
    "lqr": "LQR",
    "swing-up": "a planned swing-up",
}


class Caption(NamedTuple):
    title: str
    description: str


def caption_of(scene: Scene) -> Caption:
    """Words stay as they were written for as long as the settings that they may speak of do."""
    return Caption(_title(scene), _description(scene))


def marked_texts(scene: Scene) -> set[str]:
    """Which of the user's own title and description a change has put its mark on."""
    shown = caption_of(scene)._asdict()
    return {key for key, text in shown.items() if text.endswith(MARK) and text != getattr(scene, key)}


def captioned(scene: Scene) -> Scene:
    """As it is saved: with its caption for its words."""
    title, description = caption_of(scene)
    return replace(scene, title=title, description=description).written_for(scene.setting_values)


def title_throughout(scenes: Sequence[Scene]) -> str:
    """Of a run that went through these scenes. It is the written one only if that held in all of them."""
    written = scenes[-1].title
    distinct = {id(scene): scene for scene in scenes}.values()
    return next((title for title in map(_title, reversed(distinct)) if title != written), written)


def _title(scene: Scene) -> str:
    """A preset's gives way to the mechanism's own. A user's is kept, with a mark."""
    title = scene.title
    if title == scene.mechanism.title or not _changed_keys(scene, scene.title_basis):
        return title
    presets = preset_topics()
    if not _is_outdated(scene, scene.title_basis, presets.of_title.get(title)):
        return title
    if (title, scene.description) in presets.captions:
        return scene.mechanism.title
    return _marked(title)


def _marked(text: str) -> str:
    return text.removesuffix(MARK) + MARK


def _description(scene: Scene) -> str:
    """A preset's gives way to a summary. A user's is kept, with a mark."""
    description = scene.description
    changed = _changed_keys(scene, scene.description_basis)
    if not (description and changed):
        return description
    presets = preset_topics()
    if not _is_outdated(scene, scene.description_basis, presets.of_description.get(description)):
        return description
    if all(description != written for _, written in presets.captions):
        return _marked(description)
    start = _ensemble_text(scene) if scene.ensemble.count > 1 else _release_text(scene)
    sentences = [start, _motors_text(scene), _parameters_text(scene, changed), _solver_text(scene, changed)]
    return ". ".join(filter(None, sentences))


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


def _ensemble_text(scene: Scene) -> str:
    ensemble = scene.ensemble
    noun = f"values of {_listed(scene.varied_parameters)}" if scene.varied_parameters else "starts"
    starts = f"{ensemble.count:,} {noun}"
    if ensemble.offsets or ensemble.shape != "line":
        return starts
    units = varied_units(scene.mechanism)
    varied = ensemble.vary or list(units)[: scene.mechanism.size]
    unit = common_unit(units[name] for name in varied)
    return f"{starts}, {_quantity(abs(ensemble.gap), unit, digits=2)} apart"


def _mode_text(scene: Scene, mode: ModeStart) -> str:
    omega = [home_modes(scene.mechanism, scene.t).omega[number - 1] for number in mode.numbers]
    if len(omega) == 1:
        period = f". A small swing takes {_quantity(tau / omega[0], 's', 3)}" if omega[0] else ""
        return f"Released in mode {mode.numbers[0]}{period}"
    text = f"Released in modes {_listed([str(each) for each in mode.numbers])}"
    if len(omega) > 2 or isclose(*omega, rel_tol=1e-6):
        return text
    return f"{text}. Small swings beat every {_quantity(tau / abs(omega[1] - omega[0]), 's', 3)}"


def _release_text(scene: Scene) -> str:
    if scene.mode:
        return _mode_text(scene, scene.mode)
    only_angles = all(each.is_angle for each in scene.mechanism.coordinates)
    if any(scene.v) or not only_angles or len(scene.q) > MOST_LISTED:
        return ""
    angles = [_quantity(degrees(each)) for each in scene.q]
    if len(set(angles)) == 1:
        angles = angles[:1]
    return f"Released from rest at {_listed(angles)} degrees"


def _motors_text(scene: Scene) -> str:
    control = scene.control
    if not scene.has_motors:
        return ""
    since = f" from {_quantity(control.delay, 's')}" if control.delay > scene.t else ""
    return f"Driven by {scene.controller.name if scene.controller else LAW_NAMES[control.law]}{since}"


def _parameters_text(scene: Scene, changed: list[str]) -> str:
    """Those that were changed, without the defaults that only followed them."""
    mechanism = scene.mechanism
    stated = mechanism.given.keys() - scene.varied_parameters
    settings = [
        f"{each.name} = {_quantity(mechanism.given[each.name], each.unit)}"
        for each in mechanism.parameters
        if each.name in stated and f"parameters.{each.name}" in changed
    ]
    if len(settings) > MOST_LISTED:
        settings[MOST_LISTED:] = ["more"]
    return f"With {_listed(settings)}" if settings else ""


def _solver_text(scene: Scene, changed: list[str]) -> str:
    return f"Method: {METHODS[scene.solver.method].title}" if "solver.method" in changed else ""


def _quantity(value: float, unit: str = "", digits: int = 4) -> str:
    return f"{short(value, digits)} {unit}".rstrip()


def _listed(items: list[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
