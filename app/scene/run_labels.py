"""A label for each run of a comparison. One that the user has not given says what differs."""

from collections.abc import Callable, Sequence
from functools import partial
from math import degrees

from app.scene.caption import shown_words
from app.scene.compare import Comparison
from app.scene.control import Control
from app.scene.limits import LONGEST_LABEL
from app.scene.scene import Scene
from app.scene.text.writing import short, step_text
from physics.control.settings import SETTINGS_USED
from physics.integrate.methods import METHODS
from swinglab_language import tr

MOST_LISTED = 2  # differences in one label
DIGITS = range(3, 18)

Wording = Callable[[int], str]  # of one setting, to so many digits


def run_labels(own: Scene, compared: Sequence[Scene]) -> list[str]:
    """The scene's own comes first. There is one of `compared` for each of `own.compare`."""
    scenes = [own, *compared]
    given = {name for scene in scenes for name in scene.mechanism.given}  # the others only follow them
    own_texts, *others = _differences([_wordings(scene, given, scenes) for scene in scenes])
    labels = [_listed(list(own_texts.values())) if 0 < len(own_texts) <= MOST_LISTED else tr("this run")]
    if own.controller:
        labels = [own.controller.name]
    for number, (comparison, texts) in enumerate(zip(own.compare, others, strict=True), 2):
        unlike_own = [text for key, text in texts.items() if text != own_texts.get(key)]
        labels.append(_label(own, comparison, _listed(unlike_own), number))
    return labels


def _label(own: Scene, comparison: Comparison, differences: str, number: int) -> str:
    if comparison.pinned:
        return tr("{differences} (pinned)", differences=differences) if differences else tr("pinned")
    return shown_words(own, comparison.label) or differences or tr("run {number}", number=number)


def _listed(texts: list[str]) -> str:
    text = ", ".join(texts[:MOST_LISTED])
    is_whole = len(texts) <= MOST_LISTED and len(text) <= LONGEST_LABEL
    return text if is_whole else text[:LONGEST_LABEL] + "…"


def _differences(runs: list[dict[str, Wording]]) -> list[dict[str, str]]:
    """Each run's settings that are not the same in all, with enough digits to tell them apart."""
    texts: list[dict[str, str]] = [{} for _ in runs]
    for key in dict.fromkeys(key for run in runs for key in run):
        wordings = [run[key] for run in runs if key in run]
        distinct = _distinct(wordings, DIGITS[-1])
        if distinct == 1:
            continue
        digits = next(each for each in DIGITS if _distinct(wordings, each) == distinct)
        for run, found in zip(runs, texts, strict=True):
            if key in run:
                found[key] = run[key](digits)
    return texts


def _distinct(wordings: list[Wording], digits: int) -> int:
    return len({wording(digits) for wording in wordings})


def _wordings(scene: Scene, parameters: set[str], scenes: list[Scene]) -> dict[str, Wording]:
    mechanism = scene.mechanism
    control = scene.control
    dt = scene.solver.dt
    wordings: dict[str, Wording] = {
        "system": lambda _: _system_text(scene, scenes),
        "solver.method": lambda _: tr(METHODS[scene.solver.method].title),
        "solver.dt": lambda _: tr("step {dt} s", dt=step_text(dt)) if dt else tr("automatic step"),
        "control.law": lambda _: tr("motors off") if control.law == "none" else control.law,
    }
    if controller := scene.controller:
        wordings["control.law"] = lambda _: controller.name
    for each in mechanism.parameters:
        if each.name in parameters:
            wordings[f"parameters.{each.name}"] = partial(
                _equation, each.name, mechanism.values[each.name], f" {each.unit}"
            )
    wordings |= _start_wordings(scene, by_mode=all(each.mode for each in scenes))
    if control.law != "none":
        for name, value in vars(control).items():
            if not _is_for_other_laws(name, control):
                wordings.setdefault(f"control.{name}", partial(_equation, name, value, ""))
    return wordings


def _is_for_other_laws(name: str, control: Control) -> bool:
    if name == "duration" and control.moves_target:
        return False
    return not control.uses(name) and any(name in used for used in SETTINGS_USED.values())


def _start_wordings(scene: Scene, by_mode: bool) -> dict[str, Wording]:
    if by_mode and (mode := scene.mode):  # whose pose only follows the parameters
        return {
            "start.mode": lambda _: tr("mode {numbers}", numbers=" + ".join(map(str, mode.numbers))),
            "start.amplitude": partial(_equation, "amplitude", mode.amplitude or tr("usual"), ""),
        }
    wordings: dict[str, Wording] = {}
    for k, coordinate in enumerate(scene.mechanism.coordinates):
        q, unit = (degrees(scene.q[k]), "°") if coordinate.is_angle else (scene.q[k], " m")
        wordings[f"start.q{k}"] = partial(_equation, coordinate.name, q, unit)
        wordings[f"start.v{k}"] = partial(_equation, f"v{k + 1}", scene.v[k], f" {coordinate.unit}/s")
    return wordings


def _system_text(scene: Scene, scenes: list[Scene]) -> str:
    own = scenes[0]
    if any(each.mechanism.name != own.mechanism.name for each in scenes):
        return tr(scene.mechanism.title)
    return (
        tr("original")
        if scene.setting_values["system"] == own.setting_values["system"]
        else tr("other formulas")
    )


def _equation(name: str, value: object, unit: str, digits: int) -> str:
    return f"{name} = {_written(value, digits)}{unit}".rstrip()


def _written(value: object, digits: int) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(_written(each, digits) for each in value)}]"
    if isinstance(value, float):
        return short(float(short(value, digits)), max(digits, 6))  # 1200 rather than 1.2e3
    return "none" if value is None else str(value)
